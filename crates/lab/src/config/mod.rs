//! From what the user typed to checked [`Settings`].
//!
//! An experiment is a stack of TOML layers. From the bottom up, they are the defaults, the robot's
//! file, the presets and files that the experiment extends, its own file, and the command line.
//! Each layer remembers where its keys were written, so an error can name a file and a line.
//!
//! 1. A [`Request`] names the experiment and holds the command line's changes.
//! 2. [`merged_layers`] reads the layers and merges them into one [`ConfigLayer`].
//! 3. [`checked_settings`] decodes that layer and checks every limit.

mod assignment;
mod builtin;
mod check;
mod decode;
mod layer;
mod normalise;
mod request;
mod robot_change;
mod settings;
mod stack;
mod tasks;
mod units;
mod unused;

pub use builtin::{Builtin, PRESETS, PROGRAMS, ROBOTS};
pub use check::{InvalidSetting, MAX_EPISODES, MAX_POPULATION, MAX_RESULTS, checked_settings};
pub use layer::{BACKSLASH_HINT, ConfigLayer};
pub use request::Request;
pub use robot_change::CUSTOM_ROBOT;
pub use settings::{
    MapEntry, Round, Search, Settings, StartRule, StartSetting, StopAt, TaskSettings, TeamMode,
    TeamSettings, WorldKind, WorldSettings, spelling,
};
pub use stack::{EXPERIMENT_FILE, merged_layers};
pub use tasks::TaskKind;
pub use unused::notes_on_unused_settings;
