//! Spatial indexes. Each gives what testing every wall would.

mod clearance;
mod compass;
mod crowd;
mod grid;
mod rays;

pub use clearance::Clearance;
pub use compass::{Aim, CompassIndex, POINTS, Probe};
pub use crowd::Crowd;
pub use rays::{Ray, RayGrid, Wavefront};
