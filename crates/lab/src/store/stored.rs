//! Reads a run folder back, and checks that its files belong together.

use super::checkpoint::Unreadable;
use super::folder::{CHECKPOINT_FILE, PREVIOUS_CHECKPOINT_FILE};
use super::{Checkpoint, FORMAT, Folder, Status};
use crate::config::{EXPERIMENT_FILE, Request};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::search::Budget;
use evorover_maps::read_text;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

/// What a run folder holds.
pub struct Stored {
    /// The folder. It is empty for a run that is kept only in memory.
    pub path: PathBuf,
    pub experiment: Experiment,
    pub checkpoint: Checkpoint,
    /// What the user should be told about how it was read.
    pub notes: Vec<String>,
    /// Whether the latest checkpoint was damaged or missing.
    pub(super) used_previous_checkpoint: bool,
}

impl Stored {
    pub(super) fn new(path: PathBuf, experiment: Experiment, checkpoint: Checkpoint) -> Self {
        Self {
            path,
            experiment,
            checkpoint,
            notes: Vec::new(),
            used_previous_checkpoint: false,
        }
    }

    /// Reads a run folder. This needs no lock, so it works while the run goes on.
    pub fn read(path: &Path) -> Result<Self> {
        expect_run(path)?;

        let mut checkpoint = read_checkpoint(&path.join(CHECKPOINT_FILE));
        let used_previous_checkpoint = checkpoint == Err(Unreadable::Damaged);
        if used_previous_checkpoint {
            checkpoint = read_checkpoint(&path.join(PREVIOUS_CHECKPOINT_FILE));
        }
        let checkpoint = checkpoint.map_err(|cause| unreadable_error(path, cause))?;
        check_experiment_is_unchanged(path, &checkpoint)?;

        // The latest is missing for a moment in every save, which is no cause for a note.
        let mut notes = Vec::new();
        if used_previous_checkpoint && path.join(CHECKPOINT_FILE).exists() {
            notes.push(format!(
                "the checkpoint in {} is damaged, so the previous one is used, from generation {}",
                path.display(),
                checkpoint.findings.history.len()
            ));
        }

        let request = Request::new(path.join(EXPERIMENT_FILE).to_string_lossy());
        Ok(Self {
            path: path.into(),
            experiment: Experiment::load(&request)?,
            checkpoint,
            notes,
            used_previous_checkpoint,
        })
    }

    /// The run as it stood when it was stored.
    pub fn status(&self) -> Status<'_> {
        let checkpoint = &self.checkpoint;
        let has_folder = !self.path.as_os_str().is_empty();
        Status {
            path: has_folder.then_some(&self.path),
            folder: None,
            experiment: &self.experiment,
            findings: &checkpoint.findings,
            champion: checkpoint.champion.as_ref().filter(|_| checkpoint.finished),
            seconds: checkpoint.seconds,
            progress: 1.0,
        }
    }

    /// Estimates the seconds that one more generation and a new ending take, from the run's pace.
    pub fn least_seconds_to_extend(&self) -> f64 {
        let checkpoint = &self.checkpoint;
        let generations = checkpoint.findings.history.len();
        let ending_share = Budget::after(&self.experiment, generations + 1).ending_share;

        let includes_an_ending = checkpoint.champion.is_some();
        let search_seconds = if includes_an_ending {
            checkpoint.seconds / (1.0 + ending_share)
        } else {
            checkpoint.seconds
        };
        search_seconds / generations.max(1) as f64 + search_seconds * ending_share
    }
}

/// Fails unless `path` is a run folder.
pub fn expect_run(path: &Path) -> Result<()> {
    if Folder::is_run(path) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "{} is not a run folder: it has no {EXPERIMENT_FILE} and checkpoint",
        path.display()
    )))
}

/// A checksum of the values in an experiment file's `text`, and of the maps that it names in
/// `folder`. The file's layout and comments make no difference.
pub fn fingerprint(folder: &Path, text: &str) -> u32 {
    let mut values: Value = toml::from_str(text).unwrap_or_default();
    values.sort_all_objects();

    let mut checksum = crc32fast::Hasher::new();
    checksum.update(values.to_string().as_bytes());
    for file in field_of_each_map(&values, "file") {
        checksum.update(&fs::read(folder.join(file)).unwrap_or_default());
    }
    checksum.finalize()
}

/// One text field of each entry of `world.maps`, in an experiment file that has not been checked.
pub fn field_of_each_map<'a>(experiment: &'a Value, field: &str) -> Vec<&'a str> {
    let maps = experiment["world"]["maps"].as_array().into_iter().flatten();
    maps.filter_map(|map| map[field].as_str()).collect()
}

fn read_checkpoint(file: &Path) -> std::result::Result<Checkpoint, Unreadable> {
    let bytes = fs::read(file).map_err(|_| Unreadable::Damaged)?;
    Checkpoint::decode(&bytes)
}

fn unreadable_error(folder: &Path, cause: Unreadable) -> Error {
    let folder = folder.display();
    Error::Input(match cause {
        Unreadable::Newer(format) => format!(
            "{folder} has checkpoint format {format}, newer than this release's {FORMAT}; \
             upgrade evorover"
        ),
        Unreadable::Damaged => format!(
            "{folder}: both checkpoints are damaged or missing; \
             `evorover run {folder} --out NEW` repeats the run from its start"
        ),
    })
}

fn check_experiment_is_unchanged(folder: &Path, checkpoint: &Checkpoint) -> Result<()> {
    let file = folder.join(EXPERIMENT_FILE);
    let found = fingerprint(folder, &read_text(&file)?);
    if checkpoint.fingerprints.contains(&found) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "{} or a map that it names has changed since the run began; undo the change, \
         or use `evorover resume --set search.generations=N` to extend the run",
        file.display()
    )))
}
