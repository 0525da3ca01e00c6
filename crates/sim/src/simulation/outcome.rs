//! What an episode came to.

use crate::geometry::Pose;
use crate::task::Gain;

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The targets that were reached, in order of time.
    pub gains: Vec<Gain>,
    /// How many targets there are.
    pub targets: usize,
    /// The steps that were simulated, and their sum over the robots that had not crashed.
    pub steps: u32,
    pub robot_steps: u64,
    /// Steps that were not simulated, because a lone robot was sure to repeat itself in them.
    pub skipped_steps: u32,
    /// Moves that something was in the way of, in skipped steps too.
    pub collisions: u64,
    /// Robots that a collision stopped for good.
    pub halted: usize,
    /// The changes of speed and of turn rate from step to step, each as a share of the robot's top
    /// rate, summed over the episode. The named actions of a robot with no dynamics do not count.
    pub jerk: f64,
    /// Of the ground that the team visited, the share that several robots did, if that was asked for.
    pub overlap: Option<f64>,
    pub last_poses: Vec<Pose>,
}

impl Outcome {
    /// The share of the targets that were reached.
    pub fn score(&self) -> f64 {
        self.gains.len() as f64 / self.targets as f64
    }

    /// The step at which the score last rose.
    pub fn last_gain(&self) -> u32 {
        self.gains.last().map_or(0, |gain| gain.step)
    }

    /// The step at which the score reached `share`, if it did.
    pub fn time_to(&self, share: f64) -> Option<u32> {
        let needed = (share * self.targets as f64 - 1e-9).ceil().max(1.0) as usize;
        self.gains.get(needed - 1).map(|gain| gain.step)
    }

    /// The score averaged over the first `steps` steps.
    pub fn mean_score(&self, steps: u32) -> f64 {
        let steps_held = |gain: &Gain| u64::from((steps + 1).saturating_sub(gain.step));
        let total: u64 = self.gains.iter().map(steps_held).sum();
        total as f64 / (f64::from(steps) * self.targets as f64)
    }

    /// The share of the gains that each robot was first to.
    pub fn shares(&self) -> Vec<f64> {
        let mut counts = vec![0u32; self.last_poses.len()];
        for gain in &self.gains {
            counts[gain.robot as usize] += 1;
        }
        let total = self.gains.len().max(1) as f64;
        counts
            .into_iter()
            .map(|count| f64::from(count) / total)
            .collect()
    }
}
