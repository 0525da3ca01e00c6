//! Tests whether studies differ. The run is the unit, never the episode.

use super::Study;
use crate::error::{Error, Result};
use crate::experiment::{Experiment, Origin};
use crate::folder::Stored;
use crate::stats::{holm, quantile, rank_test};
use crate::table::Table;
use serde_json::json;

/// What runs can be compared by.
pub const MEASURES: [&str; 3] = ["score", "size", "generations"];

/// A rank test for each pair of studies.
pub struct Comparison {
    pub table: Table,
    /// How the studies differ besides their search, which a reader must know.
    pub notes: Vec<String>,
}

impl Comparison {
    /// Compares studies by one of [`MEASURES`].
    pub fn new(studies: &[Study], measure: &str) -> Result<Self> {
        if studies.len() < 2 {
            return Err(Error::Input("comparing needs two or more studies".into()));
        }
        if let Some(study) = studies.iter().find(|study| study.runs.len() < 2) {
            return Err(Error::Input(format!(
                "{} has one run, and a rank test needs several; use --seeds",
                study.name()
            )));
        }
        let pairs = (0..studies.len())
            .flat_map(|a| (a + 1..studies.len()).map(move |b| [&studies[a], &studies[b]]));
        let samples: Vec<_> = pairs
            .map(|pair| (pair, values_to_rank(pair, measure)))
            .collect();
        let tests: Vec<_> = samples.iter().map(|(_, [a, b])| rank_test(a, b)).collect();
        let corrected = holm(&tests.iter().map(|test| test.p).collect::<Vec<_>>());
        let rows = samples.iter().zip(tests).zip(corrected).map(
            |((([a, b], values), test), corrected)| {
                let median = |study: usize| json!(quantile(&values[study], 0.5));
                vec![
                    json!(a.name()),
                    json!(b.name()),
                    json!(measure),
                    median(0),
                    median(1),
                    json!(test.u),
                    json!(test.effect),
                    json!(test.p),
                    json!(corrected),
                ]
            },
        );
        let table = Table::new(
            [
                "a",
                "b",
                "measure",
                "median_a",
                "median_b",
                "u",
                "effect_a12",
                "p",
                "p_holm",
            ],
            rows,
        );
        Ok(Self {
            table,
            notes: differences(studies).into_iter().collect(),
        })
    }
}

/// The values of two studies. By generations, a run that was never solved ties with every one that took longer than it
/// was given, behind all the others.
fn values_to_rank(pair: [&Study; 2], measure: &str) -> [Vec<f64>; 2] {
    let is_cut_off =
        |run: &&Stored| measure == "generations" && run.checkpoint.findings.solved_at.is_none();
    let cut_off = pair.iter().flat_map(|study| &study.runs).filter(is_cut_off);
    let horizon = cut_off
        .map(|run| run.checkpoint.findings.history.len() as f64)
        .fold(f64::INFINITY, f64::min);
    let censored = |(value, run): (f64, &Stored)| {
        if value > horizon || is_cut_off(&run) {
            f64::INFINITY
        } else {
            value
        }
    };
    pair.map(|study| {
        study
            .values(measure)
            .into_iter()
            .zip(&study.runs)
            .map(censored)
            .collect()
    })
}

/// A note on whatever puts the studies' scores on different scales.
fn differences(studies: &[Study]) -> Option<String> {
    type IsSame = fn(&Experiment, &Experiment) -> bool;
    let aspects: [(&str, IsSame); 6] = [
        ("robot", Experiment::has_robot_of),
        ("team", |a, b| {
            a.settings.team.size == b.settings.team.size
                && a.settings.team.starts == b.settings.team.starts
        }),
        ("steps", |a, b| {
            a.settings.task.steps == b.settings.task.steps
        }),
        ("task", |a, b| a.task == b.task),
        ("worlds", |a, b| {
            origins(a) == origins(b)
                && a.settings.world.generators() == b.settings.world.generators()
        }),
        (
            "validation, so some scores are from training and some from tests",
            |a, b| (a.settings.search.validation > 0) == (b.settings.search.validation > 0),
        ),
    ];
    let first = &studies[0].runs[0].experiment;
    let differs = |is_same: IsSame| {
        studies
            .iter()
            .any(|study| !is_same(first, &study.runs[0].experiment))
    };
    let differing: Vec<&str> = aspects
        .into_iter()
        .filter(|aspect| differs(aspect.1))
        .map(|aspect| aspect.0)
        .collect();
    let advice =
        "Each is scored under its own settings; for one scale, `eval` the champions together.";
    (!differing.is_empty()).then(|| {
        format!(
            "These studies differ in {}. {advice}",
            differing.join(" and ")
        )
    })
}

fn origins(experiment: &Experiment) -> Vec<&Origin> {
    experiment
        .sources
        .iter()
        .map(|source| &source.origin)
        .collect()
}
