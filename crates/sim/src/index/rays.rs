//! One ray at any angle and of any length, through a uniform grid. It serves what the faster indexes leave open.

use super::grid::{Block, WallGrid};
use crate::geometry::{Grid, Segment};
use crate::lanes::{load, splat};
use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use glam::Vec2;

pub struct RayGrid {
    grid: WallGrid,
    tolerance: f32,
}

impl RayGrid {
    pub fn new(walls: &[Segment], extent: Vec2, tolerance: f32) -> Self {
        // About three walls in each cell that has any: larger cells overflow a block, and smaller ones lengthen walks.
        let length: f32 = walls.iter().map(|wall| wall.a.distance(wall.b)).sum();
        let even = (extent.x * extent.y / walls.len() as f32).sqrt();
        let size = (3.0 * length / walls.len() as f32).clamp(1.2 * even, 2.0 * even);
        let lattice = Grid::new(Vec2::splat(-size / 4.0), extent + size / 4.0, size, 1 << 22);
        Self {
            grid: WallGrid::new(walls, lattice, 16.0 * tolerance),
            tolerance,
        }
    }

    /// The distance to the first wall, or `reach` if that is less.
    pub fn cast(&self, from: Vec2, toward: Vec2, reach: f32) -> f32 {
        dispatch!(Level::new(), simd => self.walk(simd, from, toward, reach))
    }

    #[inline(always)]
    fn walk<S: Simd>(&self, simd: S, from: Vec2, toward: Vec2, mut reach: f32) -> f32 {
        let lattice = &self.grid.lattice;
        let (mut col, mut row) = lattice.locate(from);
        let ahead = toward.cmpge(Vec2::ZERO);
        let (gap, exit) = (
            lattice.size / toward.abs(),
            Vec2::select(ahead, Vec2::splat(0.5), Vec2::splat(-0.5)),
        );
        // Distances to the next column and row.
        let next = (lattice.centre_at(col, row) + exit * lattice.size - from) / toward;
        let mut next = Vec2::select(toward.cmpeq(Vec2::ZERO), Vec2::INFINITY, next);
        let step = |index: usize, ahead: bool| {
            if ahead {
                index + 1
            } else {
                index.wrapping_sub(1)
            }
        };
        while col < lattice.cols && row < lattice.rows {
            for block in self.grid.blocks_of(row * lattice.cols + col) {
                reach = f32::from_bits(
                    self.hits(simd, block, from, toward)
                        .reduce_min()
                        .min(reach.to_bits()),
                );
            }
            if next.x < next.y && next.x < reach {
                (col, next.x) = (step(col, ahead.x), next.x + gap.x);
            } else if next.y < reach {
                (row, next.y) = (step(row, ahead.y), next.y + gap.y);
            } else {
                break;
            }
        }
        reach
    }

    /// The distance along a ray to each wall, or negative or infinite where it misses. Both ends of a wall are measured
    /// across the ray, so walls that share an end leave no crack.
    #[inline(always)]
    fn hits<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        Vec2 { x, y }: Vec2,
        Vec2 { x: dx, y: dy }: Vec2,
    ) -> u32x8<S> {
        let (ax, ay) = (load(simd, &block.ax) - x, load(simd, &block.ay) - y);
        let (bx, by) = (load(simd, &block.bx) - x, load(simd, &block.by) - y);
        let (across_a, across_b) = (ay * dx - ax * dy, by * dx - bx * dy);
        let (along_a, along_b) = (ax * dx + ay * dy, bx * dx + by * dy);
        let width = across_a - across_b;
        let end_on = width.abs().simd_le(self.tolerance);
        let share = (across_a / width).max(0.0).min(1.0);
        let distance = end_on.select(along_a.min(along_b), along_a + (along_b - along_a) * share);
        let outside = across_a.min(across_b).max(-across_a.max(across_b));
        // As unsigned integers, negative floats sort after every distance.
        outside
            .simd_le(self.tolerance)
            .select(distance, splat(simd, f32::INFINITY))
            .bitcast()
    }
}
