//! Programs and cases in, measures out.

use crate::error::{Error, Result};
use crate::experiment::{Case, CaseId, Experiment, Search};
use crate::pilot::Compiled;
use crate::search::{Evolution, PRUNING_FACTOR};
use crate::seeds::Purpose;
use evorover_gp::Team;
use evorover_sim::Outcome;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

/// What a search may judge one episode by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    pub score: f64,
    /// The score averaged over the episode's steps.
    pub mean_score: f64,
    pub last_gain: u32,
    /// The steps that the episode was allowed.
    pub steps: u32,
    pub collisions: u64,
    /// The share of robots that crashed, plus the share of steps that were blocked.
    pub harm: f64,
    /// The steps that its robots took between them.
    pub robot_steps: u64,
}

impl Measures {
    pub fn new(outcome: &Outcome, steps: u32) -> Self {
        let crashed = outcome.halted as f64 / outcome.last_poses.len() as f64;
        Self {
            score: outcome.score(),
            mean_score: outcome.mean_score(steps),
            last_gain: outcome.last_gain(),
            steps,
            collisions: outcome.collisions,
            harm: crashed + outcome.collisions as f64 / outcome.robot_steps.max(1) as f64,
            robot_steps: outcome.robot_steps,
        }
    }

    pub fn fitness(&self, search: &Search) -> f64 {
        let finish =
            if self.score == 1.0 { 1.0 - 0.5 * f64::from(self.last_gain) / f64::from(self.steps) } else { 0.0 };
        (1.0 - search.speed_weight) * self.score + search.speed_weight * self.mean_score + search.finish_bonus * finish
            - search.collision_cost * self.harm
    }
}

/// Where a search's episodes are run and judged: threads, a cluster, or the caller's own fitness.
pub trait Evaluator: Sync {
    /// Each team's measures on each case, team by team. `length` is the share of each episode to run.
    fn measure(&self, experiment: &Experiment, teams: &[&Team], cases: &[CaseId], length: f64)
    -> Result<Vec<Measures>>;

    /// Takes a search on by at least one generation. It may do up to `generations`, for about `seconds`.
    fn advance(&self, evolution: &mut Evolution, _generations: usize, _seconds: f64) -> Result<()> {
        evolution.step()
    }

    /// Whether [`Self::fitness`] is not the experiment's. Such a run can only be resumed by another like it.
    fn has_own_fitness(&self) -> bool {
        false
    }

    /// Each team's fitness from its `episodes` measures. Higher is better.
    fn fitness(&self, experiment: &Experiment, measures: &[Measures], episodes: usize) -> Result<Vec<f64>> {
        Ok(measures
            .chunks(episodes)
            .map(|own| mean(own.iter().map(|m| m.fitness(&experiment.settings.search))))
            .collect())
    }
}

/// Summed in order, so that it is the same everywhere.
pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

/// Evaluates on the current rayon pool. One serves one experiment, under any seeds.
#[derive(Default)]
pub struct Threads {
    /// Set this to make work end with [`Error::Interrupted`].
    pub stop: Arc<AtomicBool>,
    /// Validation worlds are met again and again.
    kept: Mutex<HashMap<(u64, CaseId), Case>>,
}

impl Threads {
    /// The most walls and targets in the worlds that are kept.
    const KEPT_SIZE: usize = 400_000;

    pub fn new(stop: Arc<AtomicBool>) -> Self {
        Self { stop, kept: Mutex::default() }
    }

    pub fn check_stop(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn case(&self, experiment: &Experiment, id: CaseId) -> Result<Case> {
        let (key, kept) =
            ((experiment.settings.seed, id), || self.kept.lock().expect("no thread panics with the lock"));
        if let Some(case) = kept().get(&key) {
            return Ok(case.clone());
        }
        let case = experiment.case(id)?;
        // Robots that may face any way fill a far larger index.
        let per_wall = if experiment.robot.on_compass { 1 } else { 8 };
        let size = |case: &Case| 500 + per_wall * case.stage.world.walls.len() + case.stage.course.targets().len() / 2;
        let recurs =
            id.purpose == Purpose::Validation && id.index < PRUNING_FACTOR * experiment.settings.search.validation;
        if recurs && (kept().len() + 1) * size(&case) < Self::KEPT_SIZE {
            kept().insert(key, case.clone());
        }
        Ok(case)
    }
}

impl Evaluator for Threads {
    fn measure(
        &self,
        experiment: &Experiment,
        teams: &[&Team],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        let run = |case: &Case, compiled: &Compiled| {
            self.check_stop()?;
            let steps = (f64::from(case.steps) * length).ceil() as u32;
            Ok(Measures::new(&case.run(experiment, compiled, steps, false), steps))
        };
        if let [only] = cases {
            let case = self.case(experiment, *only)?;
            return teams.par_iter().map(|team| run(&case, &Compiled::new(team, experiment))).collect();
        }
        let compiled: Vec<Compiled> = teams.par_iter().map(|team| Compiled::new(team, experiment)).collect();
        let on_case = |&id: &CaseId| {
            let case = self.case(experiment, id)?;
            compiled.par_iter().with_max_len(2).map(|compiled| run(&case, compiled)).collect::<Result<Vec<_>>>()
        };
        let by_case: Vec<Result<Vec<Measures>>> = cases.par_iter().with_max_len(1).map(on_case).collect();
        let by_case: Vec<Vec<Measures>> = by_case.into_iter().collect::<Result<_>>()?;
        Ok((0..teams.len()).flat_map(|team| by_case.iter().map(move |all| all[team])).collect())
    }
}
