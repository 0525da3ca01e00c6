//! A robot's own estimate of its pose, relative to where it started.

use crate::geometry::{fast_direction, wrap_degrees};
use glam::{DVec2, Vec2};

#[derive(Clone, Copy, Debug)]
pub struct Odometry {
    /// The x axis is the way that the robot faced at its start.
    pub position: DVec2,
    /// Degrees from 0 up to 360, and the same as a unit vector.
    pub heading: f32,
    pub facing: Vec2,
}

impl Default for Odometry {
    fn default() -> Self {
        Self {
            position: DVec2::ZERO,
            heading: 0.0,
            facing: Vec2::X,
        }
    }
}

impl Odometry {
    /// Adds a move ahead and to the left, and then a turn.
    #[inline(always)]
    pub fn advance(&mut self, chord: Vec2, turn: f32) {
        self.position += self.facing.rotate(chord).as_dvec2();
        self.heading = wrap_degrees(self.heading + turn);
        self.facing = fast_direction(self.heading);
    }

    /// x, y and the heading, as the [onboard](crate::onboard) code takes them.
    #[inline(always)]
    pub fn reading(&self) -> [i32; 3] {
        /// A position is held within this, so that it can be counted in parts of a cell.
        const FARTHEST: f64 = 1e9;
        let [x, y] = self
            .position
            .to_array()
            .map(|length| (1000.0 * length).clamp(-FARTHEST, FARTHEST) as i32);
        let tenths = (10.0 * self.heading + 0.5) as i32;
        [x, y, if tenths > 1800 { tenths - 3600 } else { tenths }]
    }
}
