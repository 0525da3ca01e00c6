//! Studies: one experiment under many seeds, each run in its own `seed-N` folder.

mod batch;
mod comparison;
mod plan;
mod tables;

pub use batch::{Job, restore_variants, study_folders};
pub use comparison::{Comparison, MEASURES};
pub use plan::{MAX_RUNS, StudyPlan};
pub use tables::{results_table, studies_json, summary_table};

use crate::error::{Error, Result};
use crate::experiment::Origin;
use crate::folder::{Folder, Stored};
use crate::stats::{self, Performance, quantile};
use crate::table::Table;
use batch::Batch;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// The finished runs of one study, by seed.
pub struct Study {
    pub path: PathBuf,
    pub varied: Vec<(String, String)>,
    pub runs: Vec<Stored>,
}

/// The first key at which two trees of settings differ.
fn difference(a: &Value, b: &Value) -> Option<String> {
    match a.as_object() {
        Some(table) => table
            .iter()
            .find_map(|(key, value)| Some(format!(".{key}{}", difference(value, &b[key])?))),
        None => (a != b).then(String::new),
    }
}

impl Study {
    /// The studies at `path`: one, or those of a `--vary`.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let folders = study_folders(path)?;
        if folders.is_empty() {
            return Err(Error::Input(format!(
                "{} is not a study: it has no seed-N folders; make one with `evorover run --seeds`",
                path.display()
            )));
        }
        let read = |folder: &PathBuf| {
            let study = Self::read(folder)?;
            if study.runs.is_empty() {
                let fix = format!(
                    "put it back, or have `evorover resume {}` run it again",
                    path.display()
                );
                return Err(Error::Input(format!(
                    "{} is missing or has no runs; {fix}",
                    folder.display()
                )));
            }
            Ok(study)
        };
        folders.iter().map(read).collect()
    }

    /// Leaving an unfinished run out would bias the study toward the runs that end soonest, so it is an error.
    fn read(path: &Path) -> Result<Self> {
        let mut runs: Vec<Stored> = Vec::new();
        for job in Job::list(path)? {
            let run = Folder::is_run(&job.path())
                .then(|| Stored::read(&job.path()))
                .transpose()?
                .filter(|run| run.checkpoint.finished);
            let unfinished = || {
                Error::Input(format!(
                    "{} has not finished; finish it with `evorover resume {}`",
                    job.path().display(),
                    path.display()
                ))
            };
            let mut run = run.ok_or_else(unfinished)?;
            run.checkpoint.population = Vec::new();
            if run.experiment.settings.seed != job.seed {
                return Err(Error::Input(format!(
                    "{} holds the run of seed {}",
                    run.path.display(),
                    run.experiment.settings.seed
                )));
            }
            if let Some(first) = runs.first() {
                let [a, b] = [first, &run].map(|run| {
                    let mut settings = run.experiment.settings.clone();
                    (settings.seed, settings.search.generations, settings.version) = (0, None, None);
                    settings.world.maps.clear();
                    settings.baselines.clear();
                    settings.robot_defaults = None;
                    let maps: Vec<&Origin> = run.experiment.sources.iter().map(|source| &source.origin).collect();
                    let maps = crc32fast::hash(&serde_json::to_vec(&maps).expect("plans are plain data"));
                    json!({"settings": settings, "maps": maps, "own_fitness": run.checkpoint.own_fitness})
                });
                if let Some(key) = difference(&a, &b) {
                    let (key, first) = (
                        key.trim_start_matches(".settings").trim_start_matches('.'),
                        first.path.display(),
                    );
                    return Err(Error::Input(format!(
                        "{first} and {} are not one study: they differ in `{key}`",
                        run.path.display()
                    )));
                }
                // What is equal is shared, since a study may have thousands of runs.
                run.experiment.sources = first.experiment.sources.clone();
                run.experiment.vocabulary = first.experiment.vocabulary.clone();
                run.experiment.robot = first.experiment.robot.clone();
            }
            runs.push(run);
        }
        Ok(Self {
            path: path.into(),
            varied: Batch::read(path)?.varied,
            runs,
        })
    }

    pub fn name(&self) -> String {
        let varied: Vec<String> = self
            .varied
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        if varied.is_empty() {
            self.path.to_string_lossy().trim_end_matches('/').into()
        } else {
            varied.join(" ")
        }
    }

    /// One figure of [`MEASURES`] for each run.
    pub fn values(&self, measure: &str) -> Vec<f64> {
        let value = |run: &Stored| match measure {
            "generations" => run.checkpoint.findings.history.len() as f64,
            "size" => run.status().best().map_or(0.0, |best| best.size as f64),
            _ => run.status().best().map_or(0.0, |best| best.score),
        };
        self.runs.iter().map(value).collect()
    }

    pub fn performance(&self) -> Vec<Performance> {
        let solved: Vec<Option<usize>> = self
            .runs
            .iter()
            .map(|run| run.checkpoint.findings.solved_at)
            .collect();
        stats::performance(
            self.runs[0].experiment.settings.search.population,
            quantile(&self.values("generations"), 1.0) as usize,
            &solved,
        )
    }

    pub fn performance_table(&self) -> Table {
        let count = |value: Option<f64>| json!(value.map(|value| value as u64));
        let row = |point: Performance| {
            let ([low, high], [least, most]) =
                (point.probability_interval, point.individuals_interval);
            vec![
                json!(point.generation),
                json!(point.probability),
                json!(low),
                json!(high),
                count(point.runs),
                count(point.individuals),
                count(least),
                count(most),
            ]
        };
        Table::new(
            [
                "generation",
                "p",
                "p_low",
                "p_high",
                "runs_needed",
                "individuals",
                "individuals_low",
                "individuals_high",
            ],
            self.performance().into_iter().map(row),
        )
    }
}
