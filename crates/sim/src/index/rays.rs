//! Rays at any angle, through a uniform grid.

use super::grid::{Block, WallGrid};
use crate::geometry::{Lattice, Segment};
use crate::lanes::{LANES, Lanes, least_of_each, load, splat};
use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*, u32x8};
use glam::Vec2;

pub struct RayGrid {
    grid: WallGrid,
    tolerance: f32,
    /// The length of the lattice's diagonal.
    span: f32,
}

/// Eight rays, by coordinate. Directions are unit vectors, and a lane with a `reach` of 0 is not cast.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Ray {
    pub x: Lanes,
    pub y: Lanes,
    pub dx: Lanes,
    pub dy: Lanes,
    pub reach: Lanes,
}

/// Scratch memory for [`RayGrid::cast_all`].
#[derive(Default)]
pub struct Wavefront {
    walks: Vec<Walk>,
    jobs: Vec<(u32, u32)>,
}

/// How far eight rays have come through the grid.
#[derive(Clone, Copy)]
struct Walk {
    chunk: usize,
    cell: [i32; LANES],
    /// Distances to the next column and row, and between them.
    next: [Lanes; 2],
    gap: [Lanes; 2],
    stride: [[i32; LANES]; 2],
    active: u32,
}

impl RayGrid {
    pub fn new(walls: &[Segment], extent: Vec2, tolerance: f32) -> Self {
        // About three walls in each cell that has any: larger cells overflow a block, and smaller ones lengthen walks.
        let length: f32 = walls.iter().map(|wall| wall.a.distance(wall.b)).sum();
        let even = (extent.x * extent.y / walls.len() as f32).sqrt();
        let size = (3.0 * length / walls.len() as f32).clamp(1.2 * even, 2.0 * even);
        let lattice = Lattice::new(Vec2::splat(-size / 4.0), extent + size / 4.0, size, 1 << 22);
        let span = Vec2::new(lattice.cols as f32, lattice.rows as f32).length() * lattice.size;
        Self { grid: WallGrid::new(walls, lattice, 16.0 * tolerance), tolerance, span }
    }

    /// The distance along a ray to each wall, or negative or infinite where it misses. Both ends of a wall are measured
    /// across the ray, so walls that share an end leave no crack.
    #[inline(always)]
    fn hits<S: Simd>(&self, simd: S, block: &Block, ray: &Ray, lane: usize) -> u32x8<S> {
        let (x, y, dx, dy) = (ray.x[lane], ray.y[lane], ray.dx[lane], ray.dy[lane]);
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
        outside.simd_le(self.tolerance).select(distance, splat(simd, f32::INFINITY)).bitcast()
    }

