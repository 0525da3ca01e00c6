//! The SVG document that a chart is drawn on.

use super::axis::Axis;
use crate::colour::{Colour, INK, hex};
use crate::page::Figure;
use askama::filters::{Html, escape};
use evorover_lab::Table;
use std::fmt::{Arguments, Write};

/// The width of every chart, in pixels.
pub const WIDTH: f64 = 560.0;
/// Where the x axis starts, in a chart that has a y axis to its left.
pub const PLOT_LEFT: f64 = 66.0;
/// Where that x axis ends.
pub const PLOT_RIGHT: f64 = WIDTH - 20.0;
/// The length of a y axis.
pub const PLOT_HEIGHT: f64 = 250.0;
/// The colour of grid lines.
pub const GRID: Colour = [0xe5, 0xe8, 0xec];

/// An x and y in pixels, with y down.
pub type Point = [f64; 2];

/// An SVG document that is being written.
pub struct Sheet {
    svg: String,
}

impl Sheet {
    /// A blank, white sheet.
    pub fn new(height: f64) -> Self {
        let ink = hex(INK);
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"14\" fill=\"{ink}\">\
             <rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
        );
        Self { svg }
    }

    /// Writes text that is centred on `y`. `anchor` says which part of it is at `x`, as in SVG.
    pub fn text(&mut self, [x, y]: Point, anchor: &str, text: &str) {
        let Ok(text) = escape(text.replace(char::is_control, " "), Html);
        let baseline = y + 5.0;
        self.add(format_args!(
            r#"<text x="{x}" y="{baseline}" text-anchor="{anchor}">{text}</text>"#
        ));
    }

    pub fn line(&mut self, [x0, y0]: Point, [x1, y1]: Point, colour: Colour, width: f64) {
        let colour = hex(colour);
        self.add(format_args!(
            r#"<path d="M{x0} {y0}L{x1} {y1}" stroke="{colour}" stroke-width="{width}"/>"#
        ));
    }

    pub fn polyline(&mut self, points: &[Point], colour: Colour) {
        let points = point_list(points);
        let colour = hex(colour);
        self.add(format_args!(
            "<polyline points=\"{points}\" fill=\"none\" stroke=\"{colour}\" \
             stroke-width=\"2\" stroke-linejoin=\"round\"/>"
        ));
    }

    /// Shades a polygon faintly, so that lines show through it.
    pub fn shade(&mut self, outline: &[Point], colour: Colour) {
        let points = point_list(outline);
        let colour = hex(colour);
        self.add(format_args!(
            r#"<polygon points="{points}" fill="{colour}" opacity=".18"/>"#
        ));
    }

    /// Fills the rectangle between two opposite corners.
    pub fn rectangle(&mut self, [x0, y0]: Point, [x1, y1]: Point, colour: Colour) {
        let left = x0.min(x1);
        let top = y0.min(y1);
        let width = (x1 - x0).abs();
        let height = (y1 - y0).abs();
        let colour = hex(colour);
        self.add(format_args!(
            "<rect x=\"{left}\" y=\"{top}\" width=\"{width:.1}\" height=\"{height:.1}\" \
             fill=\"{colour}\" shape-rendering=\"crispEdges\"/>"
        ));
    }

    /// Marks one point of many. It is translucent, so that overlaps show.
    pub fn small_dot(&mut self, [x, y]: Point, colour: Colour) {
        let colour = hex(colour);
        self.add(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}" opacity=".75"/>"#
        ));
    }

    pub fn large_dot(&mut self, [x, y]: Point, colour: Colour) {
        let colour = hex(colour);
        self.add(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="6" fill="{colour}"/>"#
        ));
    }

    /// Draws a horizontal axis at the height `y`, with its ticks and label below.
    pub fn x_axis(&mut self, axis: &Axis, y: f64, label: &str) {
        self.line([axis.start, y], [axis.end, y], INK, 1.0);
        for tick in axis.ticks() {
            self.line([tick.pixel, y], [tick.pixel, y + 4.0], INK, 1.0);
            self.text([tick.pixel, y + 15.0], "middle", &tick.label);
        }
        self.text([axis.middle(), y + 36.0], "middle", label);
    }

    /// Draws both axes, with a grid line for each tick of the y axis.
    pub fn axes(&mut self, x_axis: &Axis, y_axis: &Axis, [x_label, y_label]: [&str; 2]) {
        for tick in y_axis.ticks() {
            let y = tick.pixel;
            self.line([x_axis.start, y], [x_axis.end, y], GRID, 1.0);
            self.text([x_axis.start - 7.0, y], "end", &tick.label);
        }

        // Inside the rotation, x runs up the sheet and y runs to the right.
        self.svg += r#"<g transform="rotate(-90)">"#;
        self.text([-y_axis.middle(), 10.0], "middle", y_label);
        self.svg += "</g>";

        self.x_axis(x_axis, y_axis.start, x_label);
    }

    /// Ends the document. `data` is what the chart shows, for the reader to save.
    pub fn finish(self, caption: &str, data: Table) -> Figure {
        Figure {
            caption: caption.into(),
            svg: self.svg + "</svg>",
            csv: Some(data.trimmed().csv()),
        }
    }

    fn add(&mut self, markup: Arguments) {
        self.svg
            .write_fmt(markup)
            .expect("a string takes any write");
    }
}

fn point_list(points: &[Point]) -> String {
    points.iter().map(|[x, y]| format!("{x},{y} ")).collect()
}
