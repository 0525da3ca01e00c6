//! Whether a moving disc stays clear of the walls.

use super::grid::WallGrid;
use crate::geometry::{Lattice, Segment, nearest_to_origin};
use crate::lanes::{bits, load};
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
        let lattice = Lattice::new(Vec2::ZERO, extent, 3.0 * margin, (64 * walls.len()).clamp(4096, 1 << 21));
        Self { grid: WallGrid::new(walls, lattice, margin), radius, stride }
    }

    /// If a disc that moves by `delta` would come too near a wall: the way from that wall to its centre now.
    #[inline(always)]
    pub fn obstruction<S: Simd>(&self, simd: S, from: Vec2, delta: Vec2) -> Option<Vec2> {
        let mut nearest: Option<Vec2> = None;
        for block in self.grid.blocks_of(self.grid.lattice.cell(from)) {
            // Only walls near the middle of the move need the exact test.
            let (middle, reach) = (from + delta * 0.5, 1.001 * (self.radius + 0.5 * delta.length()));
            let (ax, ay) = (load(simd, &block.ax), load(simd, &block.ay));
            let (ex, ey) = (load(simd, &block.bx) - ax, load(simd, &block.by) - ay);
            let (px, py) = (-ax + middle.x, -ay + middle.y);
            let share = ((px * ex + py * ey) / (ex * ex + ey * ey).max(f32::MIN_POSITIVE)).max(0.0).min(1.0);
            let (gap_x, gap_y) = (px - ex * share, py - ey * share);
            let close = (gap_x * gap_x + gap_y * gap_y).simd_le(reach * reach).to_bitmask() as u32;
            for lane in bits(close) {
                let (a, b) = block.wall(lane);
                if self.blocks(a - from, b - from, delta) {
                    let away = -nearest_to_origin(a - from, b - from);
                    nearest = nearest.filter(|known| known.length_squared() <= away.length_squared()).or(Some(away));
                }
            }
        }
        nearest
    }

    /// The wall's ends are given from the disc's centre.
    #[inline(always)]
    fn blocks(&self, a: Vec2, b: Vec2, delta: Vec2) -> bool {
        let (limit, length) = (self.radius * self.radius, delta.length_squared());
        let (across_a, across_b) = (delta.perp_dot(a), delta.perp_dot(b));
        let brushes = |end: Vec2, across: f32| {
            (end.dot(delta) > 0.0) & (end.dot(delta) < length) & (across * across < limit * length)
        };
        let wall = b - a;
        let crosses = (across_a * across_b < 0.0) & (wall.perp_dot(a) * wall.perp_dot(a - delta) < 0.0);
        (nearest_to_origin(a - delta, b - delta).length_squared() < limit)
            | brushes(a, across_a)
            | brushes(b, across_b)
            | crosses
    }
}
