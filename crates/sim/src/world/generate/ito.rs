//! Ito's maze, room and hall. Lengths are in his units, which we take to be 5 cm.

use crate::geometry::{WallKind, unit_at};
use crate::world::{Plan, SetupError, Wall};
use glam::DVec2;
use rand::{Rng, RngExt};
use std::f64::consts::TAU;

const SIZE: DVec2 = DVec2::new(1000.0, 800.0);
const OUTER_WALLS: usize = 4;
/// The width of a doorway, which is also the shortest wall and the narrowest passage.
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
        most = most.max(plan.walls.len() - OUTER_WALLS);
        if most == count {
            return Ok(plan);
        }
        if most < count / 2 {
            break;
        }
    }
    Err(SetupError(format!(
        "a maze of {count} walls cannot fit: it was full at {most}; lower `world.maze_walls`"
    )))
}

/// Adds walls until there are `count`, or until no more seem to fit.
fn grow_maze(count: usize, rng: &mut impl Rng) -> Plan {
    const MOST_FAILURES_IN_A_ROW: usize = 5000;

    let mut plan = walled_box();
    let mut maze = Maze::default();
    for &Wall(a, b, _) in &plan.walls {
        maze.add(a, b);
    }
    let mut failures = 0;
    while maze.walls.len() - OUTER_WALLS < count && failures < MOST_FAILURES_IN_A_ROW {
        if let Some([from, to]) = maze.try_wall(rng) {
            maze.add(from, to);
            plan.walls.push(Wall(from, to, WallKind::Loose));
            failures = 0;
        } else {
            failures += 1;
        }
    }
    plan
}

#[derive(Default)]
struct Maze {
    /// Every wall runs along an axis, so its low and high corners describe it.
    walls: Vec<(DVec2, DVec2)>,
    /// The total length of the walls up to and including each.
    running_lengths: Vec<f64>,
}

/// A wall as seen from where a new one starts to grow.
struct Obstacle {
    /// How far ahead it begins and ends.
    near: f64,
    far: f64,
    /// How far it is to the side. This is 0 or less if the new wall would cross it.
    aside: f64,
}

impl Maze {
    fn add(&mut self, a: DVec2, b: DVec2) {
        let low = a.min(b);
        let high = a.max(b);
        self.walls.push((low, high));
        let before = self.running_lengths.last().unwrap_or(&0.0);
        self.running_lengths
            .push(before + (high - low).element_sum());
    }

    /// Grows a wall at right angles from a random point on a wall, to a doorway short of the next.
    ///
    /// Gives `None` if it would be too short, or would pass too near another wall.
    fn try_wall(&self, rng: &mut impl Rng) -> Option<[DVec2; 2]> {
        let distance = rng.random_range(0.0..self.running_lengths[self.walls.len() - 1]);
        let (low, high) = self.walls[self
            .running_lengths
            .partition_point(|&length| length <= distance)];
        let from = low + (high - low) * rng.random::<f64>();
        let axis = usize::from(low.y == high.y);
        let sign = if rng.random() { 1.0 } else { -1.0 };

        let obstacles = self.walls.iter().map(|(low, high)| {
            let to_low = sign * (low[axis] - from[axis]);
            let to_high = sign * (high[axis] - from[axis]);
            let aside = (low[1 - axis] - from[1 - axis]).max(from[1 - axis] - high[1 - axis]);
            Obstacle {
                near: to_low.min(to_high),
                far: to_low.max(to_high),
                aside,
            }
        });
        let is_crowded_within = |limit: f64| {
            obstacles
                .clone()
                .any(|wall| (wall.aside <= DOOR) & (wall.far > 0.0) & (wall.near < limit))
        };

        // Most tries fail this first test, which is the cheapest.
        if is_crowded_within(2.0 * DOOR) {
            return None;
        }
        let crossed = obstacles
            .clone()
            .filter(|wall| wall.aside <= 0.0 && wall.near > 0.0);
        let to_next_wall = crossed.map(|wall| wall.near).reduce(f64::min)?;
        if is_crowded_within(to_next_wall) {
            return None;
        }
        let mut to = from;
        to[axis] += sign * (to_next_wall - DOOR);
        Some([from, to])
    }
}

/// A box with circles, triangles and rectangles scattered in it. They may overlap.
pub fn room(obstacles: usize, rng: &mut impl Rng) -> Plan {
    const CIRCLE_SIDES: i32 = 16;

    let mut plan = walled_box();
    for _ in 0..obstacles {
        let radius = rng.random_range(8.0..35.0);
        let x = rng.random_range(radius + 1.0..SIZE.x - radius - 1.0);
        let y = rng.random_range(radius + 1.0..SIZE.y - radius - 1.0);
        let centre = DVec2::new(x, y);

        let sides = [CIRCLE_SIDES, 3, 4][rng.random_range(0..3)];
        let ring: Vec<DVec2> = if sides == 4 {
            let half = DVec2::new(radius, radius * rng.random_range(0.4..1.0));
            let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
            corners
                .map(|corner| centre + half * DVec2::from(corner))
                .to_vec()
        } else {
            let turn = rng.random_range(0.0..TAU);
            let angle = |corner: i32| turn - TAU * f64::from(corner) / f64::from(sides);
            (0..sides)
                .map(|corner| centre + radius * unit_at(angle(corner)))
                .collect()
        };
        plan.add_ring(&ring);
    }
    plan
}
