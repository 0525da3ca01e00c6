//! Mapping: samples along the walls, each reached by a recorded point near it.

use super::{Claim, MAX_TARGETS, Tally, too_fine};
use crate::geometry::{Buckets, Lattice, direction};
use crate::lanes::{LANES, Lanes, bits, load, splat};
use crate::plan::WallKind;
use crate::sense::Scan;
use crate::world::{SetupError, World};
use fearless_simd::{f32x8, i32x8, prelude::*, u8x64, u32x8};
use glam::Vec2;
use std::sync::OnceLock;

pub struct Samples {
    pub at: Vec<Vec2>,
    pub spacing: f32,
    radius: f32,
    /// Toward the free side of each sample's wall.
    normals: Vec<Vec2>,
    either_side: bool,
    lattice: Lattice,
    /// The samples within reach of each cell, with their coordinates laid out beside them.
    near: Buckets<u32>,
    near_x: Vec<f32>,
    near_y: Vec<f32>,
    /// For each cell, a bit for each of its first eight samples. A cell with more never clears its bits.
    open: Vec<u8>,
    /// The cells and bits that stand for each sample.
    bits: Vec<[(u32, u8); 4]>,
    visible: OnceLock<Vec<bool>>,
}

impl Samples {
    pub fn new(world: &World, spacing: f32, radius: f32) -> Result<Self, SetupError> {
        let faces = world.walls.iter().flat_map(|wall| {
            let both = wall.kind == WallKind::Loose && !world.either_side;
            [(wall.kind != WallKind::Edge).then_some((wall.a, wall.b)), both.then_some((wall.b, wall.a))]
        });
        let faces: Vec<(Vec2, Vec2)> = faces.flatten().collect();
        if faces.iter().map(|(a, b)| f64::from(a.distance(*b) / spacing)).sum::<f64>() > MAX_TARGETS as f64 {
            return Err(too_fine("sample_spacing"));
        }
        let (mut at, mut normals, mut next) = (Vec::new(), Vec::new(), f64::from(spacing) / 2.0);
        for (a, b) in faces {
            let (along, length) = (b - a).normalize_and_length();
            while next < length.into() {
                at.push(a + along * next as f32);
                normals.push(along.perp());
                next += f64::from(spacing);
            }
            next -= f64::from(length);
        }
        // The border is empty, so points beyond it can be clamped into it.
        let border = Vec2::splat(5.0 * radius).max(world.extent / 256.0);
        let lattice = Lattice::new(-border, world.extent + border, 2.01 * radius, 1 << 22);
        let mut entries = Vec::with_capacity(4 * at.len());
        for (i, &p) in at.iter().enumerate() {
            lattice.each_in_box(p - radius, p + radius, |col, row| {
                let gap = ((p - lattice.centre_at(col, row)).abs() - 0.501 * lattice.size).max(Vec2::ZERO);
                entries.extend((gap.length() <= radius).then_some(((row * lattice.cols + col) as u32, i as u32)));
            });
        }
        let near = Buckets::new(lattice.cells(), &entries);
        let (mut open, mut bits) = (vec![0; lattice.cells()], vec![[(0, 0); 4]; at.len()]);
        for (cell, span) in near.starts.windows(2).enumerate().filter(|(_, span)| span[0] < span[1]) {
            let samples = &near.items[span[0] as usize..span[1] as usize];
            open[cell] = u8::MAX >> (LANES - samples.len().min(LANES));
            for (lane, &sample) in samples.iter().enumerate().filter(|_| samples.len() <= LANES) {
                let spare = bits[sample as usize].iter_mut().find(|entry| entry.1 == 0);
                *spare.expect("a disc meets at most four cells as wide as it") = (cell as u32, 1 << lane);
            }
        }
        let laid_out = |axis: usize| near.items.iter().map(|&i| at[i as usize][axis]).chain([-1e12; LANES]).collect();
        let (near_x, near_y, either_side) = (laid_out(0), laid_out(1), world.either_side);
        Ok(Self {
            at,
            spacing,
            radius,
            normals,
            either_side,
            lattice,
            near,
            near_x,
            near_y,
            open,
            bits,
            visible: OnceLock::new(),
        })
    }

    /// A sample is visible if one of a fan of rays from it passes over floor that the robots can reach.
    pub fn visible(&self, world: &World) -> &[bool] {
        let fan = [0.0, 40.0, -40.0, 70.0, -70.0, 20.0, -20.0, 55.0, -55.0, 82.0, -82.0].map(direction);
        let reach = world.robot.model.sensors.iter().map(|sensor| sensor.reach() as f32).fold(0.0, f32::max);
        let sees_floor = |at: Vec2, normal: Vec2| {
            let from = at + normal * 20.0 * world.tolerance;
            fan.iter().map(|turn| turn.rotate(normal)).any(|toward| {
                let length = world.cast(from, toward, reach).min(world.extent.length());
                [0.5, 0.2, 0.8, 0.05].iter().any(|share| world.floor.reaches(from + toward * length * *share))
            })
        };
        self.visible
            .get_or_init(|| self.at.iter().zip(&self.normals).map(|(&at, &normal)| sees_floor(at, normal)).collect())
    }
}

