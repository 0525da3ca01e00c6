//! Finds the shortest ray of each ray packet, by reading down a potentially visible set's list.
//!
//! A packet is up to eight neighbouring rays from one point. Its sensor wants only the shortest,
//! so the search ends at the first block of faces that lies wholly beyond a hit.
//!
//! A *wedge* is a packet that also sees between its rays. The nearest point of a face within it is
//! the face's nearest point if that is inside, and otherwise where an edge of the wedge meets it.
//!
//! A hit is kept as a *key*: the bits of one over its distance, with the ray's place in the packet
//! in the lowest three. One over the distance takes one division for each face, and none for each
//! ray. As integers, a nearer hit has the greater key, so a maximum finds both the range and the ray.

use super::visible_sets::{FaceBlock, MOST_BLOCKS, SECTORS, VisibleSet};
use crate::simd::{LANES, Lanes, load, splat};
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec2;
use std::hint::select_unpredictable;
use std::ops::Range;

/// The bits of a key that name the ray.
const RAY_MASK: i32 = LANES as i32 - 1;

/// In place of a ray, for a wedge whose nearest hit lies between its edges.
pub const BETWEEN_RAYS: usize = LANES - 1;

/// One packet's progress down its list.
#[derive(Clone, Default)]
#[repr(align(32))]
pub struct PacketCursor {
    /// The best key so far, for each lane of faces.
    keys: [i32; LANES],
    /// For each lane whose key is [`BETWEEN_RAYS`], the way to that hit.
    nearest_x: Lanes,
    nearest_y: Lanes,
    is_wedge: bool,
    pub from: Vec2,
    /// Its places in the robot's list of rays.
    rays: Range<usize>,
    reach: f32,
    /// The greatest key that is out of reach.
    miss_key: i32,
    /// The blocks that it has yet to test.
    blocks: Range<u16>,
    /// Whether no later block can hold a nearer hit.
    is_settled: bool,
}

impl PacketCursor {
    pub fn new(rays: Range<usize>, reach: f32, is_wedge: bool) -> Self {
        let miss_key = (1.0 / reach).to_bits() as i32 | RAY_MASK;
        Self {
            rays,
            reach,
            miss_key,
            is_wedge,
            ..Self::default()
        }
    }

    /// Starts a search. `bearing` is the packet's middle, in degrees that are not negative.
    #[inline(always)]
    pub fn aim(&mut self, set: &VisibleSet, from: Vec2, bearing: f32) {
        let sector = (bearing * (SECTORS as f32 / 360.0)) as u32 as usize % SECTORS;
        self.keys = [self.miss_key; LANES];
        self.from = from;
        self.blocks = set.starts[sector]..set.starts[sector + 1];
    }

    /// The shortest ray's length, up to the reach, and its place in the packet.
    ///
    /// Gives `None` if the list was cut off before the answer was certain.
    #[inline(always)]
    pub fn shortest<S: Simd>(&self, simd: S) -> Option<(f32, usize)> {
        let key = i32x8::load_array_ref(simd, &self.keys).reduce_max();
        let distance = 1.0 / f32::from_bits((key & !RAY_MASK) as u32);
        let hit = (distance.to_bits(), key & RAY_MASK);
        let miss = (self.reach.to_bits(), 0);
        let (range, ray) = select_unpredictable(key > self.miss_key, hit, miss);
        self.is_settled
            .then_some((f32::from_bits(range), ray as usize))
    }

    /// The way to the nearest hit, if that is [`BETWEEN_RAYS`].
    #[inline(always)]
    pub fn way_between_rays<S: Simd>(&self, simd: S) -> Vec2 {
        let keys = i32x8::load_array_ref(simd, &self.keys);
        let lane = keys
            .simd_eq(keys.reduce_max())
            .to_bitmask()
            .trailing_zeros() as usize
            % LANES;
        Vec2::new(self.nearest_x[lane], self.nearest_y[lane])
    }

    /// Meets every ray of the packet with eight faces.
    ///
    /// Let `p` be the way to a face's right end, and `d` the way on to its left end. A ray `r` meets
    /// the face's line at the distance `(p × d) / (r × d)`, and `(p × r) / (r × d)` of the way
    /// along it. So with `p` and `d` both divided by `p × d`, `r × d` is one over the distance, and
    /// the ray is on the face if `p × r` is from 0 to that.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, block: &FaceBlock, all_rays: &[Vec2], off_centre: f32) {
        let px = load(simd, &block.x) - self.from.x;
        let py = load(simd, &block.y) - self.from.y;
        let dx = load(simd, &block.dx);
        let dy = load(simd, &block.dy);

