//! Studies side by side.

use super::Study;
use crate::stats::{self, quantile};
use crate::table::Table;
use serde_json::{Value, json};

/// A row for each run.
pub fn results_table(studies: &[Study]) -> Table {
    let mut keys: Vec<&str> = Vec::new();
    for (key, _) in studies.iter().flat_map(|study| &study.varied) {
        if !keys.contains(&key.as_str()) {
            keys.push(key);
        }
    }
    let rows = studies.iter().flat_map(|study| {
        study.runs.iter().map(|run| {
            let run = run.status().json();
            let own = [
                &run["seed"],
                &run["best"]["score"],
                &run["best"]["size"],
                &run["solved"],
                &run["generations"],
                &run["evaluations"],
                &run["robot_steps"],
                &run["seconds"],
                &run["best"]["collisions"],
                &run["best"]["crashes"],
            ];
            let value = |key: &&str| {
                json!(
                    study
                        .varied
                        .iter()
                        .find(|varied| varied.0 == *key)
                        .map(|varied| &varied.1)
                )
            };
            keys.iter()
                .map(value)
                .chain(own.map(Value::clone))
                .collect()
        })
    });
    Table::new(
        keys.iter().copied().chain([
            "seed",
            "score",
            "size",
            "solved",
            "generations",
            "evaluations",
            "robot_steps",
            "seconds",
            "collisions",
            "crashes",
        ]),
        rows,
    )
}

/// A row for each study.
pub fn summary_table(studies: &[Study]) -> Table {
    let row = |study: &Study| {
        let (scores, effort) = (study.values("score"), stats::effort(&study.performance()));
        let solved = study
            .runs
            .iter()
            .filter(|run| run.checkpoint.findings.solved_at.is_some())
            .count();
        let mut row = vec![json!(study.name()), json!(scores.len()), json!(solved)];
        row.extend([0.5, 0.25, 0.75].map(|share| json!(quantile(&scores, share))));
        row.extend(
            ["size", "generations"]
                .map(|measure| json!(quantile(&study.values(measure), 0.5).round() as u64)),
        );
        let efforts = effort.map_or([None; 3], |effort| {
            [
                effort.individuals,
                effort.individuals_interval[0],
                effort.individuals_interval[1],
            ]
        });
        row.extend(efforts.map(|count| json!(count.map(|count| count as u64))));
        let champions = || {
            study
                .runs
                .iter()
                .filter_map(|run| run.checkpoint.champion.as_ref())
                .map(|champion| &champion.best)
        };
        let counts: [Option<Vec<f64>>; 2] = [
            champions().map(|best| best.collisions).collect(),
            champions().map(|best| best.crashes).collect(),
        ];
        row.extend(counts.map(|counts| {
            json!(
                counts
                    .filter(|counts| !counts.is_empty())
                    .map(|counts| quantile(&counts, 0.5))
            )
        }));
        row
    };
    Table::new(
        [
            "study",
            "runs",
            "solved",
            "median",
            "q1",
            "q3",
            "size",
            "generations",
            "effort",
            "effort_low",
            "effort_high",
            "collisions",
            "crashes",
        ],
        studies.iter().map(row),
    )
}

pub fn studies_json(studies: &[Study]) -> Value {
    let runs: Vec<Value> = studies
        .iter()
        .flat_map(|study| &study.runs)
        .map(|run| run.status().json())
        .collect();
    let summary = summary_table(studies).json();
    let (effort, performance) = if let [only] = studies {
        (
            summary[0]["effort"].clone(),
            only.performance_table().json(),
        )
    } else {
        Default::default()
    };
    json!({"runs": runs, "effort": effort, "studies": summary, "performance": performance})
}
