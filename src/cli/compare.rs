//! `compare`: statistical tests of whether studies differ.

use super::Context;
use super::messages::print_notes;
use evorover_lab::Result;
use evorover_lab::study::{Comparison, MEASURES, Study, summary_table};
use serde_json::json;
use std::collections::HashSet;
use std::path::PathBuf;

const EXPLANATION: &str = "Mann-Whitney U, two-sided. \
    effect_a12 is the chance that a run of a exceeds a run of b; \
    p_holm is corrected for the number of pairs.";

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
        let studies = self.read_studies()?;
        let Comparison { table, notes } = Comparison::new(&studies, &self.by)?;
        print_notes(&notes);

        let summary = summary_table(&studies);
        let json =
            || json!({"studies": summary.json(), "comparisons": table.json(), "notes": notes});
        let text = || {
            if self.csv {
                return table.csv();
            }
            let summary = summary.clone().trimmed().text();
            format!("{summary}\n{}\n{EXPLANATION}\n", table.text())
        };
        Ok(context.answer(json, text))
    }

    fn read_studies(&self) -> Result<Vec<Study>> {
        let mut studies = Vec::new();
        for dir in &self.dirs {
            studies.extend(Study::read_all(dir)?);
        }

        // Two folders may vary the same key, and then only their paths tell the studies apart.
        let names: HashSet<String> = studies.iter().map(Study::name).collect();
        if names.len() < studies.len() {
            for study in &mut studies {
                study.varied.clear();
            }
        }
        Ok(studies)
    }
}
