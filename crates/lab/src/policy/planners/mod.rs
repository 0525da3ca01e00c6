//! Reference planners: native code that is given the true pose, to show what a planner can score.

mod frontier;
mod occupancy_grid;
mod route_map;

pub use occupancy_grid::{OccupancyGrid, Weights};

use crate::experiment::Case;
use evorover_sim::{Controller, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planner {
    Frontier,
}

impl Planner {
    pub fn name(self) -> &'static str {
        match self {
            Self::Frontier => "frontier",
        }
    }

    /// The planner at the start of an episode.
    pub(crate) fn start<'a>(self, case: &'a Case, task: &Task) -> Box<dyn Controller + 'a> {
        Box::new(frontier::Frontier::new(
            &case.instance.world,
            task,
            case.starts.len(),
        ))
    }
}
