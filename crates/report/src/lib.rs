//! What people look at: pictures of worlds and episodes, charts, and the offline report.

mod built_map;
mod picture;
mod scene;

pub use built_map::save_built_map;
pub use picture::{Format, save_episode};
pub use scene::Scene;
