//! Finds the wall samples near a map point.
//!
//! Each cell of a grid lists the samples that a point in it could reach. A cell is a little wider
//! than the disc round a sample, so a sample is listed in at most four.
//!
//! Nearly every point lands where all has been reached already. So an episode keeps one *open byte*
//! for each cell, with a bit for each of its samples that is still open, and a zero ends the search.

use crate::geometry::{Buckets, Grid};
use crate::simd::LANES;
use glam::Vec2;

/// One sample's bit in one cell's open byte. An unused entry has no bit set.
#[derive(Clone, Copy, Default)]
pub struct OpenBit {
    pub cell: u32,
    pub bit: u8,
}

pub struct SampleIndex {
    /// It has an empty border, so a point that is off the grid can be clamped into it.
    pub grid: Grid,
    /// The numbers of each cell's samples.
    pub by_cell: Buckets<u32>,
    /// Those samples' coordinates in the same order, padded so that eight can be read from any.
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// The open bytes at the start of an episode.
    pub all_open: Vec<u8>,
    /// The bits to clear when each sample is reached. A cell with over eight samples never clears.
    pub open_bits: Vec<[OpenBit; 4]>,
}

impl SampleIndex {
    pub fn new(samples: &[Vec2], extent: Vec2, radius: f32) -> Self {
        let border = Vec2::splat(5.0 * radius).max(extent / 256.0);
        let grid = Grid::new(-border, extent + border, 2.01 * radius, 1 << 22);
        let mut entries = Vec::with_capacity(4 * samples.len());
        for (number, &sample) in samples.iter().enumerate() {
            grid.each_in_box(sample - radius, sample + radius, |col, row| {
                let to_cell =
                    ((sample - grid.centre_at(col, row)).abs() - 0.501 * grid.size).max(Vec2::ZERO);
                if to_cell.length() <= radius {
                    entries.push((grid.cell_at(col, row) as u32, number as u32));
                }
            });
        }
        let by_cell = Buckets::new(grid.cells(), &entries);

        let mut all_open = vec![0; grid.cells()];
        let mut open_bits = vec![[OpenBit::default(); 4]; samples.len()];
        for (cell, _) in by_cell
            .starts
            .array_windows()
            .enumerate()
            .filter(|(_, [start, end])| start < end)
        {
            let numbers = by_cell.get(cell);
            all_open[cell] = u8::MAX >> (LANES - numbers.len().min(LANES));
            if numbers.len() > LANES {
                continue;
            }
            for (lane, &number) in numbers.iter().enumerate() {
                let unused = open_bits[number as usize]
                    .iter_mut()
                    .find(|entry| entry.bit == 0);
                *unused.expect("a sample is in at most four cells") = OpenBit {
                    cell: cell as u32,
                    bit: 1 << lane,
                };
            }
        }

        let coordinates = |axis: usize| {
            by_cell
                .items
                .iter()
                .map(|&number| samples[number as usize][axis])
                .chain([-1e12; LANES])
                .collect()
        };
        Self {
            x: coordinates(0),
            y: coordinates(1),
            grid,
            by_cell,
            all_open,
            open_bits,
        }
    }
}
