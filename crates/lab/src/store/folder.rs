//! Locks the folder of a run or a study, and writes to it.

use super::staged::{PART_SUFFIX, Staged};
use super::stored::{expect_run, fingerprint};
use super::study::study_folders;
use super::{Checkpoint, Stored};
use crate::config::EXPERIMENT_FILE;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::experiment::portable::{self, MAPS_FOLDER};
use same_file::Handle;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// The file in which a run folder keeps its champion.
pub const BEST_FILE: &str = "best.lisp";
/// The file in which a run folder keeps a row for each generation.
pub const HISTORY_FILE: &str = "generations.csv";
/// The file in which a study lists the runs that were asked for.
pub const BATCH_FILE: &str = "batch.json";
/// The file in which a run or a study lists the user's files that it came from.
pub const SOURCES_FILE: &str = "sources.json";
pub const CHECKPOINT_FILE: &str = "checkpoint";
pub const PREVIOUS_CHECKPOINT_FILE: &str = "checkpoint.previous";
const LOCK_FILE: &str = ".lock";

/// A folder that this process alone may write to. It stays locked until this is dropped.
pub struct Folder {
    pub path: PathBuf,
    lock: Handle,
    /// Whether the latest checkpoint can be read, and so is worth keeping as the previous one.
    has_sound_checkpoint: bool,
}

impl Folder {
    /// Whether a folder holds a run, finished or not.
    pub fn is_run(path: &Path) -> bool {
        let has = |name: &str| path.join(name).is_file();
        has(EXPERIMENT_FILE)
            && (has(CHECKPOINT_FILE) || has(PREVIOUS_CHECKPOINT_FILE) || has(BEST_FILE))
    }

    /// Fails unless a folder is new or empty. One whose creation was cut short counts as empty.
    pub fn check_unused(path: &Path) -> Result<()> {
        let shown = path.display();
        if path.to_str().is_none() {
            return Err(Error::Input(format!(
                "{shown}: a run's folder must have a name in UTF-8"
            )));
        }
        if !path.is_file() && file_names(path).all(|name| is_leftover(path, &name)) {
            return Ok(());
        }

        let can_resume = path.join(EXPERIMENT_FILE).exists() || path.join(BATCH_FILE).exists();
        let fix = if can_resume {
            "continue it with `evorover resume`, or choose another --out"
        } else {
            "choose another --out"
        };
        Err(Error::Input(format!(
            "{shown} already exists and is never overwritten; {fix}"
        )))
    }

    /// Makes and locks a folder, which must be new or empty.
    pub fn create(path: &Path) -> Result<Self> {
        Self::check_unused(path)?;
        fs::create_dir_all(path).map_err(|error| Error::writing(path, error))?;
        let mut folder = Self::lock(path)?;

        // Another process may have used the folder before this one got the lock.
        Self::check_unused(path)?;
        folder.has_sound_checkpoint = false;
        Ok(folder)
    }

    /// Locks a folder that exists, and removes any half-written files that a crash left in it.
    pub fn lock(path: &Path) -> Result<Self> {
        let lock_path = path.join(LOCK_FILE);
        let file = open_lock_file(&lock_path).map_err(|error| Error::writing(&lock_path, error))?;
        file.try_lock().map_err(|error| {
            let shown = path.display();
            Error::Failure(match error {
                TryLockError::WouldBlock => {
                    format!("{shown} is in use by another evorover process")
                }
                TryLockError::Error(cause) => format!("cannot lock {shown}: {cause}"),
            })
        })?;

        for name in file_names(path) {
            if name.starts_with('.') && name.ends_with(PART_SUFFIX) {
                // One that cannot be removed does no harm.
                let _ = fs::remove_file(path.join(name));
            }
        }

        let lock = Handle::from_file(file).map_err(|error| Error::writing(&lock_path, error))?;
        Ok(Self {
            path: path.into(),
            lock,
            has_sound_checkpoint: true,
        })
    }

