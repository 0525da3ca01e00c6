//! Runs, with Python's fitness, callback and cluster behind the engine's own traits.

use crate::bridge::{Bridge, raise};
use crate::experiment::{Experiment, doubles};
use evorover::Workshop;
use evorover::gp::Individual;
use evorover::lab::study::{Job, StudyPlan, studies_json, study_folders};
use evorover::lab::{
    self, CaseId, Cluster, Evaluator, Extension, Measures, Observer, Run, Status, Stored, Threads,
};
use pyo3::prelude::*;
use serde_json::json;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// The caller's part in a run.
#[pyclass(frozen, module = "evorover._native")]
pub struct Hooks {
    threads: Option<usize>,
    fitness: Option<Py<PyAny>>,
    callback: Option<Py<PyAny>>,
    /// An `evorover._dask.Carrier`.
    carrier: Option<Py<PyAny>>,
    note: Py<PyAny>,
}

#[pymethods]
impl Hooks {
    #[new]
    fn new(
        threads: Option<usize>,
        fitness: Option<Py<PyAny>>,
        callback: Option<Py<PyAny>>,
        carrier: Option<Py<PyAny>>,
        note: Py<PyAny>,
    ) -> Self {
        Self {
            threads,
            fitness,
            callback,
            carrier,
            note,
        }
    }
}

fn cluster(carrier: &Bound<PyAny>, bridge: Bridge) -> PyResult<Cluster> {
    let (slots, carrier) = (
        carrier.getattr("slots")?.extract()?,
        carrier.clone().unbind(),
    );
    // The packed experiment holds the maps, so Python is handed it once and its address after that.
    let carry = move |packed: &std::sync::Arc<str>, tasks: Vec<String>| {
        Threads::new(bridge.stop.clone()).check_stop()?;
        bridge.call(|py| {
            let (carrier, key) = (carrier.bind(py), packed.as_ptr() as usize);
            if !carrier.call_method1("knows", (key,))?.extract::<bool>()? {
                carrier.call_method1("introduce", (key, &**packed))?;
            }
            carrier.call_method1("carry", (key, tasks))?.extract()
        })
    };
    Ok(Cluster::new(slots, Box::new(carry)))
}

struct Caller<'a> {
    hooks: &'a Hooks,
    bridge: &'a Bridge,
    measurer: &'a dyn Evaluator,
}

impl Evaluator for Caller<'_> {
    fn measure(
        &self,
        experiment: &lab::Experiment,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> lab::Result<Vec<Measures>> {
        self.measurer.measure(experiment, teams, cases, length)
    }

    fn has_own_fitness(&self) -> bool {
        true
    }

    fn fitness(
        &self,
        _: &lab::Experiment,
        measures: &[Measures],
        episodes: usize,
    ) -> lab::Result<Vec<f64>> {
        let rows = measures.iter().map(|m| {
            [
                m.score,
                m.mean_score,
                m.last_gain.into(),
                m.collisions as f64,
                m.crashes as f64,
                m.robot_steps as f64,
            ]
        });
        let fitness = self
            .hooks
            .fitness
            .as_ref()
            .expect("this evaluator is used only with a fitness");
        self.bridge.call(|py| {
            fitness
                .call1(py, (doubles(py, rows), measures.len() / episodes))?
                .extract(py)
        })
    }
}

impl Observer for Caller<'_> {
    fn generation(&self, status: &Status) -> lab::Result<bool> {
        let (Some(callback), Some(latest)) = (&self.hooks.callback, status.findings.history.last())
        else {
            return Ok(true);
        };
        let row = lab::Generation::COLUMNS
            .iter()
            .zip(latest.row(status.findings.history.len() - 1));
        let row: Vec<(&str, f64)> = row.map(|(&name, value)| (name, value)).collect();
        self.bridge.call(|py| {
            callback
                .call1(
                    py,
                    (
                        row,
                        &latest.champion.program,
                        status.experiment.settings.seed,
                    ),
                )?
                .extract(py)
        })
    }

    fn may_stop(&self) -> bool {
        self.hooks.callback.is_some()
    }

    fn note(&self, message: &str) {
        let _ = self.bridge.call(|py| self.hooks.note.call1(py, (message,)));
    }
}

/// What the command prints with `--json`, with each run's history; and each run's experiment.
type Finished = (String, Vec<Experiment>);

fn described(run: &Stored) -> serde_json::Value {
    let (mut summary, history) = (run.status().json(), run.checkpoint.findings.table());
    summary["history"] = history
        .columns
        .iter()
        .enumerate()
        .map(|(i, name)| {
            (
                name.clone(),
                json!(history.rows.iter().map(|row| &row[i]).collect::<Vec<_>>()),
            )
        })
        .collect();
    summary
}

