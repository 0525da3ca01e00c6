//! A run: a search, kept in a folder, under limits of time and generations.

use crate::error::{Error, Result};
use crate::evaluator::Evaluator;
use crate::experiment::Experiment;
use crate::folder::{BEST_FILE, Checkpoint, Folder, HISTORY_FILE, Stored, write_file};
use crate::search::{Champion, Evolution, Findings, Generation, Member};
use crate::seeds::Purpose;
use crate::table::Table;
use evorover_gp::{Team, print, print_indented};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::Path;
use std::time::Instant;

/// The generations of a run that is given neither a number of them nor a time.
pub const USUAL_GENERATIONS: usize = 100;
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// A run as it stands.
#[derive(Clone, Copy)]
pub struct Status<'a> {
    pub path: Option<&'a Path>,
    pub experiment: &'a Experiment,
    pub findings: &'a Findings,
    /// `None` until the run has finished.
    pub champion: Option<&'a Champion>,
    pub seconds: f64,
    /// How much of the run is done, from 0 to 1.
    pub progress: f64,
}

/// Is told how runs go. Those of a study call it from several threads.
pub trait Observer: Sync {
    /// After each generation. `false` makes the run finish now.
    fn generation(&self, _status: &Status) -> Result<bool> {
        Ok(true)
    }

    /// Once the champion is known, and before the folder says so.
    fn finished(&self, _status: &Status) -> Result<()> {
        Ok(())
    }

    fn note(&self, _message: &str) {}
}

impl Observer for () {}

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
    pub fn create(experiment: Experiment, out: Option<&Path>, seconds: Option<f64>) -> Result<Self> {
        experiment.rehearse()?;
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
            stored.notes.push(format!(
                "evorover {began} began this run; {RELEASE} may continue it differently than that would have"
            ));
        }
        Ok(Self { stored, folder: Some(folder) })
    }

    /// Goes on to the end. The time limit counts from `began`. If this is interrupted, the run can be opened again.
    pub fn complete(mut self, evaluator: &dyn Evaluator, observer: &dyn Observer, began: Instant) -> Result<Stored> {
        self.stored.notes.iter().for_each(|note| observer.note(note));
        if !self.stored.checkpoint.finished {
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

/// One process's part of a run.
struct Session<'a> {
    checkpoint: &'a mut Checkpoint,
    folder: Option<&'a mut Folder>,
    observer: &'a dyn Observer,
    before: f64,
    began: Instant,
}

impl Session<'_> {
    /// Checkpoints are at least this many seconds apart, and this many times their own cost.
    const LEAST_INTERVAL: f64 = 1.0;
    const INTERVAL_IN_COSTS: f64 = 200.0;

    fn seconds(&self) -> f64 {
        self.before + self.began.elapsed().as_secs_f64()
    }

    fn drive(&mut self, experiment: &Experiment, evaluator: &dyn Evaluator) -> Result<()> {
        let findings = self.checkpoint.findings.clone();
        if !findings.history.is_empty() && self.checkpoint.own_fitness != evaluator.has_own_fitness() {
            let began = if self.checkpoint.own_fitness {
                "with its own fitness, so resume it from Python with that"
            } else {
                "without a fitness of its own, so it cannot have one now"
            };
            return Err(Error::Input(format!("this run began {began}")));
        }
        self.checkpoint.own_fitness = evaluator.has_own_fitness();
        let mut evolution = if findings.history.is_empty() {
            Evolution::start(experiment, evaluator)?
        } else {
            Evolution::resume(experiment, evaluator, experiment.parse_stored(&self.checkpoint.population)?, findings)?
        };
        let champion = self.search(&mut evolution, evaluator).and_then(|()| evolution.finish()).and_then(|champion| {
            self.observer.finished(&Status { champion: Some(&champion), ..self.status(&evolution) })?;
            Ok(champion)
        });
        match champion {
            Ok(champion) => (self.checkpoint.finished, self.checkpoint.champion) = (true, Some(champion)),
            Err(error) => return self.save(&evolution).and(Err(error)),
        }
        self.save(&evolution)
    }

    fn search(&mut self, evolution: &mut Evolution, evaluator: &dyn Evaluator) -> Result<()> {
        let fixed = std::env::var("EVOROVER_CHECKPOINT_SECONDS").ok().and_then(|text| text.parse::<f64>().ok());
        // However little time is left, a run that is asked to go on does one more generation.
        let at_first = evolution.findings.history.len();
        let (mut due, mut pace) = (self.seconds() + fixed.unwrap_or(Self::LEAST_INTERVAL), 0.0);
        loop {
            let (done, now) = (evolution.findings.history.len(), self.seconds());
            let ends_at = (now + pace / 2.0) * (1.0 + evolution.finishing_share()) + evolution.finishing_overhead();
            let out_of_time = done > at_first && self.checkpoint.time_limit.is_some_and(|limit| ends_at > limit);
            if out_of_time
                || evolution.findings.solved_at.is_some()
                || self.checkpoint.generation_limit.is_some_and(|limit| done >= limit)
            {
                return Ok(());
            }
            let generations = self.checkpoint.generation_limit.map_or(usize::MAX, |limit| limit - done);
            evaluator.advance(
                evolution,
                generations,
                self.checkpoint.time_limit.map_or(f64::MAX, |limit| (limit - ends_at) / 2.0),
            )?;
            pace = (self.seconds() - now) / (evolution.findings.history.len() - done) as f64;
            if !self.observer.generation(&self.status(evolution))? {
                return Ok(());
            }
            if self.seconds() >= due {
                let start = self.seconds();
                self.save(evolution)?;
                due = self.seconds()
                    + fixed.unwrap_or((Self::INTERVAL_IN_COSTS * (self.seconds() - start)).max(Self::LEAST_INTERVAL));
            }
        }
    }

    fn status<'a>(&'a self, evolution: &'a Evolution) -> Status<'a> {
        let by_count = self
            .checkpoint
            .generation_limit
            .map_or(0.0, |limit| evolution.findings.history.len() as f64 / limit as f64);
        let by_time = self.checkpoint.time_limit.map_or(0.0, |limit| self.seconds() / limit);
        Status {
            path: self.folder.as_ref().map(|folder| folder.path.as_path()),
            experiment: evolution.experiment,
            findings: &evolution.findings,
            champion: None,
            seconds: self.seconds(),
            progress: by_count.max(by_time).min(1.0),
        }
    }

    fn save(&mut self, evolution: &Evolution) -> Result<()> {
        (self.checkpoint.seconds, self.checkpoint.findings) = (self.seconds(), evolution.findings.clone());
        let (Some(folder), Some(leader)) = (&mut self.folder, evolution.findings.leader()) else { return Ok(()) };
        let (checkpoint, experiment) = (&mut *self.checkpoint, evolution.experiment);
        write_file(&folder.path.join(HISTORY_FILE), checkpoint.findings.table().csv())?;
        // A finished run's champion stays until an extension has finished too.
        let best = checkpoint.champion.as_ref().map_or(leader, |champion| &champion.best);
        write_file(
            &folder.path.join(BEST_FILE),
            print_indented(&best.team(experiment)?, &experiment.vocabulary) + "\n",
        )?;
        let next = if checkpoint.findings.solved_at.is_some() { &[] } else { evolution.population.as_slice() };
        checkpoint.population = next.par_iter().map(|team| print(team, &experiment.vocabulary)).collect();
        let saved = folder.save(checkpoint);
        checkpoint.population.truncate(if checkpoint.finished { usize::MAX } else { 0 });
        saved
    }
}

