//! `compare`.

use super::Context;
use evorover_lab::study::{MEASURES, Study, comparison_table, summary_table};
use evorover_lab::{Error, Result};
use serde_json::json;
use std::collections::HashSet;
use std::path::PathBuf;

/// Test whether studies differ. The run is the unit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evorover compare runs/shared runs/coevolved")]
pub struct Compare {
    /// Folders made with --seeds; one made with --vary stands for all its studies
    #[arg(required = true)]
    dirs: Vec<PathBuf>,
    /// What to compare: the champion's score or size, or the generations to a solution
    #[arg(long, default_value = MEASURES[0], value_parser = MEASURES)]
    by: String,
    /// Print the tests as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl Compare {
    pub fn execute(self, context: &Context) -> Result<String> {
        let mut studies: Vec<Study> = self
            .dirs
            .iter()
            .map(|dir| Study::read_all(dir))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        // Two folders may vary the same key, and then only their paths tell the studies apart.
        if studies.iter().map(Study::name).collect::<HashSet<_>>().len() < studies.len() {
            studies.iter_mut().for_each(|study| study.varied.clear());
        }
        if studies.len() < 2 {
            return Err(Error::Input("comparing needs two or more studies".into()));
        }
        if let Some(study) = studies.iter().find(|study| study.runs.len() < 2) {
            return Err(Error::Input(format!(
                "{} has one run, and a rank test needs several; use --seeds",
                study.name()
            )));
        }
        if self.by == "score" && studies.iter().any(|study| study.yardstick() != studies[0].yardstick()) {
            super::note(
                "these scores are from different tasks or worlds, or mix training with test scores; for one scale, `eval` the champions together",
            );
        }
        let (summary, tests) = (summary_table(&studies), comparison_table(&studies, &self.by));
        let key = "Mann-Whitney U, two-sided. effect_a12 is the chance that a run of a exceeds a run of b; p_holm is corrected for the number of pairs.";
        let text = || {
            if self.csv {
                tests.csv()
            } else {
                format!("{}\n{}\n{key}\n", summary.clone().trimmed().text(), tests.text())
            }
        };
        context.answer(|| json!({"studies": summary.json(), "comparisons": tests.json()}), text)
    }
}
