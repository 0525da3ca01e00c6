//! A run: a search that is kept in a folder, under limits of time and generations.

use super::provenance::record_sources;
use super::session::{Session, result_files};
use super::{Checkpoint, Clock, Folder, Observer, Stored};
use crate::RELEASE;
use crate::error::{Error, Result};
use crate::evaluate::Evaluator;
use crate::experiment::Experiment;
use crate::policy::seed_texts;
use std::path::Path;

/// The generations of a run that is given neither a number of them nor a time.
const DEFAULT_GENERATIONS: usize = 100;

/// How much further to take a run. The default leaves its limits as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extension {
    /// The time to go on for.
    pub seconds: Option<f64>,
    /// The generations to stop at, counted from the start of the run.
    pub generations: Option<usize>,
}

impl Extension {
    pub(super) fn is_none(self) -> bool {
        self == Self::default()
    }
}

/// A run that this process may work on. It holds the lock on its folder.
pub struct Run {
    /// The run's experiment and its state so far.
    pub stored: Stored,
    /// `None` for a run that is kept only in memory.
    folder: Option<Folder>,
}

impl Run {
    /// Makes a new run in the folder `out`, or in memory, with an optional limit on its time.
    pub fn create(
        mut experiment: Experiment,
        out: Option<&Path>,
        seconds: Option<f64>,
    ) -> Result<Self> {
        experiment.rehearse()?;
        // The seed programs' files must be noted before their text takes their place.
        let source_files = experiment.source_files();
        experiment.settings.search.seed_programs = seed_texts(&experiment)?;

        let mut generation_limit = experiment.settings.search.generations;
        if generation_limit.is_none() && seconds.is_none() {
            generation_limit = Some(DEFAULT_GENERATIONS);
        }
        let mut checkpoint = Checkpoint {
            release: RELEASE.into(),
            time_limit: seconds,
            generation_limit,
            ..Checkpoint::default()
        };

        let mut folder = out.map(Folder::create).transpose()?;
        if let Some(folder) = &mut folder {
            record_sources(folder, &source_files)?;
            folder.write_experiment(&experiment, |folder, fingerprint| {
                checkpoint.fingerprints = vec![fingerprint];
                folder.save(&checkpoint)
            })?;
        }

        let path = out.map(Path::to_path_buf).unwrap_or_default();
        Ok(Self {
            stored: Stored::new(path, experiment, checkpoint),
            folder,
        })
    }

    /// Opens a run folder, to resume the run or to take it further.
    pub fn open(path: &Path, more: Extension) -> Result<Self> {
        let (folder, stored) = Folder::open(path)?;
        let mut run = Self {
            stored,
            folder: Some(folder),
        };
        run.extend(more)?;
        run.adopt_for_this_release();
        Ok(run)
    }

    /// Opens a run of a study. If it has not finished, it first does what it was originally given,
    /// as the study's other runs did, and only then the extension.
    pub(super) fn open_in_study(path: &Path, more: Extension) -> Result<Self> {
        let mut run = Self::open(path, Extension::default())?;
        let checkpoint = &mut run.stored.checkpoint;
        let Some(seconds) = more.seconds.filter(|_| !checkpoint.finished) else {
            // The lock must be released before it is taken again.
            drop(run);
            return Self::open(path, more);
        };

        let extra_seconds = seconds + checkpoint.extra_seconds.take().unwrap_or(0.0);
        if more.generations.is_some() {
            let original_limit = checkpoint.time_limit.unwrap_or(checkpoint.seconds);
            checkpoint.time_limit = Some(original_limit + extra_seconds);
            checkpoint.generation_limit = more.generations;
        } else {
            checkpoint.extra_seconds = Some(extra_seconds);
        }
        Ok(run)
    }

    /// Refuses an experiment that is the record of a run with a fitness of its own. Running it
    /// again would look like a repeat, but would use another fitness.
    pub fn expect_usual_fitness(experiment: &Experiment) -> Result<()> {
        if let Some(file) = &experiment.stored_file
            && experiment.files.last() == Some(file)
            && let Some(folder) = file.parent()
            && let Ok(run) = Stored::read(folder)
            && run.checkpoint.own_fitness
        {
            return Err(own_fitness_error(&run.path));
        }
        Ok(())
    }

    /// Stores the extension that the run was opened with, for whoever completes it later.
    pub fn set_aside(mut self, has_own_fitness: bool, observer: &dyn Observer) -> Result<()> {
        self.check_same_fitness(has_own_fitness)?;
        self.report_notes(observer);
        match &mut self.folder {
            Some(folder) => folder.save(&self.stored.checkpoint),
            None => Ok(()),
        }
    }

