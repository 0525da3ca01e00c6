//! Studies side by side.

use super::Study;
use crate::stats::{self, holm, quantile, rank_test};
use crate::table::Table;
use serde_json::{Value, json};

/// What runs can be compared by.
pub const MEASURES: [&str; 3] = ["score", "size", "generations"];

/// A row for each run.
pub fn results_table(studies: &[Study]) -> Table {
    let keys = studies[0].varied.iter().map(|varied| varied.0.as_str());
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
            ];
            study.varied.iter().map(|varied| json!(varied.1)).chain(own.map(Value::clone)).collect()
        })
    });
    Table::new(
        keys.chain(["seed", "score", "size", "solved", "generations", "evaluations", "robot_steps", "seconds"]),
        rows,
    )
}

/// A row for each study.
pub fn summary_table(studies: &[Study]) -> Table {
    let row = |study: &Study| {
        let (scores, effort) = (study.values("score"), stats::effort(&study.performance()));
        let solved = study.runs.iter().filter(|run| run.checkpoint.findings.solved_at.is_some()).count();
        let mut row = vec![json!(study.name()), json!(scores.len()), json!(solved)];
        row.extend([0.5, 0.25, 0.75].map(|share| json!(quantile(&scores, share))));
        row.extend(["size", "generations"].map(|measure| json!(quantile(&study.values(measure), 0.5).round() as u64)));
        let efforts = effort.map_or([None; 3], |effort| {
            [effort.individuals, effort.individuals_interval[0], effort.individuals_interval[1]]
        });
        row.extend(efforts.map(|count| json!(count.map(|count| count as u64))));
        row
    };
    Table::new(
        ["study", "runs", "solved", "median", "q1", "q3", "size", "generations", "effort", "effort_low", "effort_high"],
        studies.iter().map(row),
    )
}

/// A rank test for each pair of studies. The run is the unit.
pub fn comparison_table(studies: &[Study], measure: &str) -> Table {
    let pairs = (0..studies.len()).flat_map(|a| (a + 1..studies.len()).map(move |b| [&studies[a], &studies[b]]));
    let tests: Vec<_> = pairs
        .map(|pair| (pair, Study::ranked(pair, measure)))
        .map(|(pair, values)| (pair, rank_test(&values[0], &values[1]), values))
        .collect();
    let corrected = holm(&tests.iter().map(|test| test.1.p).collect::<Vec<_>>());
    let rows = tests.iter().zip(corrected).map(|(([a, b], test, values), corrected)| {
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
    });
    Table::new(["a", "b", "measure", "median_a", "median_b", "u", "effect_a12", "p", "p_holm"], rows)
}

pub fn studies_json(studies: &[Study]) -> Value {
    let runs: Vec<Value> = studies.iter().flat_map(|study| &study.runs).map(|run| run.status().json()).collect();
    let summary = summary_table(studies).json();
    let (effort, performance) = if let [only] = studies {
        (summary[0]["effort"].clone(), only.performance_table().json())
    } else {
        Default::default()
    };
    json!({"runs": runs, "effort": effort, "studies": summary, "performance": performance})
}