    /// Locks a run folder, and reads it.
    pub fn open(path: &Path) -> Result<(Self, Stored)> {
        expect_run(path)?;
        let mut folder = Self::lock(path)?;
        let stored = Stored::read(path)?;
        folder.has_sound_checkpoint = !stored.used_previous_checkpoint;
        Ok((folder, stored))
    }

    /// Fails if the folder was deleted or moved, since its name may now be another run's.
    pub fn check_still_ours(&self) -> Result<()> {
        if Handle::from_path(self.path.join(LOCK_FILE)).is_ok_and(|lock| lock == self.lock) {
            return Ok(());
        }
        Err(Error::Failure(format!(
            "{} was deleted or moved while in use, so nothing more is written there",
            self.path.display()
        )))
    }

    /// Replaces one of its files atomically.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.stage(Staged::default(), name, bytes.as_ref())?
            .commit()
    }

    /// The same as [`Self::write`], for a file that must survive a power cut.
    pub(super) fn write_durably(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.stage(Staged::durable(), name, bytes.as_ref())?
            .commit()
    }

    /// Writes an experiment's maps, then calls `between`, and last writes the experiment file.
    ///
    /// That file is what makes the folder a run or a study, so whatever must be there by then is
    /// written by `between`. It is given the file's fingerprint.
    pub fn write_experiment(
        &mut self,
        experiment: &Experiment,
        between: impl FnOnce(&mut Self, u32) -> Result<()>,
    ) -> Result<()> {
        let files = portable::to_files(experiment)?;

        let is_rewrite = self.path.join(EXPERIMENT_FILE).exists();
        for map in &files.maps {
            if is_rewrite && self.path.join(&map.path).exists() {
                continue;
            }
            self.check_still_ours()?;
            fs::create_dir_all(self.path.join(MAPS_FOLDER))
                .map_err(|error| Error::writing(&self.path, error))?;
            self.write_durably(&map.path, &map.json)?;
        }

        let text = format!(
            "# Written by evorover. To change it, extend it in a file of your own.\n{}",
            files.settings.to_toml()
        );
        between(self, fingerprint(&self.path, &text))?;
        self.write_durably(EXPERIMENT_FILE, text)
    }

    /// Writes a checkpoint, and keeps the one before it in case this one is ever damaged.
    pub fn save(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let staged = self.stage(Staged::durable(), CHECKPOINT_FILE, &checkpoint.encode())?;
        if self.has_sound_checkpoint {
            let previous = self.path.join(PREVIOUS_CHECKPOINT_FILE);
            fs::rename(self.path.join(CHECKPOINT_FILE), &previous)
                .map_err(|error| Error::writing(&previous, error))?;
        }
        staged.commit()?;
        self.has_sound_checkpoint = true;
        Ok(())
    }

    /// Adds a file to `staged`. Writing takes time, so the folder is checked before and after.
    fn stage(&self, mut staged: Staged, name: &str, bytes: &[u8]) -> Result<Staged> {
        self.check_still_ours()?;
        staged.add(&self.path.join(name), bytes)?;
        self.check_still_ours()?;
        Ok(staged)
    }
}

/// The names in a folder. There are none if it cannot be read.
pub fn file_names(folder: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
}

/// Whether a file is one that evorover writes before a new folder becomes a run or a study.
fn is_leftover(folder: &Path, name: &str) -> bool {
    let was_made_by_evorover = folder.join(LOCK_FILE).exists();
    was_made_by_evorover
        && match name {
            LOCK_FILE | CHECKPOINT_FILE | SOURCES_FILE | MAPS_FOLDER => true,
            // The batch file of a `--vary` is enough to resume from, but a single study's is not.
            BATCH_FILE => study_folders(folder).is_ok_and(|studies| studies == [folder]),
            _ => name.ends_with(PART_SUFFIX),
        }
}

/// Opens or makes the lock file. In a read-only folder, one that exists can still be locked.
fn open_lock_file(path: &Path) -> std::io::Result<File> {
    let writable = File::options().append(true).create(true).open(path);
    writable.or_else(|first_error| File::open(path).map_err(|_| first_error))
}
