//! Charts as standalone SVG, each with its data as CSV.

use crate::page::Figure;
use crate::scene::{INK, SERIES, hex};
use askama::filters::{Html, escape};
use evorover_lab::Table;
use evorover_lab::stats::Estimate;
use serde_json::json;
use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeriesStyle {
    Line,
    Dots,
    /// Holds each value until the next.
    Steps,
    Bars,
}

pub struct Series {
    pub name: String,
    pub mark: SeriesStyle,
    pub points: Vec<[f64; 2]>,
    /// A low and high value for each point, or none.
    pub band: Vec<[f64; 2]>,
}

impl Series {
    pub fn new(
        name: impl Into<String>,
        mark: SeriesStyle,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        Self {
            name: name.into(),
            mark,
            points: points.into_iter().collect(),
            band: Vec::new(),
        }
    }

    /// A line through values at 0, 1, 2 and so on.
    pub fn line(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self::new(
            name,
            SeriesStyle::Line,
            (0..).zip(values).map(|(x, y)| [f64::from(x), y]),
        )
    }
}

const WIDTH: f64 = 560.0;

/// A linear scale from data to pixels.
struct Axis {
    low: f64,
    high: f64,
    step: f64,
    pixels: [f64; 2],
}

impl Axis {
    /// Ticks at round numbers, never closer than `least`. A `snug` axis ends at the data and not at a tick.
    fn fit(values: impl Iterator<Item = f64>, least: f64, snug: bool, pixels: [f64; 2]) -> Self {
        let (low, high) = values
            .filter(|v| v.is_finite())
            .fold((f64::MAX, f64::MIN), |(low, high), v| {
                (low.min(v), high.max(v))
            });
        let (low, high) = if low < high {
            (low, high)
        } else {
            (low.min(0.0), high.max(0.0) + least.max(0.1))
        };
        let mut steps = std::iter::successors(Some(1e-6), |step| Some(step * 10.0))
            .flat_map(|step| [step, 2.0 * step, 5.0 * step]);
        let step = steps
            .find(|&step| step >= 0.999 * least && (high - low) / step <= 6.01)
            .unwrap_or(1.0);
        let (low, high) = if snug {
            (low, high)
        } else {
            (
                (low / step + 1e-6).floor() * step,
                (high / step - 1e-6).ceil() * step,
            )
        };
        Self {
            low,
            high,
            step,
            pixels,
        }
    }

    fn at(&self, value: f64) -> f64 {
        let pixel = self.pixels[0]
            + (value.clamp(self.low, self.high) - self.low) / (self.high - self.low)
                * (self.pixels[1] - self.pixels[0]);
        (pixel * 10.0).round() / 10.0
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        ((self.low / self.step - 1e-6).ceil() as i64
            ..=(self.high / self.step + 1e-6).floor() as i64)
            .map(|i| {
                let (value, tidy) = (i as f64 * self.step, |value: f64| {
                    (value * 1e6).round() / 1e6
                });
                let label = match self.high {
                    high if high >= 2e6 && i != 0 => format!("{}M", tidy(value / 1e6)),
                    high if high >= 2e4 && i != 0 => format!("{}k", tidy(value / 1e3)),
                    _ => tidy(value).to_string(),
                };
                (self.at(value), label)
            })
    }
}

struct Sheet(String);

