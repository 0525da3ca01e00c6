//! Finds the building that some walls make: closes its windows and outer doors, and leaves out the
//! page round it.

use super::envelope::{Envelope, Span, WIDEST_GAP};
use crate::Map;
use crate::floor::Floor;
use crate::mask::{Hull, Mask, Part};
use crate::scale::Scale;
use glam::{DVec2, IVec2};

/// An enclosed space that is narrower than this many metres is the inside of a wall or a window.
const NARROWEST_ROOM: f64 = 0.45;

/// The least floor that makes a building, in square metres.
const SMALLEST_FLOOR: f64 = 2.0;

/// Walls within a building that enclose this many square metres could be a building themselves.
const SMALLEST_HOUSE: f64 = 20.0;

/// The most of a building's outline that can be gaps with no line across them.
const MOST_OPEN: f64 = 0.35;

/// The least of its walls' convex hull that a building covers. A long, thin L covers about this.
const LEAST_OF_HULL: f64 = 0.2;

/// The least of the page that the floor covers, for what surrounds it to be taken as a frame.
const LEAST_IN_FRAME: f64 = 0.1;

/// A wall that runs this many metres, that far from any floor, may be the side of a lost room.
const LOOSE_WALL: f64 = 1.0;

/// What a drawing shows, as cells.
#[derive(Clone, Copy)]
pub(crate) struct Linework<'a> {
    pub walls: &'a Mask,
    /// Every line, walls included. Those along a gap in an outer wall are its glazing.
    pub lines: &'a Mask,
    /// Shapes that may be windows. They count as walls if they face the outside.
    pub panes: Option<&'a Mask>,
    pub scale: Scale,
}

pub(crate) struct Building {
    pub floor: Floor,
    /// The share of its outline that is gaps with no line across them.
    pub open_share: f64,
    /// Whether a frame round the page was left out.
    pub had_frame: bool,
    /// Whether its outer wall has no opening, and goes round what could be a building by itself.
    holds_another: bool,
    /// The widest opening that was left open, if any was.
    breach: Option<Span>,
    /// A cell of a wall that encloses nothing, if there is one.
    loose_wall: Option<DVec2>,
    /// The share of its walls' convex hull that it covers.
    hull_share: f64,
}

impl Building {
    /// The building, if the walls enclose one. A frame round the page is not its outer wall.
    pub fn find(linework: Linework) -> Option<Self> {
        let size = linework.walls.size();
        let parts = linework.walls.strokes();
        let (frame, rest): (Vec<&Part>, Vec<&Part>) =
            parts.iter().partition(|part| is_like_frame(part, size));

        let is_rest_clear = !rest.iter().any(|part| part.touches_edge(size));
        if !frame.is_empty()
            && is_rest_clear
            && let Some(mut building) = Self::enclosed_by(&rest, linework)
            && building.floor.page_share() >= LEAST_IN_FRAME
            && building.open_share < MOST_OPEN / 2.0
        {
            building.had_frame = true;
            return Some(building);
        }
        let mut building = Self::enclosed_by(&parts.iter().collect::<Vec<_>>(), linework)?;
        building.holds_another =
            building.open_share == 0.0 && building.surrounds_another(&parts, linework);
        Some(building)
    }

    /// Whether the walls make a much smaller building even without the one that spans the most.
    fn surrounds_another(&self, parts: &[Part], linework: Linework) -> bool {
        let mut rest: Vec<&Part> = parts.iter().collect();
        rest.sort_by_cached_key(|part| part.hull_area() as u64);
        rest.pop();

        let floor = self.floor.free.count() as f64;
        let is_house_sized = |area: f64| area > linework.scale.square_cells(SMALLEST_HOUSE);
        is_house_sized(Hull::of(rest.iter().copied()).area())
            && Self::enclosed_by(&rest, linework).is_some_and(|inner| {
                let inner_floor = inner.floor.free.count() as f64;
                is_house_sized(inner_floor)
                    && inner_floor < 0.8 * floor
                    && inner.open_share < MOST_OPEN / 2.0
            })
    }

