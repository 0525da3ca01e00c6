//! Writes a scene as SVG.
//!
//! Coordinates are whole tenths of a pixel, each relative to the last, which keeps the file small.

use crate::colour::{SOLID, hex};
use crate::scene::{Scene, Shape};
use base64::prelude::{BASE64_STANDARD, Engine};
use evorover_sim::Vec2;
use std::fmt::{self, Write};

const UNITS_PER_PIXEL: u32 = 10;

/// A scene as a standalone SVG document. `backdrop` is a PNG file to show under it.
pub fn to_svg(scene: &Scene, backdrop: Option<&[u8]>) -> String {
    let mut svg = String::new();
    write_scene(&mut svg, scene, backdrop).expect("a string takes any write");
    svg
}

fn write_scene(svg: &mut String, scene: &Scene, backdrop: Option<&[u8]>) -> fmt::Result {
    let [width, height] = scene.size;
    let [view_width, view_height] = scene.size.map(|side| side * UNITS_PER_PIXEL);
    write!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg""#)?;
    write!(svg, r#" viewBox="0 0 {view_width} {view_height}""#)?;
    write!(svg, r#" width="{width}" height="{height}""#)?;
    write!(svg, r#" stroke-linecap="round" stroke-linejoin="round">"#)?;

    let solid = hex(SOLID);
    write!(svg, r#"<rect width="100%" height="100%" fill="{solid}"/>"#)?;
    if let Some(png) = backdrop {
        write!(svg, r#"<image width="100%" height="100%""#)?;
        let data = BASE64_STANDARD.encode(png);
        write!(svg, r#" href="data:image/png;base64,{data}"/>"#)?;
    }
    for shape in scene.shapes.iter().filter(|shape| !shape.paths.is_empty()) {
        write_shape(svg, shape)?;
    }
    writeln!(svg, "</svg>")
}

fn write_shape(svg: &mut String, shape: &Shape) -> fmt::Result {
    let colour = hex(shape.colour);
    if let Some(pixels) = shape.width {
        let width = UNITS_PER_PIXEL as f32 * pixels;
        write!(svg, r#"<path fill="none" stroke="{colour}""#)?;
        write!(svg, r#" stroke-width="{width:.0}""#)?;
    } else {
        write!(svg, r#"<path fill="{colour}""#)?;
    }

    write!(svg, r#" d=""#)?;
    for path in &shape.paths {
        write_path_data(svg, path)?;
    }
    write!(svg, r#""/>"#)
}

fn write_path_data(svg: &mut String, path: &[Vec2]) -> fmt::Result {
    let mut previous = Vec2::ZERO.as_ivec2();
    for (index, &point) in path.iter().enumerate() {
        // An absolute move, then a relative line. SVG repeats that command for further points.
        let command = match index {
            0 => "M",
            1 => "l",
            _ => " ",
        };
        let position = (UNITS_PER_PIXEL as f32 * point).round().as_ivec2();
        let offset = position - previous;
        write!(svg, "{command}{} {}", offset.x, offset.y)?;
        previous = position;
    }
    Ok(())
}
