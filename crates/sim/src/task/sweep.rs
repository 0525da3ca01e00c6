//! Sweeping: the floor is a grid of spots, and a round tool must pass over each.

use super::{Claim, Visits, target_grid};
use crate::geometry::{Grid, nearest_to_origin};
use crate::world::{SetupError, World};
use glam::Vec2;

/// In place of a spot's number, for a cell that has none.
const NO_SPOT: u32 = u32::MAX;

pub struct Spots {
    grid: Grid,
    /// The number of each cell's spot.
    numbers: Vec<u32>,
    centres: Vec<Vec2>,
    /// For each spot, whether a wall is near enough to come between it and the robot.
    is_by_wall: Vec<bool>,
    /// The tool's radius.
    radius: f32,
}

impl Spots {
    /// The spots are those that the tool can pass over from somewhere that the robot can go.
    pub fn new(world: &World, radius: f32) -> Result<Self, SetupError> {
        let grid = target_grid(Vec2::ZERO, world.extent, 0.7 * radius, "sweep_radius")?;

        // Only a tool that is wider than the body could reach through a wall.
        let mut is_near_wall = vec![false; grid.cells()];
        if radius > world.robot.model.radius as f32 {
            for wall in &world.walls {
                grid.each_near(wall.a, wall.b, radius, |col, row| {
                    is_near_wall[grid.cell_at(col, row)] = true
                });
            }
        }

        let mut spots = Self {
            grid,
            numbers: vec![NO_SPOT; grid.cells()],
            centres: Vec::new(),
            is_by_wall: Vec::new(),
            radius,
        };
        for (cell, &is_by_wall) in is_near_wall.iter().enumerate() {
            let spot = grid.centre(cell);
            if world.floor.is_within_reach(spot, radius, |from| {
                !is_by_wall || world.in_sight(from, spot)
            }) {
                spots.numbers[cell] = spots.centres.len() as u32;
                spots.centres.push(spot);
                spots.is_by_wall.push(is_by_wall);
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
        self.grid.size
    }

    fn visit(&self, world: &World, from: Vec2, to: Vec2, mut claim: Claim) {
        // A spot is a cell's centre, so the box of cells can be half a cell smaller than the swath.
        let reach = self.radius - 0.499 * self.grid.size;
        self.grid
            .each_in_box(from.min(to) - reach, from.max(to) + reach, |col, row| {
                let number = self.numbers[self.grid.cell_at(col, row)] as usize;
                if !claim.is_open(number) {
                    return;
                }
                let spot = self.grid.centre_at(col, row);
                let to_path = nearest_to_origin(from - spot, to - spot);
                let is_under_tool = to_path.length_squared() <= self.radius * self.radius;
                if is_under_tool
                    && (!self.is_by_wall[number] || world.in_sight(spot + to_path, spot))
                {
                    claim.reach(number);
                }
            });
    }
}
