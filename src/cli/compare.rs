//! `compare`.

use super::Context;
use evorover_lab::Result;
use evorover_lab::study::{Comparison, MEASURES, Study, summary_table};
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
        if studies
            .iter()
            .map(Study::name)
            .collect::<HashSet<_>>()
            .len()
            < studies.len()
        {
            studies.iter_mut().for_each(|study| study.varied.clear());
        }
        let Comparison {
            table: tests,
            notes,
        } = Comparison::new(&studies, &self.by)?;
        notes.iter().for_each(|note| super::note(note));
        let summary = summary_table(&studies);
        let key = "Mann-Whitney U, two-sided. effect_a12 is the chance that a run of a exceeds a run of b; p_holm is corrected for the number of pairs.";
        let text = || {
            if self.csv {
                tests.csv()
            } else {
                format!(
                    "{}\n{}\n{key}\n",
                    summary.clone().trimmed().text(),
                    tests.text()
                )
            }
        };
        context.answer(
            || json!({"studies": summary.json(), "comparisons": tests.json(), "notes": notes}),
            text,
        )
    }
}
