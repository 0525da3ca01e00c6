//! Shapes, angles and grids, in the simulator's own coordinates.

mod angles;
mod buckets;
mod flood;
mod grid;
mod segment;

pub use angles::{Pose, direction, fast_direction, unit_at, wrap_degrees};
pub use buckets::Buckets;
pub use flood::{flood, regions};
pub use grid::Grid;
pub use segment::{Segment, WallKind, nearest_to_origin};
