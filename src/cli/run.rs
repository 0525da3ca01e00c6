//! `run` and `resume`.

use super::options::{Changes, seconds};
use super::progress::watched;
use super::{Context, quoted};
use evorover_gp::print_indented;
use evorover_lab::study::{
    Job, MAX_RUNS, Study, StudyPlan, results_table, studies_json, study_folders, summary_table,
};
use evorover_lab::{self as lab, Error, Experiment, Extension, Result, Stored, Table};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Evolve a controller
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evorover run koza\n  evorover run explore --map office.yaml --robot turtlebot3 --time 2m\n  \
                        evorover run koza --seeds 1..30 --vary robot.contact=slide,stop,halt"
)]
pub struct Run {
    /// A preset, an experiment file, or a run or study to repeat
    experiment: String,
    /// Make a study of several seeds: 1..30 (both ends included), or 1,4,9
    #[arg(long, value_name = "A..B", value_parser = seeds, conflicts_with = "seed")]
    seeds: Option<Seeds>,
    /// Make a study for each value, over the same seeds; repeat it for every combination
    #[arg(long, value_name = "KEY=A,B,C")]
    vary: Vec<String>,
    /// Time for each seed, with validation, pruning and the report: 60s, 5m, 2h
    #[arg(long, value_parser = seconds)]
    time: Option<f64>,
    /// The folder to make [default: a new one in runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
}

/// Go on with a run or study that was stopped, or extend a finished one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evorover resume runs/explore-1\n  evorover resume runs/explore-1 --time 5m"
)]
pub struct Resume {
    dir: PathBuf,
    /// Go on for this much longer, for each seed
    #[arg(long, value_parser = seconds)]
    time: Option<f64>,
    /// Go on to this many generations in all
    #[arg(long, value_name = "search.generations=N", value_parser = generations)]
    set: Option<usize>,
}

#[derive(Clone)]
struct Seeds(Vec<u64>);

fn seeds(text: &str) -> std::result::Result<Seeds, String> {
    let mut all = std::collections::BTreeSet::new();
    for part in text.split(',') {
        let (first, last) = part.split_once("..").unwrap_or((part, part));
        let number = |text: &str| {
            text.trim_start_matches('=')
                .trim()
                .parse::<i64>()
                .ok()
                .and_then(|seed| u64::try_from(seed).ok())
        };
        let (first, last) = number(first)
            .zip(number(last))
            .filter(|ends| ends.0 <= ends.1)
            .ok_or("expected seeds such as 1..30 or 1,4,9")?;
        all.extend((first..=last).take(MAX_RUNS + 1));
        if all.len() > MAX_RUNS {
            return Err(format!("that is past the limit of {MAX_RUNS} runs"));
        }
    }
    Ok(Seeds(all.into_iter().collect()))
}

fn generations(text: &str) -> std::result::Result<usize, String> {
    let value = text
        .split_once('=')
        .filter(|pair| pair.0.trim().eq_ignore_ascii_case("search.generations"));
    let count = value
        .and_then(|pair| pair.1.trim().parse().ok())
        .filter(|count| (1..=1_000_000_000).contains(count));
    count.ok_or_else(|| "only search.generations=N can change when a run is resumed".into())
}

/// The first of `runs/NAME-1`, `runs/NAME-2` and so on that is free.
pub fn fresh_folder(name: &str) -> PathBuf {
    let stem = Path::new(name)
        .file_stem()
        .unwrap_or("run".as_ref())
        .to_string_lossy();
    (1..)
        .map(|n| Path::new("runs").join(format!("{stem}-{n}")))
        .find(|path| !path.exists())
        .expect("some number is free")
}

impl Run {
    pub fn execute(self, context: &Context) -> Result<String> {
        let began = Instant::now();
        let workshop = crate::Workshop {
            stop: context.stop_on_signal(),
            ..context.workshop()
        };
        let out = self.out.unwrap_or_else(|| fresh_folder(&self.experiment));
        let request = self.changes.request(&self.experiment);
        if self.seeds.is_none()
            && self.vary.is_empty()
            && (request.seed.is_some() || !StudyPlan::repeats(&request)?)
        {
            let experiment = self.changes.load(&self.experiment)?;
            lab::Run::expect_usual_fitness(&experiment)?;
            return finish_run(
                context,
                workshop.begin(experiment, Some(&out), self.time)?,
                began,
            );
        }
        let seeds = self.seeds.map_or(Vec::new(), |seeds| seeds.0);
        let mut plan = StudyPlan::new(&request, &seeds, &self.vary, self.time)?;
        let mut notes = std::collections::BTreeSet::new();
        for (experiment, _) in plan.experiments() {
            lab::Run::expect_usual_fitness(experiment)?;
            notes.extend(experiment.notes());
        }
        notes.iter().for_each(|note| super::note(note));
        workshop.begin_studies(plan, &out)?;
        finish_studies(context, &out, Extension::default())
    }
}

