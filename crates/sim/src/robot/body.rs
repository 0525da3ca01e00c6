//! The part of a robot that changes in an episode.

use crate::geometry::{Pose, direction, fast_direction, wrap_degrees};
use crate::spatial::{HEADING_STEP, HEADINGS};
use glam::Vec2;

/// One robot's pose and contact state.
///
/// The heading has two forms, and only one is kept up to date. On discrete headings it is
/// `heading_number`. Otherwise it is `heading`, `facing` and `odometry_heading`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub position: Vec2,
    /// The heading in steps of 15°.
    pub heading_number: u32,
    /// The heading as a unit vector, and in degrees.
    pub facing: Vec2,
    pub heading: f32,
    /// What `HEADING` reads, in degrees from 0 up to 360.
    pub odometry_heading: f32,
    /// Whether its latest move was blocked.
    pub bumped: bool,
    /// The latest move that was blocked.
    pub blocked_move: Vec2,
    /// The halves of the bumper that the latest move pressed: 1 for the left, and 2 for the right.
    pub bumper: u8,
    /// Whether the guard stopped its latest command.
    pub is_held: bool,
    /// Whether a collision has ended its episode.
    pub halted: bool,
    pub at_this_position: PositionCache,
}

/// What is known to hold on discrete headings until the body moves.
///
/// Most steps of an evolving program only turn the robot or are blocked, so this spares much work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PositionCache {
    /// The number of the latest motion primitive that was blocked.
    pub blocked_primitive: u32,
    /// A bit for each heading at which the range sensors have kept their ranges.
    pub headings_cast: u32,
}

impl Default for PositionCache {
    /// Nothing is known.
    #[inline(always)]
    fn default() -> Self {
        Self {
            blocked_primitive: u32::MAX,
            headings_cast: 0,
        }
    }
}

impl Body {
    pub fn new(pose: Pose) -> Self {
        Self {
            position: pose.at,
            heading_number: (pose.heading / HEADING_STEP) as u32 % HEADINGS as u32,
            facing: direction(pose.heading.into()),
            heading: pose.heading,
            odometry_heading: pose.heading,
            ..Self::default()
        }
    }

    pub fn pose(&self, is_discrete: bool) -> Pose {
        let heading = if is_discrete {
            HEADING_STEP * self.heading_number as f32
        } else {
            self.heading
        };
        Pose {
            at: self.position,
            heading,
        }
    }

    /// Changes from the discrete form of the heading to the continuous one.
    pub fn leave_discrete_headings(&mut self) {
        *self = Self {
            bumped: self.bumped,
            bumper: self.bumper,
            halted: self.halted,
            ..Self::new(self.pose(true))
        };
    }

    /// Turns by `actual` degrees, while odometry takes it for `commanded`.
    #[inline(always)]
    pub fn turn(&mut self, actual: f32, commanded: f32) {
        self.heading = wrap_degrees(self.heading + actual);
        self.odometry_heading = wrap_degrees(self.odometry_heading + commanded);
        self.facing = fast_direction(self.heading);
    }

    /// The heading by odometry, in thousandths of a degree, above -180° and up to 180°.
    #[inline(always)]
    pub fn believed_heading(&self, is_discrete: bool) -> i32 {
        let heading = if is_discrete {
            15_000 * self.heading_number as i32
        } else {
            (1000.0 * self.odometry_heading + 0.5) as i32
        };
        if heading > 180_000 {
            heading - 360_000
        } else {
            heading
        }
    }
}
