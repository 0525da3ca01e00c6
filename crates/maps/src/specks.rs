//! Drops a scan's stray pixels, which can shut a robot out of most of a map.

use evorover_sim::{Plan, Wall, WallKind};

/// An obstacle is a speck if it fits in a square of this many metres: two cells of a usual scan.
const SPECK_SIZE: f64 = 0.101;

/// The plan without its specks, and how many there were.
pub fn without_specks(plan: &Plan) -> (Plan, usize) {
    let (specks, rest): (Vec<&[Wall]>, Vec<&[Wall]>) =
        rings(plan).partition(|ring| is_speck(ring, plan.unit));

    let cleaned = Plan {
        walls: rest.concat(),
        ..plan.clone()
    };
    (cleaned, specks.len())
}

/// The runs of walls in which each starts where the last one ended.
pub(crate) fn rings(plan: &Plan) -> impl Iterator<Item = &[Wall]> {
    plan.walls
        .chunk_by(|&Wall(_, end, _), &Wall(start, _, _)| end == start)
}

fn is_speck(ring: &[Wall], unit: f64) -> bool {
    let alone = Plan {
        walls: ring.to_vec(),
        ..Plan::new(unit)
    };
    let (low, high) = alone.bounds();
    let is_closed = ring[0].0 == ring[ring.len() - 1].1 && ring[0].2 == WallKind::Face;
    // An obstacle's ring runs clockwise, so its area is negative.
    is_closed && alone.area() < 0.0 && (high - low).max_element() * unit <= SPECK_SIZE
}
