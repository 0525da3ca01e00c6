//! Wall following: the robot's centre must enter each tile along the walls.
//!
//! Koza drew the 56 tiles of his room. The rule here gives those, and works on any world.

use super::{Claim, Visits, target_grid};
use crate::geometry::{Grid, WallKind};
use crate::world::{SetupError, World};
use glam::Vec2;

/// In place of a tile's number, for a cell that is none.
const NO_TILE: u32 = u32::MAX;

pub struct Tiles {
    grid: Grid,
    /// The number of each cell's tile.
    numbers: Vec<u32>,
    centres: Vec<Vec2>,
}

impl Tiles {
    pub fn new(world: &World, size: f32) -> Result<Self, SetupError> {
        // The shift puts a robot that is on a grid line, to within rounding, in the higher cell.
        let grid = target_grid(Vec2::splat(-1e-4 * size), world.extent, size, "tile")?;

        let mut is_near_wall = vec![false; grid.cells()];
        for wall in world
            .walls
            .iter()
            .filter(|wall| wall.kind != WallKind::Edge)
        {
            grid.each_near(wall.a, wall.b, size, |col, row| {
                is_near_wall[grid.cell_at(col, row)] = true
            });
        }

        let mut numbers = vec![NO_TILE; grid.cells()];
        let mut centres = Vec::new();
        for cell in (0..grid.cells()).filter(|&cell| is_near_wall[cell]) {
            let centre = grid.centre(cell) - grid.origin;
            if is_tile(world, centre, size) {
                numbers[cell] = centres.len() as u32;
                centres.push(centre);
            }
        }
        Ok(Self {
            grid,
            numbers,
            centres,
        })
    }
}

/// Whether the robot can reach a cell's centre, but is kept by a wall from one of its neighbours.
fn is_tile(world: &World, centre: Vec2, size: f32) -> bool {
    let offsets = (-1..=1).flat_map(|y| (-1..=1).map(move |x| Vec2::new(x as f32, y as f32)));
    let mut neighbours = offsets.map(|offset| centre + offset * size);
    let is_shut = |neighbour| !world.floor.reaches(neighbour) || !world.in_sight(centre, neighbour);
    world.floor.reaches(centre) && neighbours.any(is_shut)
}

impl Visits for Tiles {
    fn targets(&self) -> &[Vec2] {
        &self.centres
    }

    fn size(&self) -> f32 {
        self.grid.size
    }

    #[inline(always)]
    fn visit(&self, _: &World, _: Vec2, to: Vec2, mut claim: Claim) {
        claim.reach(self.numbers[self.grid.cell(to)] as usize);
    }

    fn ends_when_done(&self) -> bool {
        true
    }
}
