//! Walls sorted into the cells of a grid, eight to a block.

use crate::buckets::Buckets;
use crate::geometry::{Grid, Segment, WallKind};
use crate::lanes::{LANES, Lanes};
use glam::Vec2;

const SPARE: Segment = Segment {
    a: Vec2::splat(-1e12),
    b: Vec2::splat(-1e12),
    kind: WallKind::Loose,
};

/// Eight walls, by coordinate. Spare lanes hold a point too far off to matter.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block {
    pub ax: Lanes,
    pub ay: Lanes,
    pub bx: Lanes,
    pub by: Lanes,
}

impl Block {
    #[inline(always)]
    pub fn wall(&self, lane: usize) -> (Vec2, Vec2) {
        (
            Vec2::new(self.ax[lane], self.ay[lane]),
            Vec2::new(self.bx[lane], self.by[lane]),
        )
    }
}

pub struct WallGrid {
    pub lattice: Grid,
    /// A cell's blocks run from its entry to the next cell's.
    pub starts: Vec<u32>,
    pub blocks: Vec<Block>,
}

impl WallGrid {
    /// Each cell gets the walls that come within `margin` of it.
    pub fn new(walls: &[Segment], lattice: Grid, margin: f32) -> Self {
        let mut entries = Vec::with_capacity(walls.len() * 4);
        for (i, wall) in walls.iter().enumerate() {
            lattice.each_near(wall.a, wall.b, margin, |col, row| {
                entries.push(((row * lattice.cols + col) as u32, i))
            });
        }
        let mut buckets = Buckets::new(lattice.cells(), &entries);
        let (mut starts, mut blocks) = (Vec::with_capacity(lattice.cells() + 1), Vec::new());
        for cell in 0..lattice.cells() {
            starts.push(blocks.len() as u32);
            for chunk in buckets.get_mut(cell).chunks(LANES) {
                let lanes: [&Segment; LANES] =
                    std::array::from_fn(|lane| chunk.get(lane).map_or(&SPARE, |&i| &walls[i]));
                blocks.push(Block {
                    ax: lanes.map(|wall| wall.a.x),
                    ay: lanes.map(|wall| wall.a.y),
                    bx: lanes.map(|wall| wall.b.x),
                    by: lanes.map(|wall| wall.b.y),
                });
            }
        }
        starts.push(blocks.len() as u32);
        Self {
            lattice,
            starts,
            blocks,
        }
    }

    #[inline(always)]
    pub fn blocks_of(&self, cell: usize) -> &[Block] {
        let (first, end) = (self.starts[cell], self.starts[cell + 1]);
        if first == end {
            &[]
        } else {
            &self.blocks[first as usize..end as usize]
        }
    }
}
