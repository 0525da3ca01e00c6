//! What a team has reached so far in one episode.

use super::mapping::Mapper;
use super::{Targets, TaskInstance, Visits};
use crate::sensors::Scan;
use fearless_simd::Simd;
use glam::Vec2;

/// One target reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gain {
    pub target: u32,
    /// Counted from 1.
    pub step: u32,
    pub robot: u32,
}

/// Which targets have been reached, and in what order.
pub(super) struct Tally {
    is_reached: Vec<bool>,
    gains: Vec<Gain>,
}

/// Lets a task credit targets to one robot in one step.
pub struct Claim<'a> {
    pub(super) tally: &'a mut Tally,
    pub(super) step: u32,
    pub(super) robot: u32,
}

impl Claim<'_> {
    /// Whether there is a target of this number that has yet to be reached.
    #[inline(always)]
    pub fn is_open(&self, target: usize) -> bool {
        self.tally.is_reached.get(target) == Some(&false)
    }

    /// Credits a target. It does nothing if the target is not open.
    #[inline(always)]
    pub fn reach(&mut self, target: usize) {
        if self.is_open(target) {
            self.tally.is_reached[target] = true;
            self.tally.gains.push(Gain {
                target: target as u32,
                step: self.step,
                robot: self.robot,
            });
        }
    }
}

pub struct TaskState {
    tally: Tally,
    /// Present for mapping.
    mapper: Option<Mapper>,
    /// The count of gains that ends the episode.
    gains_to_end: usize,
}

impl TaskState {
    pub fn new(instance: &TaskInstance) -> Self {
        let count = instance.targets.positions().len();
        let mut mapper = None;
        let ends_when_done = match &instance.targets {
            Targets::Tiles(tiles) => tiles.ends_when_done(),
            Targets::Other(other) => other.ends_when_done(),
            Targets::Samples(samples) => {
                mapper = Some(Mapper::new(
                    samples,
                    instance.world.robot.model.sensors.len(),
                ));
                false
            }
        };
        Self {
            tally: Tally {
                is_reached: vec![false; count],
                gains: Vec::with_capacity(count.min(4096)),
            },
            mapper,
            gains_to_end: if ends_when_done { count } else { usize::MAX },
        }
    }

    /// Scores the map points of eight sensors. `step` counts from 0.
    #[inline(always)]
    pub fn record_points<S: Simd>(
        &mut self,
        simd: S,
        targets: &Targets,
        scan: &Scan<S>,
        step: u32,
    ) {
        if let Some(mapper) = &mut self.mapper
            && mapper.add(simd, scan, step + 1)
        {
            self.catch_up(simd, targets);
        }
    }

    /// Scores one robot's move. `step` counts from 0.
    #[inline(always)]
    pub fn record_move(
        &mut self,
        instance: &TaskInstance,
        from: Vec2,
        to: Vec2,
        step: u32,
        robot: usize,
    ) {
        let claim = Claim {
            tally: &mut self.tally,
            step: step + 1,
            robot: robot as u32,
        };
        match &instance.targets {
            Targets::Tiles(tiles) => tiles.visit(&instance.world, from, to, claim),
            Targets::Samples(_) => {}
            Targets::Other(other) => other.visit(&instance.world, from, to, claim),
        }
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.tally.gains.len() >= self.gains_to_end
    }

    /// Scores the map points that are still waiting in a batch.
    #[inline(always)]
    pub fn catch_up<S: Simd>(&mut self, simd: S, targets: &Targets) {
        if let (Some(mapper), Targets::Samples(samples)) = (&mut self.mapper, targets) {
            mapper.flush(simd, samples, &mut self.tally);
        }
    }

    /// The gains up to the latest [`Self::catch_up`], in order of time.
    pub fn gains(&self) -> &[Gain] {
        &self.tally.gains
    }

    pub fn into_gains(self) -> Vec<Gain> {
        self.tally.gains
    }
}
