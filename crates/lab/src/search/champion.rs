//! A run's final program, and how it did beside the baselines.

use super::{ScoredProgram, Work};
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
    /// Blocked steps, and robots lost, in each episode. Format 1 did not keep them.
    #[serde(default)]
    pub collisions: Vec<u64>,
    #[serde(default)]
    pub crashes: Vec<u64>,
}

impl Tested {
    pub fn mean_collisions_and_crashes(&self) -> [Option<f64>; 2] {
        [&self.collisions, &self.crashes].map(|counts| {
            (!counts.is_empty()).then(|| mean(counts.iter().map(|&count| count as f64)))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Champion {
    /// Its score is the test score if the search validates, else the training score.
    pub best: ScoredProgram,
    /// The champion and then the baselines; empty if the search does not validate.
    pub tested: Vec<Tested>,
    /// The best at each size, pruned forms included.
    pub front: Vec<ScoredProgram>,
    /// That of the whole run.
    pub work: Work,
}

impl Champion {
    /// The champion beside the baselines on the test worlds. `lead` is the champion's paired advantage.
    pub fn table(&self, experiment: &Experiment) -> Table {
        let names: Vec<&str> = experiment
            .sources
            .iter()
            .map(|source| source.name.as_str())
            .collect();
        let by_source = if names.len() > 1 {
            names.as_slice()
        } else {
            &[]
        };
        let rows = self.tested.iter().enumerate().map(|(i, tested)| {
            let (all, lead) = (
                experiment.design().mean(&tested.scores),
                (i > 0).then(|| {
                    experiment
                        .design()
                        .paired(&self.tested[0].scores, &tested.scores)
                }),
            );
            let means = (0..by_source.len()).map(|source| {
                json!(mean(
                    tested.scores[source..].iter().step_by(names.len()).copied()
                ))
            });
            let row = [
                json!(tested.name),
                json!(tested.size),
                json!(all.mean),
                json!(all.margin),
            ]
            .into_iter()
            .chain(tested.mean_collisions_and_crashes().map(|mean| json!(mean)))
            .chain(means);
            row.chain([
                json!(lead.map(|lead| lead.mean)),
                json!(lead.and_then(|lead| lead.margin)),
            ])
            .collect()
        });
        let (before, after) = (
            [
                "program",
                "size",
                "score",
                "margin",
                "collisions",
                "crashes",
            ],
            ["lead", "lead_margin"],
        );
        // A map may be named like a column of ours.
        let own = by_source.iter().map(|name| {
            let clashes = before.contains(name) || after.contains(name) || name.ends_with("margin");
            if clashes {
                format!("{name} (map)")
            } else {
                name.to_string()
            }
        });
        Table::new(
            before
                .map(String::from)
                .into_iter()
                .chain(own)
                .chain(after.map(String::from)),
            rows,
        )
    }

    /// How it did against the best baseline, and how often it collided, in plain sentences.
    pub fn verdict(&self, experiment: &Experiment) -> Option<String> {
        let sentences = [self.standing(experiment), self.best.contact()];
        sentences
            .into_iter()
            .flatten()
            .reduce(|first, second| format!("{first} {second}"))
            .filter(|_| !self.tested.is_empty())
    }

    fn standing(&self, experiment: &Experiment) -> Option<String> {
        let (champion, baselines) = self.tested.split_first()?;
        let design = experiment.design();
        let episodes = champion.scores.len();
        if !design.allows_verdict(episodes) {
            return Some(format!(
                "There is no verdict, since {episodes} test episodes are too few; `evorover eval RUN baselines` runs more."
            ));
        }
        let lead_over = |baseline: &'_ Tested| {
            let Estimate { mean, margin } = design.paired(&champion.scores, &baseline.scores);
            (baseline.name.clone(), mean, margin.unwrap_or(f64::INFINITY))
        };
        let mut leads: Vec<(String, f64, f64)> = baselines.iter().map(lead_over).collect();
        leads.sort_by(|a, b| a.1.total_cmp(&b.1));

        let verdict = if let Some((name, lead, margin)) =
            leads.iter().find(|(_, lead, margin)| -lead > *margin)
        {
            format!(
                "A baseline wins: {name} scores {:.3} ± {margin:.3} more than the champion.",
                -lead
            )
        } else if let Some((name, lead, margin)) =
            leads.iter().find(|(_, lead, margin)| lead <= margin)
        {
            format!(
                "The champion is not clearly better or worse than {name}: the difference is {lead:+.3} ± {margin:.3}."
            )
        } else {
            let (name, lead, margin) = leads.first()?;
            format!("The champion beats the best baseline, {name}, by {lead:.3} ± {margin:.3}.")
        };
        Some(verdict)
    }
}
