//! What a search remembers. Checkpoints store these types as JSON.

use super::Generation;
use super::generation::HistoryRow;
use super::scorer::MeanResult;
use crate::analysis::Table;
use crate::error::Result;
use crate::experiment::Experiment;
use crate::policy::parse_stored;
use evorover_gp::{Individual, node_count, print};
use serde::{Deserialize, Serialize};

/// What a search has found. With the next population, it is all that is needed to go on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchHistory {
    /// A record of each generation that has been scored.
    pub history: Vec<Generation>,
    /// The Pareto front: programs by rising size, each scoring higher than every smaller one.
    pub front: Vec<ScoredProgram>,
    pub work: Work,
    /// The first generation whose champion reached `search.stop_at`.
    pub solved_at: Option<usize>,
    /// The first generation that this release made. Earlier ones may have been validated on other
    /// worlds.
    #[serde(default)]
    pub comparable_from: usize,
}

impl SearchHistory {
    /// The fittest of the generations' champions. Of equals, it is the earliest.
    pub fn leader(&self) -> Option<&ScoredProgram> {
        self.history
            .iter()
            .map(|generation| &generation.champion)
            .min_by(|a, b| b.fitness.total_cmp(&a.fitness))
    }

    /// The table that `generations.csv` holds.
    pub fn table(&self) -> Table {
        let rows = self
            .history
            .iter()
            .enumerate()
            .map(|(number, generation)| generation.history_row(number));
        Table::with_header_of(HistoryRow::default(), rows)
    }

    /// The generations that an earlier release made, and those that this one made.
    pub(super) fn split_by_release(&self) -> (&[Generation], &[Generation]) {
        self.history
            .split_at(self.comparable_from.min(self.history.len()))
    }

    /// The record of this program, if it was the champion of one of the last few generations.
    pub(super) fn recent_champion(&self, program: &str) -> Option<&ScoredProgram> {
        const RECENT_GENERATIONS: usize = 20;

        let (_, comparable) = self.split_by_release();
        comparable
            .iter()
            .rev()
            .take(RECENT_GENERATIONS)
            .map(|generation| &generation.champion)
            .find(|champion| champion.program == program)
    }
}

/// The work that a search has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// The episodes that were scored. That includes those of duplicates, which are not simulated.
    pub episodes: u64,
    /// The steps that were simulated, over all robots.
    pub robot_steps: u64,
}

/// A program that is worth remembering, with its means on the validation cases. If the search does
/// not validate, they are from training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoredProgram {
    /// The generation that it came from.
    pub generation: usize,
    /// Its text.
    pub program: String,
    /// Its number of nodes.
    pub size: usize,
    pub score: f64,
    pub fitness: f64,
    /// The blocked moves in an average episode. Checkpoints of format 1 lack this.
    #[serde(default)]
    pub collisions: Option<f64>,
    /// The robots lost in an average episode. Checkpoints of format 1 lack this.
    #[serde(default)]
    pub crashes: Option<f64>,
}

impl ScoredProgram {
    pub(super) fn new(
        experiment: &Experiment,
        individual: &Individual,
        result: MeanResult,
        generation: usize,
    ) -> Self {
        Self {
            generation,
            program: print(individual, &experiment.vocabulary),
            size: node_count(individual),
            score: result.score,
            fitness: result.fitness,
            collisions: Some(result.collisions),
            crashes: Some(result.crashes),
        }
    }

    /// Its collisions and crashes in a sentence, if they were kept.
    pub fn contact(&self) -> Option<String> {
        let collisions = self.collisions?;
        let crashes = self.crashes?;
        Some(format!(
            "The champion has {collisions:.2} collisions and {crashes:.2} crashes an episode."
        ))
    }

    /// Its trees.
    pub fn team(&self, experiment: &Experiment) -> Result<Individual> {
        parse_stored(&self.program, experiment)
    }
}

/// Adds candidates to a Pareto front, and keeps those that score higher than every program that is
/// no larger.
pub fn extend_front(
    front: &mut Vec<ScoredProgram>,
    candidates: impl IntoIterator<Item = ScoredProgram>,
) {
    front.extend(candidates);
    front.sort_by(|a, b| a.size.cmp(&b.size).then(b.score.total_cmp(&a.score)));

    let mut best_so_far = f64::MIN;
    front.retain(|program| {
        let is_higher = program.score > best_so_far;
        best_so_far = best_so_far.max(program.score);
        is_higher
    });
}
