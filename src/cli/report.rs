//! `report`: writes the HTML report of a stored run or study again.

use super::Context;
use super::messages::print_notes;
use evorover_lab::study::study_folders;
use evorover_lab::{Error, Result, Stored};
use evorover_report::{Page, REPORT_FILE, run_report};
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
        let path = self.dir.join(REPORT_FILE);
        let is_study = !study_folders(&self.dir)?.is_empty();
        if is_study {
            context.workshop().summarise_studies(&self.dir)?;
        } else {
            self.page_of_run(context)?.save(&path)?;
        }

        Ok(context.answer(
            || json!({"report": path.to_string_lossy()}),
            || format!("{}\n", path.display()),
        ))
    }

    fn page_of_run(&self, context: &Context) -> Result<Page> {
        let run = Stored::read(&self.dir)?;
        print_notes(&run.notes);

        let page = context.workshop().install(|_| run_report(&run.status()))?;
        page.ok_or_else(|| {
            let name = self.dir.display();
            Error::Input(format!("{name} has no generation to report on yet"))
        })
    }
}
