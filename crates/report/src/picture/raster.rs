//! Draws a scene as pixels, and encodes those as PNG.

use crate::colour::{Colour, SOLID};
use crate::scene::{Scene, Shape};
use tiny_skia::{Color, FillRule, LineCap, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

/// A scene as pixels.
pub fn to_pixmap(scene: &Scene) -> Pixmap {
    let [width, height] = scene.size;
    let mut pixmap = Pixmap::new(width, height).expect("a scene has margins");
    pixmap.fill(opaque(SOLID));
    drawn_over(pixmap, scene)
}

/// Some pixels with a scene's shapes on top.
pub fn drawn_over(mut pixmap: Pixmap, scene: &Scene) -> Pixmap {
    for shape in &scene.shapes {
        draw(&mut pixmap, shape);
    }
    pixmap
}

/// Pixels as the bytes of a PNG file.
pub fn to_png(pixmap: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();

    // tiny-skia's own encoder compresses hard, which would take most of a small command's time.
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);

    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixmap.data())?;
    writer.finish()?;
    Ok(bytes)
}

fn draw(pixmap: &mut Pixmap, shape: &Shape) {
    let Some(path) = build_path(shape) else {
        return;
    };
    let mut paint = Paint::default();
    paint.set_color(opaque(shape.colour));

    let transform = Transform::identity();
    if let Some(width) = shape.width {
        let stroke = Stroke {
            width,
            line_cap: LineCap::Round,
            ..Stroke::default()
        };
        pixmap.stroke_path(&path, &paint, &stroke, transform, None);
    } else {
        pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None);
    }
}

/// All of a shape's polylines as one path, or `None` if there is nothing to draw.
fn build_path(shape: &Shape) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for (first, rest) in shape.paths.iter().filter_map(|path| path.split_first()) {
        builder.move_to(first.x, first.y);
        for point in rest {
            builder.line_to(point.x, point.y);
        }
    }
    builder.finish()
}

fn opaque([red, green, blue]: Colour) -> Color {
    Color::from_rgba8(red, green, blue, u8::MAX)
}
