//! Measures how much of the ground that a team visits is visited by more than one robot.

use crate::geometry::Grid;
use crate::world::World;
use glam::Vec2;

const UNVISITED: u16 = 0;
const SHARED: u16 = u16::MAX;

/// Who has been in each square. A square is as wide as 16 steps at full speed.
pub struct Overlap {
    grid: Grid,
    /// `UNVISITED`, `SHARED`, or the one visitor's place in the team plus 1.
    visitors: Vec<u16>,
}

impl Overlap {
    /// The steps between two looks at the team.
    pub const PERIOD: u32 = 4;

    pub fn new(world: &World) -> Self {
        let grid = Grid::new(Vec2::ZERO, world.extent, 16.0 * world.robot.pace(), 1 << 18);
        Self {
            grid,
            visitors: vec![UNVISITED; grid.cells()],
        }
    }

    #[inline(always)]
    pub fn visit(&mut self, robot: usize, position: Vec2) {
        let visitor = &mut self.visitors[self.grid.cell(position)];
        let mark = robot as u16 + 1;
        *visitor = if *visitor == UNVISITED || *visitor == mark {
            mark
        } else {
            SHARED
        };
    }

    /// The shared squares, as a share of the visited ones.
    pub fn share(&self) -> f64 {
        let shared = self
            .visitors
            .iter()
            .filter(|&&visitor| visitor == SHARED)
            .count();
        let visited = self
            .visitors
            .iter()
            .filter(|&&visitor| visitor != UNVISITED)
            .count();
        shared as f64 / visited.max(1) as f64
    }
}
