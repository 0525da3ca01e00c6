//! What an episode came to.

use crate::geometry::Grid;
use crate::task::Gain;
use crate::world::{Pose, World};
use glam::Vec2;

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// In order of time.
    pub gains: Vec<Gain>,
    pub targets: usize,
    /// Steps until the episode ended, and the robot-steps simulated in them.
    pub steps: u32,
    pub robot_steps: u64,
    /// Steps that were not simulated, because a lone robot was sure to repeat itself in them.
    pub skipped_steps: u32,
    /// Moves that something was in the way of, in skipped steps too.
    pub collisions: u64,
    /// Robots that a collision stopped for good.
    pub halted: usize,
    /// Of the ground that the team visited, the share that more than one robot did, if that was asked for.
    pub overlap: Option<f64>,
    pub last_poses: Vec<Pose>,
}

impl Outcome {
    pub fn score(&self) -> f64 {
        self.gains.len() as f64 / self.targets as f64
    }

    /// The step at which the score last rose.
    pub fn last_gain(&self) -> u32 {
        self.gains.last().map_or(0, |gain| gain.step)
    }

    /// The step at which the score reached `share`.
    pub fn time_to(&self, share: f64) -> Option<u32> {
        let needed = (share * self.targets as f64 - 1e-9).ceil().max(1.0) as usize;
        self.gains.get(needed - 1).map(|gain| gain.step)
    }

    /// The score averaged over the first `steps` steps.
    pub fn mean_score(&self, steps: u32) -> f64 {
        let held: u64 = self
            .gains
            .iter()
            .map(|gain| u64::from((steps + 1).saturating_sub(gain.step)))
            .sum();
        held as f64 / (f64::from(steps) * self.targets as f64)
    }

    /// The share of the gains that each robot was first to.
    pub fn shares(&self) -> Vec<f64> {
        let mut counts = vec![0u32; self.last_poses.len()];
        self.gains
            .iter()
            .for_each(|gain| counts[gain.robot as usize] += 1);
        counts
            .into_iter()
            .map(|count| f64::from(count) / self.gains.len().max(1) as f64)
            .collect()
    }
}

/// Who has been where, on squares as wide as 16 steps at full speed.
pub(crate) struct Ground {
    lattice: Grid,
    /// 0, a robot's index plus 1, or `SHARED`.
    visitors: Vec<u16>,
}

impl Ground {
    /// Steps between looks.
    pub const PERIOD: u32 = 4;
    const SHARED: u16 = u16::MAX;

    pub fn new(world: &World) -> Self {
        let lattice = Grid::new(Vec2::ZERO, world.extent, 16.0 * world.robot.pace(), 1 << 18);
        Self {
            lattice,
            visitors: vec![0; lattice.cells()],
        }
    }

    #[inline(always)]
    pub fn visit(&mut self, robot: usize, at: Vec2) {
        let (visitor, mark) = (&mut self.visitors[self.lattice.cell(at)], robot as u16 + 1);
        *visitor = if *visitor == 0 || *visitor == mark {
            mark
        } else {
            Self::SHARED
        };
    }

    pub fn overlap(&self) -> f64 {
        let count = |wanted: fn(u16) -> bool| {
            self.visitors
                .iter()
                .filter(|&&visitor| wanted(visitor))
                .count() as f64
        };
        count(|visitor| visitor == Self::SHARED) / count(|visitor| visitor != 0).max(1.0)
    }
}