        // A face that is seen from behind or edge on is scaled to nothing.
        let area = px * dy - py * dx;
        let shows_front = area.simd_gt(load(simd, &block.least_area));
        let scale = shows_front.select(splat(simd, 1.0) / area, splat(simd, 0.0));
        let faces = [px * scale, py * scale, dx * scale, dy * scale];

        let rays = &all_rays[self.rays.clone()];
        let mut keys = i32x8::load_array_ref(simd, &self.keys);
        if self.is_wedge {
            let last = rays.len() - 1;
            keys = keys
                .max(ray_keys(faces, rays[0], 0))
                .max(ray_keys(faces, rays[last], last));

            let share = (px * dx + py * dy) * -load(simd, &block.per_length_squared);
            let share = share.max(0.0).min(1.0);
            let x = px + dx * share;
            let y = py + dy * share;
            let is_inside = (y * rays[0].x - x * rays[0].y).simd_gt(0.0)
                & (x * rays[last].y - y * rays[last].x).simd_gt(0.0);
            let closeness = splat(simd, 1.0) / (x * x + y * y).sqrt();
            let inner_keys = closeness.bitcast::<i32x8<S>>() | BETWEEN_RAYS as i32;

            let is_nearer = shows_front & is_inside & inner_keys.simd_gt(keys);
            keys = is_nearer.select(inner_keys, keys);
            self.nearest_x = is_nearer.select(x, load(simd, &self.nearest_x)).to_array();
            self.nearest_y = is_nearer.select(y, load(simd, &self.nearest_y)).to_array();
        } else {
            for (place, &ray) in rays.iter().enumerate() {
                keys = keys.max(ray_keys(faces, ray, place));
            }
        }

        // Every face that is nearer than this to the packet's start has now been tested.
        let tested_to = block.next_distance - off_centre;
        let has_hit_within = (keys.bitcast::<f32x8<S>>() * tested_to)
            .simd_ge(1.0)
            .any_true();
        self.is_settled = (self.reach <= tested_to) | has_hit_within;
        self.keys = keys.to_array();
    }
}

/// The keys of one ray's hits on eight faces, whose `p` and `d` have been divided by `p × d`.
#[inline(always)]
fn ray_keys<S: Simd>([px, py, dx, dy]: [f32x8<S>; 4], ray: Vec2, place: usize) -> i32x8<S> {
    let closeness = dy * ray.x - dx * ray.y;
    let past_right_end = px * ray.y - py * ray.x;
    let before_left_end = closeness - past_right_end;
    // A miss makes one of those two negative. Its sign bit makes the key less than any hit's.
    let miss_bit =
        (past_right_end.bitcast::<i32x8<S>>() | before_left_end.bitcast::<i32x8<S>>()) & i32::MIN;
    (closeness.bitcast::<i32x8<S>>() & !RAY_MASK) | place as i32 | miss_bit
}

/// Runs the searches of one robot's packets in turn, a block at a time.
///
/// A loop for each packet would end after an unpredictable count of blocks, and leave the
/// processor waiting each time. Here a packet that has not finished just joins the queue again.
pub struct PacketQueue(Vec<usize>);

impl PacketQueue {
    pub fn new(packets: usize) -> Self {
        // The first entries list every packet, and are never overwritten. The rest is scratch
        // space: a packet joins once for each further block, and one more entry is always written.
        Self(
            (0..packets)
                .cycle()
                .take(packets * MOST_BLOCKS + 1)
                .collect(),
        )
    }

    /// Takes aimed cursors to their ends. None starts farther than `off_centre` from the set's centre.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        set: &VisibleSet,
        cursors: &mut [PacketCursor],
        rays: &[Vec2],
        off_centre: f32,
    ) {
        let queue = self.0.as_mut_slice();
        let mut head = 0;
        let mut tail = cursors.len();
        while head < tail {
            let cursor = &mut cursors[queue[head]];
            cursor.test(
                simd,
                &set.blocks[usize::from(cursor.blocks.start)],
                rays,
                off_centre,
            );
            cursor.blocks.start += 1;

            // It is always written to the tail, and the tail moves on only if it must go again.
            queue[tail] = queue[head];
            tail += usize::from(!cursor.is_settled & (cursor.blocks.start < cursor.blocks.end));
            head += 1;
        }
    }
}
