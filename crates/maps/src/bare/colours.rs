//! Reads a vacuum app's picture: rooms in flat colours, with dark walls, on a plain background.

use super::survey::{Colour, chroma, is_alike};
use crate::drawing::check_detail;
use crate::floor::Floor;
use crate::mask::Mask;
use crate::scale::Scale;
use crate::sheet::Sheet;

/// A line that is thinner than this many metres is the vacuum's path or a label. Its walls are at
/// least one of its own cells thick.
const THINNEST_WALL: f64 = 0.03;

/// The largest blot on the vacuum's path that is not an obstacle, in metres.
const LARGEST_KNOT: f64 = 0.2;

/// A wall that is further than this many metres from any floor belongs to some other room.
const WALL_REACH: f64 = 0.5;

/// The floor in a picture whose background has the colour `surround`.
pub(super) fn find_floor(sheet: &Sheet, surround: Colour) -> Result<Floor, String> {
    let colours = || sheet.image.pixels().map(|pixel| pixel.0);
    let palette = RoomColours::of(colours().filter(|&colour| !is_alike(colour, surround)))
        .ok_or("it has no rooms in a colour other than its background's")?;

    let background = Mask::new(
        sheet.size(),
        colours().map(|colour| is_alike(colour, surround)),
    );
    let dark = Mask::new(
        sheet.size(),
        colours().map(|colour| palette.is_wall(colour)),
    );
    let blocked = background.union(&dark);
    check_detail(&blocked)?;

    let radius = sheet.scale.radius(THINNEST_WALL);
    let drawn_walls = dark.without(&background);
    let mut solid = blocked.opened(radius);
    if are_outer_walls_thin(&dark, &background, radius) {
        solid = solid.union(&drawn_walls);
    } else {
        solid = without_knots(&solid, &drawn_walls.without(&solid), sheet.scale);
    }

    // Blending leaves slivers of other colours along the outside of a wall.
    let free = solid.inverse().opened(radius.max(1));
    Ok(Floor {
        walls: drawn_walls.without(&free),
        free,
        scale: sheet.scale,
    })
}

/// Whether the colours are those of all the rooms, and not of only some, or of the walls.
pub(super) fn fills_rooms(floor: &Floor) -> bool {
    let broad = floor.free.eroded(floor.scale.radius(WALL_REACH));
    let near_floor = floor.free.dilated(floor.scale.radius(2.0 * WALL_REACH));
    let stray_walls = floor.walls.without(&near_floor);
    broad.count() * 10 > floor.free.count() && stray_walls.count() * 8 <= floor.walls.count()
}

/// Drops the blots that are left where the thin line of a `path` turns or crosses itself.
fn without_knots(solid: &Mask, path: &Mask, scale: Scale) -> Mask {
    let beside_path = path.dilated(1);
    let mut knots = solid.strokes();
    knots.retain(|part| part.length() < scale.cells(LARGEST_KNOT) && beside_path.overlaps(part));
    solid.without(&Mask::of_parts(solid.size(), &knots))
}

/// If even the outer walls are hairlines, thickness cannot tell walls from other lines.
fn are_outer_walls_thin(dark: &Mask, background: &Mask, radius: u8) -> bool {
    let outer = dark
        .without(background)
        .intersection(&background.dilated(2));
    outer.intersection(&dark.opened(radius)).count() * 3 < outer.count()
}

/// The brightness of a colour's strongest channel. A vivid blue is as bright as a yellow by this.
fn value([red, green, blue]: Colour) -> u8 {
    red.max(green).max(blue)
}

/// The median brightness and chroma of the rooms.
struct RoomColours {
    value: f64,
    chroma: f64,
}

impl RoomColours {
    fn of(colours: impl Iterator<Item = Colour>) -> Option<Self> {
        let (values, chromas) = colours
            .map(|colour| (value(colour), chroma(colour)))
            .unzip();
        Some(Self {
            value: median(values)?,
            chroma: median(chromas)?,
        })
    }

    /// Walls are dark. What the vacuum could not reach is often a lighter grey.
    fn is_wall(&self, colour: Colour) -> bool {
        let brightness = f64::from(value(colour)) / self.value;
        let is_dull = f64::from(chroma(colour)) < 0.4 * self.chroma;
        brightness < 0.6 || (is_dull && brightness < 0.75)
    }
}

fn median(mut values: Vec<u8>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(f64::from(*values.select_nth_unstable(middle).1))
}