impl Member {
    pub fn team(&self, experiment: &Experiment) -> Result<Team> {
        Ok(experiment.parse_stored(std::slice::from_ref(&self.program))?.remove(0))
    }
}

impl Findings {
    /// The fittest generation champion so far; the earliest, of equals.
    pub fn leader(&self) -> Option<&Member> {
        self.history.iter().map(|generation| &generation.champion).min_by(|a, b| b.fitness.total_cmp(&a.fitness))
    }

    /// What `generations.csv` holds.
    pub fn table(&self) -> Table {
        let cell = |value: f64| if value.fract() == 0.0 { json!(value as i64) } else { json!(value) };
        Table::new(
            Generation::COLUMNS,
            self.history.iter().enumerate().map(|(i, generation)| generation.row(i).map(cell).to_vec()),
        )
    }
}

impl Stored {
    pub fn status(&self) -> Status<'_> {
        let Checkpoint { findings, champion, seconds, finished, .. } = &self.checkpoint;
        let path = Some(self.path.as_path()).filter(|path| !path.as_os_str().is_empty());
        Status {
            path,
            experiment: &self.experiment,
            findings,
            champion: champion.as_ref().filter(|_| *finished),
            seconds: *seconds,
            progress: 1.0,
        }
    }
}

impl Status<'_> {
    /// The champion, or the best so far.
    pub fn best(&self) -> Option<&Member> {
        self.champion.map(|champion| &champion.best).or(self.findings.leader())
    }

    pub fn is_seeded(&self) -> bool {
        !self.experiment.settings.search.seed_programs.is_empty()
    }

    pub fn json(&self) -> Value {
        let (work, generations) =
            (self.champion.map_or(self.findings.work, |champion| champion.work), self.findings.history.len());
        let best = self.best().map(|best| json!({"program": best.program, "size": best.size, "score": best.score, "generation": best.generation}));
        let tested = self.champion.map(|champion| champion.table(self.experiment).json());
        json!({
            "seed": self.experiment.settings.seed,
            "generations": generations,
            "evaluations": generations * self.experiment.settings.search.population,
            "episodes": work.episodes,
            "robot_steps": work.robot_steps,
            "seconds": self.seconds,
            "solved": self.findings.solved_at.is_some(),
            "seeded": self.is_seeded(),
            "best": best,
            "test": tested,
            "sizes": self.champion.map_or(&self.findings.front, |champion| &champion.front),
            "folder": self.path.map(Path::to_string_lossy),
        })
    }
}
