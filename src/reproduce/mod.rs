//! The two papers, rerun and redrawn.

mod ito;
mod koza;

use crate::Workshop;
use evorover_lab::study::{Study, StudyPlan};
use evorover_lab::{
    Assessment, Experiment, Extension, Folder, NamedProgram, Request, Result, Run, Stored, Table,
};
use evorover_report::{Content, Page, REPORT_FILE};
use serde_json::json;
use std::path::Path;
use std::time::Instant;

/// Each paper by name, with the number of runs that it takes.
pub const PAPERS: [(&str, usize); 2] = [("koza", koza::RUNS), ("ito", ito::RUNS)];

/// Where a reproduction does its runs.
struct Bench<'a> {
    workshop: &'a Workshop<'a>,
    out: &'a Path,
    /// The user's own settings, which go over the paper's.
    set: &'a [String],
}

impl Bench<'_> {
    fn request(&self, preset: &str, settings: &[&str]) -> Request {
        settings
            .iter()
            .copied()
            .chain(self.set.iter().map(String::as_str))
            .fold(Request::new(preset), Request::set)
    }

    fn experiment(&self, preset: &str, settings: &[&str]) -> Result<Experiment> {
        Experiment::load(&self.request(preset, settings))
    }

    fn run(&self, name: &str, preset: &str, settings: &[&str]) -> Result<Stored> {
        self.workshop.complete(
            Run::create(
                self.experiment(preset, settings)?,
                Some(&self.out.join(name)),
                None,
            )?,
            Instant::now(),
        )
    }

    fn studies(
        &self,
        name: &str,
        preset: &str,
        settings: &[&str],
        seeds: u64,
        vary: &str,
    ) -> Result<Vec<Study>> {
        let plan = StudyPlan::new(
            &self.request(preset, settings),
            &(1..=seeds).collect::<Vec<_>>(),
            &[vary.into()],
            None,
        )?;
        self.workshop.begin_studies(plan, &self.out.join(name))?;
        self.workshop
            .complete_studies(&self.out.join(name), Extension::default())
    }

    fn assess(
        &self,
        experiment: &Experiment,
        programs: Vec<NamedProgram>,
        episodes: usize,
    ) -> Result<Assessment> {
        self.workshop.install(|threads| {
            Assessment::new(
                experiment,
                programs,
                experiment.evaluation_cases(Some(episodes))?,
                threads,
            )
        })
    }
}

fn champion(run: &Stored) -> Result<NamedProgram> {
    let status = run.status();
    Ok(NamedProgram::new(
        "our champion",
        status
            .best()
            .expect("a finished run has a best")
            .team(&run.experiment)?,
    ))
}

/// Reruns a paper into a new folder, and gives its numbers beside ours.
pub fn reproduce(paper: &str, workshop: &Workshop, out: &Path, set: &[String]) -> Result<Table> {
    let bench = Bench { workshop, out, set };
    bench.experiment(paper, &[])?;
    let _lock = Folder::create(out)?;
    let (mut page, rows): (Page, Vec<[String; 3]>) = if paper == "koza" {
        koza::redraw(&bench)?
    } else {
        ito::redraw(&bench)?
    };
    let table = Table::new(
        ["measure", "paper", "ours"],
        rows.into_iter()
            .map(|row| row.map(|cell| json!(cell)).to_vec()),
    );
    page.facts
        .extend((!set.is_empty()).then(|| ("changed from the paper", set.join(", "))));
    page.section(
        "The paper beside ours",
        "Differences included.",
        [Content::Table(table.clone())],
    );
    page.sections.rotate_right(1);
    page.save(&out.join(REPORT_FILE))?;
    Ok(table)
}
