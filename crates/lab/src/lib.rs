//! Experiments for evorover. This crate is where programs meet the simulator.
//!
//! A [`Request`] is loaded into an [`Experiment`]. A [`Run`] takes an [`Evolution`] of that
//! experiment to its end, and has an [`Evaluator`] run the episodes.
//!
//! | Folder | What it does |
//! |---|---|
//! | `config` | Reads layers of TOML into checked [`Settings`] |
//! | `experiment` | Resolves settings into a robot, worlds and a language, and builds [`Case`]s |
//! | `policy` | Loads, runs and shows what drives a robot: programs and [`baselines`] |
//! | `evaluate` | Runs episodes on threads or a cluster, and measures them |
//! | `search` | Races and breeds generations, and chooses a champion |
//! | `analysis` | [`stats`], tables, and the comparison of studies |
//! | `store` | Keeps runs and studies in folders, so that they can be resumed |

mod analysis;
mod config;
mod error;
mod evaluate;
mod experiment;
mod policy;
mod search;
mod seeds;
mod store;

pub use analysis::stats::{self, mean};
pub use analysis::{Table, readable};
pub use config::{
    Builtin, EXPERIMENT_FILE, MAX_EPISODES, MAX_POPULATION, MAX_RESULTS, MapEntry, PRESETS,
    PROGRAMS, ROBOTS, Request, Round, Search, Settings, StartRule, StartSetting, StopAt, TaskKind,
    TaskSettings, TeamMode, TeamSettings, WorldKind, WorldSettings, spelling,
};
pub use error::{Error, Result};
pub use evaluate::{
    Assessment, BySeed, Carrier, Cluster, Detail, EpisodeResult, Evaluator, Measures, Moment,
    ProgramSummary, Threads, Trace, Worker,
};
pub use experiment::{Case, CaseId, Cases, Experiment, Novelty, Origin, Source, note_on_specks};
pub use policy::{
    Compiled, NamedProgram, OccupancyGrid, Planner, Policy, View, Weights, baselines, load_program,
    load_programs,
};
pub use search::{Champion, Evolution, Generation, ScoredProgram, SearchHistory, Tested, Work};
pub use seeds::Purpose;
pub use store::{
    BEST_FILE, Checkpoint, Clock, Extension, FORMAT, Folder, HISTORY_FILE, Observer, Run, Staged,
    Status, Stored, check_outputs, check_time, write_file,
};

pub mod study {
    //! Studies: one experiment under many seeds, with each run in its own `seed-N` folder.
    //!
    //! A [`StudyPlan`] makes the folders, and each [`Job`] is one run in them. Once all the runs
    //! have finished, a [`Study`] reads them for tables and for a [`Comparison`].

    pub use crate::analysis::{
        Comparison, MEASURES, Study, results_table, studies_json, summary_table,
    };
    pub use crate::store::study::{Job, MAX_RUNS, StudyPlan, restore_variants, study_folders};
}

/// The version that run folders record, and that a cluster's workers must share.
const RELEASE: &str = env!("CARGO_PKG_VERSION");
