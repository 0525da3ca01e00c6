//! Reads finished studies, and checks that the runs in each really are of one experiment.

use super::batch::Batch;
use super::job::{Job, study_folders};
use crate::analysis::Study;
use crate::error::{Error, Result};
use crate::store::{Folder, Stored};
use serde_json::{Value, json};
use std::path::Path;

/// Reads the study at `path`, or all the studies of the `--vary` there.
pub fn read_studies(path: &Path) -> Result<Vec<Study>> {
    let shown = path.display();
    let folders = study_folders(path)?;
    if folders.is_empty() {
        return Err(Error::Input(format!(
            "{shown} is not a study: it has no seed-N folders; \
             make one with `evorover run --seeds`"
        )));
    }

    let mut studies = Vec::new();
    for folder in folders {
        let runs = read_runs(&folder)?;
        let varied = Batch::read(&folder)?.varied;
        if runs.is_empty() {
            return Err(Error::Input(format!(
                "{} is missing or has no runs; \
                 put it back, or have `evorover resume {shown}` run it again",
                folder.display()
            )));
        }
        studies.push(Study {
            path: folder,
            varied,
            runs,
        });
    }
    Ok(studies)
}

fn read_runs(study: &Path) -> Result<Vec<Stored>> {
    let mut runs: Vec<Stored> = Vec::new();
    for job in Job::list(study)? {
        let mut run = read_finished_run(&job, study)?;

        // A study may have thousands of runs, so they keep little and share what is equal.
        run.checkpoint.population = Vec::new();
        if let Some(first) = runs.first() {
            check_same_experiment(first, &run)?;
            run.experiment.sources = first.experiment.sources.clone();
            run.experiment.vocabulary = first.experiment.vocabulary.clone();
            run.experiment.robot = first.experiment.robot.clone();
        }
        runs.push(run);
    }
    Ok(runs)
}

/// An unfinished run is an error. Leaving it out would bias the study toward the quickest runs.
fn read_finished_run(job: &Job, study: &Path) -> Result<Stored> {
    let path = job.path();
    let unfinished = || {
        Error::Input(format!(
            "{} has not finished; finish it with `evorover resume {}`",
            path.display(),
            study.display()
        ))
    };
    if !Folder::is_run(&path) {
        return Err(unfinished());
    }
    let run = Stored::read(&path)?;
    if !run.checkpoint.finished {
        return Err(unfinished());
    }

    let seed = run.experiment.settings.seed;
    if seed != job.seed {
        return Err(Error::Input(format!(
            "{} holds the run of seed {seed}",
            path.display()
        )));
    }
    Ok(run)
}

fn check_same_experiment(first: &Stored, run: &Stored) -> Result<()> {
    match first_difference(&shared_settings(first), &shared_settings(run)) {
        None => Ok(()),
        Some(key) => Err(Error::Input(format!(
            "{} and {} are not one study: they differ in `{}`",
            first.path.display(),
            run.path.display(),
            key.join(".")
        ))),
    }
}

/// All that the runs of a study must have in common, as a tree of JSON.
fn shared_settings(run: &Stored) -> Value {
    let mut settings = run.experiment.settings.clone();
    settings.seed = 0;
    settings.version = None;
    settings.robot_defaults = None;
    settings.search.generations = None;
    settings.baselines.clear();

    // Each run has its own copies of the maps, so they are compared by content.
    settings.world.maps.clear();
    let origins = serde_json::to_vec(&run.experiment.origins()).expect("plans are plain data");

    let mut tree = json!(settings);
    tree["maps"] = crc32fast::hash(&origins).into();
    tree["own_fitness"] = run.checkpoint.own_fitness.into();
    tree
}

/// The path to the first key at which two trees differ.
fn first_difference<'a>(a: &'a Value, b: &Value) -> Option<Vec<&'a str>> {
    let Value::Object(fields) = a else {
        return (a != b).then(Vec::new);
    };
    for (key, value) in fields {
        if let Some(mut path) = first_difference(value, &b[key]) {
            path.insert(0, key);
            return Some(path);
        }
    }
    None
}
