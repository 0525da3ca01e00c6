//! Casting sheaves of rays at any angle through a vista, with no traversal. A sheaf wants only its shortest ray, so it
//! stops at the first block that lies beyond a hit.

use super::vista::{Block, MOST_BLOCKS, SECTORS, Vista};
use crate::lanes::{LANES, load, splat};
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec2;
use std::hint::select_unpredictable;
use std::ops::Range;

/// One sheaf's way down its list.
#[derive(Clone, Default)]
#[repr(align(32))]
pub struct Probe {
    /// A key is one over a distance, which needs no division for each ray. Its lowest bits name the ray.
    keys: [i32; LANES],
    pub from: Vec2,
    /// At most eight places in the robot's rays.
    rays: Range<usize>,
    reach: f32,
    /// The greatest key that is out of reach.
    none: i32,
    blocks: Range<u16>,
    settled: bool,
}

const PLACE: i32 = LANES as i32 - 1;

impl Probe {
    pub fn new(rays: Range<usize>, reach: f32) -> Self {
        Self {
            rays,
            reach,
            none: (1.0 / reach).to_bits() as i32 | PLACE,
            ..Self::default()
        }
    }

    /// `bearing` is in degrees from 0.
    #[inline(always)]
    pub fn aim(&mut self, vista: &Vista, from: Vec2, bearing: f32) {
        let sector = (bearing * (SECTORS as f32 / 360.0)) as u32 as usize % SECTORS;
        (self.keys, self.from, self.blocks) = (
            [self.none; LANES],
            from,
            vista.starts[sector]..vista.starts[sector + 1],
        );
    }

    /// The shortest ray's length, up to the reach, and its place in the sheaf. `None` if the list ended first.
    #[inline(always)]
    pub fn nearest<S: Simd>(&self, simd: S) -> Option<(f32, usize)> {
        let key = i32x8::load_array_ref(simd, &self.keys).reduce_max();
        let hit = (
            (1.0 / f32::from_bits((key & !PLACE) as u32)).to_bits(),
            key & PLACE,
        );
        let (range, place) = select_unpredictable(key > self.none, hit, (self.reach.to_bits(), 0));
        self.settled
            .then_some((f32::from_bits(range), place as usize))
    }

    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, block: &Block, rays: &[Vec2], off_centre: f32) {
        let (x, y) = (
            load(simd, &block.x) - self.from.x,
            load(simd, &block.y) - self.from.y,
        );
        let (dx, dy) = (load(simd, &block.dx), load(simd, &block.dy));
        let area = x * dy - y * dx;
        let scale = area
            .simd_gt(load(simd, &block.edge_on))
            .select(splat(simd, 1.0) / area, splat(simd, 0.0));
        let (x, y, dx, dy) = (x * scale, y * scale, dx * scale, dy * scale);
        let mut keys = i32x8::load_array_ref(simd, &self.keys);
        for (place, ray) in rays[self.rays.clone()].iter().enumerate() {
            let (closeness, right) = (dy * ray.x - dx * ray.y, x * ray.y - y * ray.x);
            // A face that is beside the ray gets a sign bit, and so is less than any hit.
            let beside = (right.bitcast::<i32x8<S>>() | (closeness - right).bitcast::<i32x8<S>>())
                & i32::MIN;
            keys = keys.max((closeness.bitcast::<i32x8<S>>() & !PLACE) | place as i32 | beside);
        }
        let known = block.next - off_centre;
        self.settled =
            (self.reach <= known) | (keys.bitcast::<f32x8<S>>() * known).simd_ge(1.0).any_true();
        self.keys = keys.to_array();
    }
}

impl Vista {
    /// Room for the turns that so many probes can take.
    pub fn queue(probes: usize) -> Vec<usize> {
        (0..probes).cycle().take(probes * MOST_BLOCKS + 1).collect()
    }

    /// Takes aimed probes down their lists. They take turns, a block at a time, since a loop for each would end
    /// unpredictably and leave the processor waiting. No probe starts farther than `off_centre` from the centre.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        probes: &mut [Probe],
        queue: &mut [usize],
        rays: &[Vec2],
        off_centre: f32,
    ) {
        let (mut head, mut tail) = (0, probes.len());
        while head < tail {
            let probe = &mut probes[queue[head]];
            probe.test(
                simd,
                &self.blocks[usize::from(probe.blocks.start)],
                rays,
                off_centre,
            );
            probe.blocks.start += 1;
            queue[tail] = queue[head];
            tail += usize::from(!probe.settled & (probe.blocks.start < probe.blocks.end));
            head += 1;
        }
    }
}
