//! Run folders. Every file in one is replaced whole, so a crash leaves the old or the new.

mod checkpoint;
mod files;
mod provenance;

pub use checkpoint::{Checkpoint, FORMAT};
pub use files::{Staged, write_file};
pub use provenance::check_outputs;

use crate::error::{Error, Result};
use crate::experiment::{EXPERIMENT_FILE, Experiment, Request};
use checkpoint::Unreadable;
use evorover_maps::read_text;
use files::PART_SUFFIX;
use provenance::SOURCES_FILE;
use same_file::Handle;
use std::fs::{self, File, TryLockError};

use std::path::{Path, PathBuf};

/// Where a run folder keeps its champion.
pub const BEST_FILE: &str = "best.lisp";
pub const HISTORY_FILE: &str = "generations.csv";
pub const BATCH_FILE: &str = "batch.json";
const CHECKPOINT: &str = "checkpoint";
const PREVIOUS: &str = "checkpoint.previous";
const LOCK: &str = ".lock";

/// The files that hold a run or a study, beside its maps.
const RECORDS: [&str; 7] = [
    EXPERIMENT_FILE,
    CHECKPOINT,
    PREVIOUS,
    BEST_FILE,
    HISTORY_FILE,
    SOURCES_FILE,
    BATCH_FILE,
];

/// A folder that this process alone may write to.
pub struct Folder {
    pub path: PathBuf,
    lock: Handle,
    /// Whether the latest checkpoint is sound, and so worth keeping as the previous one.
    sound: bool,
}

/// What a run folder holds.
pub struct Stored {
    pub path: PathBuf,
    pub experiment: Experiment,
    pub checkpoint: Checkpoint,
    /// What the user should be told about how it was read.
    pub notes: Vec<String>,
    fell_back: bool,
}

fn entries(path: &Path) -> impl Iterator<Item = String> {
    fs::read_dir(path)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
}

impl Folder {
    pub fn is_run(path: &Path) -> bool {
        path.join(EXPERIMENT_FILE).is_file()
            && [CHECKPOINT, PREVIOUS, BEST_FILE]
                .iter()
                .any(|name| path.join(name).is_file())
    }

    /// Fails if the folder was deleted or moved, since its name may now be another run's.
    pub fn check_still_ours(&self) -> Result<()> {
        if Handle::from_path(self.path.join(LOCK)).is_ok_and(|lock| lock == self.lock) {
            return Ok(());
        }
        Err(Error::Failure(format!(
            "{} was deleted or moved while in use, so nothing more is written there",
            self.path.display()
        )))
    }

    /// Replaces one of its files whole.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.replace(name, bytes.as_ref(), Staged::default())
    }

    pub(crate) fn write_durably(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.replace(name, bytes.as_ref(), Staged::durable())
    }

    fn replace(&self, name: &str, bytes: &[u8], mut staged: Staged) -> Result<()> {
        self.check_still_ours()?;
        staged.add(&self.path.join(name), bytes)?;
        self.check_still_ours()?;
        staged.commit()
    }

    /// Fails unless a folder is new or empty. One whose creation was cut short counts as empty.
    pub fn check_unused(path: &Path) -> Result<()> {
        if path.to_str().is_none() {
            return Err(Error::Input(format!(
                "{}: a run's folder must have a name in UTF-8",
                path.display()
            )));
        }

        let ours = |name: &str| {
            // A study's batch file comes before its experiment. Only that of a `--vary` is enough to go on from.
            let is_half_made_study = name == BATCH_FILE
                && crate::study::study_folders(path).is_ok_and(|found| found == [path]);
            path.join(LOCK).exists()
                && ([LOCK, CHECKPOINT, SOURCES_FILE, "maps"].contains(&name)
                    || is_half_made_study
                    || name.ends_with(PART_SUFFIX))
        };
        if !path.is_file() && entries(path).all(|name| ours(&name)) {
            return Ok(());
        }
        let fix = if path.join(EXPERIMENT_FILE).exists() || path.join(BATCH_FILE).exists() {
            "continue it with `evorover resume`, or choose"
        } else {
            "choose"
        };
        Err(Error::Input(format!(
            "{} already exists and is never overwritten; {fix} another --out",
            path.display()
        )))
    }

    /// Locks a folder that must be new or empty.
    pub fn create(path: &Path) -> Result<Self> {
        Self::check_unused(path)?;
        fs::create_dir_all(path).map_err(|error| Error::writing(path, error))?;
        let folder = Self::lock(path)?;
        Self::check_unused(path).map(|()| Self {
            sound: false,
            ..folder
        })
    }

    pub fn lock(path: &Path) -> Result<Self> {
        let file = path.join(LOCK);
        let lock = File::options()
            .append(true)
            .create(true)
            .open(&file)
            .or_else(|error| File::open(&file).map_err(|_| error));
        let lock = lock.map_err(|error| Error::writing(&file, error))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(Error::Failure(format!(
                    "{} is in use by another evorover process",
                    path.display()
                )));
            }
            Err(TryLockError::Error(error)) => {
                return Err(Error::Failure(format!(
                    "cannot lock {}: {error}",
                    path.display()
                )));
            }
            Ok(()) => {}
        }
        entries(path)
            .filter(|name| name.starts_with('.') && name.ends_with(PART_SUFFIX))
            .for_each(|name| drop(fs::remove_file(path.join(name))));
        let lock = Handle::from_file(lock).map_err(|error| Error::writing(&file, error))?;
        Ok(Self {
            path: path.into(),
            lock,
            sound: true,
        })
    }

    pub fn open(path: &Path) -> Result<(Self, Stored)> {
        expect_run(path)?;
        let (folder, stored) = (Self::lock(path)?, Stored::read(path)?);
        Ok((
            Self {
                sound: !stored.fell_back,
                ..folder
            },
            stored,
        ))
    }

    /// Writes the maps, then `between`'s files, and last the experiment, which is what makes the folder a run.
    pub fn write_experiment(
        &mut self,
        experiment: &Experiment,
        between: impl FnOnce(&mut Self, u32) -> Result<()>,
    ) -> Result<()> {
        let (settings, maps) = experiment.self_contained()?;
        for (name, geometry) in maps.iter().filter(|map| {
            !self.path.join(EXPERIMENT_FILE).exists() || !self.path.join(&map.0).exists()
        }) {
            self.check_still_ours()?;
            fs::create_dir_all(self.path.join("maps"))
                .map_err(|error| Error::writing(&self.path, error))?;
            self.write_durably(name, geometry)?;
        }
        let text = format!(
            "# Written by evorover. To change it, extend it in a file of your own.\n{}",
            settings.to_toml()
        );
        between(self, fingerprint(&self.path, &text))?;
        self.write_durably(EXPERIMENT_FILE, text)
    }

    pub fn save(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let (latest, previous) = (self.path.join(CHECKPOINT), self.path.join(PREVIOUS));
        let mut staged = Staged::durable();
        self.check_still_ours()?;
        staged.add(&latest, checkpoint.encode())?;
        self.check_still_ours()?;
        if self.sound {
            fs::rename(&latest, &previous).map_err(|error| Error::writing(&previous, error))?;
        }
        staged.commit()?;
        self.sound = true;
        Ok(())
    }
}

