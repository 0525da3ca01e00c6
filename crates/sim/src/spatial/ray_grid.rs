//! Casts one ray at any angle and of any length, by walking a uniform grid cell by cell.

use super::wall_grid::{WallBlock, WallGrid};
use crate::geometry::{Grid, Segment};
use crate::simd::{load, splat};
use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use glam::Vec2;

pub struct RayGrid {
    walls: WallGrid,
    tolerance: f32,
}

impl RayGrid {
    pub fn new(walls: &[Segment], extent: Vec2, tolerance: f32) -> Self {
        // Aim for about three walls in each cell that has any. Larger cells overflow a block, and
        // smaller ones lengthen the walk.
        let total_length: f32 = walls.iter().map(|wall| wall.a.distance(wall.b)).sum();
        let spacing = (extent.x * extent.y / walls.len() as f32).sqrt();
        let size = (3.0 * total_length / walls.len() as f32).clamp(1.2 * spacing, 2.0 * spacing);
        let grid = Grid::new(Vec2::splat(-size / 4.0), extent + size / 4.0, size, 1 << 22);
        Self {
            walls: WallGrid::new(walls, grid, 16.0 * tolerance),
            tolerance,
        }
    }

    /// The distance to the first wall, or `reach` if that is less. `toward` is a unit vector.
    pub fn cast(&self, from: Vec2, toward: Vec2, reach: f32) -> f32 {
        dispatch!(Level::new(), simd => self.walk(simd, from, toward, reach))
    }

    /// Amanatides and Woo's traversal: step into whichever neighbour the ray enters first.
    #[inline(always)]
    fn walk<S: Simd>(&self, simd: S, from: Vec2, toward: Vec2, reach: f32) -> f32 {
        let grid = &self.walls.grid;
        let (mut col, mut row) = grid.locate(from);
        let is_rising = toward.cmpge(Vec2::ZERO);

        // Distances along the ray: across one cell, and to the next column and the next row.
        let across_cell = grid.size / toward.abs();
        let exit_corner = Vec2::select(is_rising, Vec2::splat(0.5), Vec2::splat(-0.5));
        let to_next = (grid.centre_at(col, row) + exit_corner * grid.size - from) / toward;
        let mut to_next = Vec2::select(toward.cmpeq(Vec2::ZERO), Vec2::INFINITY, to_next);

        // Stepping below 0 wraps round, which ends the walk as stepping past the end does.
        let step = |index: usize, is_rising: bool| {
            if is_rising {
                index + 1
            } else {
                index.wrapping_sub(1)
            }
        };
        let mut nearest = reach;
        while col < grid.cols && row < grid.rows {
            for block in self.walls.blocks_of(grid.cell_at(col, row)) {
                let hit = self.distances(simd, block, from, toward).reduce_min();
                nearest = f32::from_bits(hit.min(nearest.to_bits()));
            }
            if to_next.x < to_next.y && to_next.x < nearest {
                col = step(col, is_rising.x);
                to_next.x += across_cell.x;
            } else if to_next.y < nearest {
                row = step(row, is_rising.y);
                to_next.y += across_cell.y;
            } else {
                break;
            }
        }
        nearest
    }

    /// The distance along a ray to each of eight walls, as the bits of a float.
    ///
    /// As unsigned integers, positive floats keep their order and negative ones come after them
    /// all. So the least lane is the nearest hit, and walls behind the ray need no test.
    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, block: &WallBlock, from: Vec2, toward: Vec2) -> u32x8<S> {
        let ax = load(simd, &block.ax) - from.x;
        let ay = load(simd, &block.ay) - from.y;
        let bx = load(simd, &block.bx) - from.x;
        let by = load(simd, &block.by) - from.y;

        // Each end is measured by itself, so two walls agree about an end that they share.
        let across_a = ay * toward.x - ax * toward.y;
        let across_b = by * toward.x - bx * toward.y;
        let along_a = ax * toward.x + ay * toward.y;
        let along_b = bx * toward.x + by * toward.y;

        let width = across_a - across_b;
        let is_end_on = width.abs().simd_le(self.tolerance);
        let share = (across_a / width).max(0.0).min(1.0);
        let distance =
            is_end_on.select(along_a.min(along_b), along_a + (along_b - along_a) * share);

        let missed_by = across_a.min(across_b).max(-across_a.max(across_b));
        missed_by
            .simd_le(self.tolerance)
            .select(distance, splat(simd, f32::INFINITY))
            .bitcast()
    }
}
