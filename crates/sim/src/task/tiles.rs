//! Wall following: Koza's tiles, derived for any world.

use super::{Claim, MAX_TARGETS, Visits, too_fine};
use crate::geometry::{Grid, WallKind};
use crate::world::{SetupError, World};
use glam::Vec2;

pub struct Tiles {
    lattice: Grid,
    /// Each cell's tile number, or `u32::MAX`.
    numbers: Vec<u32>,
    centres: Vec<Vec2>,
}

impl Tiles {
    /// A tile is a cell whose centre the robot can reach, with a wall on the way to one of its eight neighbours or
    /// too near that neighbour for the robot.
    pub fn new(world: &World, size: f32) -> Result<Self, SetupError> {
        // The shift puts a centre that is on a grid line, to within rounding, in the higher cell.
        let lattice = Grid::new(Vec2::splat(-1e-4 * size), world.extent, size, MAX_TARGETS);
        if lattice.size > size {
            return Err(too_fine("tile", MAX_TARGETS));
        }
        let mut near_wall = vec![false; lattice.cells()];
        for wall in world
            .walls
            .iter()
            .filter(|wall| wall.kind != WallKind::Edge)
        {
            lattice.each_near(wall.a, wall.b, size, |col, row| {
                near_wall[row * lattice.cols + col] = true
            });
        }
        let (mut numbers, mut centres) = (vec![u32::MAX; lattice.cells()], Vec::new());
        for cell in (0..lattice.cells()).filter(|&cell| near_wall[cell]) {
            let centre = lattice.centre(cell) - lattice.origin;
            let mut around =
                (0..9).map(|i| centre + Vec2::new((i % 3 - 1) as f32, (i / 3 - 1) as f32) * size);
            if world.floor.reaches(centre)
                && around.any(|next| !world.floor.reaches(next) || !world.in_sight(centre, next))
            {
                numbers[cell] = centres.len() as u32;
                centres.push(centre);
            }
        }
        Ok(Self {
            lattice,
            numbers,
            centres,
        })
    }
}

impl Visits for Tiles {
    fn targets(&self) -> &[Vec2] {
        &self.centres
    }

    fn size(&self) -> f32 {
        self.lattice.size
    }

    #[inline(always)]
    fn visit(&self, _: &World, _: Vec2, to: Vec2, mut claim: Claim) {
        claim.reach(self.numbers[self.lattice.cell(to)] as usize);
    }

    fn ends_when_done(&self) -> bool {
        true
    }
}
