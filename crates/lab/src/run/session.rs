//! Taking a search to its end, with an eye on the clock and with checkpoints on the way.

use super::{Clock, Observer, Status};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::folder::{BEST_FILE, Checkpoint, Folder, HISTORY_FILE};
use crate::search::{Budget, Evaluator, Evolution};
use evorover_gp::{print, print_indented};
use rayon::prelude::*;

/// One process's part of a run.
pub struct Session<'a> {
    pub checkpoint: &'a mut Checkpoint,
    pub folder: Option<&'a mut Folder>,
    pub observer: &'a dyn Observer,
    pub before: f64,
    pub clock: &'a dyn Clock,
}

impl Session<'_> {
    /// Checkpoints are at least this many seconds apart, and this many times their own cost.
    const LEAST_INTERVAL: f64 = 1.0;
    const INTERVAL_IN_COSTS: f64 = 200.0;

    fn seconds(&self) -> f64 {
        self.before + self.clock.seconds()
    }

    pub fn drive(&mut self, experiment: &Experiment, evaluator: &dyn Evaluator) -> Result<()> {
        let findings = self.checkpoint.findings.clone();
        self.checkpoint.own_fitness = evaluator.has_own_fitness();
        let mut evolution = if findings.history.is_empty() {
            Evolution::start(experiment, evaluator)?
        } else {
            let (population, settings) = (
                experiment.parse_stored(&self.checkpoint.population)?,
                &experiment.settings,
            );
            let is_whole = population.len() == settings.search.population
                && population.iter().all(|team| team.len() == settings.trees());
            if !is_whole && findings.solved_at.is_none() {
                return Err(Error::Input(
                    "the checkpoint's population does not match the experiment".into(),
                ));
            }
            Evolution::resume(experiment, evaluator, population, findings)?
        };
        let champion = self
            .search(&mut evolution, evaluator)
            .and_then(|()| evolution.finish())
            .and_then(|champion| {
                self.observer.finished(&Status {
                    champion: Some(&champion),
                    ..self.status(&evolution)
                })?;
                Ok(champion)
            });
        match champion {
            Ok(champion) => {
                (self.checkpoint.finished, self.checkpoint.champion) = (true, Some(champion))
            }
            Err(error) => return self.save(&evolution).and(Err(error)),
        }
        self.save(&evolution)
    }

    fn search(&mut self, evolution: &mut Evolution, evaluator: &dyn Evaluator) -> Result<()> {
        let fixed = std::env::var("EVOROVER_CHECKPOINT_SECONDS")
            .ok()
            .and_then(|text| text.parse::<f64>().ok());
        // However little time is left, a run that is asked to go on does one more generation.
        let at_first = evolution.findings.history.len();
        let (mut due, mut pace) = (self.seconds() + fixed.unwrap_or(Self::LEAST_INTERVAL), 0.0);
        loop {
            let (done, now) = (evolution.findings.history.len(), self.seconds());
            let budget = Budget::after(evolution.experiment, done);
            let ends_at = (now + pace / 2.0) * (1.0 + budget.share) + budget.overhead_seconds;
            let out_of_time = done > at_first
                && self
                    .checkpoint
                    .time_limit
                    .is_some_and(|limit| ends_at > limit);
            if evolution.findings.solved_at.is_some() {
                return Ok(());
            }
            if out_of_time
                || self
                    .checkpoint
                    .generation_limit
                    .is_some_and(|limit| done >= limit)
            {
                let Some(extra) = self.checkpoint.extra_seconds.take() else {
                    return Ok(());
                };
                let spent = self
                    .checkpoint
                    .time_limit
                    .filter(|_| out_of_time)
                    .unwrap_or(ends_at);
                (self.checkpoint.time_limit, self.checkpoint.generation_limit) =
                    (Some(spent + extra), None);
                continue;
            }
            let generations = self
                .checkpoint
                .generation_limit
                .map_or(usize::MAX, |limit| limit - done);
            evaluator.advance(
                evolution,
                if self.observer.may_stop() {
                    1
                } else {
                    generations
                },
                self.checkpoint
                    .time_limit
                    .map_or(f64::MAX, |limit| (limit - ends_at) / 2.0),
            )?;
            pace = (self.seconds() - now) / (evolution.findings.history.len() - done) as f64;
            if !self.observer.generation(&self.status(evolution))? {
                return Ok(());
            }
            if self.seconds() >= due {
                let start = self.seconds();
                self.save(evolution)?;
                due = self.seconds()
                    + fixed.unwrap_or(
                        (Self::INTERVAL_IN_COSTS * (self.seconds() - start))
                            .max(Self::LEAST_INTERVAL),
                    );
            }
        }
    }

    fn status<'a>(&'a self, evolution: &'a Evolution) -> Status<'a> {
        let by_count = self.checkpoint.generation_limit.map_or(0.0, |limit| {
            evolution.findings.history.len() as f64 / limit as f64
        });
        let by_time = self
            .checkpoint
            .time_limit
            .map_or(0.0, |limit| self.seconds() / limit);
        Status {
            path: self.folder.as_ref().map(|folder| folder.path.as_path()),
            folder: self.folder.as_deref(),
            experiment: evolution.experiment,
            findings: &evolution.findings,
            champion: None,
            seconds: self.seconds(),
            progress: by_count.max(by_time).min(1.0),
        }
    }

    fn save(&mut self, evolution: &Evolution) -> Result<()> {
        (self.checkpoint.seconds, self.checkpoint.findings) =
            (self.seconds(), evolution.findings.clone());
        let Some(folder) = &mut self.folder else {
            return Ok(());
        };
        let (checkpoint, experiment) = (&mut *self.checkpoint, evolution.experiment);
        if checkpoint.findings.history.is_empty() {
            return Ok(());
        }
        for (name, text) in result_files(checkpoint, experiment)? {
            folder.write(name, text)?;
        }
        let next = if checkpoint.findings.solved_at.is_some() {
            &[]
        } else {
            evolution.population.as_slice()
        };
        checkpoint.population = next
            .par_iter()
            .map(|team| print(team, &experiment.vocabulary))
            .collect();
        let saved = folder.save(checkpoint);
        checkpoint
            .population
            .truncate(if checkpoint.finished { usize::MAX } else { 0 });
        saved
    }
}

/// The names and texts of the files that people read a run's results from.
pub fn result_files(
    checkpoint: &Checkpoint,
    experiment: &Experiment,
) -> Result<Vec<(&'static str, String)>> {
    // A finished run's champion stays until an extension has finished too.
    let champion = checkpoint.champion.as_ref().map(|champion| &champion.best);
    let Some(best) = champion.or(checkpoint.findings.leader()) else {
        return Ok(Vec::new());
    };
    let program = print_indented(&best.team(experiment)?, &experiment.vocabulary) + "\n";
    Ok(vec![
        (HISTORY_FILE, checkpoint.findings.table().csv()),
        (BEST_FILE, program),
    ])
}