/// The scans that are matched at once.
const BATCH: usize = 64;
const POINTS: usize = BATCH * LANES;

#[repr(align(32))]
struct Batch {
    x: [Lanes; BATCH],
    y: [Lanes; BATCH],
    from: [[Lanes; 2]; BATCH],
    /// Each scan's step, and its place in the team's row of sensors.
    stamps: [(u32, u32); BATCH],
}

/// Matches points with samples in batches, so that finding the few points near an open sample takes no branch.
pub struct Mapper<'a> {
    samples: &'a Samples,
    open: Vec<u8>,
    batch: Box<Batch>,
    count: usize,
    /// Each robot's.
    sensors: u32,
}

impl<'a> Mapper<'a> {
    pub fn new(samples: &'a Samples, sensors: usize) -> Self {
        let (zeros, from, stamps) = ([[0.0; LANES]; BATCH], [[[0.0; LANES]; 2]; BATCH], [(0, 0); BATCH]);
        let batch = Box::new(Batch { x: zeros, y: zeros, from, stamps });
        Self { samples, open: samples.open.clone(), batch, count: 0, sensors: sensors as u32 }
    }

    #[inline(always)]
    pub(super) fn record<S: Simd>(&mut self, simd: S, scan: &Scan<S>, step: u32, tally: &mut Tally) {
        let (batch, entry) = (&mut *self.batch, self.count % BATCH);
        // A point that is not valid goes to the empty border.
        batch.x[entry] = scan.valid.select(scan.x, splat(simd, -1e12)).to_array();
        batch.y[entry] = scan.y.to_array();
        batch.from[entry] = [scan.from[0].to_array(), scan.from[1].to_array()];
        batch.stamps[entry] = (step, scan.first as u32);
        self.count += 1;
        if self.count == BATCH {
            self.flush(simd, tally);
        }
    }

    #[inline(always)]
    pub(super) fn flush<S: Simd>(&mut self, simd: S, tally: &mut Tally) {
        simd.vectorize(
            #[inline(always)]
            || self.match_points(simd, tally),
        );
        self.count = 0;
    }

    #[inline(always)]
    fn match_points<S: Simd>(&mut self, simd: S, tally: &mut Tally) {
        let (lattice, batch) = (self.samples.lattice, &*self.batch);
        let (mut cells, mut hopes) = ([[0; LANES]; BATCH], [[0; LANES]; BATCH]);
        for (cells, (x, y)) in cells.iter_mut().zip(batch.x.iter().zip(&batch.y)) {
            let col: i32x8<S> =
                ((load(simd, x) - lattice.origin.x) * lattice.per_unit).max(0.0).min(lattice.last.x).to_int();
            let row: i32x8<S> =
                ((load(simd, y) - lattice.origin.y) * lattice.per_unit).max(0.0).min(lattice.last.y).to_int();
            *cells = (row * lattice.cols as i32 + col).bitcast::<u32x8<S>>().to_array();
        }
        let open = self.open.as_slice();
        for (hopes, cells) in hopes.iter_mut().zip(&cells).take(self.count) {
            for lane in 0..LANES {
                hopes[lane] = open[cells[lane] as usize];
            }
        }
        for (group, hopes) in hopes.as_flattened().as_chunks().0.iter().enumerate() {
            let mut hopeful = !u8x64::load_array_ref(simd, hopes).simd_eq(0).to_bitmask();
            while hopeful != 0 {
                let point = (64 * group + hopeful.trailing_zeros() as usize) % POINTS;
                self.match_point(simd, point, cells.as_flattened()[point] as usize, tally);
                hopeful &= hopeful - 1;
            }
        }
    }

    #[inline(always)]
    fn match_point<S: Simd>(&mut self, simd: S, point: usize, cell: usize, tally: &mut Tally) {
        let (samples, open, batch) = (self.samples, self.open.as_mut_slice(), &*self.batch);
        let (entry, lane) = (point / LANES, point % LANES);
        let (mut first, end) = (samples.near.starts[cell] as usize, samples.near.starts[cell + 1] as usize);
        while first < end {
            let window = |all: &'a [f32]| -> &'a Lanes { all[first..].first_chunk().expect("the lists are padded") };
            let dx: f32x8<S> = load(simd, window(&samples.near_x)) - batch.x[entry][lane];
            let dy: f32x8<S> = load(simd, window(&samples.near_y)) - batch.y[entry][lane];
            let close = (dx * dx + dy * dy).simd_le(samples.radius * samples.radius).to_bitmask() as u32;
            for sample in bits(close & u32::from(open[cell])).map(|bit| samples.near.items[first + bit] as usize) {
                let (from, (step, place)) =
                    (Vec2::new(batch.from[entry][0][lane], batch.from[entry][1][lane]), batch.stamps[entry]);
                if samples.either_side || (from - samples.at[sample]).dot(samples.normals[sample]) > 0.0 {
                    Claim { tally, step, robot: (place + lane as u32) / self.sensors }.reach(sample);
                    samples.bits[sample].iter().for_each(|&(cell, bit)| open[cell as usize] &= !bit);
                }
            }
            first += LANES;
        }
    }
}
