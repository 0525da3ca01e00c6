//! The statistics that are kept of each generation, and their row in `generations.csv`.

use super::race::Standings;
use super::scorer::MeanResult;
use super::{ScoredProgram, Work};
use crate::analysis::stats::mean;
use crate::config::Search;
use evorover_gp::{Individual, node_count};
use serde::{Deserialize, Serialize, Serializer};

/// The record of one generation. Its statistics are from the race's first round, which every
/// individual ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    /// The best, mean and worst score.
    pub score: [f64; 3],
    /// The best, mean and worst fitness.
    pub fitness: [f64; 3],
    /// The mean number of nodes in an individual.
    pub mean_size: f64,
    /// How many individuals scored 0, and then how many fell in each equal bin up to 1.
    pub histogram: Vec<u32>,
    /// The winner of the race.
    pub champion: ScoredProgram,
    /// The work from the start of the run to the end of this generation.
    pub work: Work,
}

impl Generation {
    /// The columns of `generations.csv`.
    pub const COLUMNS: [&str; COLUMN_COUNT] = HistoryRow::NAMES;

    pub(super) fn new(
        search: &Search,
        population: &[Individual],
        standings: &Standings,
        champion: ScoredProgram,
        work: Work,
    ) -> Self {
        let results = &standings.first_round;
        Self {
            score: best_mean_worst(results.iter().map(|result| result.score)),
            fitness: best_mean_worst(results.iter().map(|result| result.fitness)),
            mean_size: mean(population.iter().map(|trees| node_count(trees) as f64)),
            histogram: score_histogram(results, search.hits),
            champion,
            work,
        }
    }

    /// The values under [`Self::COLUMNS`], given which generation this is.
    pub fn row(&self, number: usize) -> [f64; COLUMN_COUNT] {
        self.history_row(number).values()
    }

    pub(super) fn history_row(&self, number: usize) -> HistoryRow {
        let [best_score, mean_score, worst_score] = self.score;
        let [best_fitness, mean_fitness, worst_fitness] = self.fitness;
        let population: u32 = self.histogram.iter().sum();
        HistoryRow {
            generation: number as f64,
            best_score,
            mean_score,
            worst_score,
            best_fitness,
            mean_fitness,
            worst_fitness,
            zero_share: f64::from(self.histogram[0]) / f64::from(population),
            mean_size: self.mean_size,
            champion_size: self.champion.size as f64,
            champion_score: self.champion.score,
            champion_fitness: self.champion.fitness,
            episodes: self.work.episodes as f64,
            robot_steps: self.work.robot_steps as f64,
        }
    }
}

fn best_mean_worst(values: impl ExactSizeIterator<Item = f64> + Clone) -> [f64; 3] {
    let best = values.clone().fold(f64::MIN, f64::max);
    let worst = values.clone().fold(f64::MAX, f64::min);
    [best, mean(values), worst]
}

/// With a convenient number of `hits`, each bin is one hit, as in Koza's hits histograms.
fn score_histogram(results: &[MeanResult], hits: usize) -> Vec<u32> {
    let bins = if (10..=100).contains(&hits) { hits } else { 20 };
    let mut histogram = vec![0; bins + 1];
    for result in results {
        // The small offset keeps rounding from lifting a score on a bin's edge into the next bin.
        let bin = (result.score * bins as f64 - 1e-9).ceil() as usize;
        histogram[bin.min(bins)] += 1;
    }
    histogram
}

/// Defines [`HistoryRow`], and its names and values as arrays, from one list of columns.
macro_rules! history_row {
    ($($column:ident),* $(,)?) => {
        const COLUMN_COUNT: usize = [$(stringify!($column)),*].len();

        /// One row of `generations.csv`.
        #[derive(Default, Serialize)]
        pub struct HistoryRow {
            $(#[serde(serialize_with = "serialize_cell")] $column: f64),*
        }

        impl HistoryRow {
            const NAMES: [&str; COLUMN_COUNT] = [$(stringify!($column)),*];

            fn values(&self) -> [f64; COLUMN_COUNT] {
                [$(round_cell(self.$column)),*]
            }
        }
    };
}

history_row![
    generation,
    best_score,
    mean_score,
    worst_score,
    best_fitness,
    mean_fitness,
    worst_fitness,
    zero_share,
    mean_size,
    champion_size,
    champion_score,
    champion_fitness,
    episodes,
    robot_steps,
];

/// Rounds to six decimals. A whole number is left alone, since scaling a large count is inexact.
fn round_cell(value: f64) -> f64 {
    if value.fract() == 0.0 {
        value
    } else {
        (value * 1e6).round() / 1e6
    }
}

/// Writes a rounded value, with no decimal point if it is whole.
fn serialize_cell<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    let rounded = round_cell(*value);
    if rounded.fract() == 0.0 {
        serializer.serialize_i64(rounded as i64)
    } else {
        serializer.serialize_f64(rounded)
    }
}
