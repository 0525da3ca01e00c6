//! Matching one episode's points with the samples.

use super::Samples;
use crate::lanes::{LANES, Lanes, bits, load, splat};
use crate::sense::Scan;
use crate::task::{Claim, Tally};
use fearless_simd::{f32x8, i32x8, prelude::*, u8x64, u32x8};
use glam::Vec2;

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
        let (zeros, from, stamps) = (
            [[0.0; LANES]; BATCH],
            [[[0.0; LANES]; 2]; BATCH],
            [(0, 0); BATCH],
        );
        let batch = Box::new(Batch {
            x: zeros,
            y: zeros,
            from,
            stamps,
        });
        Self {
            samples,
            open: samples.open.clone(),
            batch,
            count: 0,
            sensors: sensors as u32,
        }
    }

    #[inline(always)]
    pub(in crate::task) fn record<S: Simd>(
        &mut self,
        simd: S,
        scan: &Scan<S>,
        step: u32,
        tally: &mut Tally,
    ) {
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
    pub(in crate::task) fn flush<S: Simd>(&mut self, simd: S, tally: &mut Tally) {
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
            let col: i32x8<S> = ((load(simd, x) - lattice.origin.x) * lattice.per_unit)
                .max(0.0)
                .min(lattice.last.x)
                .to_int();
            let row: i32x8<S> = ((load(simd, y) - lattice.origin.y) * lattice.per_unit)
                .max(0.0)
                .min(lattice.last.y)
                .to_int();
            *cells = (row * lattice.cols as i32 + col)
                .bitcast::<u32x8<S>>()
                .to_array();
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
        let (mut first, end) = (
            samples.near.starts[cell] as usize,
            samples.near.starts[cell + 1] as usize,
        );
        while first < end {
            let window = |all: &'a [f32]| -> &'a Lanes {
                all[first..].first_chunk().expect("the lists are padded")
            };
            let dx: f32x8<S> = load(simd, window(&samples.near_x)) - batch.x[entry][lane];
            let dy: f32x8<S> = load(simd, window(&samples.near_y)) - batch.y[entry][lane];
            let close = (dx * dx + dy * dy)
                .simd_le(samples.radius * samples.radius)
                .to_bitmask() as u32;
            for sample in bits(close & u32::from(open[cell]))
                .map(|bit| samples.near.items[first + bit] as usize)
            {
                let (from, (step, place)) = (
                    Vec2::new(batch.from[entry][0][lane], batch.from[entry][1][lane]),
                    batch.stamps[entry],
                );
                if samples.either_side
                    || (from - samples.at[sample]).dot(samples.normals[sample]) > 0.0
                {
                    Claim {
                        tally,
                        step,
                        robot: (place + lane as u32) / self.sensors,
                    }
                    .reach(sample);
                    samples.bits[sample]
                        .iter()
                        .for_each(|&(cell, bit)| open[cell as usize] &= !bit);
                }
            }
            first += LANES;
        }
    }
}
