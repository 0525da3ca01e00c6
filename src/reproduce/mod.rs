//! Reruns the experiments of Koza's and Ito's papers, and redraws their figures.
//!
//! Each paper's module does its runs, and then makes a page and a table of the paper's numbers
//! beside ours.

mod ito;
mod koza;
mod runner;

use crate::Workshop;
use evorover_lab::{Folder, NamedProgram, Result, Stored, Table};
use evorover_report::{Content, Page, REPORT_FILE};
use runner::Runner;
use serde::Serialize;
use std::path::Path;

/// The papers that can be reproduced.
pub const PAPERS: [Paper; 2] = [koza::PAPER, ito::PAPER];

/// A paper, and how to reproduce it.
pub struct Paper {
    /// Its name on the command line, which is also that of its preset.
    pub name: &'static str,
    /// How many runs the reproduction does.
    pub run_count: usize,
    redraw: fn(&Runner) -> Result<Reproduction>,
}

impl Paper {
    /// Reruns the paper into the new folder `out`, and returns its numbers beside ours.
    ///
    /// Each of `changes` is a `KEY=VALUE` that overrides the paper's setting in every run.
    pub fn reproduce(&self, workshop: &Workshop, out: &Path, changes: &[String]) -> Result<Table> {
        let runner = Runner {
            workshop,
            out,
            changes,
        };
        // Loading the preset first means that a bad setting leaves no folder behind.
        runner.experiment(self.name, &[])?;
        let _lock = Folder::create(out)?;

        let Reproduction { mut page, rows } = (self.redraw)(&runner)?;
        if !changes.is_empty() {
            page.facts
                .push(("changed from the paper", changes.join(", ")));
        }

        // The table is made last, but shown first.
        let table = Table::of(rows);
        let blocks = [Content::Table(table.clone())];
        page.section("The paper beside ours", "Differences included.", blocks);
        page.sections.rotate_right(1);

        page.save(&out.join(REPORT_FILE))?;
        Ok(table)
    }
}

/// A paper's redrawn figures, and its numbers beside ours.
struct Reproduction {
    page: Page,
    rows: Vec<Row>,
}

/// One result as the paper gives it and as we found it.
#[derive(Serialize)]
struct Row {
    measure: String,
    paper: &'static str,
    ours: String,
}

/// The best program of a finished run.
fn champion(run: &Stored) -> Result<NamedProgram> {
    let status = run.status();
    let best = status.best().expect("a finished run has a best");
    Ok(NamedProgram::new(
        "our champion",
        best.team(&run.experiment)?,
    ))
}
