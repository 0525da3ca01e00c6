//! One process's part of a run: it evolves until a limit is reached, and saves checkpoints.

use super::{BEST_FILE, Checkpoint, Clock, Folder, HISTORY_FILE, Observer, Status};
use crate::error::{Error, Result};
use crate::evaluate::Evaluator;
use crate::experiment::Experiment;
use crate::policy::parse_stored;
use crate::search::{Budget, Champion, Evolution};
use evorover_gp::{Individual, print, print_indented};
use rayon::prelude::*;

/// An unfinished run, and the means to work on it.
pub struct Session<'a> {
    pub experiment: &'a Experiment,
    pub checkpoint: &'a mut Checkpoint,
    /// `None` for a run that is kept only in memory.
    pub folder: Option<&'a mut Folder>,
    pub evaluator: &'a dyn Evaluator,
    pub observer: &'a dyn Observer,
    /// Tells the time since this session began.
    pub clock: &'a dyn Clock,
    /// The time that earlier sessions took.
    pub earlier_seconds: f64,
}

impl<'a> Session<'a> {
    /// Evolves up to the run's limits, and chooses the champion. The generations that were done
    /// are saved even if that fails.
    pub fn run_to_end(mut self) -> Result<()> {
        self.checkpoint.own_fitness = self.evaluator.has_own_fitness();
        let mut evolution = self.restore_evolution()?;

        let outcome = self
            .evolve(&mut evolution)
            .and_then(|()| self.finish(&evolution));
        let outcome = outcome.map(|champion| {
            self.checkpoint.finished = true;
            self.checkpoint.champion = Some(champion);
        });
        self.save(&evolution)?;
        outcome
    }

    /// The time that the whole run has taken.
    fn seconds(&self) -> f64 {
        self.earlier_seconds + self.clock.seconds()
    }

    fn restore_evolution(&self) -> Result<Evolution<'a>> {
        let experiment = self.experiment;
        let findings = self.checkpoint.findings.clone();
        if findings.history.is_empty() {
            return Evolution::start(experiment, self.evaluator);
        }

