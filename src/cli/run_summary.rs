//! The text that `run` and `resume` print when they finish.

use super::messages::shell_quoted;
use evorover_gp::print_indented;
use evorover_lab::study::{Study, results_table, summary_table};
use evorover_lab::{Champion, Error, Experiment, Result, ScoredProgram, Status, Stored, Table};
use serde::Serialize;
use std::path::Path;

/// A score below this gets a hint that the experiment may be set up wrongly.
const SUSPICIOUS_SCORE: f64 = 0.02;

/// A finished run: its champion, how that was found, and how it compares with the baselines.
pub fn describe_run(run: &Stored) -> Result<String> {
    let status = run.status();
    let experiment = &run.experiment;
    let Some(champion) = status.champion else {
        return Err(Error::Failure("the run has no champion".into()));
    };
    let best = &champion.best;

    let program = print_indented(&best.team(experiment)?, &experiment.vocabulary);
    let mut lines = vec![program, String::new(), describe_champion(&status, best)];
    // A tested champion's collisions are in the table of tests.
    if champion.tested.is_empty()
        && let Some(collisions) = best.contact()
    {
        lines.push(collisions);
    }

    lines.push(describe_setup(experiment));
    if best.score < SUSPICIOUS_SCORE {
        let hint = "A score this low often comes of a length or time in the wrong unit; \
                    check the figures above.";
        lines.push(hint.into());
    }
    lines.push(describe_search(&status, champion)?);

    if let Some(verdict) = champion.verdict(experiment) {
        let sizes = size_table(&champion.front).text();
        let tests = champion.table(experiment).text();
        let episodes = champion.tested[0].scores.len();
        lines.push(format!("\nBest at each size:\n{sizes}"));
        lines.push(format!("On {episodes} test episodes:\n{tests}{verdict}"));
    }

    lines.push(format!(
        "\nSaved in {}; open report.html there, or try: evorover show {} --as rules\n",
        run.path.display(),
        shell_quoted(&run.path)
    ));
    Ok(lines.join("\n"))
}

/// Finished studies: a row for each run, and then one for each study.
pub fn describe_studies(studies: &[Study], path: &Path) -> String {
    let runs = results_table(studies).text();
    let summary = summary_table(studies).trimmed().text();
    let folder = path.display();
    format!("{runs}\n{summary}\nSaved in {folder}, with results.csv and report.html.\n")
}

fn describe_champion(status: &Status, best: &ScoredProgram) -> String {
    let solved = match status.findings.solved_at {
        Some(_) => ", which solves the task",
        None => "",
    };
    format!(
        "Champion: {} nodes, from generation {}. Score {:.3} {}{solved}.",
        best.size,
        best.generation,
        best.score,
        status.measured_on()
    )
}

/// The robots and worlds. Figures are in metres and seconds, so that a slip in units shows.
fn describe_setup(experiment: &Experiment) -> String {
    let model = &experiment.robot.model;
    let radius = model.radius * model.unit;
    let speed = f64::from(experiment.robot.pace()) * model.unit / model.period;
    let sources = experiment.sources.iter();
    let worlds: Vec<&str> = sources.map(|source| source.name.as_str()).collect();
    format!(
        "Robots: {} × {}, of radius {radius:.3} m and top speed {speed:.3} m/s, on {}.",
        experiment.settings.team.size,
        model.model,
        worlds.join(", ")
    )
}

fn describe_search(status: &Status, champion: &Champion) -> Result<String> {
    let seed = status.experiment.settings.seed;
    let origin = match status.experiment.seed_programs()?.len() {
        0 => "from nothing".into(),
        count => format!("seeded with {count} programs"),
    };
    let generations = status.findings.history.len();
    let million_steps = champion.work.robot_steps as f64 / 1e6;
    let seconds = status.seconds;
    Ok(format!(
        "Search: seed {seed}, {origin}; {generations} generations and \
         {million_steps:.1} million robot-steps in {seconds:.1} s."
    ))
}

/// The best program at each size.
fn size_table(front: &[ScoredProgram]) -> Table {
    #[derive(Serialize)]
    struct Row {
        size: usize,
        validation: f64,
        collisions: Option<f64>,
        crashes: Option<f64>,
    }

    Table::of(front.iter().map(|program| Row {
        size: program.size,
        validation: program.score,
        collisions: program.collisions,
        crashes: program.crashes,
    }))
}
