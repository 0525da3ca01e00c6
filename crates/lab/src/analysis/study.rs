//! The finished runs of one study, and the figures that are drawn from them.

use super::Table;
use super::stats::{self, Performance, quantile};
use crate::error::Result;
use crate::experiment::Experiment;
use crate::store::Stored;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// The figures by which runs can be compared: their champion's score and size, and their length.
pub const MEASURES: [&str; 3] = ["score", "size", "generations"];

/// One experiment's finished runs under many seeds.
pub struct Study {
    /// The study's folder.
    pub path: PathBuf,
    /// The keys and values that set it apart from the other studies of a `--vary`.
    pub varied: Vec<(String, String)>,
    /// Its runs, by rising seed. There is at least one.
    pub runs: Vec<Stored>,
}

impl Study {
    /// Reads the study at `path`, or all the studies of a `--vary` there. It is an error if any of
    /// their runs has not finished.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        crate::store::study::read_studies(path)
    }

    /// What results call it: its varied settings, or else its folder.
    pub fn name(&self) -> String {
        if self.varied.is_empty() {
            return self.path.to_string_lossy().trim_end_matches('/').into();
        }
        let assignments: Vec<String> = self
            .varied
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        assignments.join(" ")
    }

    /// The value of one of [`MEASURES`] for each run.
    pub fn values(&self, measure: &str) -> Vec<f64> {
        let value = |run: &Stored| match measure {
            "generations" => run.status().generations() as f64,
            "size" => run.status().best().map_or(0.0, |best| best.size as f64),
            _ => run.status().best().map_or(0.0, |best| best.score),
        };
        self.runs.iter().map(value).collect()
    }

    /// Koza's performance curves, up to the length of the longest run.
    pub fn performance(&self) -> Vec<Performance> {
        let population = self.experiment().settings.search.population;
        let longest_run = quantile(&self.values("generations"), 1.0) as usize;
        let solved_at: Vec<Option<usize>> = self
            .runs
            .iter()
            .map(|run| run.checkpoint.findings.solved_at)
            .collect();
        stats::performance(population, longest_run, &solved_at)
    }

    /// The performance curves, with a row for each generation.
    pub fn performance_table(&self) -> Table {
        Table::of(self.performance().into_iter().map(PerformanceRow::new))
    }

    /// The first run's experiment. The others differ from it only in seed and length.
    pub(super) fn experiment(&self) -> &Experiment {
        &self.runs[0].experiment
    }
}

/// One row of [`Study::performance_table`].
#[derive(Serialize)]
struct PerformanceRow {
    generation: usize,
    p: f64,
    p_low: f64,
    p_high: f64,
    runs_needed: Option<u64>,
    individuals: Option<u64>,
    individuals_low: Option<u64>,
    individuals_high: Option<u64>,
}

impl PerformanceRow {
    fn new(point: Performance) -> Self {
        let [p_low, p_high] = point.probability_interval;
        let [individuals_low, individuals_high] = point.individuals_interval.map(as_count);
        Self {
            generation: point.generation,
            p: point.probability,
            p_low,
            p_high,
            runs_needed: as_count(point.runs),
            individuals: as_count(point.individuals),
            individuals_low,
            individuals_high,
        }
    }
}

/// Makes a whole number an integer, so that a table shows it without decimals.
pub(super) fn as_count(value: Option<f64>) -> Option<u64> {
    value.map(|value| value as u64)
}
