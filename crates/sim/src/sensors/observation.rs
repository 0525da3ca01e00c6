//! What a controller may see of a step, and what only a planner or a watcher may.

use super::proprioception::Proprioception;
use super::wiring::Wiring;
use crate::geometry::Pose;
use crate::onboard::{self, Config, DIRECTIONS, Steering};
use crate::robot::Command;
use glam::Vec2;

/// What one robot's own sensors tell it in one step. All values are thousandths.
#[derive(Clone, Copy)]
pub struct Observation<'a> {
    pub(super) robot: usize,
    pub(super) ranges: &'a [i32],
    pub(crate) evidence: Option<&'a [i32]>,
    pub(crate) steering: Option<(&'a Config, &'a Steering)>,
    pub(super) proprioception: &'a Proprioception,
    pub(super) wiring: &'a Wiring,
}

impl<'a> Observation<'a> {
    /// The robot's place in its team.
    #[inline(always)]
    pub fn robot(&self) -> usize {
        self.robot
    }

    /// Each range sensor's reading, in thousandths of the robot's unit.
    #[inline(always)]
    pub fn ranges(&self) -> &'a [i32] {
        self.ranges
    }

    /// A row for each of the [`DIRECTION_TERMINALS`](onboard::DIRECTION_TERMINALS), with its value
    /// in each direction. There are none for a robot that has no body.
    #[inline(always)]
    pub fn directions(&self) -> &'a [[i32; DIRECTIONS]] {
        self.steering
            .map_or(&[], |(_, steering)| &steering.terminals)
    }

    /// The command to go toward the best of the directions that the body can take.
    #[inline(always)]
    pub fn steer_by(&self, scores: &[i32; DIRECTIONS]) -> Command {
        match self.steering {
            Some((config, steering)) => {
                Command::Steer(onboard::best_direction(config, steering, scores) as u8)
            }
            None => Command::Stop,
        }
    }

    /// Writes each of [`Robot::inputs`](crate::Robot::inputs) to its place in `inputs`.
    ///
    /// Those that the controller said it never reads may be left as they were.
    #[inline(always)]
    pub fn write_inputs(&self, inputs: &mut [i32]) {
        let count = self.ranges.len();
        inputs[..count].copy_from_slice(self.ranges);
        if self.wiring.reads_least {
            inputs[count] = self.ranges.iter().copied().fold(i32::MAX, i32::min);
        }
        if let (Some(first), Some(evidence)) = (self.wiring.first_evidence, self.evidence) {
            inputs[first..][..count].copy_from_slice(evidence);
        }
        if !self.wiring.has_rare_inputs {
            return;
        }
        for minimum in &self.wiring.minima {
            let ranges = minimum.sensors.iter().map(|&sensor| self.ranges[sensor]);
            inputs[minimum.input] = ranges.fold(i32::MAX, i32::min);
        }
        for (wired, &value) in self
            .wiring
            .proprioceptive
            .iter()
            .zip(self.proprioception.values_of(self.robot))
        {
            inputs[wired.input] = value;
        }
    }
}

/// The truth about one robot in one step, which no real robot has.
#[derive(Clone, Debug)]
pub struct GroundTruth {
    pub pose: Pose,
    /// Each sensor's reading in thousandths, with noise but without lag.
    pub readings: Vec<i32>,
    /// Where each reading ends, by the true pose.
    pub points: Vec<Vec2>,
    /// Whether each reading met something, so that its point was recorded.
    pub valid: Vec<bool>,
}

impl Default for GroundTruth {
    fn default() -> Self {
        Self {
            pose: Pose {
                at: Vec2::ZERO,
                heading: 0.0,
            },
            readings: Vec::new(),
            points: Vec::new(),
            valid: Vec::new(),
        }
    }
}
