//! Where a team starts.

use super::{SetupError, World};
use crate::geometry::Pose;
use crate::spatial::BroadPhase;
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use rand::{Rng, RngExt};
use std::collections::{HashSet, VecDeque};

/// The largest team.
pub const MAX_ROBOTS: usize = 1024;

/// A rule for placing a team.
#[derive(Clone, Debug, PartialEq)]
pub enum Starts {
    /// A lone robot starts at the world's own start if it has one. Otherwise as `Random`.
    Usual,
    /// Uniform over the part of the floor that the robot can travel.
    Random,
    /// Packed round one random point.
    Together,
    /// x, y and degrees for each robot, in the user's frame and the robot's unit.
    Given(Vec<[f64; 3]>),
}

impl Starts {
    /// The poses that the user gave, if any.
    pub fn given(&self) -> &[[f64; 3]] {
        if let Self::Given(poses) = self {
            poses
        } else {
            &[]
        }
    }

    /// A pose for each robot, with no two bodies overlapping.
    pub fn place(
        &self,
        world: &World,
        robots: usize,
        rng: &mut impl Rng,
    ) -> Result<Vec<Pose>, SetupError> {
        let mut placer = match (self, world.home) {
            (Self::Given(poses), _) => return check_given(world, &poses[..robots]),
            (Self::Usual, Some(home)) if robots == 1 && world.fits(home.at) => {
                return Ok(vec![home]);
            }
            (Self::Together, _) => Placer::new(world, 2.0).pack(robots, rng),
            _ => Placer::new(world, 1.0).scatter(robots, rng),
        };
        if placer.poses.len() < robots {
            // The floor is crowded, so pack them as tightly as they go.
            placer = Placer::new(world, 1.0).pack(robots, rng);
        }
        if placer.poses.len() < robots {
            return Err(SetupError(format!(
                "only about {} of {robots} robots fit in this world; \
                 lower `team.size`, or use a larger map",
                placer.poses.len()
            )));
        }
        Ok(placer.poses)
    }
}

/// Places robots one after another.
struct Placer<'a> {
    world: &'a World,
    bodies: BroadPhase,
    poses: Vec<Pose>,
}

impl<'a> Placer<'a> {
    /// `spacing` is the least distance between centres, in diameters.
    fn new(world: &'a World, spacing: f32) -> Self {
        let radius = world.robot.model.radius as f32;
        let radius = if radius > 0.0 {
            spacing * radius + world.tolerance
        } else {
            0.0
        };
        Self {
            world,
            bodies: BroadPhase::new(radius, 0.0),
            poses: Vec::new(),
        }
    }

    /// Whether the next robot would be clear of the others at `centre`.
    fn has_room_at(&self, centre: Vec2) -> bool {
        let robot = self.poses.len();
        dispatch!(Level::new(), simd => self.bodies.way_from_blocker(simd, robot, centre, Vec2::ZERO)).is_none()
    }

    fn add(&mut self, pose: Pose) {
        self.bodies.push(pose.at);
        self.poses.push(pose);
    }

    /// The heading is drawn at once, so that it does not depend on the robots after this one.
    fn add_facing_any_way(&mut self, at: Vec2, rng: &mut impl Rng) {
        let step = self.world.robot.model.start_heading_step as f32;
        let any = rng.random_range(0.0..360.0f32);
        let heading = if step == 0.0 {
            any
        } else {
            (any / step).floor() * step
        };
        self.add(Pose { at, heading });
    }

    fn random_cell(&self, rng: &mut impl Rng) -> usize {
        let floor = &self.world.floor;
        floor.nth_reached(rng.random_range(0..floor.reached_cells()))
    }

    /// Tries random places, and gives up if too few of them are free.
    fn scatter(mut self, robots: usize, rng: &mut impl Rng) -> Self {
        const TRIES_FOR_EACH: usize = 50;
        let grid = self.world.floor.grid;
        for _ in 0..TRIES_FOR_EACH * robots {
            let centre = grid.centre(self.random_cell(rng));
            let place = centre + (Vec2::new(rng.random(), rng.random()) - 0.5) * grid.size;
            if self.world.can_travel(centre, place) && self.has_room_at(place) {
                self.add_facing_any_way(place, rng);
            }
            if self.poses.len() == robots {
                break;
            }
        }
        self
    }

    /// Fills the floor outward from a random cell.
    fn pack(mut self, robots: usize, rng: &mut impl Rng) -> Self {
        let floor = &self.world.floor;
        let grid = floor.grid;
        let first = self.random_cell(rng);
        let mut queue = VecDeque::from([first]);
        let mut seen = HashSet::from([first]);
        while self.poses.len() < robots
            && let Some(cell) = queue.pop_front()
        {
            let centre = grid.centre(cell);
            if self.world.can_travel(centre, centre) && self.has_room_at(centre) {
                self.add_facing_any_way(centre, rng);
            }
            for next in [
                cell + 1,
                cell + grid.cols,
                cell.wrapping_sub(1),
                cell.wrapping_sub(grid.cols),
            ] {
                if next < grid.cells() && floor.is_reached(next) && seen.insert(next) {
                    queue.push_back(next);
                }
            }
        }
        self
    }
}

fn check_given(world: &World, given: &[[f64; 3]]) -> Result<Vec<Pose>, SetupError> {
    let mut placer = Placer::new(world, 1.0);
    for &start in given {
        let pose = world.pose_from_user(start);
        if !world.fits(pose.at) {
            return Err(bad_start(
                world,
                start,
                "is inside a wall, too near one for the body, or outside the arena",
            ));
        }
        if !placer.has_room_at(pose.at) {
            return Err(bad_start(world, start, "overlaps an earlier robot"));
        }
        placer.add(pose);
    }
    Ok(placer.poses)
}

fn bad_start(world: &World, [x, y, _]: [f64; 3], cause: &str) -> SetupError {
    let floor = &world.floor;
    let free = world.to_user(
        floor
            .grid
            .centre(floor.nth_reached(floor.reached_cells() / 2)),
    );
    SetupError(format!(
        "the start at ({x}, {y}) {cause}; move it in `team.starts`, for instance to ({:.2}, {:.2})",
        free.x, free.y
    ))
}
