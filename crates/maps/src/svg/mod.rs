//! Reads an SVG file: paints its filled and stroked shapes, and reads the result as a drawing.

mod prune;

use crate::canvas::Canvas;
use crate::drawing::Drawing;
use crate::sheet::Sheet;
use crate::{Map, MapError, Options, Original, xml};
use glam::DVec2;
use std::path::Path;
use tiny_skia::{Color, FillRule, Transform};
use usvg::{Group, Node, Paint, PaintOrder, Tree};

/// The shortest and longest that a drawing can be, in metres.
const PLAUSIBLE_SIZE: std::ops::RangeInclusive<f64> = 0.1..=2000.0;

/// A filter that was pruned would hide the shapes that use it. Dashed lines are painted whole.
const OVERRIDES: &str = "* { filter: none !important; stroke-dasharray: none !important }";

pub(crate) fn read(path: &Path, options: &Options) -> Result<Map, MapError> {
    let text = prune::shapes_only(path, &xml::read(path)?)?;
    let resolution = options.needed_resolution(path, "an SVG drawing", "user unit")?;
    let document = xml::parse(path, &text)?;

    let settings = usvg::Options {
        style_sheet: Some(OVERRIDES.into()),
        max_depth: 2 * xml::MAX_DEPTH as u32,
        ..Default::default()
    };
    let tree = Tree::from_xmltree(&document, &settings, &no_other_files())
        .map_err(|error| MapError::in_file(path, format!("cannot read the SVG: {error}")))?;

    read_tree(&tree, resolution, options).map_err(|cause| MapError::in_file(path, cause))
}

fn no_other_files() -> usvg::Resolvers<'static> {
    usvg::Resolvers {
        image_href: usvg::ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        },
    }
}

fn read_tree(tree: &Tree, resolution: f64, options: &Options) -> Result<Map, String> {
    let sheet = paint(tree, resolution)?;
    let drawing = Drawing::on(&sheet)
        .map_err(|cause| format!("{cause}; check --resolution, and close its outer walls"))?;

    let mut map = drawing.to_map("an SVG drawing", sheet.origin, options.start)?;
    map.original = options.keep_original.then(|| Original::of_sheet(&sheet));
    Ok(map)
}

/// Paints the part of the page that has shapes on it. The map's origin is the page's bottom left.
fn paint(tree: &Tree, resolution: f64) -> Result<Sheet, String> {
    let page = DVec2::new(tree.size().width().into(), tree.size().height().into());
    let content = tree
        .root()
        .abs_stroke_bounding_box()
        .filter(|_| tree.root().has_children());
    let content = content.ok_or(
        "the drawing has no shapes; if it holds a picture, save that as PNG and read it instead",
    )?;
    let low = DVec2::new(content.left().into(), content.top().into());
    let high = DVec2::new(content.right().into(), content.bottom().into());

    // The margin keeps an outer wall from looking like a frame round the page.
    let margin = (high - low) / 4.0;
    let corner = (low - margin).max(DVec2::ZERO).floor();
    let size = ((high + margin).min(page) - corner) * resolution;
    if size.min_element() <= 0.0 {
        return Err("the shapes lie off the page; fit the page or its `viewBox` to them".into());
    }
    if !PLAUSIBLE_SIZE.contains(&size.max_element()) {
        return Err(format!(
            "the drawing is {:.3} x {:.3} m; check --resolution, which is the metres in a user unit",
            size.x, size.y
        ));
    }

    let mut canvas = Canvas::new(size);
    let to_metres = Transform::from_translate(-corner.x as f32, -corner.y as f32)
        .post_scale(resolution as f32, resolution as f32);
    paint_group(&mut canvas, tree.root(), to_metres, 1.0)?;
    Ok(canvas.into_sheet(DVec2::new(corner.x, page.y - corner.y) * resolution))
}

fn paint_group(
    canvas: &mut Canvas,
    group: &Group,
    outer: Transform,
    outer_opacity: f32,
) -> Result<(), String> {
    let transform = outer.pre_concat(group.transform());
    let opacity = outer_opacity * group.opacity().get();
    for node in group.children() {
        match node {
            Node::Group(inner) => paint_group(canvas, inner, transform, opacity)?,
            Node::Path(shape) if shape.is_visible() => {
                paint_shape(canvas, shape, transform, opacity)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn paint_shape(
    canvas: &mut Canvas,
    shape: &usvg::Path,
    transform: Transform,
    opacity: f32,
) -> Result<(), String> {
    let fill = |canvas: &mut Canvas| {
        let Some(fill) = shape.fill() else {
            return Ok(());
        };
        let rule = match fill.rule() {
            usvg::FillRule::NonZero => FillRule::Winding,
            usvg::FillRule::EvenOdd => FillRule::EvenOdd,
        };
        let colour = colour_of(fill.paint(), opacity * fill.opacity().get());
        canvas.fill(shape.data(), transform, colour, rule)
    };
    let stroke = |canvas: &mut Canvas| {
        let Some(stroke) = shape.stroke() else {
            return Ok(());
        };
        let colour = colour_of(stroke.paint(), opacity * stroke.opacity().get());
        canvas.stroke(shape.data(), transform, colour, stroke.to_tiny_skia())
    };

    match shape.paint_order() {
        PaintOrder::FillAndStroke => fill(canvas).and_then(|()| stroke(canvas)),
        PaintOrder::StrokeAndFill => stroke(canvas).and_then(|()| fill(canvas)),
    }
}

/// Pruning has left no pattern, and has made each gradient a plain colour.
fn colour_of(paint: &Paint, opacity: f32) -> Color {
    let Paint::Color(colour) = paint else {
        return Color::TRANSPARENT;
    };
    let alpha = (255.0 * opacity).round() as u8;
    Color::from_rgba8(colour.red, colour.green, colour.blue, alpha)
}
