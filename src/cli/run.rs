//! `run` and `resume`: carry out one run, or a study of many.

use super::messages::print_notes;
use super::options::{Changes, fresh_folder};
use super::progress::with_progress;
use super::run_summary::{describe_run, describe_studies};
use super::{Context, parse};
use evorover_lab::study::{Job, StudyPlan, studies_json, study_folders};
use evorover_lab::{self as lab, Extension, Request, Result};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Evolve a controller
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    evorover run koza\n  \
    evorover run explore --map office.yaml --robot turtlebot3 --time 2m\n  \
    evorover run koza --seeds 1..30 --vary robot.contact=slide,stop,halt")]
pub struct Run {
    /// A preset, an experiment file, or a run or study to repeat
    experiment: String,
    /// Make a study of several seeds: 1..30 (both ends included), or 1,4,9
    #[arg(long, value_name = "A..B", value_parser = parse::seeds, conflicts_with = "seed")]
    seeds: Option<BTreeSet<u64>>,
    /// Make a study for each value, over the same seeds; repeat it for every combination
    #[arg(long, value_name = "KEY=A,B,C")]
    vary: Vec<String>,
    /// Time for each seed, with validation, pruning and the report: 60s, 5m, 2h
    #[arg(long, value_parser = parse::seconds)]
    time: Option<f64>,
    /// The folder to make [default: a new one in runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
}

impl Run {
    pub fn execute(mut self, context: &Context) -> Result<String> {
        let began = Instant::now();
        let workshop = context.interruptible_workshop();
        let out = self
            .out
            .take()
            .unwrap_or_else(|| fresh_folder(&self.experiment));
        let request = self.changes.request(&self.experiment);

        if self.is_study(&request)? {
            workshop.begin_studies(self.plan_studies(&request)?, &out)?;
            finish_studies(context, &out, Extension::default())
        } else {
            let experiment = self.changes.load(&self.experiment)?;
            print_notes(&map_summaries(&experiment));
            lab::Run::expect_usual_fitness(&experiment)?;
            let run = workshop.begin(experiment, Some(&out), self.time)?;
            finish_run(context, run, began)
        }
    }

    fn is_study(&self, request: &Request) -> Result<bool> {
        if self.seeds.is_some() || !self.vary.is_empty() {
            return Ok(true);
        }
        // Naming a study's folder repeats the whole study, unless `--seed` asks for one run.
        Ok(request.seed.is_none() && StudyPlan::repeats(request)?)
    }

    /// Plans the studies, and prints each note on their experiments once.
    fn plan_studies(&self, request: &Request) -> Result<StudyPlan> {
        let seeds: Vec<u64> = self.seeds.iter().flatten().copied().collect();
        let mut plan = StudyPlan::new(request, &seeds, &self.vary, self.time)?;

        let mut notes = BTreeSet::new();
        for (experiment, _) in plan.experiments() {
            lab::Run::expect_usual_fitness(experiment)?;
            notes.extend(map_summaries(experiment));
            notes.extend(experiment.notes());
        }
        print_notes(&notes);
        Ok(plan)
    }
}

/// Go on with a run or study that was stopped, or extend a finished one
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    evorover resume runs/explore-1\n  \
    evorover resume runs/explore-1 --time 5m")]
pub struct Resume {
    dir: PathBuf,
    /// Go on for this much longer, for each seed
    #[arg(long, value_parser = parse::seconds)]
    time: Option<f64>,
    /// Go on to this many generations in all
    #[arg(long, value_name = "search.generations=N", value_parser = parse::generations)]
    set: Option<usize>,
}

impl Resume {
    pub fn execute(self, context: &Context) -> Result<String> {
        let began = Instant::now();
        let extension = Extension {
            seconds: self.time,
            generations: self.set,
        };

        let is_study = !study_folders(&self.dir)?.is_empty();
        if is_study {
            finish_studies(context, &self.dir, extension)
        } else {
            let run = context.workshop().reopen(&self.dir, extension)?;
            finish_run(context, run, began)
        }
    }
}

fn map_summaries(experiment: &lab::Experiment) -> Vec<String> {
    experiment
        .sources
        .iter()
        .filter_map(lab::Source::summary)
        .collect()
}

fn finish_run(context: &Context, run: lab::Run, began: Instant) -> Result<String> {
    let path = run.stored.path.clone();
    let finished = with_progress(context, 1, Some(&path), |workshop| {
        workshop.complete(run, began)
    })?;
    context.workshop().refresh_enclosing_studies(&path)?;

    let text = describe_run(&finished)?;
    Ok(context.answer(|| finished.status().json(), || text))
}

fn finish_studies(context: &Context, path: &Path, extension: Extension) -> Result<String> {
    let run_count = Job::list(path)?.len().max(1);
    let studies = with_progress(context, run_count, Some(path), |workshop| {
        workshop.complete_studies(path, extension)
    })?;
    Ok(context.answer(
        || studies_json(&studies),
        || describe_studies(&studies, path),
    ))
}
