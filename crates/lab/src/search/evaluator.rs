//! Programs and cases in, measures out.

use super::Evolution;
use crate::error::Result;
use crate::experiment::{CaseId, Experiment, Search};
use crate::stats::mean;
use evorover_gp::Individual;
use evorover_sim::Outcome;
use serde::{Deserialize, Serialize};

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
    /// Robots that a collision stopped for good.
    pub crashes: u64,
    /// The share of robots that crashed, plus the share of steps that were blocked.
    pub collision_rate: f64,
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
            crashes: outcome.halted as u64,
            collision_rate: crashed
                + outcome.collisions as f64
                    / (outcome.robot_steps + u64::from(outcome.skipped_steps)).max(1) as f64,
            robot_steps: outcome.robot_steps,
        }
    }

    /// The measures that a custom fitness is given, by the names that Python has for them.
    pub const COLUMNS: [(&str, fn(&Self) -> f64); 6] = [
        ("scores", |episode| episode.score),
        ("mean_scores", |episode| episode.mean_score),
        ("last_gain", |episode| episode.last_gain.into()),
        ("collisions", |episode| episode.collisions as f64),
        ("crashes", |episode| episode.crashes as f64),
        ("robot_steps", |episode| episode.robot_steps as f64),
    ];

    pub fn fitness(&self, search: &Search) -> f64 {
        let finish = if self.score == 1.0 {
            1.0 - 0.5 * f64::from(self.last_gain) / f64::from(self.steps)
        } else {
            0.0
        };
        (1.0 - search.speed_weight) * self.score
            + search.speed_weight * self.mean_score
            + search.finish_bonus * finish
            - search.collision_cost * self.collision_rate
    }
}

/// Where a search's episodes are run and judged: threads, a cluster, or the caller's own fitness.
pub trait Evaluator: Sync {
    /// Each team's measures on each case, team by team. `length` is the share of each episode to run.
    fn measure(
        &self,
        experiment: &Experiment,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>>;

    /// Takes a search on by at least one generation. It may do up to `generations`, for about `seconds`.
    fn advance(&self, evolution: &mut Evolution, _generations: usize, _seconds: f64) -> Result<()> {
        evolution.step()
    }

    /// Whether [`Self::fitness`] is not the experiment's. Such a run can only be resumed by another like it.
    fn has_own_fitness(&self) -> bool {
        false
    }

    /// Each team's fitness from its `episodes` measures. Higher is better.
    fn fitness(
        &self,
        experiment: &Experiment,
        measures: &[Measures],
        episodes: usize,
    ) -> Result<Vec<f64>> {
        Ok(measures
            .chunks(episodes)
            .map(|own| mean(own.iter().map(|m| m.fitness(&experiment.settings.search))))
            .collect())
    }
}
