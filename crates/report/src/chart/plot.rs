//! Plots of lines, dots, steps and bars on one pair of axes.

use super::axis::Axis;
use super::series::{Series, SeriesStyle};
use super::sheet::{PLOT_HEIGHT, PLOT_LEFT, PLOT_RIGHT, Point, Sheet, WIDTH};
use crate::colour::{Colour, series_colour};
use crate::page::Figure;
use evorover_lab::Table;
use serde_json::json;

/// A longer series is thinned to this many points when it is drawn.
const MAX_POINTS: usize = 1000;
/// The y of the legend's first row.
const LEGEND_TOP: f64 = 10.0;

/// Plots series whose x values are whole numbers. `labels` name the x axis and the y axis.
///
/// The y axis always includes 0. There is a legend if there are several series.
pub fn plot(caption: &str, labels: [&str; 2], all: &[Series]) -> Figure {
    let legend = legend_positions(all);
    let top = legend.last().map_or(LEGEND_TOP, |&[_, y]| y) + 20.0;
    let x_axis = fit_x_axis(all);
    let y_axis = fit_y_axis(all, top);

    let mut sheet = Sheet::new(top + 300.0);
    sheet.axes(&x_axis, &y_axis, labels);
    for (index, series) in all.iter().enumerate() {
        let colour = series_colour(index);
        draw_series(&mut sheet, series, &x_axis, &y_axis, colour);
        if let Some(&[x, y]) = legend.get(index) {
            sheet.line([x, y], [x + 18.0, y], colour, 4.0);
            sheet.text([x + 23.0, y], "start", &series.name);
        }
    }
    sheet.finish(caption, data_table(labels, all))
}

/// Where each series' entry in the legend starts. Entries wrap like words.
fn legend_positions(all: &[Series]) -> Vec<Point> {
    const CHARACTER_WIDTH: f64 = 7.2;
    const ROW_HEIGHT: f64 = 19.0;

    if all.len() < 2 {
        return Vec::new();
    }

    let mut positions = Vec::new();
    let mut x = PLOT_LEFT;
    let mut y = LEGEND_TOP;
    for series in all {
        let width = 40.0 + CHARACTER_WIDTH * series.name.chars().count() as f64;
        let overflows = x + width > WIDTH + 10.0;
        if overflows && x > PLOT_LEFT {
            x = PLOT_LEFT;
            y += ROW_HEIGHT;
        }
        positions.push([x, y]);
        x += width;
    }
    positions
}

fn fit_x_axis(all: &[Series]) -> Axis {
    let needs_room = |series: &Series| matches!(series.mark, SeriesStyle::Bars | SeriesStyle::Dots);
    let padding = if all.iter().any(needs_room) { 0.7 } else { 0.0 };

    let points = all.iter().flat_map(|series| &series.points);
    let values = points.flat_map(|&[x, _]| [x - padding, x + padding]);
    Axis::spanning(values, 1.0, [PLOT_LEFT, PLOT_RIGHT])
}

fn fit_y_axis(all: &[Series], top: f64) -> Axis {
    let points = all.iter().flat_map(|series| &series.points);
    let band_edges = all.iter().flat_map(|series| series.band.as_flattened());
    let values = points.map(|&[_, y]| y).chain(band_edges.copied());
    Axis::spanning(values.chain([0.0]), 0.0, [top + PLOT_HEIGHT, top]).extended_to_ticks()
}

fn draw_series(sheet: &mut Sheet, series: &Series, x_axis: &Axis, y_axis: &Axis, colour: Colour) {
    let stride = series.points.len().div_ceil(MAX_POINTS).max(1);
    let thinned = series.points.iter().step_by(stride);
    let points: Vec<Point> = thinned
        .map(|&[x, y]| [x_axis.pixel(x), y_axis.pixel(y)])
        .collect();

    if !series.band.is_empty() {
        let band = std::iter::zip(&points, series.band.iter().step_by(stride));
        let lower_edge = band
            .clone()
            .map(|(&[x, _], &[low, _])| [x, y_axis.pixel(low)]);
        let upper_edge = band.map(|(&[x, _], &[_, high])| [x, y_axis.pixel(high)]);
        let outline: Vec<Point> = lower_edge.chain(upper_edge.rev()).collect();
        sheet.shade(&outline, colour);
    }

    let line = match series.mark {
        SeriesStyle::Line => points.clone(),
        SeriesStyle::Steps => staircase(&points),
        SeriesStyle::Dots | SeriesStyle::Bars => Vec::new(),
    };
    sheet.polyline(&line, colour);

    let half_bar = 0.42 * (x_axis.end - x_axis.start) / series.points.len() as f64;
    for &[x, y] in &points {
        match series.mark {
            // A line of one point would not show without a dot.
            SeriesStyle::Line if series.points.len() > 1 => {}
            SeriesStyle::Bars => {
                sheet.rectangle([x - half_bar, y], [x + half_bar, y_axis.start], colour);
            }
            _ => sheet.small_dot([x, y], colour),
        }
    }
}

/// A path through the points that goes across and then up or down.
fn staircase(points: &[Point]) -> Vec<Point> {
    points
        .array_windows()
        .flat_map(|&[[x0, y0], [x1, y1]]| [[x0, y0], [x1, y0], [x1, y1]])
        .collect()
}

fn data_table([x_label, y_label]: [&str; 2], all: &[Series]) -> Table {
    Table::of(all.iter().flat_map(|series| {
        series
            .points
            .iter()
            .enumerate()
            .map(move |(index, [x, y])| {
                let band = series.band.get(index);
                json!({
                    "series": series.name,
                    x_label: x,
                    y_label: y,
                    "low": band.map(|[low, _]| low),
                    "high": band.map(|[_, high]| high),
                })
            })
    }))
}
