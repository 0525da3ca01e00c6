//! What gives the robots their commands when an [`Episode`](super::Episode) owns the loop.

use crate::robot::Command;
use crate::sensors::{GroundTruth, Observation};

/// Drives a whole team. Only [`decide`](Self::decide) is required, and any closure will do.
///
/// The other methods make promises that let the simulation skip work. None changes an outcome.
pub trait Controller {
    /// One robot's command for this step. It is asked of each robot that has not crashed, in order.
    fn decide(&mut self, observation: Observation) -> Command;

    /// Whether it ever reads one of [`Robot::inputs`](crate::Robot::inputs).
    fn reads(&self, _input: usize) -> bool {
        true
    }

    /// Whether it ever looks at [`Observation::directions`], or gives a [`Command::Steer`].
    fn steers(&self) -> bool {
        !self.uses_only_actions()
    }

    /// Whether it ever reads one row of [`Observation::directions`].
    fn reads_direction(&self, _terminal: usize) -> bool {
        true
    }

    /// Whether it gives only [`Command::Action`] and [`Command::Stop`].
    fn uses_only_actions(&self) -> bool {
        false
    }

    /// Whether a robot's next command is already settled, so that its ranges are not needed.
    fn is_holding(&self, _robot: usize) -> bool {
        false
    }

    /// Whether the latest decision began a new pass over its program.
    fn began_pass(&self) -> bool {
        false
    }

    /// Whether it is sure to repeat the pass that it has just begun, for ever.
    ///
    /// This is asked when a lone robot begins a pass in the state in which it began the one before.
    /// `asked_last_pass` says that it was asked at the start of that one too.
    fn will_repeat(&mut self, _asked_last_pass: bool) -> bool {
        false
    }

    /// Whether it is a planner, which must be told the truth by [`reveal`](Self::reveal).
    fn needs_ground_truth(&self) -> bool {
        false
    }

    /// Tells a planner the truth about a robot, just before it decides for that robot.
    fn reveal(&mut self, _robot: usize, _truth: &GroundTruth) {}
}

impl<F: FnMut(Observation) -> Command> Controller for F {
    fn decide(&mut self, observation: Observation) -> Command {
        self(observation)
    }
}
