//! A run: a search, kept in a folder, under limits of time and generations.

mod clock;
mod session;
mod status;

pub use clock::{Clock, check_time};

pub use status::{Observer, Status};

use crate::RELEASE;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::folder::{Checkpoint, Folder, Stored};
use crate::search::Evaluator;
use crate::seeds::Purpose;
use session::Session;
use std::path::Path;

/// The generations of a run that is given neither a number of them nor a time.
const USUAL_GENERATIONS: usize = 100;

/// How much further to take a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extension {
    pub seconds: Option<f64>,
    /// In all.
    pub generations: Option<usize>,
}

pub struct Run {
    pub stored: Stored,
    /// `None` for a run that is kept in memory alone.
    folder: Option<Folder>,
}

impl Experiment {
    /// Finds what would stop a run, before it makes a folder, and fits the baselines that the run will keep.
    pub fn rehearse(&mut self) -> Result<()> {
        self.case_ids(Purpose::Training, 0, 0, 1)
            .into_iter()
            .try_for_each(|id| self.case(id).map(drop))?;
        self.keep_baselines()?;
        self.seed_programs().map(drop)
    }
}

impl Run {
    pub fn create(
        mut experiment: Experiment,
        out: Option<&Path>,
        seconds: Option<f64>,
    ) -> Result<Self> {
        experiment.rehearse()?;
        let source_files = experiment.source_files();
        experiment.settings.search.seed_programs = experiment.seed_texts()?;
        let generation_limit = experiment
            .settings
            .search
            .generations
            .or(seconds.is_none().then_some(USUAL_GENERATIONS));
        let mut checkpoint = Checkpoint {
            release: RELEASE.into(),
            time_limit: seconds,
            generation_limit,
            ..Checkpoint::default()
        };
        let mut folder = out.map(Folder::create).transpose()?;
        if let Some(folder) = &mut folder {
            folder.record_sources(&source_files)?;
            folder.write_experiment(&experiment, |folder, fingerprint| {
                checkpoint.fingerprints = vec![fingerprint];
                folder.save(&checkpoint)
            })?;
        }
        Ok(Self {
            stored: Stored::new(out.unwrap_or(Path::new("")).into(), experiment, checkpoint),
            folder,
        })
    }

    /// Refuses an experiment that is the record of a run with a fitness of its own, which it could not repeat.
    pub fn expect_usual_fitness(experiment: &Experiment) -> Result<()> {
        let folder = experiment
            .files
            .last()
            .filter(|&file| Some(file) == experiment.stored_file.as_ref())
            .and_then(|file| file.parent());
        match folder
            .and_then(|folder| Stored::read(folder).ok())
            .filter(|run| run.checkpoint.own_fitness)
        {
            Some(run) => Err(own_fitness_error(&run.path)),
            None => Ok(()),
        }
    }

    pub fn open(path: &Path, more: Extension) -> Result<Self> {
        let (folder, mut stored) = Folder::open(path)?;
        let checkpoint = &mut stored.checkpoint;
        let done = checkpoint.findings.history.len();
        if let Some(asked) = more.generations.filter(|&asked| asked < done.max(1)) {
            return Err(Error::Input(format!(
                "{} has done {done} generations, so it cannot stop at {asked}",
                path.display()
            )));
        }
        if more != Extension::default() && checkpoint.findings.solved_at.is_none() {
            checkpoint.generation_limit = more
                .generations
                .or(checkpoint.generation_limit.filter(|_| !checkpoint.finished));
            checkpoint.time_limit = more.seconds.map(|seconds| checkpoint.seconds + seconds);
            checkpoint.extra_seconds = None;
            checkpoint.finished &= checkpoint.generation_limit == Some(done);
        } else if more != Extension::default() {
            stored.notes.push(format!(
                "{} reached `search.stop_at`, so it is not extended",
                path.display()
            ));
        }
        if !checkpoint.finished && checkpoint.release != RELEASE {
            let began = std::mem::replace(&mut checkpoint.release, RELEASE.into());
            checkpoint.findings.comparable_from = done;
            stored.notes.push(format!(
                "evorover {began} began this run; {RELEASE} may continue it differently than that would have"
            ));
        }
        Ok(Self {
            stored,
            folder: Some(folder),
        })
    }

