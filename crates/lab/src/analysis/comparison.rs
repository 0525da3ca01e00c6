//! Tests whether studies differ. The unit of the test is the run, never the episode.

use super::stats::{holm, quantile, rank_test};
use super::{Study, Table};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::store::Stored;
use serde::Serialize;

/// A Mann-Whitney U test for each pair of studies.
pub struct Comparison {
    /// A row for each pair.
    pub table: Table,
    /// How the studies differ besides their search, which a reader must know.
    pub notes: Vec<String>,
}

impl Comparison {
    /// Compares studies by one of [`MEASURES`](super::MEASURES).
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

        let mut rows = Vec::new();
        for (index, a) in studies.iter().enumerate() {
            for b in &studies[index + 1..] {
                rows.push(PairRow::new(a, b, measure));
            }
        }

        let p_values: Vec<f64> = rows.iter().map(|row| row.p).collect();
        for (row, corrected) in rows.iter_mut().zip(holm(&p_values)) {
            row.p_holm = corrected;
        }
        Ok(Self {
            table: Table::of(rows),
            notes: note_on_differences(studies).into_iter().collect(),
        })
    }
}

/// The test of one pair of studies.
#[derive(Serialize)]
struct PairRow<'a> {
    a: String,
    b: String,
    measure: &'a str,
    median_a: f64,
    median_b: f64,
    u: f64,
    effect_a12: f64,
    p: f64,
    /// `p` after Holm's correction over all the pairs.
    p_holm: f64,
}

impl<'a> PairRow<'a> {
    /// The row as if this were the only pair, so that its p-value needs no correction.
    fn new(a: &Study, b: &Study, measure: &'a str) -> Self {
        let [values_a, values_b] = if measure == "generations" {
            censored_generations([a, b])
        } else {
            [a.values(measure), b.values(measure)]
        };
        let test = rank_test(&values_a, &values_b);
        Self {
            a: a.name(),
            b: b.name(),
            measure,
            median_a: quantile(&values_a, 0.5),
            median_b: quantile(&values_b, 0.5),
            u: test.u,
            effect_a12: test.effect,
            p: test.p,
            p_holm: test.p,
        }
    }
}

/// The generations that each run of two studies took to be solved.
///
/// An unsolved run might have been solved at any later time. So it counts as infinite, and so does
/// every run that took longer than the shortest unsolved run was given.
fn censored_generations(studies: [&Study; 2]) -> [Vec<f64>; 2] {
    let horizon = studies
        .iter()
        .flat_map(|study| &study.runs)
        .map(Stored::status)
        .filter(|status| !status.is_solved())
        .map(|status| status.generations())
        .min()
        .unwrap_or(usize::MAX);

    let censored = |run: &Stored| {
        let status = run.status();
        if status.is_solved() && status.generations() <= horizon {
            status.generations() as f64
        } else {
            f64::INFINITY
        }
    };
    studies.map(|study| study.runs.iter().map(censored).collect())
}

/// A part of an experiment that changes what its scores mean.
struct Aspect {
    name: &'static str,
    is_same: fn(&Experiment, &Experiment) -> bool,
}

const ASPECTS: [Aspect; 6] = [
    Aspect {
        name: "robot",
        is_same: Experiment::has_robot_of,
    },
    Aspect {
        name: "team",
        is_same: |a, b| {
            a.settings.team.size == b.settings.team.size
                && a.settings.team.starts == b.settings.team.starts
        },
    },
    Aspect {
        name: "steps",
        is_same: |a, b| a.settings.task.steps == b.settings.task.steps,
    },
    Aspect {
        name: "task",
        is_same: |a, b| a.task == b.task,
    },
    Aspect {
        name: "worlds",
        is_same: |a, b| {
            a.origins() == b.origins()
                && a.settings.world.generators() == b.settings.world.generators()
        },
    },
    Aspect {
        name: "validation, so some scores are from training and some from tests",
        is_same: |a, b| (a.settings.search.validation > 0) == (b.settings.search.validation > 0),
    },
];

/// A note on whatever puts the studies' scores on different scales.
fn note_on_differences(studies: &[Study]) -> Option<String> {
    let first = studies[0].experiment();
    let mut differing = Vec::new();
    for Aspect { name, is_same } in ASPECTS {
        if !studies
            .iter()
            .all(|study| is_same(first, study.experiment()))
        {
            differing.push(name);
        }
    }

    if differing.is_empty() {
        return None;
    }
    Some(format!(
        "These studies differ in {}. Each is scored under its own settings; \
         for one scale, `eval` the champions together.",
        differing.join(" and ")
    ))
}
