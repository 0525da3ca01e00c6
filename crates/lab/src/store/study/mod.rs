//! Study folders: one experiment under many seeds.
//!
//! A study's folder has the experiment, a `batch.json` that lists the seeds, and a run folder
//! `seed-N` for each seed that has begun. A `--vary` makes one study, called a variant, for each
//! combination of values. They go inside a parent folder whose own `batch.json` describes them all.

mod batch;
mod job;
mod plan;
mod read;
mod vary;

pub use batch::restore_variants;
pub use job::{Job, study_folders};
pub use plan::{MAX_RUNS, StudyPlan};
pub use read::read_studies;
