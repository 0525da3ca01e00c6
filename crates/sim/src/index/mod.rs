//! Spatial indexes. Each gives what testing every wall would.

mod clearance;
mod compass;
mod crowd;
mod grid;
mod probe;
mod rays;
mod vista;

pub use clearance::Clearance;
pub use compass::{Aim, CompassIndex, POINTS};
pub use crowd::Crowd;
pub use probe::Probe;
pub use rays::RayGrid;
pub use vista::{Vista, Vistas};