    /// As [`Self::find`], for walls that are known to hold no frame.
    pub fn find_unframed(linework: Linework) -> Option<Self> {
        let parts = linework.walls.strokes();
        Self::enclosed_by(&parts.iter().collect::<Vec<_>>(), linework)
    }

    fn enclosed_by(parts: &[&Part], linework: Linework) -> Option<Self> {
        let Linework { lines, scale, .. } = linework;
        let parts = without_outliers(parts, linework);
        let mut walls = Mask::of_parts(lines.size(), parts.iter().copied());
        let panes = panes_beside(&walls, linework);

        let mut shell = walls.union(&Mask::of_parts(lines.size(), &panes));
        let envelope = Envelope::of(&shell, lines, scale);
        let plugs: Vec<_> = envelope
            .gaps
            .iter()
            .map(|gap| gap.plug(&shell, scale))
            .collect();
        for plug in &plugs {
            shell.fill_polygon(plug);
            walls.fill_polygon(plug);
        }

        let outside = outside_of(&shell);
        if !panes.is_empty() {
            let beside_outside = outside.dilated(2);
            let is_window =
                |pane: &&Part| beside_outside.overlaps(pane) || pane.touches_edge(lines.size());
            let windows = panes.iter().filter(is_window);
            walls = walls.union(&Mask::of_parts(lines.size(), windows));
        }
        let inside = outside.inverse();
        let free = rooms_in(&inside.without(&walls), scale);

        let unglazed = envelope
            .gaps
            .iter()
            .filter(|gap| !gap.is_glazed(lines, scale));
        let by_length = |a: &Span, b: &Span| a.length().total_cmp(&b.length());
        let building = Self {
            open_share: unglazed.map(|gap| gap.length()).sum::<f64>() / envelope.length,
            had_frame: false,
            holds_another: false,
            breach: envelope.breaches.into_iter().max_by(by_length),
            loose_wall: loose_wall(&inside, &free, scale),
            hull_share: inside.count() as f64 / Hull::of(parts).area(),
            floor: Floor {
                walls: inside.without(&free),
                free,
                scale,
            },
        };
        building.is_plausible().then_some(building)
    }

    fn is_plausible(&self) -> bool {
        let Floor { free, walls, scale } = &self.floor;
        free.count() as f64 >= scale.square_cells(SMALLEST_FLOOR)
            && free.count() >= walls.count()
            && self.open_share <= MOST_OPEN
            && self.hull_share >= LEAST_OF_HULL
    }

    /// Whether an opening has left most of what the walls surround outside.
    pub fn is_mostly_lost(&self) -> bool {
        (self.breach.is_some() || self.loose_wall.is_some()) && self.hull_share < 0.5
    }

    /// Says where a room may have been taken for the outside, if one may have.
    pub fn lost_room_note(&self, origin: DVec2) -> Option<String> {
        let scale = self.floor.scale;
        let place = |cell: DVec2| {
            let rows = f64::from(self.floor.free.size().y);
            let point = origin + DVec2::new(cell.x, rows - cell.y) * scale.cell;
            format!("{:.1},{:.1}", point.x, point.y)
        };

        let sign = match (self.breach, self.loose_wall) {
            (Some(breach), _) => format!(
                "the opening at {} is over {:.1} m wide, so what lies behind it",
                place(breach.from.midpoint(breach.to)),
                scale.cells(WIDEST_GAP) * scale.cell,
            ),
            (None, Some(cell)) => {
                format!(
                    "the wall at {} encloses nothing, so the space beside it",
                    place(cell)
                )
            }
            (None, None) => return None,
        };
        Some(format!(
            "{sign} counts as outside; if that is a room, draw a wall across its opening"
        ))
    }

    /// Traces the arena, as [`Floor::to_map`] does. `reading` says what was taken for walls.
    pub fn to_map(
        &self,
        origin: DVec2,
        start: Option<DVec2>,
        reading: &str,
        remedy: &str,
    ) -> Result<Map, String> {
        let mut map = self.floor.to_map(origin, start, remedy)?;
        map.notes.extend(self.lost_room_note(origin));
        if self.holds_another {
            map.notes.push(
                "the outermost line was taken for a wall; if it is a frame or the boundary of a \
                 plot, take it out of the drawing"
                    .into(),
            );
        }
        map.reading = reading.into();
        if self.had_frame {
            map.reading += ", without the frame round the page";
        }
        Ok(map)
    }
}

