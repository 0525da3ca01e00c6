//! Joins a world's separate wall segments into polylines that can be filled and stroked.

use evorover_sim::{Segment, Vec2, WallKind, World};

/// Points joined in order. It is closed if its last point is its first.
pub type Polyline = Vec<Vec2>;

/// The closed polylines of a world, sorted by what they enclose.
pub struct Rings {
    /// Around free space.
    pub outlines: Vec<Polyline>,
    pub obstacles: Vec<Polyline>,
}

impl Rings {
    pub fn of(world: &World) -> Self {
        // Free space lies to the left of a wall, so a ring around it runs anticlockwise.
        let (outlines, obstacles) = closed_walls(world)
            .into_iter()
            .partition(|ring| is_anticlockwise(ring));
        Self {
            outlines,
            obstacles,
        }
    }
}

/// The walls that have solid on one side.
pub fn closed_walls(world: &World) -> Vec<Polyline> {
    join(
        world
            .walls
            .iter()
            .filter(|wall| wall.kind != WallKind::Loose),
    )
}

/// The walls that have free space on both sides.
pub fn loose_walls(world: &World) -> Vec<Polyline> {
    join(
        world
            .walls
            .iter()
            .filter(|wall| wall.kind == WallKind::Loose),
    )
}

/// Joins each wall to the one before, if it starts where that ended and no ring has just closed.
fn join<'a>(walls: impl Iterator<Item = &'a Segment>) -> Vec<Polyline> {
    let mut polylines: Vec<Polyline> = Vec::new();
    for wall in walls {
        if let Some(polyline) = polylines.last_mut()
            && polyline.last() == Some(&wall.a)
            && polyline.first() != Some(&wall.a)
        {
            polyline.push(wall.b);
        } else {
            polylines.push(vec![wall.a, wall.b]);
        }
    }
    polylines
}

fn is_anticlockwise(ring: &[Vec2]) -> bool {
    let origin = ring[0];
    let twice_signed_area: f64 = ring
        .array_windows()
        .map(|&[from, to]| f64::from((from - origin).perp_dot(to - origin)))
        .sum();
    twice_signed_area > 0.0
}
