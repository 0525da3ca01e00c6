//! Scenes as SVG, PNG and GIF.

use crate::scene::{Colour, FLOOR, INK, MISSED, REACHED, SERIES, SOLID, Scene, WALL, hex};
use evorover_lab::{Error, Result, Trace, write_file};
use rayon::prelude::*;
use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;
use tiny_skia::{Color, FillRule, LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};

impl Scene {
    pub fn svg(&self) -> String {
        let [width, height] = self.size;
        let mut out = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width}0 {height}0" width="{width}" height="{height}" stroke-linecap="round" stroke-linejoin="round"><rect width="100%" height="100%" fill="{}"/>"#,
            hex(SOLID)
        );
        for shape in self.shapes.iter().filter(|shape| !shape.paths.is_empty()) {
            let _ = match shape.width {
                Some(width) => write!(
                    out,
                    r#"<path fill="none" stroke="{}" stroke-width="{:.0}" d=""#,
                    hex(shape.colour),
                    10.0 * width
                ),
                None => write!(out, r#"<path fill="{}" d=""#, hex(shape.colour)),
            };
            // Tenths of a pixel, each relative to the last, keep the file small.
            for path in &shape.paths {
                let mut last = [0, 0];
                for (i, point) in path.iter().enumerate() {
                    let at = point.to_array().map(|v| (10.0 * v).round() as i32);
                    let _ = write!(
                        out,
                        "{}{} {}",
                        ["M", "l", " "][i.min(2)],
                        at[0] - last[0],
                        at[1] - last[1]
                    );
                    last = at;
                }
            }
            out.push_str("\"/>");
        }
        out + "</svg>\n"
    }

    fn pixels(&self) -> Pixmap {
        let opaque = |[r, g, b]: Colour| Color::from_rgba8(r, g, b, u8::MAX);
        let mut pixmap = Pixmap::new(self.size[0], self.size[1]).expect("a scene has margins");
        pixmap.fill(opaque(SOLID));
        for shape in &self.shapes {
            let (mut builder, mut paint) = (PathBuilder::new(), Paint::default());
            paint.set_color(opaque(shape.colour));
            for (i, point) in shape.paths.iter().flat_map(|path| path.iter().enumerate()) {
                if i == 0 {
                    builder.move_to(point.x, point.y)
                } else {
                    builder.line_to(point.x, point.y)
                }
            }
            match (builder.finish(), shape.width) {
                (None, _) => {}
                (Some(path), None) => pixmap.fill_path(
                    &path,
                    &paint,
                    FillRule::Winding,
                    Transform::identity(),
                    None,
                ),
                (Some(path), Some(width)) => {
                    pixmap.stroke_path(
                        &path,
                        &paint,
                        &Stroke {
                            width,
                            line_cap: LineCap::Round,
                            ..Stroke::default()
                        },
                        Transform::identity(),
                        None,
                    );
                }
            }
        }
        pixmap
    }

    /// tiny-skia's own encoder compresses hard, which takes most of a small command's time.
    fn png(&self) -> std::result::Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels().data())?;
        writer.finish().map(|()| bytes)
    }

    /// As SVG or PNG, by the extension.
    pub fn save(&self, path: &Path) -> Result<()> {
        match Format::of(path)? {
            Format::Svg => write_file(path, self.svg()),
            Format::Png => write_file(
                path,
                self.png().map_err(|error| Error::writing(path, error))?,
            ),
            Format::Gif => Err(Error::Input(format!(
                "{}: a still picture is .svg or .png",
                path.display()
            ))),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Png,
    Gif,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            "svg" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            "gif" => Ok(Self::Gif),
            _ => Err(Error::Input(format!(
                "{}: a picture's name must end in .svg, .png or .gif",
                path.display()
            ))),
        }
    }
}

/// The end of an episode, or for a GIF all of it.
pub fn save_episode(trace: &Trace, path: &Path) -> Result<()> {
    match Format::of(path)? {
        Format::Gif => write_file(
            path,
            animation(trace).map_err(|error| Error::writing(path, error))?,
        ),
        _ => Scene::of_trace(trace, u32::MAX, 1000).save(path),
    }
}

/// Each frame holds only the pixels that changed.
fn animation(trace: &Trace) -> std::result::Result<Vec<u8>, gif::EncodingError> {
    const FRAMES: u32 = 100;
    let shades = |ink: Colour| {
        [4, 2, 1].map(|part| {
            std::array::from_fn(|i| {
                ((part * u16::from(ink[i]) + (4 - part) * u16::from(FLOOR[i])) / 4) as u8
            })
        })
    };
    let palette: Vec<Colour> = [SOLID, FLOOR, REACHED, MISSED]
        .into_iter()
        .chain([INK, WALL].into_iter().chain(SERIES).flat_map(shades))
        .collect();
    let render = |frame: u32| {
        let pixmap = Scene::of_trace(
            trace,
            (u64::from(trace.outcome.steps) * u64::from(frame) / u64::from(FRAMES)) as u32,
            640,
        )
        .pixels();
        let (mut known, mut last) = (HashMap::new(), ([0; 3], None));
        let nearest = |rgb: Colour| {
            (0..palette.len()).min_by_key(|&i| {
                (0..3)
                    .map(|c| u32::from(palette[i][c].abs_diff(rgb[c])).pow(2))
                    .sum::<u32>()
            })
        };
        let indexed = pixmap.pixels().iter().map(|pixel| {
            let rgb = [pixel.red(), pixel.green(), pixel.blue()];
            if last.1.is_none() || last.0 != rgb {
                last = (rgb, *known.entry(rgb).or_insert_with(|| nearest(rgb)));
            }
            last.1.unwrap_or(0) as u8
        });
        (
            pixmap.width() as u16,
            pixmap.height() as u16,
            indexed.collect::<Vec<u8>>(),
        )
    };
    let frames: Vec<_> = (0..=FRAMES).into_par_iter().map(render).collect();
    let (width, height, unchanged) = (frames[0].0, frames[0].1, palette.len() as u8);
    let mut encoder = gif::Encoder::new(
        Vec::new(),
        width,
        height,
        &[palette.concat(), vec![0; 3]].concat(),
    )?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for (i, (_, _, pixels)) in frames.iter().enumerate() {
        let changed = |(at, &now): (usize, &u8)| {
            if i > 0 && frames[i - 1].2[at] == now {
                unchanged
            } else {
                now
            }
        };
        let mut frame = gif::Frame::from_indexed_pixels(
            width,
            height,
            pixels.iter().enumerate().map(changed).collect::<Vec<_>>(),
            Some(unchanged),
        );
        (frame.delay, frame.dispose) = (
            if i + 1 == frames.len() { 250 } else { 10 },
            gif::DisposalMethod::Keep,
        );
        encoder.write_frame(&frame)?;
    }
    encoder.into_inner()
}
