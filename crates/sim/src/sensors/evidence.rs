//! Ito's evidence grid: how many map points the team has recorded in each of some coarse cells.

use super::range::Scan;
use crate::simd::{LANES, SensorLanes, TeamShape};
use fearless_simd::{i32x8, prelude::*};
use glam::Vec2;

/// One point's count, in thousandths as programs read it.
const ONE_POINT: i32 = 1000;

/// A square grid that spans the world. A team shares one.
pub struct EvidenceGrid<T> {
    counts: Vec<i32>,
    /// Whether the episode is long enough for a count to overflow. Checking is slower.
    can_overflow: bool,
    cells_per_unit: Vec2,
    /// Cells along each side.
    side: i32,
    /// For each sensor in this step: the cell where its reading ends, what it adds, and what it read.
    cells: SensorLanes<i32, T>,
    increments: SensorLanes<i32, T>,
    counts_read: SensorLanes<i32, T>,
}

impl<T: TeamShape> EvidenceGrid<T> {
    pub fn new(extent: Vec2, side: usize, team_sensors: usize, steps: u32) -> Self {
        let zeros = || SensorLanes::new([0; LANES], team_sensors.div_ceil(LANES));
        let greatest_count = ONE_POINT as u64 * team_sensors as u64 * u64::from(steps);
        Self {
            counts: vec![0; side * side],
            can_overflow: greatest_count > i32::MAX as u64,
            cells_per_unit: side as f32 / extent,
            side: side as i32,
            cells: zeros(),
            increments: zeros(),
            counts_read: zeros(),
        }
    }

    /// Finds the cells of eight points. A point outside the grid belongs to the nearest cell.
    #[inline(always)]
    pub fn locate<S: Simd>(&mut self, simd: S, scan: &Scan<S>) {
        let last = (self.side - 1) as f32;
        let col: i32x8<S> = (scan.x * self.cells_per_unit.x).max(0.0).min(last).to_int();
        let row: i32x8<S> = (scan.y * self.cells_per_unit.y).max(0.0).min(last).to_int();
        let increments = scan
            .valid
            .select(i32x8::splat(simd, ONE_POINT), i32x8::splat(simd, 0));

        let chunk = scan.first_sensor / LANES;
        self.cells[chunk] = (row * self.side + col).to_array();
        self.increments[chunk] = increments.to_array();
    }

    /// Counts all of one robot's points, and only then reads their cells, as Ito's robots must have.
    #[inline(always)]
    pub fn count_and_read(&mut self, first_sensor: usize, sensors: usize) {
        let own = first_sensor..first_sensor + sensors;
        let counts = self.counts.as_mut_slice();
        let cells = &self.cells.as_flattened()[own.clone()];
        let points = cells
            .iter()
            .zip(&self.increments.as_flattened()[own.clone()]);
        if self.can_overflow {
            for (&cell, &increment) in points {
                let count = &mut counts[cell as u32 as usize];
                *count = count.saturating_add(increment);
            }
        } else {
            for (&cell, &increment) in points {
                counts[cell as u32 as usize] += increment;
            }
        }
        for (read, &cell) in self.counts_read.as_flattened_mut()[own]
            .iter_mut()
            .zip(cells)
        {
            *read = counts[cell as u32 as usize];
        }
    }

    /// What each of the team's sensors read in the latest step.
    #[inline(always)]
    pub fn counts_read(&self) -> &[i32] {
        self.counts_read.as_flattened()
    }
}
