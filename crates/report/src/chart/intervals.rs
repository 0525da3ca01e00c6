//! A chart of mean scores with their confidence intervals, one to a row.

use super::axis::Axis;
use super::sheet::{GRID, Sheet, WIDTH};
use crate::colour::{BLUE, VERMILION};
use crate::page::Figure;
use evorover_lab::Table;
use evorover_lab::stats::Estimate;
use serde::Serialize;

const ROW_HEIGHT: f64 = 30.0;
/// The most characters of a name that fit to the left of the axis.
const MAX_NAME_LENGTH: usize = 18;

#[derive(Serialize)]
struct DataRow<'a> {
    name: &'a str,
    score: f64,
    margin: Option<f64>,
}

/// Draws named scores from 0 to 1 with their intervals. The first has a colour of its own.
pub fn intervals(caption: &str, rows: &[(String, Estimate)]) -> Figure {
    let upper_ends = rows
        .iter()
        .map(|(_, estimate)| (estimate.mean + estimate.margin.unwrap_or(0.0)).min(1.0));
    let axis =
        Axis::spanning(upper_ends.chain([0.0]), 0.0, [150.0, WIDTH - 62.0]).extended_to_ticks();
    let bottom = 10.0 + ROW_HEIGHT * rows.len() as f64;

    let mut sheet = Sheet::new(bottom + 48.0);
    for tick in axis.ticks() {
        sheet.line([tick.pixel, 4.0], [tick.pixel, bottom], GRID, 1.0);
    }
    for (index, (name, estimate)) in rows.iter().enumerate() {
        let y = 22.0 + ROW_HEIGHT * index as f64;
        let colour = if index == 0 { VERMILION } else { BLUE };
        let mean = estimate.mean;
        let margin = estimate.margin.unwrap_or(0.0);
        let point = |score: f64| [axis.pixel(score), y];

        sheet.text([axis.start - 10.0, y], "end", &shortened(name));
        sheet.line(point(mean - margin), point(mean + margin), colour, 3.0);
        sheet.large_dot(point(mean), colour);
        sheet.text([WIDTH - 4.0, y], "end", &format!("{mean:.3}"));
    }
    sheet.x_axis(&axis, bottom, "score");

    let data = rows.iter().map(|(name, estimate)| DataRow {
        name,
        score: estimate.mean,
        margin: estimate.margin,
    });
    sheet.finish(caption, Table::of(data))
}

/// Cuts a long name at its start, since paths differ most at their ends.
fn shortened(name: &str) -> String {
    match name.chars().count().saturating_sub(MAX_NAME_LENGTH) {
        0 => name.into(),
        excess => std::iter::once('…')
            .chain(name.chars().skip(excess))
            .collect(),
    }
}
