//! A run: a search, kept in a folder, under limits of time and generations.

mod session;
mod status;

pub use status::{Observer, Status};

use crate::RELEASE;
use crate::error::{Error, Result};
use crate::experiment::{EXPERIMENT_FILE, Experiment};
use crate::folder::{Checkpoint, Folder, Stored};
use crate::search::Evaluator;
use crate::seeds::Purpose;
use session::Session;
use std::path::Path;
use std::time::Instant;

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
    /// Finds what would stop a run, before it makes a folder.
    pub fn rehearse(&self) -> Result<()> {
        self.case_ids(Purpose::Training, 0, 0, 1).into_iter().try_for_each(|id| self.case(id).map(drop))?;
        self.seed_programs().map(drop)
    }
}

impl Run {
    pub fn create(mut experiment: Experiment, out: Option<&Path>, seconds: Option<f64>) -> Result<Self> {
        experiment.rehearse()?;
        experiment.settings.search.seed_programs = experiment.seed_texts()?;
        let generation_limit =
            experiment.settings.search.generations.or(seconds.is_none().then_some(USUAL_GENERATIONS));
        let mut checkpoint =
            Checkpoint { release: RELEASE.into(), time_limit: seconds, generation_limit, ..Checkpoint::default() };
        let mut folder = out.map(Folder::create).transpose()?;
        if let Some(folder) = &mut folder {
            folder.write_experiment(&experiment, |folder, fingerprint| {
                checkpoint.fingerprints = vec![fingerprint];
                folder.save(&checkpoint)
            })?;
        }
        Ok(Self { stored: Stored::new(out.unwrap_or(Path::new("")).into(), experiment, checkpoint), folder })
    }

    /// Refuses an experiment that is the record of a run with a fitness of its own, which it could not repeat.
    pub fn expect_usual_fitness(experiment: &Experiment) -> Result<()> {
        let folder =
            experiment.files.last().filter(|file| file.ends_with(EXPERIMENT_FILE)).and_then(|file| file.parent());
        match folder.and_then(|folder| Stored::read(folder).ok()).filter(|run| run.checkpoint.own_fitness) {
            Some(run) => Err(Error::Input(format!(
                "{} had its own fitness, so repeat it from Python with that, or extend it in a file of your own",
                run.path.display()
            ))),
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
            checkpoint.generation_limit =
                more.generations.or(checkpoint.generation_limit.filter(|_| !checkpoint.finished));
            checkpoint.time_limit = more.seconds.map(|seconds| checkpoint.seconds + seconds);
            checkpoint.finished &= checkpoint.generation_limit == Some(done);
        } else if more != Extension::default() {
            stored.notes.push(format!("{} reached `search.stop_at`, so it is not extended", path.display()));
        }
        if !checkpoint.finished && checkpoint.release != RELEASE {
            let began = std::mem::replace(&mut checkpoint.release, RELEASE.into());
            checkpoint.findings.comparable_from = done;
            stored.notes.push(format!(
                "evorover {began} began this run; {RELEASE} may continue it differently than that would have"
            ));
        }
        Ok(Self { stored, folder: Some(folder) })
    }

    fn check_fitness(&self, is_own: bool) -> Result<()> {
        let checkpoint = &self.stored.checkpoint;
        if checkpoint.finished || checkpoint.findings.history.is_empty() || checkpoint.own_fitness == is_own {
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
        self.stored.notes.iter().for_each(|note| observer.note(note));
        self.folder.as_mut().map_or(Ok(()), |folder| folder.save(&self.stored.checkpoint))
    }

    /// Goes on to the end. The time limit counts from `began`. If this is interrupted, the run can be opened again.
    pub fn complete(mut self, evaluator: &dyn Evaluator, observer: &dyn Observer, began: Instant) -> Result<Stored> {
        self.check_fitness(evaluator.has_own_fitness())?;
        self.stored.notes.iter().for_each(|note| observer.note(note));
        if self.stored.checkpoint.finished {
            observer.skipped();
        } else {
            let Stored { experiment, checkpoint, .. } = &mut self.stored;
            let mut session =
                Session { before: checkpoint.seconds, began, folder: self.folder.as_mut(), checkpoint, observer };
            session.drive(experiment, evaluator)?;
        }
        self.record_generations()?;
        Ok(self.stored)
    }

    /// Puts the generations that were done in the experiment file, so that running that file repeats the run.
    fn record_generations(&mut self) -> Result<()> {
        let Stored { experiment, checkpoint, .. } = &mut self.stored;
        let (done, stated) = (checkpoint.findings.history.len(), experiment.settings.search.generations);
        if stated == Some(done) || (checkpoint.findings.solved_at.is_some() && stated > Some(done)) {
            return Ok(());
        }
        experiment.settings.search.generations = Some(done);
        let Some(folder) = &mut self.folder else { return Ok(()) };
        folder.write_experiment(experiment, |folder, fingerprint| {
            checkpoint.fingerprints.push(fingerprint);
            // Twice, so that the previous checkpoint also belongs with the new file.
            folder.save(checkpoint).and_then(|()| folder.save(checkpoint))
        })
    }
}
