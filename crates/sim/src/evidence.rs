//! Ito's evidence grid: how many points the team has recorded in each coarse cell.

use crate::lanes::LANES;
use crate::sense::Scan;
use fearless_simd::{i32x8, prelude::*};
use glam::Vec2;

pub struct Evidence {
    /// In thousandths, as programs read them.
    counts: Vec<i32>,
    per_unit: Vec2,
    side: usize,
}

/// The cells in which one bank's readings end, and what each reading adds.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    cells: [i32; LANES],
    adds: [i32; LANES],
}

impl Evidence {
    pub fn new(extent: Vec2, side: usize) -> Self {
        Self { counts: vec![0; side * side], per_unit: side as f32 / extent, side }
    }

    /// A point outside the grid counts in the nearest cell.
    #[inline(always)]
    pub fn marks<S: Simd>(&self, simd: S, scan: &Scan<S>) -> Marks {
        let last = (self.side - 1) as f32;
        let col: i32x8<S> = (scan.x * self.per_unit.x).max(0.0).min(last).to_int();
        let row: i32x8<S> = (scan.y * self.per_unit.y).max(0.0).min(last).to_int();
        let adds = scan.valid.select(i32x8::splat(simd, 1000), i32x8::splat(simd, 0));
        Marks { cells: (row * self.side as i32 + col).to_array(), adds: adds.to_array() }
    }

    /// Counts all of a robot's points, and only then reads their cells into `inputs`.
    #[inline(always)]
    pub fn count_and_read(&mut self, marks: &[Marks], inputs: &mut [i32]) {
        let counts = self.counts.as_mut_slice();
        for (marks, inputs) in marks.iter().zip(inputs.chunks(LANES)) {
            for lane in 0..LANES {
                if lane < inputs.len() {
                    let count = &mut counts[marks.cells[lane] as usize];
                    *count = (*count as u32 + marks.adds[lane] as u32).min(i32::MAX as u32) as i32;
                }
            }
        }
        for (marks, inputs) in marks.iter().zip(inputs.chunks_mut(LANES)) {
            for lane in 0..LANES {
                if lane < inputs.len() {
                    inputs[lane] = counts[marks.cells[lane] as usize];
                }
            }
        }
    }
}
