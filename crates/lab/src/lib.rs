//! Where programs meet the simulator: experiment files, evaluation, search, run folders and statistics.

mod assess;
pub mod baselines;
mod builtin;
mod error;
mod evaluator;
mod experiment;
mod folder;
mod pilot;
mod programs;
mod remote;
mod run;
mod search;
mod seeds;
pub mod stats;
pub mod study;
mod table;
mod trace;
mod views;

pub use assess::{Assessment, EpisodeResult};
pub use builtin::{Builtin, PRESETS, PROGRAMS, ROBOTS};
pub use error::{Error, Result};
pub use evaluator::{Evaluator, Measures, Threads, mean};
pub use experiment::*;
pub use folder::{BEST_FILE, Checkpoint, EXPERIMENT_FILE, FORMAT, Folder, HISTORY_FILE, Stored, write_file};
pub use pilot::Compiled;
pub use programs::{Driver, NamedProgram, load_program, load_programs};
pub use remote::{BySeed, Carrier, Cluster, Worker};
pub use run::{Extension, Observer, Run, Status, USUAL_GENERATIONS};
pub use search::{Champion, Evolution, Findings, Generation, Member, Tested, Work};
pub use seeds::Purpose;
pub use table::{Table, readable};
pub use trace::{Detail, Moment, Trace};
pub use views::View;
