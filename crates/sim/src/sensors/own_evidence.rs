//! The evidence grid of a robot that knows its pose only by odometry.
//!
//! It cannot know the world's extent, so its grid has a fixed size, with its start in the middle.
//! Teammates have no frame in common, so each keeps its own.

use crate::geometry::direction;
use crate::robot::{Odometry, Robot};
use glam::Vec2;

/// One point's count, in thousandths as programs read it.
const ONE_POINT: i32 = 1000;

pub struct OwnEvidence {
    counts: Vec<i32>,
    /// Cells along each side, and the length of that.
    side: usize,
    span: f32,
    /// Each sensor's place and axis on the robot.
    sensors: Vec<(Vec2, Vec2)>,
    /// For each sensor in this step: the cell where its reading ends, and the count there.
    cells: Vec<usize>,
    pub counts_read: Vec<i32>,
}

impl OwnEvidence {
    pub fn new(robot: &Robot) -> Self {
        let model = &robot.model;
        let sensors = model.sensors.iter().map(|sensor| {
            (
                Vec2::from(sensor.offset.map(|part| part as f32)),
                direction(sensor.angle),
            )
        });
        Self {
            counts: vec![0; model.evidence_cells.pow(2)],
            side: model.evidence_cells,
            span: model.evidence_span() as f32,
            sensors: sensors.collect(),
            cells: vec![0; model.sensors.len()],
            counts_read: vec![0; model.sensors.len()],
        }
    }

    /// Counts each reading that met something, and then reads the cells. A point outside the grid
    /// belongs to the nearest cell.
    pub fn observe(&mut self, odometry: &Odometry, readings: &[i32], farthest: &[i32]) {
        for (sensor, &(offset, axis)) in self.sensors.iter().enumerate() {
            let end = offset + axis * (readings[sensor] as f32 / 1000.0);
            let point = odometry.position.as_vec2() + odometry.facing.rotate(end);
            let in_cells = (point / self.span + 0.5) * self.side as f32;
            let [col, row] = in_cells
                .to_array()
                .map(|part| (part as usize).min(self.side - 1));

            let cell = row * self.side + col;
            self.cells[sensor] = cell;
            if readings[sensor] < farthest[sensor] {
                self.counts[cell] = self.counts[cell].saturating_add(ONE_POINT);
            }
        }
        for (read, &cell) in self.counts_read.iter_mut().zip(&self.cells) {
            *read = self.counts[cell];
        }
    }
}
