//! Ito's evidence grid: how many points the team has recorded in each coarse cell.

use crate::lanes::LANES;
use crate::row::Row;
use crate::sense::Scan;
use fearless_simd::{i32x8, prelude::*};
use glam::Vec2;

pub struct Evidence<const N: usize> {
    /// In thousandths, as programs read them.
    counts: Vec<u64>,
    per_unit: Vec2,
    side: i32,
    /// For the team's row of sensors: the cell in which each reading ends, and what it adds.
    cells: Row<[i32; LANES], N>,
    adds: Row<[i32; LANES], N>,
}

impl<const N: usize> Evidence<N> {
    pub fn new(extent: Vec2, side: usize, row: usize) -> Self {
        let [cells, adds] = [(); 2].map(|()| Row::new([0; LANES], row.div_ceil(LANES)));
        Self { counts: vec![0; side * side], per_unit: side as f32 / extent, side: side as i32, cells, adds }
    }

    /// A point outside the grid counts in the nearest cell.
    #[inline(always)]
    pub fn mark<S: Simd>(&mut self, simd: S, scan: &Scan<S>) {
        let last = (self.side - 1) as f32;
        let col: i32x8<S> = (scan.x * self.per_unit.x).max(0.0).min(last).to_int();
        let row: i32x8<S> = (scan.y * self.per_unit.y).max(0.0).min(last).to_int();
        self.cells[scan.first / LANES] = (row * self.side + col).to_array();
        self.adds[scan.first / LANES] = scan.valid.select(i32x8::splat(simd, 1000), i32x8::splat(simd, 0)).to_array();
    }

    /// Counts all the points of the robot whose sensors start at `first`, and only then reads their cells.
    #[inline(always)]
    pub fn count_and_read(&mut self, first: usize, inputs: &mut [i32]) {
        let (counts, places) = (self.counts.as_mut_slice(), first..first + inputs.len());
        let (cells, adds) = (&self.cells.as_flattened()[places.clone()], &self.adds.as_flattened()[places]);
        for (&cell, &add) in cells.iter().zip(adds) {
            counts[cell as u32 as usize] += u64::from(add as u32);
        }
        for (input, &cell) in inputs.iter_mut().zip(cells) {
            *input = counts[cell as u32 as usize].min(i32::MAX as u64) as i32;
        }
    }
}
