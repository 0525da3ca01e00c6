//! Where programs meet the simulator: experiment files, evaluation, search, run folders and statistics.

mod assess;
pub mod baselines;
mod builtin;
mod cases;
mod driver;
mod error;
mod experiment;
mod folder;
mod pilot;
mod planners;
mod portable;
pub use planners::{OccupancyGrid, Weights};
mod programs;
mod remote;
mod run;
mod search;
mod seeds;
pub mod stats;
mod stress;
pub mod study;
mod table;
mod threads;
mod trace;
mod views;

pub use assess::{Assessment, EpisodeResult, ProgramSummary};
pub use builtin::{Builtin, PRESETS, PROGRAMS, ROBOTS};
pub use cases::Cases;
pub use driver::{NamedProgram, Policy};
pub use error::{Error, Result};
pub use experiment::*;
pub use folder::{
    BEST_FILE, Checkpoint, FORMAT, Folder, HISTORY_FILE, Staged, Stored, check_outputs, write_file,
};
pub use pilot::Compiled;
pub use programs::{load_program, load_programs};
pub use remote::{BySeed, Carrier, Cluster, Worker};
pub use run::{Clock, Extension, Observer, Run, Status, check_time};
pub use search::{
    Champion, Evaluator, Evolution, Generation, Measures, ScoredProgram, SearchHistory, Tested,
    Work,
};
pub use seeds::Purpose;
pub use stats::mean;
pub use table::{Table, readable};
pub use threads::Threads;
pub use trace::{Detail, Moment, Trace};
pub use views::View;

const RELEASE: &str = env!("CARGO_PKG_VERSION");
