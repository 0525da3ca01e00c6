//! Walls sorted into the cells of a grid, eight to a block.

use crate::geometry::{Buckets, Grid, Segment, WallKind};
use crate::simd::{LANES, Lanes};
use glam::Vec2;

/// Fills the unused lanes of a block. It is too far off for anything to meet.
const FAR_AWAY: Segment = Segment {
    a: Vec2::splat(-1e12),
    b: Vec2::splat(-1e12),
    kind: WallKind::Loose,
};

/// The ends of eight walls, a lane each.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct WallBlock {
    pub ax: Lanes,
    pub ay: Lanes,
    pub bx: Lanes,
    pub by: Lanes,
}

impl WallBlock {
    fn new(walls: [&Segment; LANES]) -> Self {
        Self {
            ax: walls.map(|wall| wall.a.x),
            ay: walls.map(|wall| wall.a.y),
            bx: walls.map(|wall| wall.b.x),
            by: walls.map(|wall| wall.b.y),
        }
    }

    /// The two ends of one wall.
    #[inline(always)]
    pub fn ends(&self, lane: usize) -> (Vec2, Vec2) {
        (
            Vec2::new(self.ax[lane], self.ay[lane]),
            Vec2::new(self.bx[lane], self.by[lane]),
        )
    }
}

pub struct WallGrid {
    pub grid: Grid,
    /// A cell's blocks run from its entry here to the next cell's.
    starts: Vec<u32>,
    blocks: Vec<WallBlock>,
}

impl WallGrid {
    /// Gives each cell the walls that come within `margin` of it.
    pub fn new(walls: &[Segment], grid: Grid, margin: f32) -> Self {
        let mut entries = Vec::with_capacity(walls.len() * 4);
        for (number, wall) in walls.iter().enumerate() {
            grid.each_near(wall.a, wall.b, margin, |col, row| {
                entries.push((grid.cell_at(col, row) as u32, number))
            });
        }
        let by_cell = Buckets::new(grid.cells(), &entries);

        let mut starts = Vec::with_capacity(grid.cells() + 1);
        let mut blocks = Vec::new();
        for cell in 0..grid.cells() {
            starts.push(blocks.len() as u32);
            for numbers in by_cell.get(cell).chunks(LANES) {
                let wall_in = |lane| {
                    numbers
                        .get(lane)
                        .map_or(&FAR_AWAY, |&number: &usize| &walls[number])
                };
                blocks.push(WallBlock::new(std::array::from_fn(wall_in)));
            }
        }
        starts.push(blocks.len() as u32);
        Self {
            grid,
            starts,
            blocks,
        }
    }

    #[inline(always)]
    pub fn blocks_of(&self, cell: usize) -> &[WallBlock] {
        let first = self.starts[cell] as usize;
        let end = self.starts[cell + 1] as usize;
        // Most cells are empty, and this spares them the checks of bounds.
        if first == end {
            &[]
        } else {
            &self.blocks[first..end]
        }
    }
}
