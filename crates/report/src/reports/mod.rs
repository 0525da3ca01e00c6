//! The reports of a run, an `eval` and a study, and the parts that they share.

mod eval;
mod run;
mod scores;
mod study;

pub use eval::eval_report;
pub use run::run_report;
pub use study::study_report;

use crate::page::{Content, Page};
use crate::sections::episode;
use evorover_lab::{CaseId, Experiment, NamedProgram, Policy, Result, View, spelling};
use rayon::prelude::*;

/// The name of the report in the folder of a run or study.
pub const REPORT_FILE: &str = "report.html";

/// A page with no sections yet, whose facts describe the experiment.
fn start_page(title: String, lede: String, experiment: &Experiment) -> Page {
    let settings = &experiment.settings;
    let robots = format!("{} × {}", settings.team.size, settings.robot.model);
    let sources = experiment.sources.iter();
    let worlds: Vec<&str> = sources.map(|source| source.name.as_str()).collect();

    Page {
        title,
        lede,
        facts: vec![
            ("task", spelling(settings.task.kind)),
            ("robots", robots),
            ("worlds", worlds.join(", ")),
        ],
        ..Page::default()
    }
}

/// An episode to run and draw.
struct EpisodePicture {
    case: CaseId,
    policy: Policy,
    caption: String,
}

/// Runs and draws episodes in parallel.
fn draw_episodes(experiment: &Experiment, pictures: &[EpisodePicture]) -> Result<Content> {
    let figures = pictures
        .par_iter()
        .map(|picture| episode(experiment, picture.case, &picture.policy, &picture.caption))
        .collect::<Result<_>>()?;
    Ok(Content::Figures(figures))
}

/// Adds a section with each view that can show the program. A native planner has none.
fn add_program(page: &mut Page, experiment: &Experiment, program: &NamedProgram) {
    let mut listings = Vec::new();
    for (caption, view) in [
        ("As rules", View::Rules),
        ("As subsumption layers", View::Layers),
        ("As Lisp", View::Lisp),
    ] {
        if let Ok(text) = view.render(program, experiment) {
            listings.push(Content::Code(caption.into(), text));
        }
    }

    if !listings.is_empty() {
        let intro = format!("{} has {} nodes.", program.name, program.size());
        page.section("Program", intro, listings);
    }
}