    /// Takes the run to its end. Its time counts from `began`.
    ///
    /// If this is interrupted or fails, the run can be opened again.
    pub fn complete(
        mut self,
        evaluator: &dyn Evaluator,
        observer: &dyn Observer,
        began: impl Clock,
    ) -> Result<Stored> {
        self.check_same_fitness(evaluator.has_own_fitness())?;
        self.report_notes(observer);

        if self.stored.checkpoint.finished {
            self.restore_result_files(observer)?;
            observer.skipped();
        } else {
            let session = Session {
                experiment: &self.stored.experiment,
                earlier_seconds: self.stored.checkpoint.seconds,
                checkpoint: &mut self.stored.checkpoint,
                folder: self.folder.as_mut(),
                evaluator,
                observer,
                clock: &began,
            };
            session.run_to_end()?;
        }

        self.record_generation_count()?;
        Ok(self.stored)
    }

    /// Replaces the run's limits with those of an extension.
    fn extend(&mut self, more: Extension) -> Result<()> {
        if more.is_none() {
            return Ok(());
        }
        let path = self.stored.path.display();
        let checkpoint = &mut self.stored.checkpoint;
        let done = checkpoint.findings.history.len();

        if let Some(asked) = more.generations
            && asked < done.max(1)
        {
            return Err(Error::Input(format!(
                "{path} has done {done} generations, so it cannot stop at {asked}"
            )));
        }
        if checkpoint.findings.solved_at.is_some() {
            let note = format!("{path} reached `search.stop_at`, so it is not extended");
            self.stored.notes.push(note);
            return Ok(());
        }

        // Given only more time, an unfinished run keeps its limit on generations.
        if more.generations.is_some() || checkpoint.finished {
            checkpoint.generation_limit = more.generations;
        }
        checkpoint.time_limit = more.seconds.map(|seconds| checkpoint.seconds + seconds);
        checkpoint.extra_seconds = None;
        checkpoint.finished &= checkpoint.generation_limit == Some(done);
        Ok(())
    }

    /// If another release began the run and there is more to do, notes where this one takes over.
    fn adopt_for_this_release(&mut self) {
        let checkpoint = &mut self.stored.checkpoint;
        if checkpoint.finished || checkpoint.release == RELEASE {
            return;
        }

        let earlier = std::mem::replace(&mut checkpoint.release, RELEASE.into());
        checkpoint.findings.comparable_from = checkpoint.findings.history.len();
        self.stored.notes.push(format!(
            "evorover {earlier} began this run; \
             {RELEASE} may continue it differently than that would have"
        ));
    }

    /// Fails if a search that is under way would change between the experiment's fitness and a
    /// caller's own.
    fn check_same_fitness(&self, has_own_fitness: bool) -> Result<()> {
        let checkpoint = &self.stored.checkpoint;
        let is_under_way = !checkpoint.finished && !checkpoint.findings.history.is_empty();
        if !is_under_way || checkpoint.own_fitness == has_own_fitness {
            return Ok(());
        }

        let message = if has_own_fitness {
            "this run began without a fitness of its own, so it cannot have one now"
        } else {
            "this run began with its own fitness, so resume it from Python with that"
        };
        Err(Error::Input(message.into()))
    }

    fn report_notes(&self, observer: &dyn Observer) {
        for note in &self.stored.notes {
            observer.note(note);
        }
    }

    /// Writes a finished run's champion and history again, if they are missing or empty.
    fn restore_result_files(&self, observer: &dyn Observer) -> Result<()> {
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        for file in result_files(&self.stored.checkpoint, &self.stored.experiment)? {
            let path = folder.path.join(file.name);
            let is_intact = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
            if !is_intact {
                folder.write(file.name, file.text)?;
                observer.note(&format!("{} was missing, and is restored", path.display()));
            }
        }
        Ok(())
    }

    /// Puts the number of generations that were done into the experiment file, so that running
    /// that file repeats the run.
    fn record_generation_count(&mut self) -> Result<()> {
        let experiment = &mut self.stored.experiment;
        let checkpoint = &mut self.stored.checkpoint;
        let done = checkpoint.findings.history.len();

        // A solved run stops at the same generation under any higher limit.
        let is_solved = checkpoint.findings.solved_at.is_some();
        let stated = experiment.settings.search.generations;
        if stated.is_some_and(|stated| stated == done || (is_solved && stated > done)) {
            return Ok(());
        }
        experiment.settings.search.generations = Some(done);

        let Some(folder) = &mut self.folder else {
            return Ok(());
        };
        folder.write_experiment(experiment, |folder, fingerprint| {
            checkpoint.fingerprints.push(fingerprint);
            // Twice, so that the previous checkpoint also belongs with the new file.
            folder.save(checkpoint)?;
            folder.save(checkpoint)
        })
    }
}

/// The error for a request to repeat a run that had a fitness of its own.
pub fn own_fitness_error(run: &Path) -> Error {
    Error::Input(format!(
        "{} had its own fitness, so repeat it from Python with that, \
         or extend it in a file of your own",
        run.display()
    ))
}