    /// Opens a run of a study. If it has not finished, it does what it was first given before the extension, as its
    /// siblings did.
    pub(crate) fn open_in_study(path: &Path, more: Extension) -> Result<Self> {
        let mut run = Self::open(path, Extension::default())?;
        if run.stored.checkpoint.finished || more.seconds.is_none() {
            drop(run);
            return Self::open(path, more);
        }
        let checkpoint = &mut run.stored.checkpoint;
        let extra = more.seconds.unwrap_or(0.0) + checkpoint.extra_seconds.take().unwrap_or(0.0);
        if more.generations.is_some() {
            checkpoint.generation_limit = more.generations;
            checkpoint.time_limit =
                Some(checkpoint.time_limit.unwrap_or(checkpoint.seconds) + extra);
        } else {
            checkpoint.extra_seconds = Some(extra);
        }
        Ok(run)
    }

    fn check_fitness(&self, is_own: bool) -> Result<()> {
        let checkpoint = &self.stored.checkpoint;
        if checkpoint.finished
            || checkpoint.findings.history.is_empty()
            || checkpoint.own_fitness == is_own
        {
            return Ok(());
        }
        let began = if is_own {
            "without a fitness of its own, so it cannot have one now"
        } else {
            "with its own fitness, so resume it from Python with that"
        };
        Err(Error::Input(format!("this run began {began}")))
    }

    /// Stores the extension that it was opened with, for whoever completes it later.
    pub fn set_aside(mut self, has_own_fitness: bool, observer: &dyn Observer) -> Result<()> {
        self.check_fitness(has_own_fitness)?;
        self.stored
            .notes
            .iter()
            .for_each(|note| observer.note(note));
        self.folder
            .as_mut()
            .map_or(Ok(()), |folder| folder.save(&self.stored.checkpoint))
    }

    /// Goes on to the end. The time limit counts from `began`. If this is interrupted, the run can be opened again.
    pub fn complete(
        mut self,
        evaluator: &dyn Evaluator,
        observer: &dyn Observer,
        began: impl Clock,
    ) -> Result<Stored> {
        self.check_fitness(evaluator.has_own_fitness())?;
        self.stored
            .notes
            .iter()
            .for_each(|note| observer.note(note));
        if self.stored.checkpoint.finished {
            self.restore_files(observer)?;
            observer.skipped();
        } else {
            let Stored {
                experiment,
                checkpoint,
                ..
            } = &mut self.stored;
            let mut session = Session {
                before: checkpoint.seconds,
                clock: &began,
                folder: self.folder.as_mut(),
                checkpoint,
                observer,
            };
            session.drive(experiment, evaluator)?;
        }
        self.record_generations()?;
        Ok(self.stored)
    }

    /// Writes a finished run's champion and history again if they have been lost.
    fn restore_files(&self, observer: &dyn Observer) -> Result<()> {
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        for (name, text) in session::result_files(&self.stored.checkpoint, &self.stored.experiment)?
        {
            if !folder
                .path
                .join(name)
                .metadata()
                .is_ok_and(|file| file.len() > 0)
            {
                folder.write(name, text)?;
                observer.note(&format!(
                    "{} was missing, and is restored",
                    folder.path.join(name).display()
                ));
            }
        }
        Ok(())
    }

    /// Puts the generations that were done in the experiment file, so that running that file repeats the run.
    fn record_generations(&mut self) -> Result<()> {
        let Stored {
            experiment,
            checkpoint,
            ..
        } = &mut self.stored;
        let (done, stated) = (
            checkpoint.findings.history.len(),
            experiment.settings.search.generations,
        );
        if stated == Some(done) || (checkpoint.findings.solved_at.is_some() && stated > Some(done))
        {
            return Ok(());
        }
        experiment.settings.search.generations = Some(done);
        let Some(folder) = &mut self.folder else {
            return Ok(());
        };
        folder.write_experiment(experiment, |folder, fingerprint| {
            checkpoint.fingerprints.push(fingerprint);
            // Twice, so that the previous checkpoint also belongs with the new file.
            folder
                .save(checkpoint)
                .and_then(|()| folder.save(checkpoint))
        })
    }
}

pub(crate) fn own_fitness_error(run: &Path) -> Error {
    let fix = "repeat it from Python with that, or extend it in a file of your own";
    Error::Input(format!("{} had its own fitness, so {fix}", run.display()))
}