        let population: Vec<Individual> = self
            .checkpoint
            .population
            .iter()
            .map(|text| parse_stored(text, experiment))
            .collect::<Result<_>>()?;
        let settings = &experiment.settings;
        let is_whole = population.len() == settings.search.population
            && population
                .iter()
                .all(|individual| individual.len() == settings.trees());
        // A solved run keeps no population.
        if !is_whole && findings.solved_at.is_none() {
            let message = "the checkpoint's population does not match the experiment";
            return Err(Error::Input(message.into()));
        }
        Evolution::resume(experiment, self.evaluator, population, findings)
    }

    /// Does generations until the run is solved, reaches a limit, or is stopped by the observer.
    fn evolve(&mut self, evolution: &mut Evolution) -> Result<()> {
        let done_at_start = evolution.findings.history.len();
        let mut seconds_per_generation = 0.0;
        let mut next_save = self.seconds() + save_interval(0.0);

        while evolution.findings.solved_at.is_none() {
            let done = evolution.findings.history.len();
            let began = self.seconds();

            // With half a generation added, the run stops at the one that is nearest to its limit.
            let expected_end = self.end_time(began + seconds_per_generation / 2.0, done);
            // However little time is left, a run that is asked to go on does one more generation.
            let time_reached = self
                .checkpoint
                .time_limit
                .filter(|&limit| done > done_at_start && expected_end > limit);
            let count_is_reached = self
                .checkpoint
                .generation_limit
                .is_some_and(|limit| done >= limit);
            if time_reached.is_some() || count_is_reached {
                let Some(extra_seconds) = self.checkpoint.extra_seconds.take() else {
                    break;
                };
                self.checkpoint.time_limit =
                    Some(time_reached.unwrap_or(expected_end) + extra_seconds);
                self.checkpoint.generation_limit = None;
                continue;
            }

            self.advance(evolution, expected_end)?;
            let newly_done = evolution.findings.history.len() - done;
            seconds_per_generation = (self.seconds() - began) / newly_done as f64;

            let may_go_on = self.observer.generation(&self.status(evolution))?;
            if !may_go_on {
                break;
            }
            if self.seconds() >= next_save {
                next_save = self.save_and_schedule(evolution)?;
            }
        }
        Ok(())
    }

    /// When the run would end, if its search stopped at `search_seconds` after `generations`.
    fn end_time(&self, search_seconds: f64, generations: usize) -> f64 {
        let budget = Budget::after(self.experiment, generations);
        search_seconds * (1.0 + budget.ending_share) + budget.overhead_seconds
    }

    /// Has the evaluator do one generation, or as many more as cannot overshoot the limits.
    fn advance(&self, evolution: &mut Evolution, expected_end: f64) -> Result<()> {
        let max_generations = match self.checkpoint.generation_limit {
            _ if self.observer.may_stop() => 1,
            Some(limit) => limit - evolution.findings.history.len(),
            None => usize::MAX,
        };
        let max_seconds = match self.checkpoint.time_limit {
            Some(limit) => (limit - expected_end) / 2.0,
            None => f64::MAX,
        };
        self.evaluator
            .advance(evolution, max_generations, max_seconds)
    }

    fn finish(&self, evolution: &Evolution) -> Result<Champion> {
        let champion = evolution.finish()?;
        self.observer.finished(&Status {
            champion: Some(&champion),
            ..self.status(evolution)
        })?;
        Ok(champion)
    }

    fn status<'s>(&'s self, evolution: &'s Evolution) -> Status<'s> {
        let seconds = self.seconds();
        let done = evolution.findings.history.len();
        let progress_by_count = self
            .checkpoint
            .generation_limit
            .map_or(0.0, |limit| done as f64 / limit as f64);
        let progress_by_time = self
            .checkpoint
            .time_limit
            .map_or(0.0, |limit| seconds / limit);

        let folder = self.folder.as_deref();
        Status {
            path: folder.map(|folder| folder.path.as_path()),
            folder,
            experiment: self.experiment,
            findings: &evolution.findings,
            champion: None,
            seconds,
            progress: progress_by_count.max(progress_by_time).min(1.0),
        }
    }

    /// Saves, and returns the time at which the next save is due.
    fn save_and_schedule(&mut self, evolution: &Evolution) -> Result<f64> {
        let began = self.seconds();
        self.save(evolution)?;
        let ended = self.seconds();
        Ok(ended + save_interval(ended - began))
    }

    /// Brings the checkpoint up to date, and writes it and the result files to the folder.
    fn save(&mut self, evolution: &Evolution) -> Result<()> {
        self.checkpoint.seconds = self.seconds();
        self.checkpoint.findings = evolution.findings.clone();

        let checkpoint = &mut *self.checkpoint;
        let Some(folder) = &mut self.folder else {
            return Ok(());
        };
        if checkpoint.findings.history.is_empty() {
            return Ok(());
        }

        for file in result_files(checkpoint, self.experiment)? {
            folder.write(file.name, file.text)?;
        }

        let vocabulary = &self.experiment.vocabulary;
        checkpoint.population = if checkpoint.findings.solved_at.is_some() {
            Vec::new()
        } else {
            evolution
                .population
                .par_iter()
                .map(|individual| print(individual, vocabulary))
                .collect()
        };
        let saved = folder.save(checkpoint);

        // The text is large and soon stale. Only a finished run saves this checkpoint again.
        if !checkpoint.finished {
            checkpoint.population.clear();
        }
        saved
    }
}

/// The seconds from one save to the next, given how long a save takes. Tests fix this with
/// `EVOROVER_CHECKPOINT_SECONDS`.
fn save_interval(seconds_to_save: f64) -> f64 {
    const MIN_SECONDS: f64 = 1.0;
    /// This keeps saving to half a percent of the run's time.
    const INTERVAL_IN_SAVES: f64 = 200.0;

    if let Ok(text) = std::env::var("EVOROVER_CHECKPOINT_SECONDS")
        && let Ok(fixed) = text.parse()
    {
        return fixed;
    }
    (INTERVAL_IN_SAVES * seconds_to_save).max(MIN_SECONDS)
}

/// A file that people read a run's results from.
pub struct ResultFile {
    pub name: &'static str,
    pub text: String,
}

/// A run's history and its best program. There are no files before the first generation.
pub fn result_files(checkpoint: &Checkpoint, experiment: &Experiment) -> Result<Vec<ResultFile>> {
    // A finished run's champion stays until an extension has finished too.
    let champion = checkpoint.champion.as_ref().map(|champion| &champion.best);
    let Some(best) = champion.or(checkpoint.findings.leader()) else {
        return Ok(Vec::new());
    };
    Ok(vec![
        ResultFile {
            name: HISTORY_FILE,
            text: checkpoint.findings.table().csv(),
        },
        ResultFile {
            name: BEST_FILE,
            text: print_indented(&best.team(experiment)?, &experiment.vocabulary) + "\n",
        },
    ])
}