/// Whether a part goes round the page, or lies along its edge, and keeps out of the middle. An outer
/// wall has partitions that reach inwards.
fn is_like_frame(part: &Part, size: IVec2) -> bool {
    let (low, high) = part.bounds();
    let spans_page = ((high - low) * 5).cmpge(size * 4).all();
    let margin = size * 22 / 100;
    (spans_page || part.touches_edge(size)) && !part.enters(margin, size - margin)
}

/// Leaves out the straight bars that stand apart from all the other walls, such as a scale bar.
fn without_outliers<'a>(parts: &[&'a Part], linework: Linework) -> Vec<&'a Part> {
    let Linework { lines, scale, .. } = linework;
    let is_bar = |part: &&Part| {
        part.length() > scale.cells(1.0) && part.hull_area() < scale.cells(0.4) * part.length()
    };
    let (bars, mut kept): (Vec<&Part>, Vec<&Part>) = parts.iter().copied().partition(is_bar);
    if bars.is_empty() || bars.len() > kept.len() {
        return parts.to_vec();
    }

    let size = lines.size();
    let joined = lines_joined_to(&Mask::of_parts(size, kept.iter().copied()), lines);
    let hull = Hull::of(kept.iter().copied()).mask(size);
    let near = hull.union(&Mask::of_parts(size, &joined));
    kept.extend(bars.into_iter().filter(|bar| near.overlaps(bar)));
    kept
}

/// A point on a long wall that has no floor on either side, though it is joined to the building.
fn loose_wall(inside: &Mask, free: &Mask, scale: Scale) -> Option<DVec2> {
    let far_from_floor = inside.without(&free.dilated(scale.radius(2.0 * LOOSE_WALL)));
    let mut parts = far_from_floor.strokes();
    parts.retain(|part| part.length() > scale.cells(LOOSE_WALL));
    if parts.is_empty() {
        return None;
    }
    let building = Mask::of_parts(inside.size(), &lines_joined_to(free, inside));
    let part = parts.iter().find(|part| building.overlaps(part))?;
    Some(part.first_cell().as_dvec2())
}

/// The parts of `lines` that hold some of `walls`.
pub(super) fn lines_joined_to(walls: &Mask, lines: &Mask) -> Vec<Part> {
    let mut parts = lines.strokes();
    parts.retain(|part| walls.overlaps(part));
    parts
}

/// The panes that touch a wall. A broad one is a tiled floor or a flight of stairs.
fn panes_beside(walls: &Mask, linework: Linework) -> Vec<Part> {
    let Some(panes) = linework.panes else {
        return Vec::new();
    };
    let beside_wall = walls.dilated(2);
    let broad = panes.eroded(linework.scale.radius(1.5 * NARROWEST_ROOM));
    let mut parts = panes.strokes();
    parts.retain(|pane| beside_wall.overlaps(pane) && !broad.overlaps(pane));
    parts
}

/// The free space that reaches the page's edge.
fn outside_of(walls: &Mask) -> Mask {
    let size = walls.size();
    let regions = walls.inverse().regions();
    Mask::of_parts(size, regions.iter().filter(|part| part.touches_edge(size)))
}

/// The regions of `free` that are somewhere wide enough to be a room.
fn rooms_in(free: &Mask, scale: Scale) -> Mask {
    let broad = free.eroded(scale.radius(NARROWEST_ROOM));
    let regions = free.regions();
    Mask::of_parts(
        free.size(),
        regions.iter().filter(|part| broad.overlaps(part)),
    )
}

/// The lines, with the narrow spaces that they enclose filled in. That makes a wall solid if it is
/// drawn in outline or hatched.
pub(super) fn with_cavities_filled(lines: &Mask, scale: Scale) -> Mask {
    let size = lines.size();
    let free = lines.inverse();
    let broad = free.eroded(scale.radius(NARROWEST_ROOM));
    let is_cavity = |part: &&Part| !part.touches_edge(size) && !broad.overlaps(part);
    lines.union(&Mask::of_parts(
        size,
        free.regions().iter().filter(is_cavity),
    ))
}
