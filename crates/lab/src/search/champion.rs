//! A run's final program, and how it did beside the baselines.

use super::{Member, Work};
use crate::experiment::Experiment;
use crate::stats::{Estimate, mean};
use crate::table::Table;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// A program's scores on the test worlds, which take turns by source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tested {
    pub name: String,
    pub size: usize,
    pub scores: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Champion {
    /// Its score is the test score if the search validates, else the training score.
    pub best: Member,
    /// The champion and then the baselines; empty if the search does not validate.
    pub tested: Vec<Tested>,
    /// The best at each size, pruned forms included.
    pub front: Vec<Member>,
    /// That of the whole run.
    pub work: Work,
}

impl Champion {
    /// The champion beside the baselines on the test worlds. `lead` is the champion's paired advantage.
    pub fn table(&self, experiment: &Experiment) -> Table {
        let names: Vec<&str> = experiment.sources.iter().map(|source| source.name.as_str()).collect();
        let by_source = if names.len() > 1 { names.as_slice() } else { &[] };
        let rows = self.tested.iter().enumerate().map(|(i, tested)| {
            let (all, lead) = (
                Estimate::by_turns(&tested.scores, names.len()),
                (i > 0).then(|| Estimate::paired(&self.tested[0].scores, &tested.scores, names.len())),
            );
            let means = (0..by_source.len())
                .map(|source| json!(mean(tested.scores[source..].iter().step_by(names.len()).copied())));
            let row =
                [json!(tested.name), json!(tested.size), json!(all.mean), json!(all.margin)].into_iter().chain(means);
            row.chain([json!(lead.map(|lead| lead.mean)), json!(lead.and_then(|lead| lead.margin))]).collect()
        });
        let (before, after) = (["program", "size", "score", "margin"], ["lead", "lead_margin"]);
        // A map may be named like a column of ours.
        let own = by_source.iter().map(|name| {
            let clashes = before.contains(name) || after.contains(name) || name.ends_with("margin");
            if clashes { format!("{name} (map)") } else { name.to_string() }
        });
        Table::new(before.map(String::from).into_iter().chain(own).chain(after.map(String::from)), rows)
    }

    /// One plain sentence on how it did against the best baseline.
    pub fn verdict(&self, experiment: &Experiment) -> Option<String> {
        let (champion, baselines) = self.tested.split_first()?;
        let leads = baselines.iter().map(|baseline| {
            (&baseline.name, Estimate::paired(&champion.scores, &baseline.scores, experiment.sources.len()))
        });
        let (name, Estimate { mean, margin }) = leads.min_by(|a, b| a.1.mean.total_cmp(&b.1.mean))?;
        let (gap, margin) = (mean.abs(), margin.unwrap_or(f64::INFINITY));
        Some(match mean {
            lead if lead > margin => {
                format!("The champion beats the best baseline, {name}, by {gap:.3} ± {margin:.3}.")
            }
            lead if lead < 0.0 => {
                format!("A baseline wins: {name} scores {gap:.3} ± {margin:.3} more than the champion.")
            }
            _ => format!("The champion is not clearly better than {name}: it leads by {gap:.3} ± {margin:.3}."),
        })
    }
}
