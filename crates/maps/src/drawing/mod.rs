//! Reads an architect's or agent's plan, or a photo of one.
//!
//! `ink` finds the marks on the page, without the `lettering`. This module decides which of them are walls. `building` then
//! closes the outer walls, with the help of `envelope`, and what they enclose is the floor.

mod building;
mod envelope;
mod ink;
mod lettering;

pub(crate) use building::{Building, Linework};
pub(crate) use ink::Ink;

use crate::Map;
use crate::mask::{Hull, Mask, Part};
use crate::scale::radius_for;
use crate::sheet::Sheet;
use building::lines_joined_to;
use glam::DVec2;

/// The most runs of ink and paper in all the rows of a drawing.
const MAX_RUNS: usize = 2_000_000;

/// A thin line of this many metres is a door swing or furniture, and not a scrap of a wall's edge.
const LONG_LINE: f64 = 0.6;

pub(crate) const NO_BUILDING: &str = "its lines enclose no building";

/// How a drawing shows its walls.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WallStyle {
    /// As solid lines that are thicker than the rest.
    Thick,
    /// As pairs of thin lines, which may have hatching between them.
    Outlined,
    /// As lines like any other.
    Thin,
}

/// A building that was found in a drawing.
pub(crate) struct Drawing {
    pub building: Building,
    pub style: WallStyle,
    /// Whether there are long, thin lines that were not taken for walls.
    pub has_thin_lines: bool,
}

impl Drawing {
    /// The building on a sheet, or why there is none.
    pub fn on(sheet: &Sheet) -> Result<Self, String> {
        Self::find(&Ink::of(sheet)?).ok_or(NO_BUILDING.into())
    }

    /// Tries each style of wall in turn, and takes the first that encloses a building.
    pub fn find(ink: &Ink) -> Option<Self> {
        let solid = ink.filled.opened(ink.wall_radius);

        // A sketch may have walls of a few centimetres, and other lines that are thinner still.
        let sketch_radius = radius_for(ink.scale.cells(0.03).max(2.5 * ink.pixel));
        let thick = |radius| {
            let walls = ink.strong.opened(radius);
            Self::with_walls(WallStyle::Thick, &walls, Some(&solid), ink)
        };
        thick(ink.wall_radius)
            .or_else(|| Self::with_walls(WallStyle::Outlined, &solid, None, ink))
            .or_else(|| (sketch_radius < ink.wall_radius).then(|| thick(sketch_radius))?)
            .or_else(|| Self::with_walls(WallStyle::Thin, &ink.lines, None, ink))
    }

    /// `solid` is the ink with its cavities filled, in which windows show as panes.
    fn with_walls(style: WallStyle, marks: &Mask, solid: Option<&Mask>, ink: &Ink) -> Option<Self> {
        let scale = ink.scale;
        let mut parts = marks.strokes();
        parts.retain(|part| !lettering::is_speck(part, scale));
        let walls = Mask::of_parts(marks.size(), &parts);

        let thin = ink.lines.without(&walls.dilated(ink.wall_radius));
        let is_long = |part: &Part| part.length() > scale.cells(LONG_LINE);
        let has_thin_lines = thin.strokes().iter().any(is_long);
        let panes = solid.filter(|_| has_thin_lines).map(|solid| {
            let thickest_line = ink.wall_radius.div_ceil(2);
            solid.without(&walls).opened(thickest_line)
        });

        let building = Building::find(Linework {
            walls: &walls,
            lines: &ink.lines,
            panes: panes.as_ref(),
            scale,
        })?;
        let is_whole = !has_thin_lines || covers_its_lines(&building, &ink.lines);
        is_whole.then_some(Self {
            building,
            style,
            has_thin_lines,
        })
    }

    /// Traces the arena. `kind` names what was read, such as "a drawing".
    pub fn to_map(&self, kind: &str, origin: DVec2, start: Option<DVec2>) -> Result<Map, String> {
        let walls = match self.style {
            WallStyle::Thick => "its thick lines",
            WallStyle::Outlined => "its pairs of lines",
            WallStyle::Thin => "all its lines",
        };
        let reading = format!("{kind}, with {walls} as walls");
        let remedy = format!("{walls} count as walls, so rub out any that cross a doorway");
        self.building.to_map(origin, start, &reading, &remedy)
    }
}

/// Refuses a texture or a photo of something else, which would take long and give nothing.
pub(crate) fn check_detail(lines: &Mask) -> Result<(), String> {
    if lines.run_count() > MAX_RUNS {
        return Err("it has too much fine detail for a floor plan".into());
    }
    Ok(())
}

/// Whether the building is a fair part of what is drawn, and not just its one thick-walled room.
fn covers_its_lines(building: &Building, lines: &Mask) -> bool {
    let joined = lines_joined_to(&building.floor.walls, lines);
    3.0 * building.floor.free.count() as f64 >= Hull::of(&joined).area()
}
