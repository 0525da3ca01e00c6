//! `reproduce`.

use super::Context;
use super::progress::watched;
use super::run::fresh_folder;
use crate::reproduce::{PAPERS, reproduce};
use evorover_lab::Result;
use evorover_report::REPORT_FILE;
use serde_json::json;
use std::path::PathBuf;

/// Rerun a paper, and redraw its figures beside its numbers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evorover reproduce koza --out koza")]
pub struct Reproduce {
    #[arg(value_parser = PAPERS.map(|paper| paper.0))]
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
        let out = self
            .out
            .unwrap_or_else(|| fresh_folder(&format!("reproduce-{}", self.paper)));
        let runs = PAPERS
            .iter()
            .find(|paper| paper.0 == self.paper)
            .map_or(1, |paper| paper.1);
        let (table, path) = (
            watched(context, runs, None, |workshop| {
                reproduce(&self.paper, workshop, &out, &self.set)
            })?,
            out.join(REPORT_FILE),
        );
        context.answer(
            || json!({"report": path.to_string_lossy(), "table": table.json()}),
            || format!("{}\nThe figures are in {}\n", table.text(), path.display()),
        )
    }
}
