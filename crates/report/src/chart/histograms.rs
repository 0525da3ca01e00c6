//! A heat map of how a population's scores change over the generations.

use super::axis::Axis;
use super::sheet::{PLOT_HEIGHT, PLOT_LEFT, PLOT_RIGHT, Sheet};
use crate::colour::Colour;
use crate::page::Figure;
use evorover_lab::Table;
use serde_json::Value;

/// A longer run is thinned to this many generations when it is drawn.
const MAX_COLUMNS: usize = 120;
/// The colour of a bin that holds the whole population.
const DARKEST: Colour = [0x00, 0x45, 0x7c];
/// The y of the top of the plot.
const TOP: f64 = 30.0;

/// Draws one histogram for each generation, side by side, darker where there are more programs.
///
/// A histogram counts the programs that scored 0, and then those up to each equal step to 1.
pub fn histograms(caption: &str, columns: &[&[u32]]) -> Figure {
    let last_bin = (columns[0].len() - 1) as f64;
    let stride = columns.len().div_ceil(MAX_COLUMNS);

    // Each cell is centred on its generation and score, so the axes run half a cell further.
    let generations = [-0.5, columns.len() as f64 - 0.5];
    let scores = [-0.5 / last_bin, 1.0 + 0.5 / last_bin];
    let x_axis = Axis::spanning(generations, 1.0, [PLOT_LEFT, PLOT_RIGHT]);
    let y_axis = Axis::spanning(scores, 0.0, [TOP + PLOT_HEIGHT, TOP]);
    let lower_left_corner = |generation: usize, bin: usize| {
        let x = x_axis.pixel(generation as f64 - 0.5);
        let y = y_axis.pixel((bin as f64 - 0.5) / last_bin);
        [x, y]
    };

    let mut sheet = Sheet::new(TOP + 300.0);
    sheet.axes(&x_axis, &y_axis, ["generation", "score"]);
    for (generation, counts) in columns.iter().enumerate().step_by(stride) {
        let population = f64::from(counts.iter().sum::<u32>());
        for (bin, &count) in counts.iter().enumerate() {
            if count > 0 {
                sheet.rectangle(
                    lower_left_corner(generation, bin),
                    lower_left_corner(generation + stride, bin + 1),
                    cell_colour(f64::from(count) / population),
                );
            }
        }
    }
    sheet.finish(caption, data_table(columns))
}

/// The colour of a bin that holds `share` of the population. Even a tiny share is visible.
fn cell_colour(share: f64) -> Colour {
    let darkness = 0.08 + 0.92 * share.sqrt();
    DARKEST.map(|channel| (255.0 - darkness * (255.0 - f64::from(channel))) as u8)
}

/// A matrix of counts, with a row for each generation and a column for each bin.
fn data_table(histograms: &[&[u32]]) -> Table {
    let last_bin = histograms[0].len() - 1;
    let bins = (0..=last_bin).map(|bin| format!("up to {:.3}", bin as f64 / last_bin as f64));
    let headings = std::iter::once("generation".to_string()).chain(bins);

    let rows = histograms.iter().enumerate().map(|(generation, counts)| {
        let counts = counts.iter().copied().map(Value::from);
        std::iter::once(generation.into()).chain(counts).collect()
    });
    Table::new(headings, rows)
}
