//! Runs and studies, and the folders that keep them.
//!
//! A [`Run`] is a search under limits of time and generations. Its [`Folder`] holds:
//!
//! | File | Contents |
//! |---|---|
//! | `experiment.toml`, `maps/` | The whole experiment, which needs no file outside the folder |
//! | `checkpoint`, `checkpoint.previous` | The last two [`Checkpoint`]s |
//! | `best.lisp`, `generations.csv` | The results for people to read |
//! | `sources.json` | The user's files that the experiment was read from |
//! | `.lock` | Locked by the one process that may write to the folder |
//!
//! Every file is replaced whole, so a run that is killed at any moment can be resumed. [`Stored`]
//! is a run as it is read back. A [`study`] is a folder with one run folder for each seed.

mod checkpoint;
mod clock;
mod folder;
mod provenance;
mod run;
mod session;
mod staged;
mod status;
mod stored;
pub mod study;

pub use checkpoint::{Checkpoint, FORMAT};
pub use clock::{Clock, check_time, time_shortest_run};
pub use folder::{BEST_FILE, Folder, HISTORY_FILE};
pub use provenance::{SourceFile, check_outputs, source_files};
pub use run::{Extension, Run};
pub use staged::{Staged, write_file};
pub use status::{Observer, Status};
pub use stored::Stored;
