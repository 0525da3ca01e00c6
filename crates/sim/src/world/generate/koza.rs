//! Koza's room, and random rooms like it.

use crate::geometry::WallKind;
use crate::world::{Occupancy, Plan, Wall};
use glam::{DVec2, IVec2};
use rand::{Rng, RngExt};

/// Koza's room, in feet. It is a reconstruction: the two protrusions' places and widths are fitted.
pub fn koza_room() -> Plan {
    const TILE: f64 = 2.3;
    let corners = [
        (0, 0),
        (4, 0),
        (4, 3),
        (6, 3),
        (6, 0),
        (12, 0),
        (12, 7),
        (9, 7),
        (9, 9),
        (12, 9),
        (12, 12),
        (0, 12),
    ];
    let mut plan = Plan {
        home: Some((DVec2::splat(13.8), 270.0)),
        ..Plan::new(0.3048)
    };
    plan.add_ring(&corners.map(|(x, y)| DVec2::new(x.into(), y.into()) * TILE));
    plan
}

/// The deepest bay or protrusion, in tiles.
const DEEPEST: i32 = 3;

/// A rectangle of tiles. It includes `low`, and stops before `high`.
#[derive(Clone, Copy)]
struct Rectangle {
    low: IVec2,
    high: IVec2,
}

impl Rectangle {
    fn contains(self, tile: IVec2) -> bool {
        tile.cmpge(self.low).all() && tile.cmplt(self.high).all()
    }

    /// Whether at least two tiles lie between them.
    fn is_apart_from(self, other: Self) -> bool {
        self.low.cmpge(other.high + 2).any() || other.low.cmpge(self.high + 2).any()
    }
}

/// A room of 10 to 13 tiles a side, with 2 to 4 bays or protrusions.
///
/// `tile` is a tile's side, in units of `unit` metres.
pub fn irregular(tile: f64, unit: f64, rng: &mut impl Rng) -> Plan {
    let size = IVec2::new(rng.random_range(10..=13), rng.random_range(10..=13));
    let count = rng.random_range(2..=4);
    let mut features: Vec<Rectangle> = Vec::new();
    while features.len() < count {
        let feature = random_feature(size, rng);
        if features.iter().all(|&other| feature.is_apart_from(other)) {
            features.push(feature);
        } else if rng.random_bool(0.02) {
            // The first few may have left no room for the last.
            features.clear();
        }
    }

    // A feature inside the room blocks its tiles, and one outside frees them.
    let room = Rectangle {
        low: IVec2::ZERO,
        high: size,
    };
    let is_free =
        |tile| room.contains(tile) != features.iter().any(|feature| feature.contains(tile));
    let tiles = (-DEEPEST..size.y + DEEPEST)
        .flat_map(|y| (-DEEPEST..size.x + DEEPEST).map(move |x| IVec2::new(x, y)));
    let mut occupancy = Occupancy::new((size.x + 2 * DEEPEST) as usize, tiles.map(is_free));

    let corner_tile = (DEEPEST as usize, DEEPEST as usize);
    let mut plan = occupancy
        .trace(corner_tile, tile, false)
        .expect("a room has few walls");
    // A deep bay touches the edge of the grid, but its wall is real.
    for Wall(_, _, kind) in &mut plan.walls {
        *kind = WallKind::Face;
    }
    Plan { unit, ..plan }
}

/// A bay or a protrusion on one of the four walls, at least two tiles from the corners.
fn random_feature(size: IVec2, rng: &mut impl Rng) -> Rectangle {
    let along = rng.random_range(0..2);
    let across = 1 - along;
    let width = rng.random_range(2..=4);
    let depth = rng.random_range(2..=DEEPEST);
    let start = rng.random_range(2..=size[along] - 2 - width);
    let is_protrusion = rng.random_bool(0.6);
    let is_on_far_wall = rng.random();

    let wall = if is_on_far_wall { size[across] } else { 0 };
    let mut feature = Rectangle {
        low: IVec2::splat(start),
        high: IVec2::splat(start + width),
    };
    feature.low[across] = if is_protrusion == is_on_far_wall {
        wall - depth
    } else {
        wall
    };
    feature.high[across] = feature.low[across] + depth;
    feature
}
