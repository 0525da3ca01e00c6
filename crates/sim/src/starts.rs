//! Where a team starts.

use crate::index::Crowd;
use crate::world::{Pose, SetupError, World};
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use rand::{Rng, RngExt};
use std::collections::{HashSet, VecDeque};

/// The largest team.
pub const MAX_ROBOTS: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub enum Starts {
    /// A lone robot starts at the world's own start if it has one; otherwise as `Random`.
    Usual,
    /// Uniform over the part of the floor that the robot can travel.
    Random,
    /// Packed round one random point.
    Together,
    /// x, y and degrees for each robot, in the user's frame and the robot's unit.
    Given(Vec<[f64; 3]>),
}

struct Placer<'a> {
    world: &'a World,
    crowd: Crowd,
    headings: Vec<f32>,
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
            crowd: Crowd::new(radius, 0.0),
            headings: Vec::new(),
        }
    }

    fn count(&self) -> usize {
        self.crowd.places().len()
    }

    fn offer(&mut self, at: Vec2) -> bool {
        let free =
            dispatch!(Level::new(), simd => self.crowd.obstruction(simd, self.count(), at, Vec2::ZERO)).is_none();
        if free {
            self.crowd.push(at);
        }
        free
    }

    /// Gives the robot that was just placed its heading. Drawn at once, it does not depend on the robots after it.
    fn draw_heading(&mut self, rng: &mut impl Rng) {
        let step = self.world.robot.model.start_heading_step as f32;
        let any = rng.random_range(0.0..360.0f32);
        self.headings.push(if step == 0.0 {
            any
        } else {
            (any / step).floor() * step
        });
    }

    fn random_cell(&self, rng: &mut impl Rng) -> usize {
        self.world
            .floor
            .nth_reached(rng.random_range(0..self.world.floor.reached_cells()))
    }

    fn scatter(&mut self, robots: usize, rng: &mut impl Rng) {
        let lattice = self.world.floor.grid;
        for _ in 0..50 * robots {
            let centre = lattice.centre(self.random_cell(rng));
            let at = centre + (Vec2::new(rng.random(), rng.random()) - 0.5) * lattice.size;
            if self.world.can_travel(centre, at) && self.offer(at) {
                self.draw_heading(rng);
            }
            if self.count() == robots {
                return;
            }
        }
    }

    /// Fills the floor outward from a random cell.
    fn pack(&mut self, robots: usize, rng: &mut impl Rng) {
        let (world, seed) = (self.world, self.random_cell(rng));
        let (lattice, mut queue, mut seen) = (
            world.floor.grid,
            VecDeque::from([seed]),
            HashSet::from([seed]),
        );
        while let Some(cell) = queue.pop_front().filter(|_| self.count() < robots) {
            let at = lattice.centre(cell);
            if world.can_travel(at, at) && self.offer(at) {
                self.draw_heading(rng);
            }
            let around = [
                cell + 1,
                cell + lattice.cols,
                cell.wrapping_sub(1),
                cell.wrapping_sub(lattice.cols),
            ];
            queue.extend(around.into_iter().filter(|&next| {
                next < lattice.cells() && world.floor.is_reached(next) && seen.insert(next)
            }));
        }
    }
}

impl Starts {
    pub fn given(&self) -> &[[f64; 3]] {
        if let Self::Given(poses) = self {
            poses
        } else {
            &[]
        }
    }

    pub fn place(
        &self,
        world: &World,
        robots: usize,
        rng: &mut impl Rng,
    ) -> Result<Vec<Pose>, SetupError> {
        match (self, world.home) {
            (Self::Given(poses), _) => return check(world, &poses[..robots]),
            (Self::Usual, Some(home)) if robots == 1 && world.fits(home.at) => {
                return Ok(vec![home]);
            }
            _ => {}
        }
        let mut placer = Placer::new(world, if *self == Self::Together { 2.0 } else { 1.0 });
        if *self == Self::Together {
            placer.pack(robots, rng)
        } else {
            placer.scatter(robots, rng)
        }
        if placer.count() < robots {
            placer = Placer::new(world, 1.0);
            placer.pack(robots, rng);
        }
        if placer.count() < robots {
            let fit = placer.count();
            return Err(SetupError(format!(
                "only about {fit} of {robots} robots fit in this world; lower `team.size`, or use a larger map"
            )));
        }
        Ok(placer
            .crowd
            .places()
            .zip(&placer.headings)
            .map(|(at, &heading)| Pose { at, heading })
            .collect())
    }
}

fn check(world: &World, given: &[[f64; 3]]) -> Result<Vec<Pose>, SetupError> {
    let mut placer = Placer::new(world, 1.0);
    let checked = given.iter().map(|&start| {
        let pose = world.pose_from_user(start);
        let cause = match world.fits(pose.at) {
            true if placer.offer(pose.at) => return Ok(pose),
            true => "overlaps an earlier robot",
            false => "is inside a wall, too near one for the body, or outside the arena",
        };
        let [x, y, _] = world.pose_to_user(Pose {
            at: world.floor.grid.centre(world.floor.nth_reached(world.floor.reached_cells() / 2)),
            heading: 0.0,
        });
        Err(SetupError(format!(
            "the start at ({}, {}) {cause}; move it in `team.starts`, for instance to ({x:.2}, {y:.2})",
            start[0], start[1]
        )))
    });
    checked.collect()
}