impl Resume {
    pub fn execute(self, context: &Context) -> Result<String> {
        let (began, more) = (
            Instant::now(),
            Extension {
                seconds: self.time,
                generations: self.set,
            },
        );
        if study_folders(&self.dir)?.is_empty() {
            finish_run(context, context.workshop().reopen(&self.dir, more)?, began)
        } else {
            finish_studies(context, &self.dir, more)
        }
    }
}

fn finish_run(context: &Context, run: lab::Run, began: Instant) -> Result<String> {
    let path = run.stored.path.clone();
    let stored = watched(context, 1, Some(&path), |workshop| {
        workshop.complete(run, began)
    })?;
    context.workshop().refresh_enclosing_studies(&path)?;
    let text = describe_run(&stored)?;
    context.answer(|| stored.status().json(), || text)
}

fn finish_studies(context: &Context, path: &Path, more: Extension) -> Result<String> {
    let studies = watched(
        context,
        Job::list(path)?.len().max(1),
        Some(path),
        |workshop| workshop.complete_studies(path, more),
    )?;
    context.answer(
        || studies_json(&studies),
        || describe_studies(&studies, path),
    )
}

/// In metres and seconds, so that a slip in a robot file's units shows.
fn describe_setup(experiment: &Experiment) -> String {
    let (settings, model) = (&experiment.settings, &experiment.robot.model);
    let worlds: Vec<&str> = experiment
        .sources
        .iter()
        .map(|source| source.name.as_str())
        .collect();
    let (radius, speed) = (
        model.radius * model.unit,
        f64::from(experiment.robot.pace()) * model.unit / model.period,
    );
    format!(
        "Robots: {} × {}, of radius {radius:.3} m and top speed {speed:.3} m/s, on {}.",
        settings.team.size,
        model.model,
        worlds.join(", ")
    )
}

fn describe_run(stored: &Stored) -> Result<String> {
    let (status, experiment) = (stored.status(), &stored.experiment);
    let champion = status
        .champion
        .ok_or_else(|| Error::Failure("the run has no champion".into()))?;
    let (best, generations) = (&champion.best, status.findings.history.len());
    let mut lines = vec![
        print_indented(&best.team(experiment)?, &experiment.vocabulary),
        String::new(),
    ];
    let (on, solved) = (status.measured_on(), status.findings.solved_at.is_some());
    lines.push(format!(
        "Champion: {} nodes, from generation {}. Score {:.3} {on}{}.",
        best.size,
        best.generation,
        best.score,
        if solved {
            ", which solves the task"
        } else {
            ""
        }
    ));
    lines.extend(best.contact().filter(|_| champion.tested.is_empty()));
    lines.push(describe_setup(experiment));
    if best.score < 0.02 {
        lines.push(
            "A score this low often comes of a length or time in the wrong unit; check the figures above.".into(),
        );
    }
    let seeds = experiment.seed_programs()?.len();
    let origin = if seeds > 0 {
        format!("seeded with {seeds} programs")
    } else {
        "from nothing".into()
    };
    let (seconds, steps) = (status.seconds, champion.work.robot_steps as f64 / 1e6);
    lines.push(format!(
        "Search: seed {}, {origin}; {generations} generations and {steps:.1} million robot-steps in {seconds:.1} s.",
        experiment.settings.seed
    ));
    if let Some(verdict) = champion.verdict(status.experiment) {
        let sizes = Table::new(
            ["size", "validation", "collisions", "crashes"],
            champion.front.iter().map(|member| {
                vec![
                    json!(member.size),
                    json!(member.score),
                    json!(member.collisions),
                    json!(member.crashes),
                ]
            }),
        );
        lines.push(format!("\nBest at each size:\n{}", sizes.text()));
        lines.push(format!(
            "On {} test episodes:\n{}{verdict}",
            champion.tested[0].scores.len(),
            champion.table(experiment).text()
        ));
    }
    lines.push(format!(
        "\nSaved in {}; open report.html there, or try: evorover show {} --as rules\n",
        stored.path.display(),
        quoted(&stored.path)
    ));
    Ok(lines.join("\n"))
}

fn describe_studies(studies: &[Study], path: &Path) -> String {
    let (runs, summary) = (
        results_table(studies).text(),
        summary_table(studies).trimmed().text(),
    );
    format!(
        "{runs}\n{summary}\nSaved in {}, with results.csv and report.html.\n",
        path.display()
    )
}
