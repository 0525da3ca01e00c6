//! The interface between a search and whatever runs its episodes.

use super::Measures;
use crate::analysis::stats::mean;
use crate::error::Result;
use crate::experiment::{CaseId, Experiment};
use crate::search::Evolution;
use evorover_gp::Individual;

/// Runs and judges a search's episodes: on threads, on a cluster, or with a caller's own fitness.
pub trait Evaluator: Sync {
    /// Runs each of `teams` on each of `cases`, for the share `length` of a whole episode.
    ///
    /// The result holds all of the first team's measures, then all of the second's, and so on.
    fn measure(
        &self,
        experiment: &Experiment,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>>;

    /// Takes a search on by at least one generation. It may do up to `generations` of them, for
    /// about `seconds`.
    fn advance(&self, evolution: &mut Evolution, _generations: usize, _seconds: f64) -> Result<()> {
        evolution.step()
    }

    /// Whether [`Self::fitness`] is overridden. A run that began with such an evaluator can be
    /// resumed only by another like it.
    fn has_own_fitness(&self) -> bool {
        false
    }

    /// The fitness of each team, from its `episodes` consecutive measures. Higher is better.
    fn fitness(
        &self,
        experiment: &Experiment,
        measures: &[Measures],
        episodes: usize,
    ) -> Result<Vec<f64>> {
        let search = &experiment.settings.search;
        let mean_fitness =
            |team: &[Measures]| mean(team.iter().map(|episode| episode.fitness(search)));
        Ok(measures.chunks(episodes).map(mean_fitness).collect())
    }
}
