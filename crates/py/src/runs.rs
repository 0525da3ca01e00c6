//! Starts and resumes runs and studies for Python.

use crate::bridge::to_exception;
use crate::experiment::Experiment;
use crate::hooks::Hooks;
use evorover::Workshop;
use evorover::lab::study::{Job, StudyPlan, studies_json, study_folders};
use evorover::lab::{self, Extension, Request, Run, Stored};
use pyo3::prelude::*;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// What Python is given when a run or study ends: a JSON summary, and each run's experiment.
///
/// The summary is what the command prints with `--json`, with a `history` added to each run.
type Finished = (String, Vec<Experiment>);

/// Does one run, or with `seeds` a study.
#[pyfunction]
pub fn run(
    py: Python,
    experiment: &Experiment,
    out: Option<PathBuf>,
    seeds: Option<Vec<u64>>,
    seconds: Option<f64>,
    hooks: &Hooks,
) -> PyResult<Finished> {
    let began = Instant::now();
    let experiment = &experiment.inner;
    if !hooks.has_fitness() {
        Run::expect_usual_fitness(experiment).map_err(to_exception)?;
    }

    hooks.in_workshop(py, |workshop| {
        let Some(seeds) = &seeds else {
            let run = workshop.begin(experiment.clone(), out.as_deref(), seconds)?;
            return finish_run(workshop, run, began);
        };
        let Some(out) = &out else {
            let message = "a study of several seeds needs a folder; give `out`";
            return Err(lab::Error::Input(message.into()));
        };
        let plan = StudyPlan::of_seeds(experiment.clone(), seeds, seconds)?;
        workshop.begin_studies(plan, out)?;
        finish_studies(workshop, out, Extension::default())
    })
}

/// Goes on with the run or study in a folder.
#[pyfunction]
pub fn resume(
    py: Python,
    path: PathBuf,
    seconds: Option<f64>,
    generations: Option<usize>,
    hooks: &Hooks,
) -> PyResult<Finished> {
    let began = Instant::now();
    let extension = Extension {
        seconds,
        generations,
    };

    hooks.in_workshop(py, |workshop| {
        let is_study = !study_folders(&path)?.is_empty();
        if is_study {
            finish_studies(workshop, &path, extension)
        } else {
            finish_run(workshop, workshop.reopen(&path, extension)?, began)
        }
    })
}

/// The seeds of the study that `name` names, or none if it does not name a study.
#[pyfunction]
pub fn study_seeds(name: String) -> PyResult<Vec<u64>> {
    let is_study = StudyPlan::repeats(&Request::new(&name)).map_err(to_exception)?;
    if !is_study {
        return Ok(Vec::new());
    }
    let jobs = Job::list(name.as_ref()).map_err(to_exception)?;
    Ok(jobs.iter().map(|job| job.seed).collect())
}

fn finish_run(workshop: &Workshop, run: Run, began: Instant) -> lab::Result<Finished> {
    let run = workshop.complete(run, began)?;
    workshop.refresh_enclosing_studies(&run.path)?;
    Ok((run_summary(&run).to_string(), vec![run.experiment.into()]))
}

fn finish_studies(workshop: &Workshop, path: &Path, extension: Extension) -> lab::Result<Finished> {
    let studies = workshop.complete_studies(path, extension)?;
    let mut summary = studies_json(&studies);

    let runs: Vec<Stored> = studies.into_iter().flat_map(|study| study.runs).collect();
    summary["runs"] = runs.iter().map(run_summary).collect();
    let experiments = runs.into_iter().map(|run| run.experiment.into());
    Ok((summary.to_string(), experiments.collect()))
}

/// A run's summary, whose `history` has a list for each column of `generations.csv`.
fn run_summary(run: &Stored) -> Value {
    let history = run.checkpoint.findings.table();
    let columns = history.columns.iter().enumerate().map(|(column, name)| {
        let cells: Value = history.rows.iter().map(|row| row[column].clone()).collect();
        (name, cells)
    });

    let mut summary = run.status().json();
    summary["history"] = columns.collect();
    summary
}
