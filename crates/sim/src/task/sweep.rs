//! Sweeping: the floor as a lattice of spots.

use super::{Claim, MAX_TARGETS, Visits, too_fine};
use crate::geometry::{Grid, nearest_to_origin};
use crate::world::{SetupError, World};
use glam::Vec2;

pub struct Spots {
    lattice: Grid,
    /// Each cell's spot number, or `u32::MAX`.
    numbers: Vec<u32>,
    centres: Vec<Vec2>,
    /// Whether a wall is within the tool's reach of each spot, and so might be in between.
    by_wall: Vec<bool>,
    radius: f32,
}

impl Spots {
    /// The spots are those that the tool can pass over from somewhere that the robot can go.
    pub fn new(world: &World, radius: f32) -> Result<Self, SetupError> {
        let size = 0.7 * radius;
        let lattice = Grid::new(Vec2::ZERO, world.extent, size, MAX_TARGETS);
        if lattice.size > size {
            return Err(too_fine("sweep_radius", MAX_TARGETS));
        }
        let mut near_wall = vec![false; lattice.cells()];
        if radius > world.robot.model.radius as f32 {
            for wall in &world.walls {
                lattice.each_near(wall.a, wall.b, radius, |col, row| {
                    near_wall[row * lattice.cols + col] = true
                });
            }
        }
        let mut spots = Self {
            lattice,
            numbers: vec![u32::MAX; lattice.cells()],
            centres: Vec::new(),
            by_wall: Vec::new(),
            radius,
        };
        let floor = &world.floor;
        for (cell, &by_wall) in near_wall.iter().enumerate() {
            let spot = lattice.centre(cell);
            let in_sight = |from| !by_wall || world.in_sight(from, spot);
            if floor.reaches(spot)
                || (floor.is_open(spot) && floor.reached_near(spot, radius, in_sight).is_some())
            {
                spots.numbers[cell] = spots.centres.len() as u32;
                spots.centres.push(spot);
                spots.by_wall.push(by_wall);
            }
        }
        Ok(spots)
    }
}

impl Visits for Spots {
    fn targets(&self) -> &[Vec2] {
        &self.centres
    }

    fn size(&self) -> f32 {
        self.lattice.size
    }

    fn visit(&self, world: &World, from: Vec2, to: Vec2, mut claim: Claim) {
        let reach = self.radius - 0.499 * self.lattice.size;
        self.lattice
            .each_in_box(from.min(to) - reach, from.max(to) + reach, |col, row| {
                let number = self.numbers[row * self.lattice.cols + col] as usize;
                if claim.is_open(number) {
                    let spot = self.lattice.centre_at(col, row);
                    let gap = nearest_to_origin(from - spot, to - spot);
                    if gap.length_squared() <= self.radius * self.radius
                        && (!self.by_wall[number] || world.in_sight(spot + gap, spot))
                    {
                        claim.reach(number);
                    }
                }
            });
    }
}
