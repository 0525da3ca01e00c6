//! What people look at: pictures of worlds and episodes, charts, and offline HTML reports.
//!
//! A [`Scene`] is a picture of a world, and [`chart`] draws data. Either can be a [`Figure`] on a
//! [`Page`]. [`run_report`], [`eval_report`] and [`study_report`] put whole pages together.

mod built_map;
pub mod chart;
mod colour;
mod outline;
mod page;
mod picture;
mod replay;
mod reports;
mod scene;
pub mod sections;

pub use built_map::save_built_map;
pub use page::{Content, Figure, Page};
pub use picture::{Format, save_episode};
pub use reports::{REPORT_FILE, eval_report, run_report, study_report};
pub use scene::{Overlay, Scene};
