//! What is kept of each generation.

use super::race::{MeanResult, Standings};
use super::{SearchHistory, Work};
use crate::error::Result;
use crate::experiment::Experiment;
use crate::stats::mean;
use crate::table::Table;
use evorover_gp::{Individual, node_count};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// A program that was worth remembering. Its marks are from the validation worlds if there are any, else from
/// training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoredProgram {
    pub generation: usize,
    pub program: String,
    pub size: usize,
    pub score: f64,
    pub fitness: f64,
    /// Blocked steps, and robots lost, in an average episode. Format 1 did not keep them.
    #[serde(default)]
    pub collisions: Option<f64>,
    #[serde(default)]
    pub crashes: Option<f64>,
}

/// Scores and fitness are the best, mean and worst of the round that every program ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    pub score: [f64; 3],
    pub fitness: [f64; 3],
    pub mean_size: f64,
    /// How many programs scored 0, then up to each equal step to 1.
    pub histogram: Vec<u32>,
    pub champion: ScoredProgram,
    /// From the start of the run.
    pub work: Work,
}

impl Generation {
    pub(super) fn new(
        experiment: &Experiment,
        population: &[Individual],
        standings: &Standings,
        champion: ScoredProgram,
        work: Work,
    ) -> Self {
        let spread = |of: fn(&MeanResult) -> f64| {
            let values = || standings.first.iter().map(of);
            [
                values().fold(f64::MIN, f64::max),
                mean(values()),
                values().fold(f64::MAX, f64::min),
            ]
        };
        let hits = experiment.settings.search.hits;
        let bins = if (10..=100).contains(&hits) { hits } else { 20 };
        let mut histogram = vec![0; bins + 1];
        standings.first.iter().for_each(|mark| {
            histogram[((mark.score * bins as f64 - 1e-9).ceil() as usize).min(bins)] += 1
        });
        Self {
            score: spread(|mark| mark.score),
            fitness: spread(|mark| mark.fitness),
            mean_size: mean(population.iter().map(|team| node_count(team) as f64)),
            histogram,
            champion,
            work,
        }
    }

    /// The columns of `generations.csv`.
    pub const COLUMNS: [&str; 14] = [
        "generation",
        "best_score",
        "mean_score",
        "worst_score",
        "best_fitness",
        "mean_fitness",
        "worst_fitness",
        "zero_share",
        "mean_size",
        "champion_size",
        "champion_score",
        "champion_fitness",
        "episodes",
        "robot_steps",
    ];

    pub fn row(&self, number: usize) -> [f64; 14] {
        let ([a, b, c], [d, e, f], champion) = (self.score, self.fitness, &self.champion);
        let zero_share =
            f64::from(self.histogram[0]) / f64::from(self.histogram.iter().sum::<u32>());
        let (episodes, robot_steps) = (self.work.episodes as f64, self.work.robot_steps as f64);
        let row = [
            number as f64,
            a,
            b,
            c,
            d,
            e,
            f,
            zero_share,
            self.mean_size,
            champion.size as f64,
            champion.score,
            champion.fitness,
            episodes,
            robot_steps,
        ];
        row.map(|value| {
            if value.fract() == 0.0 {
                value
            } else {
                (value * 1e6).round() / 1e6
            }
        })
    }
}

/// Keeps the members that score higher than every one that is no larger.
pub(super) fn extend_front(
    front: &mut Vec<ScoredProgram>,
    members: impl IntoIterator<Item = ScoredProgram>,
) {
    front.extend(members);
    front.sort_by(|a, b| a.size.cmp(&b.size).then(b.score.total_cmp(&a.score)));
    let mut best = f64::MIN;
    front.retain(|member| {
        let higher = member.score > best;
        best = best.max(member.score);
        higher
    });
}

impl ScoredProgram {
    /// Its collisions and crashes in a sentence, if they were kept.
    pub fn contact(&self) -> Option<String> {
        Some(format!(
            "The champion has {:.2} collisions and {:.2} crashes an episode.",
            self.collisions?, self.crashes?
        ))
    }

    pub fn team(&self, experiment: &Experiment) -> Result<Individual> {
        Ok(experiment
            .parse_stored(std::slice::from_ref(&self.program))?
            .remove(0))
    }
}

impl SearchHistory {
    /// The fittest generation champion so far; the earliest, of equals.
    pub fn leader(&self) -> Option<&ScoredProgram> {
        self.history
            .iter()
            .map(|generation| &generation.champion)
            .min_by(|a, b| b.fitness.total_cmp(&a.fitness))
    }

    /// What `generations.csv` holds.
    pub fn table(&self) -> Table {
        let cell = |value: f64| {
            if value.fract() == 0.0 {
                json!(value as i64)
            } else {
                json!(value)
            }
        };
        Table::new(
            Generation::COLUMNS,
            self.history
                .iter()
                .enumerate()
                .map(|(i, generation)| generation.row(i).map(cell).to_vec()),
        )
    }
}
