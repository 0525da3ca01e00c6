//! Matches one episode's map points with the wall samples.
//!
//! A *scan* is the points of eight sensors in one step. A sample is *open* until a point reaches it.
//!
//! Few points land near a sample that is still open. Points are therefore gathered into a batch,
//! so that those few can be picked out 64 at a time without a branch for each.

use super::Samples;
use crate::sensors::Scan;
use crate::simd::{LANES, Lanes, load, set_lanes, splat};
use crate::task::state::{Claim, Tally};
use fearless_simd::{f32x8, i32x8, prelude::*, u8x64, u32x8};
use glam::Vec2;

/// The scans in a batch, and their points.
const SCANS: usize = 64;
const POINTS: usize = SCANS * LANES;

#[repr(align(32))]
struct Batch {
    x: [Lanes; SCANS],
    y: [Lanes; SCANS],
    /// The x and y of each point's sensor.
    from: [[Lanes; 2]; SCANS],
    stamps: [Stamp; SCANS],
}

/// When a scan was taken, and by which of the team's sensors.
#[derive(Clone, Copy, Default)]
struct Stamp {
    step: u32,
    first_sensor: u32,
}

pub struct Mapper {
    /// For each cell of the samples' index, a bit for each sample there that is still open.
    open_bytes: Vec<u8>,
    batch: Box<Batch>,
    /// The scans that are waiting in the batch.
    waiting: usize,
    sensors_per_robot: u32,
}

impl Mapper {
    pub fn new(samples: &Samples, sensors_per_robot: usize) -> Self {
        let zeros = [[0.0; LANES]; SCANS];
        Self {
            open_bytes: samples.index.all_open.clone(),
            batch: Box::new(Batch {
                x: zeros,
                y: zeros,
                from: [[[0.0; LANES]; 2]; SCANS],
                stamps: [Stamp::default(); SCANS],
            }),
            waiting: 0,
            sensors_per_robot: sensors_per_robot as u32,
        }
    }

    /// Adds a scan to the batch. Says whether the batch is now full, and must be flushed.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, scan: &Scan<S>, step: u32) -> bool {
        let batch = &mut *self.batch;
        let entry = self.waiting % SCANS;
        // A point that is not valid is sent to the grid's empty border.
        batch.x[entry] = scan.valid.select(scan.x, splat(simd, -1e12)).to_array();
        batch.y[entry] = scan.y.to_array();
        batch.from[entry] = [scan.from_x.to_array(), scan.from_y.to_array()];
        batch.stamps[entry] = Stamp {
            step,
            first_sensor: scan.first_sensor as u32,
        };
        self.waiting += 1;
        self.waiting == SCANS
    }

    /// Matches the waiting points, in the order that they came.
    #[inline(always)]
    pub(in crate::task) fn flush<S: Simd>(
        &mut self,
        simd: S,
        samples: &Samples,
        tally: &mut Tally,
    ) {
        // This makes a function of its own, which keeps rare code out of the step loop.
        simd.vectorize(
            #[inline(always)]
            || self.match_batch(simd, samples, tally),
        );
        self.waiting = 0;
    }

    #[inline(always)]
    fn match_batch<S: Simd>(&mut self, simd: S, samples: &Samples, tally: &mut Tally) {
        let grid = samples.index.grid;
        let mut cells = [[0; LANES]; SCANS];
        for (cells, (x, y)) in cells.iter_mut().zip(self.batch.x.iter().zip(&self.batch.y)) {
            let col: i32x8<S> = ((load(simd, x) - grid.origin.x) * grid.per_unit)
                .max(0.0)
                .min(grid.last.x)
                .to_int();
            let row: i32x8<S> = ((load(simd, y) - grid.origin.y) * grid.per_unit)
                .max(0.0)
                .min(grid.last.y)
                .to_int();
            *cells = (row * grid.cols as i32 + col)
                .bitcast::<u32x8<S>>()
                .to_array();
        }

        // Each point's open byte. Those of scans that are not waiting stay 0.
        let open_bytes = self.open_bytes.as_slice();
        let mut bytes = [[0; LANES]; SCANS];
        for (bytes, cells) in bytes.iter_mut().zip(&cells).take(self.waiting) {
            for lane in 0..LANES {
                bytes[lane] = open_bytes[cells[lane] as usize];
            }
        }

        let (groups, _) = bytes.as_flattened().as_chunks();
        for (group, bytes) in groups.iter().enumerate() {
            let mut may_gain = !u8x64::load_array_ref(simd, bytes).simd_eq(0).to_bitmask();
            while may_gain != 0 {
                let point = (64 * group + may_gain.trailing_zeros() as usize) % POINTS;
                self.match_point(
                    simd,
                    samples,
                    point,
                    cells.as_flattened()[point] as usize,
                    tally,
                );
                may_gain &= may_gain - 1;
            }
        }
    }

    /// Claims the samples of one cell that one point of the batch is near.
    #[inline(always)]
    fn match_point<S: Simd>(
        &mut self,
        simd: S,
        samples: &Samples,
        point: usize,
        cell: usize,
        tally: &mut Tally,
    ) {
        let index = &samples.index;
        let batch = &*self.batch;
        let open_bytes = self.open_bytes.as_mut_slice();
        let scan = point / LANES;
        let lane = point % LANES;

        // Eight samples may run on into the next cell's, for which the open byte has no bits. A cell
        // with over eight samples keeps its whole byte set, so a sample may then be matched twice,
        // or from the cell before its own. That is harmless: only a near one counts, and only once.
        let mut first = index.by_cell.starts[cell] as usize;
        let end = index.by_cell.starts[cell + 1] as usize;
        while first < end {
            let dx: f32x8<S> = load(simd, eight_from(&index.x, first)) - batch.x[scan][lane];
            let dy: f32x8<S> = load(simd, eight_from(&index.y, first)) - batch.y[scan][lane];
            let near = (dx * dx + dy * dy)
                .simd_le(samples.radius * samples.radius)
                .to_bitmask() as u32;

            for offset in set_lanes(near & u32::from(open_bytes[cell])) {
                let sample = index.by_cell.items[first + offset] as usize;
                let [from_x, from_y] = &batch.from[scan];
                let to_sensor =
                    || Vec2::new(from_x[lane], from_y[lane]) - samples.positions[sample];
                if samples.either_side || to_sensor().dot(samples.normals[sample]) > 0.0 {
                    let Stamp { step, first_sensor } = batch.stamps[scan];
                    let robot = (first_sensor + lane as u32) / self.sensors_per_robot;
                    Claim { tally, step, robot }.reach(sample);
                    for entry in &index.open_bits[sample] {
                        open_bytes[entry.cell as usize] &= !entry.bit;
                    }
                }
            }
            first += LANES;
        }
    }
}

#[inline(always)]
fn eight_from(values: &[f32], first: usize) -> &Lanes {
    values[first..].first_chunk().expect("the list is padded")
}
