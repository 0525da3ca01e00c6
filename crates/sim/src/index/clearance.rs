//! Whether a moving disc stays clear of the walls.

use super::grid::{Block, WallGrid};
use crate::geometry::{Grid, Segment, nearest_to_origin};
use crate::lanes::{bits, load, splat};
use fearless_simd::prelude::*;
use glam::Vec2;

pub struct Clearance {
    grid: WallGrid,
    /// The least distance allowed between the centre and a wall.
    radius: f32,
    /// No move is longer.
    pub stride: f32,
}

impl Clearance {
    pub fn new(walls: &[Segment], extent: Vec2, radius: f32, stride: f32) -> Self {
        let margin = 1.01 * (radius + stride);
        let lattice = Grid::new(
            Vec2::ZERO,
            extent,
            3.0 * margin,
            (64 * walls.len()).clamp(4096, 1 << 21),
        );
        Self {
            grid: WallGrid::new(walls, lattice, margin),
            radius,
            stride,
        }
    }

    /// Whether a disc that moves by `delta` would come too near a wall.
    #[inline(always)]
    pub fn is_blocked<S: Simd>(&self, simd: S, from: Vec2, delta: Vec2) -> bool {
        let mut blockers = 0;
        for block in self.grid.blocks_of(self.grid.lattice.cell(from)) {
            blockers |= self.blockers(simd, block, from, delta);
        }
        blockers != 0
    }

    /// The way to the disc's centre from the nearest wall that blocks its move.
    #[inline(always)]
    pub fn way_from_blocker<S: Simd>(&self, simd: S, from: Vec2, delta: Vec2) -> Option<Vec2> {
        let mut nearest: Option<Vec2> = None;
        for block in self.grid.blocks_of(self.grid.lattice.cell(from)) {
            for (a, b) in bits(self.blockers(simd, block, from, delta)).map(|lane| block.wall(lane))
            {
                let away = -nearest_to_origin(a - from, b - from);
                nearest = nearest
                    .filter(|known| known.length_squared() <= away.length_squared())
                    .or(Some(away));
            }
        }
        nearest
    }

    /// A bit for each wall that the move ends too near to, brushes an end of, or crosses.
    #[inline(always)]
    fn blockers<S: Simd>(&self, simd: S, block: &Block, from: Vec2, delta: Vec2) -> u32 {
        let (limit, length) = (self.radius * self.radius, delta.length_squared());
        let (ax, ay) = (
            load(simd, &block.ax) - from.x,
            load(simd, &block.ay) - from.y,
        );
        let (bx, by) = (
            load(simd, &block.bx) - from.x,
            load(simd, &block.by) - from.y,
        );
        let (wall_x, wall_y, end_x, end_y) = (bx - ax, by - ay, ax - delta.x, ay - delta.y);
        let per_length =
            splat(simd, -1.0) / (wall_x * wall_x + wall_y * wall_y).max(f32::MIN_POSITIVE);
        let share = ((end_x * wall_x + end_y * wall_y) * per_length)
            .max(0.0)
            .min(1.0);
        let (gap_x, gap_y) = (end_x + wall_x * share, end_y + wall_y * share);
        let ends_near = (gap_x * gap_x + gap_y * gap_y).simd_lt(limit);

        let (across_a, across_b) = (ay * delta.x - ax * delta.y, by * delta.x - bx * delta.y);
        let (along_a, along_b) = (ax * delta.x + ay * delta.y, bx * delta.x + by * delta.y);
        let brushes_a = along_a.simd_gt(0.0)
            & along_a.simd_lt(length)
            & (across_a * across_a).simd_lt(limit * length);
        let brushes_b = along_b.simd_gt(0.0)
            & along_b.simd_lt(length)
            & (across_b * across_b).simd_lt(limit * length);
        let sides = (wall_x * ay - wall_y * ax) * (wall_x * end_y - wall_y * end_x);
        let crosses = (across_a * across_b).simd_lt(0.0) & sides.simd_lt(0.0);
        (ends_near | brushes_a | brushes_b | crosses).to_bitmask() as u32
    }
}
