//! `report`.

use super::Context;
use evorover_lab::study::study_folders;
use evorover_lab::{Error, Result, Stored};
use evorover_report::{REPORT_FILE, run_report};
use serde_json::json;
use std::path::PathBuf;

/// Write the report of a run or study again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evorover report runs/explore-1")]
pub struct Report {
    dir: PathBuf,
}

impl Report {
    pub fn execute(self, context: &Context) -> Result<String> {
        let (path, workshop) = (self.dir.join(REPORT_FILE), context.workshop());
        if study_folders(&self.dir)?.is_empty() {
            let stored = Stored::read(&self.dir)?;
            stored.notes.iter().for_each(|note| super::note(note));
            let empty = || {
                Error::Input(format!(
                    "{} has no generation to report on yet",
                    self.dir.display()
                ))
            };
            workshop
                .install(|_| run_report(&stored.status()))?
                .ok_or_else(empty)?
                .save(&path)?;
        } else {
            workshop.summarise_studies(&self.dir)?;
        }
        context.answer(
            || json!({"report": path.to_string_lossy()}),
            || format!("{}\n", path.display()),
        )
    }
}