fn expect_run(path: &Path) -> Result<()> {
    let cause = || {
        format!(
            "{} is not a run folder: it has no {EXPERIMENT_FILE} and checkpoint",
            path.display()
        )
    };
    Folder::is_run(path)
        .then_some(())
        .ok_or_else(|| Error::Input(cause()))
}

/// A checksum of an experiment file's values, whatever its layout, and of the maps that it names.
fn fingerprint(folder: &Path, text: &str) -> u32 {
    let mut values: serde_json::Value = toml::from_str(text).unwrap_or_default();
    values.sort_all_objects();
    let mut sum = crc32fast::Hasher::new();
    sum.update(values.to_string().as_bytes());
    for file in values["world"]["maps"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|map| map["file"].as_str())
    {
        sum.update(&fs::read(folder.join(file)).unwrap_or_default());
    }
    sum.finalize()
}

impl Stored {
    /// Needs no lock, so it works while the run goes on.
    pub fn read(path: &Path) -> Result<Self> {
        expect_run(path)?;
        let read = |name| {
            fs::read(path.join(name))
                .map_err(|_| Unreadable::Damaged)
                .and_then(|bytes| Checkpoint::decode(&bytes))
        };
        let latest = read(CHECKPOINT);
        let fell_back = latest == Err(Unreadable::Damaged);
        let checkpoint = if fell_back { read(PREVIOUS) } else { latest }.map_err(|why| {
            Error::Input(match why {
                Unreadable::Newer(format) => {
                    format!("{} has checkpoint format {format}, newer than this release's {FORMAT}; upgrade evorover", path.display())
                }
                Unreadable::Damaged => format!(
                    "{0}: both checkpoints are damaged or missing; `evorover run {0} --out NEW` repeats the run from its start",
                    path.display()
                ),
            })
        })?;
        let file = path.join(EXPERIMENT_FILE);
        if !checkpoint
            .fingerprints
            .contains(&fingerprint(path, &read_text(&file)?))
        {
            let fix = "undo the change, or use `evorover resume --set search.generations=N` to extend the run";
            return Err(Error::Input(format!(
                "{} or a map that it names has changed since the run began; {fix}",
                file.display()
            )));
        }
        let (mut notes, done) = (Vec::new(), checkpoint.findings.history.len());
        if fell_back && path.join(CHECKPOINT).exists() {
            notes.push(format!(
                "the checkpoint in {} is damaged, so the previous one is used, from generation {done}",
                path.display()
            ));
        }
        let experiment = Experiment::load(&Request::new(file.to_string_lossy()))?;
        Ok(Self {
            path: path.into(),
            experiment,
            checkpoint,
            notes,
            fell_back,
        })
    }

    pub(crate) fn new(path: PathBuf, experiment: Experiment, checkpoint: Checkpoint) -> Self {
        Self {
            path,
            experiment,
            checkpoint,
            notes: Vec::new(),
            fell_back: false,
        }
    }
}
