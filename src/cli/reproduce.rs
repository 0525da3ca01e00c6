//! `reproduce`: reruns one of the two papers.

use super::Context;
use super::options::fresh_folder;
use super::progress::with_progress;
use crate::reproduce::PAPERS;
use evorover_lab::Result;
use evorover_report::REPORT_FILE;
use serde_json::json;
use std::path::PathBuf;

/// Rerun a paper, and redraw its figures beside its numbers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evorover reproduce koza --out koza")]
pub struct Reproduce {
    #[arg(value_parser = PAPERS.map(|paper| paper.name))]
    paper: String,
    /// The folder to make [default: a new one in runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change a setting of every run, such as search.generations=5 for a quick look
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Reproduce {
    pub fn execute(self, context: &Context) -> Result<String> {
        let paper = PAPERS
            .into_iter()
            .find(|paper| paper.name == self.paper)
            .expect("clap accepts only these papers");
        let out = self
            .out
            .unwrap_or_else(|| fresh_folder(&format!("reproduce-{}", paper.name)));

        let table = with_progress(context, paper.run_count, None, |workshop| {
            paper.reproduce(workshop, &out, &self.set)
        })?;

        let report = out.join(REPORT_FILE);
        Ok(context.answer(
            || json!({"report": report.to_string_lossy(), "table": table.json()}),
            || {
                format!(
                    "{}\nThe figures are in {}\n",
                    table.text(),
                    report.display()
                )
            },
        ))
    }
}
