//! Reference planners: native code that is given the true pose, to show what a planner can score.

mod frontier;
mod occupancy_grid;
mod route_map;

pub use frontier::Frontier;
pub use occupancy_grid::{OccupancyGrid, Weights};
