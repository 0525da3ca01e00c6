//! Ito's evidence grid: how many points the team has recorded in each coarse cell.

use crate::lanes::LANES;
use crate::row::Row;
use crate::sense::Scan;
use fearless_simd::{i32x8, prelude::*};
use glam::Vec2;

pub struct Evidence<const N: usize> {
    /// In thousandths, as programs read them.
    counts: Vec<i32>,
    /// Whether the episode is long enough to fill a count.
    saturates: bool,
    per_unit: Vec2,
    side: i32,
    /// For the team's row of sensors: the cell in which each reading ends, and what it adds.
    cells: Row<[i32; LANES], N>,
    adds: Row<[i32; LANES], N>,
}

impl<const N: usize> Evidence<N> {
    pub fn new(extent: Vec2, side: usize, row: usize, steps: u32) -> Self {
        let [cells, adds] = [(); 2].map(|()| Row::new([0; LANES], row.div_ceil(LANES)));
        let saturates = 1000 * row as u64 * u64::from(steps) > i32::MAX as u64;
        Self {
            counts: vec![0; side * side],
            saturates,
            per_unit: side as f32 / extent,
            side: side as i32,
            cells,
            adds,
        }
    }

    /// A point outside the grid counts in the nearest cell.
    #[inline(always)]
    pub fn mark<S: Simd>(&mut self, simd: S, scan: &Scan<S>) {
        let last = (self.side - 1) as f32;
        let col: i32x8<S> = (scan.x * self.per_unit.x).max(0.0).min(last).to_int();
        let row: i32x8<S> = (scan.y * self.per_unit.y).max(0.0).min(last).to_int();
        self.cells[scan.first / LANES] = (row * self.side + col).to_array();
        self.adds[scan.first / LANES] = scan
            .valid
            .select(i32x8::splat(simd, 1000), i32x8::splat(simd, 0))
            .to_array();
    }

    /// Counts all the points of the robot whose sensors start at `first`, and only then reads their cells.
    #[inline(always)]
    pub fn count_and_read(&mut self, first: usize, inputs: &mut [i32]) {
        let (counts, places) = (self.counts.as_mut_slice(), first..first + inputs.len());
        let (cells, adds) = (
            &self.cells.as_flattened()[places.clone()],
            &self.adds.as_flattened()[places],
        );
        if self.saturates {
            for (&cell, &add) in cells.iter().zip(adds) {
                counts[cell as u32 as usize] = counts[cell as u32 as usize].saturating_add(add);
            }
        } else {
            cells
                .iter()
                .zip(adds)
                .for_each(|(&cell, &add)| counts[cell as u32 as usize] += add);
        }
        inputs
            .iter_mut()
            .zip(cells)
            .for_each(|(input, &cell)| *input = counts[cell as u32 as usize]);
    }
}
