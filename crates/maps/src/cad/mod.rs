//! Reads a DXF file: paints the lines on its wall layers, and finds the building that they make.

mod blocks;
mod curves;
mod layers;
mod load;
mod units;

use crate::canvas::Canvas;
use crate::drawing::{Building, Linework, NO_BUILDING, check_detail};
use crate::mask::Mask;
use crate::sheet::Sheet;
use crate::{Map, MapError, Options, Original};
use blocks::{Contents, Line};
use dxf::Drawing;
use glam::DVec2;
use layers::Choice;
use std::collections::BTreeSet;
use std::path::Path;
use tiny_skia::{Color, PathBuilder, Stroke, Transform};

/// The paper left round the walls, as a share of their length.
const MARGIN: f64 = 0.04;

pub(crate) fn read(path: &Path, options: &Options) -> Result<Map, MapError> {
    let drawing = load::load(path)?;
    read_drawing(&drawing, options).map_err(|cause| MapError::in_file(path, cause))
}

fn read_drawing(drawing: &Drawing, options: &Options) -> Result<Map, String> {
    let contents = blocks::contents_of(drawing)?;
    let choice = Choice::new(drawing, &contents.lines, options.layers.as_deref())?;
    let unread_note = unread_note(&contents, &choice);
    let advice = match &unread_note {
        Some(note) => format!("{note}, or {}", choice.advice()),
        None => choice.advice(),
    };
    if contents.lines.is_empty() {
        return Err(unread_note.unwrap_or("the drawing's model space has no lines".into()));
    }

    let walls: Vec<&Line> = contents
        .lines
        .iter()
        .filter(|line| choice.is_wall(line))
        .collect();
    let (low, high) =
        bounds(&walls).ok_or_else(|| format!("no layer seems to hold walls; {advice}"))?;
    let length = (high - low).max_element();
    let unit = units::choose(
        drawing.header.default_drawing_units,
        options.resolution,
        length,
    )?;
    let page = Page {
        low: low - MARGIN * length,
        high: high + MARGIN * length,
        metres: unit.metres,
    };

    let sheet = page.paint(walls)?;
    let building =
        find_building(&sheet, options)?.ok_or_else(|| format!("{NO_BUILDING}; {advice}"))?;
    let reading = format!("a DXF drawing {}", unit.phrase);
    let mut map = building.to_map(sheet.origin, options.start, &reading, &advice)?;

    if options.keep_original {
        // Hatching on the other layers may be too much to paint. The walls alone will then do.
        let whole = page.paint(&contents.lines).unwrap_or(sheet);
        map.original = Some(Original::of_sheet(&whole));
    }
    map.notes.extend(unread_note);
    map.layers = choice.into_layers();
    Ok(map)
}

fn find_building(sheet: &Sheet, options: &Options) -> Result<Option<Building>, String> {
    let walls = Mask::new(sheet.size(), sheet.grey().iter().map(|&shade| shade < 128));
    check_detail(&walls)?;
    let linework = Linework {
        walls: &walls,
        lines: &walls,
        panes: None,
        scale: sheet.scale,
    };
    Ok(match options.layers {
        Some(_) => Building::find_unframed(linework),
        None => Building::find(linework),
    })
}

fn unread_note(contents: &Contents, choice: &Choice) -> Option<String> {
    let distinct: BTreeSet<_> = contents.unread.iter().collect();
    let mut on_wall_layers = distinct
        .into_iter()
        .filter(|(layer, _)| choice.would_use(layer));
    let (layer, kind) = on_wall_layers.next()?;
    Some(format!(
        "layer {layer} has an entity that is not read ({kind}); if that is a wall, explode it into lines"
    ))
}

/// The corners of the box round some lines, unless there are none.
fn bounds(lines: &[&Line]) -> Option<(DVec2, DVec2)> {
    let reaches = || {
        let curves = lines.iter().map(|line| &line.curve);
        curves.flat_map(|curve| curve.points.iter().map(|&point| (point, curve.width / 2.0)))
    };
    let low = reaches()
        .map(|(point, reach)| point - reach)
        .reduce(DVec2::min)?;
    let high = reaches()
        .map(|(point, reach)| point + reach)
        .reduce(DVec2::max)?;
    Some((low, high))
}

/// The part of the drawing that is painted.
struct Page {
    low: DVec2,
    high: DVec2,
    /// The metres in the drawing's unit.
    metres: f64,
}

impl Page {
    fn paint<'a>(&self, lines: impl IntoIterator<Item = &'a Line<'a>>) -> Result<Sheet, String> {
        let mut canvas = Canvas::new((self.high - self.low) * self.metres);
        let top_left = DVec2::new(self.low.x, self.high.y);

        for Line { curve, .. } in lines {
            // Survey coordinates are too large for single precision until they are shifted.
            let on_page = |&point: &DVec2| ((point - top_left) * self.metres).as_vec2();
            let mut builder = PathBuilder::new();
            for point in curve.points.iter().map(on_page) {
                match builder.is_empty() {
                    true => builder.move_to(point.x, -point.y),
                    false => builder.line_to(point.x, -point.y),
                }
            }
            if curve.points.first() == curve.points.last() {
                builder.close();
            }

            let stroke = Stroke {
                width: (curve.width * self.metres) as f32,
                ..Stroke::default()
            };
            if let Some(path) = builder.finish() {
                canvas.stroke(&path, Transform::identity(), Color::BLACK, stroke)?;
            }
        }
        Ok(canvas.into_sheet(top_left * self.metres))
    }
}