impl Sheet {
    fn new(height: f64) -> Self {
        let font = format!(
            r#"font-family="Helvetica, Arial, sans-serif" font-size="14" fill="{}""#,
            hex(INK)
        );
        Self(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" {font}><rect width="100%" height="100%" fill="white"/>"#
        ))
    }

    fn add(&mut self, markup: std::fmt::Arguments) {
        let _ = self.0.write_fmt(markup);
    }

    fn text(&mut self, [x, y]: [f64; 2], anchor: &str, text: &str) {
        let Ok(text) = escape(text.replace(char::is_control, " "), Html);
        self.add(format_args!(
            r#"<text x="{x}" y="{}" text-anchor="{anchor}">{text}</text>"#,
            y + 5.0
        ));
    }

    fn line(&mut self, [x0, y0]: [f64; 2], [x1, y1]: [f64; 2], colour: &str, width: f64) {
        self.add(format_args!(
            r#"<path d="M{x0} {y0}L{x1} {y1}" stroke="{colour}" stroke-width="{width}"/>"#
        ));
    }

    fn rectangle(&mut self, [x0, y0]: [f64; 2], [x1, y1]: [f64; 2], colour: &str) {
        let (x, y, width, height) = (x0.min(x1), y0.min(y1), (x1 - x0).abs(), (y1 - y0).abs());
        self.add(format_args!(r#"<rect x="{x}" y="{y}" width="{width:.1}" height="{height:.1}" fill="{colour}" shape-rendering="crispEdges"/>"#));
    }

    fn x_axis(&mut self, x: &Axis, base: f64, label: &str) {
        self.line([x.pixels[0], base], [x.pixels[1], base], &hex(INK), 1.0);
        for (at, tick) in x.ticks() {
            self.line([at, base], [at, base + 4.0], &hex(INK), 1.0);
            self.text([at, base + 15.0], "middle", &tick);
        }
        self.text(
            [(x.pixels[0] + x.pixels[1]) / 2.0, base + 36.0],
            "middle",
            label,
        );
    }

    fn axes(&mut self, x: &Axis, y: &Axis, [x_label, y_label]: [&str; 2]) {
        for (at, tick) in y.ticks() {
            self.line([x.pixels[0], at], [x.pixels[1], at], "#e5e8ec", 1.0);
            self.text([x.pixels[0] - 7.0, at], "end", &tick);
        }
        self.add(format_args!(r#"<g transform="rotate(-90)">"#));
        self.text(
            [-(y.pixels[0] + y.pixels[1]) / 2.0, 10.0],
            "middle",
            y_label,
        );
        self.add(format_args!("</g>"));
        self.x_axis(x, y.pixels[0], x_label);
    }

    fn series(&mut self, series: &Series, x: &Axis, y: &Axis, colour: &str) {
        let stride = series.points.len().div_ceil(1000).max(1);
        let points = || {
            series
                .points
                .iter()
                .step_by(stride)
                .map(|point| [x.at(point[0]), y.at(point[1])])
        };
        let list = |points: &mut dyn Iterator<Item = [f64; 2]>| {
            points.map(|[x, y]| format!("{x},{y} ")).collect::<String>()
        };
        if !series.band.is_empty() {
            let edge = |side: usize| {
                points()
                    .zip(series.band.iter().step_by(stride))
                    .map(|(at, band)| [at[0], y.at(band[side])])
                    .collect::<Vec<_>>()
            };
            self.add(format_args!(
                r#"<polygon points="{}" fill="{colour}" opacity=".18"/>"#,
                list(&mut edge(0).into_iter().chain(edge(1).into_iter().rev()))
            ));
        }
        let corners = &mut points()
            .zip(points().skip(1))
            .flat_map(|(from, to)| [from, [to[0], from[1]], to]);
        let path = match series.mark {
            SeriesStyle::Line => list(&mut points()),
            SeriesStyle::Steps => list(corners),
            SeriesStyle::Dots | SeriesStyle::Bars => String::new(),
        };
        self.add(format_args!(
            r#"<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2" stroke-linejoin="round"/>"#
        ));
        let half = 0.42 * (x.pixels[1] - x.pixels[0]) / series.points.len() as f64;
        for [cx, cy] in
            points().filter(|_| series.mark != SeriesStyle::Line || series.points.len() == 1)
        {
            match series.mark {
                SeriesStyle::Bars => {
                    self.rectangle([cx - half, cy], [cx + half, y.pixels[0]], colour)
                }
                _ => self.add(format_args!(
                    r#"<circle cx="{cx}" cy="{cy}" r="3.5" fill="{colour}" opacity=".75"/>"#
                )),
            }
        }
    }

    fn finish(self, caption: &str, data: Table) -> Figure {
        Figure {
            caption: caption.into(),
            svg: self.0 + "</svg>",
            csv: Some(data.trimmed().csv()),
        }
    }
}

/// Series over whole-numbered x. The y axis includes 0.
pub fn plot(caption: &str, labels: [&str; 2], all: &[Series]) -> Figure {
    let (mut legend, mut at) = (Vec::new(), [66.0, 10.0]);
    for series in all.iter().filter(|_| all.len() > 1) {
        let width = 40.0 + 7.2 * series.name.chars().count() as f64;
        if at[0] + width > WIDTH + 10.0 && at[0] > 66.0 {
            at = [66.0, at[1] + 19.0];
        }
        legend.push(at);
        at[0] += width;
    }
    let (top, points) = (at[1] + 20.0, || {
        all.iter().flat_map(|series| &series.points)
    });
    let pad = if all
        .iter()
        .any(|series| matches!(series.mark, SeriesStyle::Bars | SeriesStyle::Dots))
    {
        0.7
    } else {
        0.0
    };
    let x = Axis::fit(
        points().flat_map(|point| [point[0] - pad, point[0] + pad]),
        1.0,
        true,
        [66.0, WIDTH - 20.0],
    );
    let bands = all
        .iter()
        .flat_map(|series| series.band.iter().flatten().copied());
    let (y, mut sheet) = (
        Axis::fit(
            points().map(|point| point[1]).chain(bands).chain([0.0]),
            0.0,
            false,
            [top + 250.0, top],
        ),
        Sheet::new(top + 300.0),
    );
    sheet.axes(&x, &y, labels);
    for (i, series) in all.iter().enumerate() {
        let colour = hex(SERIES[i % SERIES.len()]);
        sheet.series(series, &x, &y, &colour);
        if let Some(&[left, middle]) = legend.get(i) {
            sheet.line([left, middle], [left + 18.0, middle], &colour, 4.0);
            sheet.text([left + 23.0, middle], "start", &series.name);
        }
    }
    let rows = all.iter().flat_map(|series| {
        let band = |i: usize, side: usize| json!(series.band.get(i).map(|band| band[side]));
        series.points.iter().enumerate().map(move |(i, point)| {
            vec![
                json!(series.name),
                json!(point[0]),
                json!(point[1]),
                band(i, 0),
                band(i, 1),
            ]
        })
    });
    sheet.finish(
        caption,
        Table::new(["series", labels[0], labels[1], "low", "high"], rows),
    )
}

/// Scores from 0 to 1 with their intervals, a row each. The first stands out.
pub fn intervals(caption: &str, rows: &[(String, Estimate)]) -> Figure {
    let base = 10.0 + 30.0 * rows.len() as f64;
    let (x, mut sheet) = (
        Axis::fit(
            rows.iter()
                .map(|row| row.1.mean + row.1.margin.unwrap_or(0.0))
                .map(|v| v.min(1.0))
                .chain([0.0]),
            0.0,
            false,
            [150.0, WIDTH - 62.0],
        ),
        Sheet::new(base + 48.0),
    );
    x.ticks()
        .for_each(|(at, _)| sheet.line([at, 4.0], [at, base], "#e5e8ec", 1.0));
    for (i, (name, Estimate { mean, margin })) in rows.iter().enumerate() {
        let (y, colour, margin) = (
            22.0 + 30.0 * i as f64,
            hex(SERIES[if i == 0 { 1 } else { 0 }]),
            margin.unwrap_or(0.0),
        );
        let skipped = name.chars().count().saturating_sub(18);
        sheet.text(
            [140.0, y],
            "end",
            &(skipped > 0)
                .then_some('…')
                .into_iter()
                .chain(name.chars().skip(skipped))
                .collect::<String>(),
        );
        sheet.line(
            [x.at(mean - margin), y],
            [x.at(mean + margin), y],
            &colour,
            3.0,
        );
        sheet.add(format_args!(
            r#"<circle cx="{}" cy="{y}" r="6" fill="{colour}"/>"#,
            x.at(*mean)
        ));
        sheet.text([WIDTH - 4.0, y], "end", &format!("{mean:.3}"));
    }
    sheet.x_axis(&x, base, "score");
    sheet.finish(
        caption,
        Table::new(
            ["name", "score", "margin"],
            rows.iter()
                .map(|(name, e)| vec![json!(name), json!(e.mean), json!(e.margin)]),
        ),
    )
}

/// One histogram of scores for each generation, side by side, darker where there are more programs.
pub fn histograms(caption: &str, columns: &[&[u32]]) -> Figure {
    let (bins, stride) = ((columns[0].len() - 1) as f64, columns.len().div_ceil(120));
    let x = Axis::fit(
        [-0.5, columns.len() as f64 - 0.5].into_iter(),
        1.0,
        true,
        [66.0, WIDTH - 20.0],
    );
    let (y, mut sheet) = (
        Axis::fit(
            [-0.5 / bins, 1.0 + 0.5 / bins].into_iter(),
            0.0,
            true,
            [280.0, 30.0],
        ),
        Sheet::new(330.0),
    );
    sheet.axes(&x, &y, ["generation", "score"]);
    for (generation, counts) in columns.iter().enumerate().step_by(stride) {
        for (bin, &count) in counts.iter().enumerate().filter(|bin| *bin.1 > 0) {
            let depth =
                0.08 + 0.92 * (f64::from(count) / f64::from(counts.iter().sum::<u32>())).sqrt();
            let colour =
                hex([0x00, 0x45, 0x7c]
                    .map(|dark| (255.0 - depth * (255.0 - f64::from(dark))) as u8));
            let corner = |across: usize, up: usize| {
                [
                    x.at((generation + across) as f64 - 0.5),
                    y.at(((bin + up) as f64 - 0.5) / bins),
                ]
            };
            sheet.rectangle(corner(0, 0), corner(stride, 1), &colour);
        }
    }
    let rows = columns.iter().enumerate().map(|(generation, counts)| {
        [json!(generation)]
            .into_iter()
            .chain(counts.iter().map(|count| json!(count)))
            .collect()
    });
    let headings = (0..=bins as usize).map(|bin| format!("up to {:.3}", bin as f64 / bins));
    sheet.finish(
        caption,
        Table::new(["generation".to_string()].into_iter().chain(headings), rows),
    )
}