fn finish_run(workshop: &Workshop, run: Run, began: Instant) -> lab::Result<Finished> {
    let run = workshop.complete(run, began)?;
    workshop.refresh_enclosing_studies(&run.path)?;
    Ok((described(&run).to_string(), vec![run.experiment.into()]))
}

fn finish_studies(workshop: &Workshop, path: &Path, more: Extension) -> lab::Result<Finished> {
    let studies = workshop.complete_studies(path, more)?;
    let (mut summary, runs) = (
        studies_json(&studies),
        studies
            .into_iter()
            .flat_map(|study| study.runs)
            .collect::<Vec<_>>(),
    );
    summary["runs"] = runs.iter().map(described).collect();
    Ok((
        summary.to_string(),
        runs.into_iter().map(|run| run.experiment.into()).collect(),
    ))
}

fn in_workshop(
    py: Python,
    hooks: &Hooks,
    work: impl FnOnce(&Workshop) -> lab::Result<Finished> + Send,
) -> PyResult<Finished> {
    let bridge = Bridge::default();
    let cluster = hooks
        .carrier
        .as_ref()
        .map(|carrier| cluster(carrier.bind(py), bridge.clone()))
        .transpose()?;
    let threads = Threads::new(bridge.stop.clone());
    let caller = Caller {
        hooks,
        bridge: &bridge,
        measurer: cluster
            .as_ref()
            .map_or(&threads as &dyn Evaluator, |cluster| cluster),
    };
    let evaluator = hooks.fitness.is_some().then_some(&caller as &dyn Evaluator);
    let workshop = Workshop {
        threads: hooks.threads,
        stop: bridge.stop.clone(),
        observer: &caller,
        evaluator,
        cluster: cluster.as_ref(),
    };
    bridge.wait(py, || work(&workshop))
}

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
    if hooks.fitness.is_none() {
        Run::expect_usual_fitness(&experiment.0).map_err(raise)?;
    }
    in_workshop(py, hooks, |workshop| match (&seeds, &out) {
        (None, _) => finish_run(
            workshop,
            workshop.begin(experiment.0.clone(), out.as_deref(), seconds)?,
            began,
        ),
        (Some(seeds), Some(out)) => StudyPlan::of_seeds(experiment.0.clone(), seeds, seconds)
            .and_then(|plan| workshop.begin_studies(plan, out))
            .and_then(|()| finish_studies(workshop, out, Extension::default())),
        (Some(_), None) => Err(lab::Error::Input(
            "a study of several seeds needs a folder; give `out`".into(),
        )),
    })
}

#[pyfunction]
pub fn resume(
    py: Python,
    path: PathBuf,
    seconds: Option<f64>,
    generations: Option<usize>,
    hooks: &Hooks,
) -> PyResult<Finished> {
    let (began, more) = (
        Instant::now(),
        Extension {
            seconds,
            generations,
        },
    );
    in_workshop(py, hooks, |workshop| {
        if study_folders(&path)?.is_empty() {
            finish_run(workshop, workshop.reopen(&path, more)?, began)
        } else {
            finish_studies(workshop, &path, more)
        }
    })
}

/// The seeds of the study in a folder. Empty if it is no study.
#[pyfunction]
pub fn study_seeds(name: String) -> PyResult<Vec<u64>> {
    if !StudyPlan::repeats(&lab::Request::new(&name)).map_err(raise)? {
        return Ok(Vec::new());
    }
    Ok(Job::list(name.as_ref())
        .map_err(raise)?
        .iter()
        .map(|job| job.seed)
        .collect())
}

/// The command line. `connect` makes a carrier from a scheduler's address.
#[pyfunction]
pub fn main(py: Python, args: Vec<OsString>, connect: Py<PyAny>) -> u8 {
    let connect = |address: &str| {
        let bridge = Bridge::default();
        bridge.call(|py| cluster(connect.call1(py, (address,))?.bind(py), bridge.clone()))
    };
    py.detach(|| evorover::cli::main(args, Some(&connect)))
}

/// Serves a cluster's tasks, each on the one thread that asks.
#[pyclass(frozen, module = "evorover._native")]
pub struct Worker(lab::Worker);

#[pymethods]
impl Worker {
    #[new]
    fn new(packed: &str) -> PyResult<Self> {
        lab::Worker::new(packed).map(Self).map_err(raise)
    }

    fn serve(&self, py: Python, task: &str) -> PyResult<String> {
        py.detach(|| {
            Workshop {
                threads: Some(1),
                ..Workshop::default()
            }
            .install(|_| self.0.serve(task))
        })
        .map_err(raise)
    }
}
