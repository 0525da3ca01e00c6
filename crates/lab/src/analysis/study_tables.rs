//! Tables that put runs and studies side by side.

use super::stats::{self, quantile};
use super::study::as_count;
use super::{Study, Table};
use crate::search::ScoredProgram;
use crate::store::Stored;
use serde::Serialize;
use serde_json::{Map, Value, json};

/// A row for each run of each study. The first columns are the keys that the studies vary.
pub fn results_table(studies: &[Study]) -> Table {
    let mut no_values = Map::new();
    for (key, _) in studies.iter().flat_map(|study| &study.varied) {
        no_values.insert(key.clone(), Value::Null);
    }

    let mut rows = Vec::new();
    for study in studies {
        let mut varied = no_values.clone();
        for (key, value) in &study.varied {
            varied[key] = value.as_str().into();
        }
        rows.extend(
            study
                .runs
                .iter()
                .map(|run| RunRow::new(run, varied.clone())),
        );
    }
    Table::of(rows)
}

/// A row for each study.
pub fn summary_table(studies: &[Study]) -> Table {
    Table::of(studies.iter().map(StudyRow::new))
}

/// The JSON of a command that ran studies. It has the effort and the performance curves only if
/// there is exactly one study.
pub fn studies_json(studies: &[Study]) -> Value {
    let runs: Vec<Value> = studies
        .iter()
        .flat_map(|study| &study.runs)
        .map(|run| run.status().json())
        .collect();
    let only_study = match studies {
        [study] => Some(study),
        _ => None,
    };
    json!({
        "runs": runs,
        "effort": only_study.and_then(|study| StudyRow::new(study).effort),
        "studies": summary_table(studies).json(),
        "performance": only_study.map(|study| study.performance_table().json()),
    })
}

/// One row of [`results_table`]. The score, size, collisions and crashes are the champion's.
#[derive(Serialize)]
struct RunRow {
    #[serde(flatten)]
    varied: Map<String, Value>,
    seed: u64,
    score: Option<f64>,
    size: Option<usize>,
    solved: bool,
    generations: usize,
    evaluations: usize,
    robot_steps: u64,
    seconds: f64,
    collisions: Option<f64>,
    crashes: Option<f64>,
}

impl RunRow {
    fn new(run: &Stored, varied: Map<String, Value>) -> Self {
        let status = run.status();
        let best = status.best();
        Self {
            varied,
            seed: run.experiment.settings.seed,
            score: best.map(|best| best.score),
            size: best.map(|best| best.size),
            solved: status.is_solved(),
            generations: status.generations(),
            evaluations: status.evaluations(),
            robot_steps: status.work().robot_steps,
            seconds: status.seconds,
            collisions: best.and_then(|best| best.collisions),
            crashes: best.and_then(|best| best.crashes),
        }
    }
}

/// One row of [`summary_table`]. The size, generations, collisions and crashes are medians.
#[derive(Serialize)]
struct StudyRow {
    study: String,
    runs: usize,
    solved: usize,
    /// The median of the champions' scores, and then its quartiles.
    median: f64,
    q1: f64,
    q3: f64,
    size: u64,
    generations: u64,
    /// Koza's computational effort, and then the ends of its interval.
    effort: Option<u64>,
    effort_low: Option<u64>,
    effort_high: Option<u64>,
    collisions: Option<f64>,
    crashes: Option<f64>,
}

impl StudyRow {
    fn new(study: &Study) -> Self {
        let scores = study.values("score");
        let rounded_median = |measure| quantile(&study.values(measure), 0.5).round() as u64;
        let effort = stats::effort(&study.performance());
        let [effort_low, effort_high] =
            effort.map_or([None; 2], |point| point.individuals_interval);
        Self {
            study: study.name(),
            runs: study.runs.len(),
            solved: study
                .runs
                .iter()
                .filter(|run| run.status().is_solved())
                .count(),
            median: quantile(&scores, 0.5),
            q1: quantile(&scores, 0.25),
            q3: quantile(&scores, 0.75),
            size: rounded_median("size"),
            generations: rounded_median("generations"),
            effort: as_count(effort.and_then(|point| point.individuals)),
            effort_low: as_count(effort_low),
            effort_high: as_count(effort_high),
            collisions: median_of_champions(study, |champion| champion.collisions),
            crashes: median_of_champions(study, |champion| champion.crashes),
        }
    }
}

/// The median of a figure over a study's champions, if they all have it.
fn median_of_champions(study: &Study, figure: fn(&ScoredProgram) -> Option<f64>) -> Option<f64> {
    let values: Vec<f64> = study
        .runs
        .iter()
        .filter_map(|run| run.checkpoint.champion.as_ref())
        .map(|champion| figure(&champion.best))
        .collect::<Option<_>>()?;
    (!values.is_empty()).then(|| quantile(&values, 0.5))
}
