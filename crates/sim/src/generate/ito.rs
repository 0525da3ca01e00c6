//! Ito's maze, room and hall.

use crate::geometry::{WallKind, unit_at};
use crate::plan::{Plan, Wall};
use crate::world::SetupError;
use glam::DVec2;
use rand::{Rng, RngExt};
use std::f64::consts::TAU;

const SIZE: DVec2 = DVec2::new(1000.0, 800.0);
const DOOR: f64 = 30.0;

fn walled_box() -> Plan {
    let mut plan = Plan {
        either_side: true,
        ..Plan::new(0.05)
    };
    plan.add_ring(&[DVec2::ZERO, SIZE * DVec2::X, SIZE, SIZE * DVec2::Y]);
    plan
}

/// The empty box. A lone robot starts at its centre.
pub fn hall() -> Plan {
    Plan {
        home: Some((SIZE / 2.0, 0.0)),
        ..walled_box()
    }
}

/// A maze of `count` walls. One that fills up a little too soon is drawn again.
pub fn maze(count: usize, rng: &mut impl Rng) -> Result<Plan, SetupError> {
    let mut most = 0;
    for _ in 0..16 {
        let plan = grow_maze(count, rng);
        most = most.max(plan.walls.len() - 4);
        if most == count {
            return Ok(plan);
        } else if most < count / 2 {
            break;
        }
    }
    Err(SetupError(format!(
        "a maze of {count} walls cannot fit: it was full at {most}; lower `world.maze_walls`"
    )))
}

/// Grows up to `count` walls, each from a wall toward the next one ahead, and a doorway short of it.
fn grow_maze(count: usize, rng: &mut impl Rng) -> Plan {
    const FAILURES_IN_A_ROW: usize = 5000;
    let mut plan = walled_box();
    // Every wall is along an axis, so its two corners describe it.
    let mut boxes: Vec<(DVec2, DVec2)> = plan
        .walls
        .iter()
        .map(|wall| (wall.0.min(wall.1), wall.0.max(wall.1)))
        .collect();
    let mut ends: Vec<f64> = Vec::new();
    let mut failures = 0;
    while boxes.len() - 4 < count && failures < FAILURES_IN_A_ROW {
        for (low, high) in &boxes[ends.len()..] {
            ends.push(ends.last().unwrap_or(&0.0) + (high - low).element_sum());
        }
        let pick = rng.random_range(0.0..ends[ends.len() - 1]);
        let (low, high) = boxes[ends.partition_point(|&end| end <= pick)];
        let from = low + (high - low) * rng.random::<f64>();
        let (axis, side) = (
            usize::from(low.y == high.y),
            if rng.random() { 1.0 } else { -1.0 },
        );
        // For each wall: how far ahead it starts and ends, and how far to the side it is.
        let placed = boxes.iter().map(|(low, high)| {
            let (a, b) = (
                side * (low[axis] - from[axis]),
                side * (high[axis] - from[axis]),
            );
            (
                a.min(b),
                a.max(b),
                (low[1 - axis] - from[1 - axis]).max(from[1 - axis] - high[1 - axis]),
            )
        });
        let nearer = |limit: f64| {
            placed
                .clone()
                .any(|(near, far, aside)| (aside <= DOOR) & (far > 0.0) & (near < limit))
        };
        let crossed = placed
            .clone()
            .filter(|&(near, _, aside)| aside <= 0.0 && near > 0.0);
        // Most tries fail the first test, which is the cheapest.
        if !nearer(2.0 * DOOR)
            && let Some(ahead) = crossed.map(|wall| wall.0).reduce(f64::min)
            && !nearer(ahead)
        {
            let mut to = from;
            to[axis] += side * (ahead - DOOR);
            boxes.push((from.min(to), from.max(to)));
            plan.walls.push(Wall(from, to, WallKind::Loose));
            failures = 0;
        } else {
            failures += 1;
        }
    }
    plan
}

/// Scatters circles, triangles and rectangles, which may overlap.
pub fn room(obstacles: usize, rng: &mut impl Rng) -> Plan {
    let mut plan = walled_box();
    for _ in 0..obstacles {
        let r = rng.random_range(8.0..35.0);
        let centre = DVec2::new(
            rng.random_range(r + 1.0..SIZE.x - r - 1.0),
            rng.random_range(r + 1.0..SIZE.y - r - 1.0),
        );
        let ring: Vec<DVec2> = match [16, 3, 4][rng.random_range(0..3)] {
            4 => {
                let half = DVec2::new(r, r * rng.random_range(0.4..1.0));
                [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
                    .map(|corner| centre + half * DVec2::from(corner))
                    .to_vec()
            }
            sides => {
                let turn = rng.random_range(0.0..TAU);
                (0..sides)
                    .map(|i| centre + r * unit_at(turn - TAU * f64::from(i) / f64::from(sides)))
                    .collect()
            }
        };
        plan.add_ring(&ring);
    }
    plan
}
