//! Reference planners: native code that is given the true pose, to show what a planner can score.

mod discrete;
mod frontier;
mod lanes;
mod occupancy_grid;
mod prospects;
mod pursuit;
mod route_map;

pub use occupancy_grid::{OccupancyGrid, Weights};

use crate::experiment::{Case, Experiment};
use evorover_sim::{Controller, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planner {
    Frontier,
    Lanes,
}

impl Planner {
    pub fn name(self) -> &'static str {
        match self {
            Self::Frontier => "frontier",
            Self::Lanes => "lanes",
        }
    }

    /// What the planner needs that an experiment lacks, if anything.
    pub(crate) fn lacks(self, experiment: &Experiment) -> Option<&'static str> {
        let can_sweep =
            matches!(experiment.task, Task::Sweep { .. }) && experiment.robot.model.radius > 0.0;
        (self == Self::Lanes && !can_sweep).then_some("the task `sweep`, and a robot with a body")
    }

    /// The planner at the start of an episode.
    pub(crate) fn start<'a>(self, case: &'a Case, task: &Task) -> Box<dyn Controller + 'a> {
        let world = &case.instance.world;
        let robots = case.starts.len();
        match (self, task) {
            (Self::Lanes, &Task::Sweep { radius }) => {
                Box::new(lanes::Lanes::new(world, radius, robots))
            }
            _ => Box::new(frontier::Frontier::new(world, task, robots)),
        }
    }
}