    /// Shortens each ray's `reach` to the first wall. All rays advance one cell a round, and the blocks of a round are
    /// listed before any is tested, so that no branch depends on a single ray.
    #[inline(always)]
    pub fn cast_all<S: Simd>(&self, simd: S, rays: &mut [Ray], scratch: &mut Wavefront) {
        let Wavefront { walks, jobs } = scratch;
        walks.clear();
        for (chunk, ray) in rays.iter().enumerate() {
            walks.push(self.start(simd, chunk, ray));
        }
        let (starts, last_cell) = (self.grid.starts.as_slice(), self.grid.lattice.cells() - 1);
        while !walks.is_empty() {
            let mut count = 0;
            for walk in walks.iter() {
                if jobs.len() < count + 3 * LANES {
                    jobs.resize(2 * count + 4 * LANES, (0, 0));
                }
                for lane in 0..LANES {
                    let cell = (walk.cell[lane] as usize).min(last_cell);
                    let (first, ray) = (starts[cell], (walk.chunk * LANES + lane) as u32);
                    let blocks = ((starts[cell + 1] - first) * (walk.active >> lane & 1)) as usize;
                    if blocks > 2 {
                        jobs.resize(jobs.len().max(count + blocks + 3 * LANES), (0, 0));
                        (2..blocks).for_each(|i| jobs[count + i] = (ray, first + i as u32));
                    }
                    jobs[count..count + 2].copy_from_slice(&[(ray, first), (ray, first + 1)]);
                    count += blocks;
                }
            }
            self.test(simd, rays, &jobs[..count]);
            let mut kept = 0;
            for i in 0..walks.len() {
                let walk = &mut walks[i];
                self.advance(simd, walk, &rays[walk.chunk]);
                let active = walk.active != 0;
                if kept != i {
                    walks[kept] = walks[i];
                }
                kept += usize::from(active);
            }
            walks.truncate(kept);
        }
    }

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, rays: &mut [Ray], jobs: &[(u32, u32)]) {
        for batch in jobs.chunks(LANES) {
            let mut rows = [u32x8::splat(simd, u32::MAX); LANES];
            for (row, &(ray, block)) in rows.iter_mut().zip(batch) {
                *row = self.hits(
                    simd,
                    &self.grid.blocks[block as usize],
                    &rays[ray as usize / LANES],
                    ray as usize % LANES,
                );
            }
            for (nearest, &(ray, _)) in least_of_each(simd, rows).to_array().into_iter().zip(batch) {
                let reach = &mut rays[ray as usize / LANES].reach[ray as usize % LANES];
                *reach = f32::from_bits(nearest.min(reach.to_bits()));
            }
        }
    }

    #[inline(always)]
    fn start<S: Simd>(&self, simd: S, chunk: usize, ray: &Ray) -> Walk {
        let lattice = &self.grid.lattice;
        let mut walk = Walk {
            chunk,
            cell: [0; LANES],
            next: [[0.0; LANES]; 2],
            gap: [[0.0; LANES]; 2],
            stride: [[0; LANES]; 2],
            active: 0,
        };
        let mut cell = i32x8::splat(simd, 0);
        let axes = [(&ray.x, &ray.dx, lattice.origin.x, 1), (&ray.y, &ray.dy, lattice.origin.y, lattice.cols as i32)];
        for (axis, (at, toward, origin, stride)) in axes.into_iter().enumerate() {
            let (at, toward) = (((load(simd, at) - origin) * lattice.per_unit).max(0.0), load(simd, toward));
            let index: i32x8<S> = at.to_int();
            let (part, ahead) = (at - index.to_float::<f32x8<S>>(), toward.simd_gt(0.0));
            let gap = splat(simd, lattice.size) / toward.abs().max(1e-20);
            // A ray along a grid line must not step sideways at distance 0 for ever after.
            let part = toward.simd_eq(0.0).select(splat(simd, 1.0), ahead.select(splat(simd, 1.0) - part, part));
            (walk.next[axis], walk.gap[axis]) = ((part * gap).to_array(), gap.to_array());
            walk.stride[axis] = ahead.select(i32x8::splat(simd, stride), i32x8::splat(simd, -stride)).to_array();
            cell += index * stride;
        }
        walk.cell = cell.to_array();
        walk.active = load(simd, &ray.reach).simd_gt(0.0).to_bitmask() as u32;
        walk
    }

    #[inline(always)]
    fn advance<S: Simd>(&self, simd: S, walk: &mut Walk, ray: &Ray) {
        let (next_x, next_y) = (load(simd, &walk.next[0]), load(simd, &walk.next[1]));
        walk.active &= next_x.min(next_y).simd_lt(load(simd, &ray.reach).min(self.span)).to_bitmask() as u32;
        let by_x = next_x.simd_lt(next_y);
        walk.next[0] = by_x.select(next_x + load(simd, &walk.gap[0]), next_x).to_array();
        walk.next[1] = by_x.select(next_y, next_y + load(simd, &walk.gap[1])).to_array();
        let stride = by_x.select(i32x8::load_array(simd, walk.stride[0]), i32x8::load_array(simd, walk.stride[1]));
        walk.cell = (i32x8::load_array(simd, walk.cell) + stride).to_array();
    }

    /// The distance to the first wall, or `reach` if that is less.
    pub fn cast(&self, from: Vec2, direction: Vec2, reach: f32) -> f32 {
        dispatch!(Level::new(), simd => self.cast_one(simd, from, direction, reach))
    }

    /// One ray alone, which needs no scratch memory.
    #[inline(always)]
    pub fn cast_one<S: Simd>(&self, simd: S, from: Vec2, direction: Vec2, reach: f32) -> f32 {
        let [x, y, dx, dy, reach] = [from.x, from.y, direction.x, direction.y, reach].map(|v| [v; LANES]);
        let mut ray = Ray { x, y, dx, dy, reach };
        let mut walk = self.start(simd, 0, &ray);
        while walk.active & 1 != 0 {
            for block in self.grid.blocks_of((walk.cell[0] as usize).min(self.grid.lattice.cells() - 1)) {
                ray.reach =
                    [f32::from_bits(self.hits(simd, block, &ray, 0).reduce_min().min(ray.reach[0].to_bits())); LANES];
            }
            self.advance(simd, &mut walk, &ray);
        }
        ray.reach[0]
    }
}
