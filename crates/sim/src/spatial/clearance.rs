//! Tests whether a disc that makes one short move stays clear of the walls.
//!
//! Each cell lists every wall that a move from inside it could touch, so a test reads one cell.

use super::wall_grid::{WallBlock, WallGrid};
use crate::geometry::{Grid, Segment, nearest_to_origin};
use crate::simd::{load, set_lanes, splat};
use fearless_simd::prelude::*;
use glam::Vec2;

pub struct Clearance {
    walls: WallGrid,
    /// The least distance allowed between the disc's centre and a wall.
    radius: f32,
    /// The longest move that it can test.
    pub stride: f32,
}

impl Clearance {
    pub fn new(walls: &[Segment], extent: Vec2, radius: f32, stride: f32) -> Self {
        let margin = 1.01 * (radius + stride);
        let most_cells = (64 * walls.len()).clamp(4096, 1 << 21);
        let grid = Grid::new(Vec2::ZERO, extent, 3.0 * margin, most_cells);
        Self {
            walls: WallGrid::new(walls, grid, margin),
            radius,
            stride,
        }
    }

    /// Whether a disc that is clear at `from` would touch a wall as it moves by `delta`.
    #[inline(always)]
    pub fn is_blocked<S: Simd>(&self, simd: S, from: Vec2, delta: Vec2) -> bool {
        let mut blockers = 0;
        for block in self.walls_near(from) {
            blockers |= self.blockers(simd, block, from, delta);
        }
        blockers != 0
    }

    /// The way to the disc's centre from the nearest wall that blocks its move, if any does.
    #[inline(always)]
    pub fn way_from_blocker<S: Simd>(&self, simd: S, from: Vec2, delta: Vec2) -> Option<Vec2> {
        let mut nearest: Option<Vec2> = None;
        for block in self.walls_near(from) {
            for lane in set_lanes(self.blockers(simd, block, from, delta)) {
                let (a, b) = block.ends(lane);
                let away = -nearest_to_origin(a - from, b - from);
                if nearest.is_none_or(|known| away.length_squared() < known.length_squared()) {
                    nearest = Some(away);
                }
            }
        }
        nearest
    }

    #[inline(always)]
    fn walls_near(&self, point: Vec2) -> &[WallBlock] {
        self.walls.blocks_of(self.walls.grid.cell(point))
    }

    /// A bit for each of eight walls that blocks the move.
    ///
    /// Two segments are nearest at an end of one of them, unless they cross. The start of the move
    /// is known to be clear, which leaves its end, the wall's two ends, and crossing.
    #[inline(always)]
    fn blockers<S: Simd>(&self, simd: S, block: &WallBlock, from: Vec2, delta: Vec2) -> u32 {
        let radius_squared = self.radius * self.radius;
        let move_squared = delta.length_squared();

        // The wall's ends, as seen from the start of the move.
        let ax = load(simd, &block.ax) - from.x;
        let ay = load(simd, &block.ay) - from.y;
        let bx = load(simd, &block.bx) - from.x;
        let by = load(simd, &block.by) - from.y;
        let wall_x = bx - ax;
        let wall_y = by - ay;

        // The point of the wall that is nearest to the end of the move.
        let a_from_end_x = ax - delta.x;
        let a_from_end_y = ay - delta.y;
        let wall_squared = (wall_x * wall_x + wall_y * wall_y).max(f32::MIN_POSITIVE);
        let share =
            (a_from_end_x * wall_x + a_from_end_y * wall_y) * (splat(simd, -1.0) / wall_squared);
        let share = share.max(0.0).min(1.0);
        let gap_x = a_from_end_x + wall_x * share;
        let gap_y = a_from_end_y + wall_y * share;
        let ends_too_near = (gap_x * gap_x + gap_y * gap_y).simd_lt(radius_squared);

        // How far each end lies across and along the move. Both are scaled by the move's length.
        let across_a = ay * delta.x - ax * delta.y;
        let across_b = by * delta.x - bx * delta.y;
        let along_a = ax * delta.x + ay * delta.y;
        let along_b = bx * delta.x + by * delta.y;
        let limit = radius_squared * move_squared;
        let brushes_a = along_a.simd_gt(0.0)
            & along_a.simd_lt(move_squared)
            & (across_a * across_a).simd_lt(limit);
        let brushes_b = along_b.simd_gt(0.0)
            & along_b.simd_lt(move_squared)
            & (across_b * across_b).simd_lt(limit);

        let side_at_start = wall_x * ay - wall_y * ax;
        let side_at_end = wall_x * a_from_end_y - wall_y * a_from_end_x;
        let crosses =
            (across_a * across_b).simd_lt(0.0) & (side_at_start * side_at_end).simd_lt(0.0);

        (ends_too_near | brushes_a | brushes_b | crosses).to_bitmask() as u32
    }
}
