//! Straightens walls that were traced from fine cells, where grain makes thousands of tiny sides.

use crate::outline::plan_of;
use evorover_sim::{Plan, Wall, WallKind};
use geo::{Area, LineString, Polygon, SimplifyVwPreserve};

/// A corner is dropped if that changes the area by less than this many cells.
const TOLERANCE: f64 = 12.0;

/// The plan with fewer walls, by Visvalingam's method. No wall comes to cross another.
///
/// `cell` is the side of a cell in metres. A plan that reaches the image's edge is left as it is.
pub(crate) fn simplified(plan: Plan, cell: f64) -> Plan {
    if plan.walls.iter().any(|wall| wall.2 != WallKind::Face) {
        return plan;
    }
    let ring_of = |walls: &[Wall]| {
        let corners = walls.iter().map(|Wall(from, ..)| from.to_array());
        Polygon::new(LineString::from_iter(corners), Vec::new())
    };
    let (outlines, holes): (Vec<Polygon>, Vec<Polygon>) = crate::specks::rings(&plan)
        .map(ring_of)
        .partition(|ring| ring.signed_area() > 0.0);
    let [outline] = outlines.as_slice() else {
        return plan;
    };

    let holes = holes.iter().map(|hole| hole.exterior().clone()).collect();
    let arena = Polygon::new(outline.exterior().clone(), holes);
    let simple = arena.simplify_vw_preserve(TOLERANCE * cell * cell);
    Plan {
        walls: plan_of(&simple, None).walls,
        ..plan
    }
}
