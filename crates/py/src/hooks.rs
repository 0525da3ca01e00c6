//! Puts the user's Python fitness, callback and cluster behind the engine's own traits.

use crate::bridge::Bridge;
use crate::{cluster, measures};
use evorover::Workshop;
use evorover::gp::Individual;
use evorover::lab::{
    self, CaseId, Evaluator, Experiment, Generation, Measures, Observer, Status, Threads,
};
use pyo3::prelude::*;

/// The Python side of a run: where it is computed, and the functions that it calls.
#[pyclass(frozen, module = "evorover._native")]
pub struct Hooks {
    threads: Option<usize>,
    /// Takes a buffer of measures and the number of programs, and returns a fitness for each.
    fitness: Option<Py<PyAny>>,
    /// Takes a generation's figures, its champion and the seed, and returns whether to go on.
    callback: Option<Py<PyAny>>,
    /// An `evorover._dask.Carrier`.
    carrier: Option<Py<PyAny>>,
    /// Takes a message for the user.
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

impl Hooks {
    pub fn has_fitness(&self) -> bool {
        self.fitness.is_some()
    }

    /// Does `work` without the GIL, in a workshop that uses these hooks.
    pub fn in_workshop<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Workshop) -> lab::Result<T> + Send,
    ) -> PyResult<T> {
        let bridge = &Bridge::default();
        let cluster = match &self.carrier {
            Some(carrier) => Some(cluster::from_carrier(carrier.bind(py), bridge.clone())?),
            None => None,
        };
        let threads = Threads::new(bridge.stop.clone());

        let evaluator = self.fitness.as_ref().map(|function| PythonFitness {
            function,
            bridge,
            simulator: match &cluster {
                Some(cluster) => cluster,
                None => &threads,
            },
        });
        let observer = PythonObserver {
            hooks: self,
            bridge,
        };

        let workshop = Workshop {
            threads: self.threads,
            stop: bridge.stop.clone(),
            observer: &observer,
            evaluator: evaluator.as_ref().map(|fitness| fitness as &dyn Evaluator),
            cluster: cluster.as_ref(),
        };
        bridge.wait(py, || work(&workshop))
    }
}

/// An evaluator that runs episodes as usual, and asks a Python function for the fitness.
struct PythonFitness<'a> {
    function: &'a Py<PyAny>,
    bridge: &'a Bridge,
    /// Runs the episodes, on this machine's threads or on a cluster.
    simulator: &'a dyn Evaluator,
}

impl Evaluator for PythonFitness<'_> {
    fn measure(
        &self,
        experiment: &Experiment,
        individuals: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> lab::Result<Vec<Measures>> {
        self.simulator
            .measure(experiment, individuals, cases, length)
    }

    fn has_own_fitness(&self) -> bool {
        true
    }

    fn fitness(
        &self,
        _: &Experiment,
        measures: &[Measures],
        episodes: usize,
    ) -> lab::Result<Vec<f64>> {
        let program_count = measures.len() / episodes;
        self.bridge.call(|py| {
            let buffer = measures::to_buffer(py, measures);
            self.function
                .call1(py, (buffer, program_count))?
                .extract(py)
        })
    }
}

/// An observer that passes generations and notes on to Python.
struct PythonObserver<'a> {
    hooks: &'a Hooks,
    bridge: &'a Bridge,
}

impl Observer for PythonObserver<'_> {
    fn generation(&self, status: &Status) -> lab::Result<bool> {
        let Some(callback) = &self.hooks.callback else {
            return Ok(true);
        };
        let Some((number, latest)) = status.findings.history.iter().enumerate().next_back() else {
            return Ok(true);
        };

        let figures: Vec<_> = std::iter::zip(Generation::COLUMNS, latest.row(number)).collect();
        let champion = &latest.champion.program;
        let seed = status.experiment.settings.seed;
        self.bridge
            .call(|py| callback.call1(py, (figures, champion, seed))?.extract(py))
    }

    fn may_stop(&self) -> bool {
        self.hooks.callback.is_some()
    }

    fn note(&self, message: &str) {
        // If the warning raises an exception, the bridge keeps it and stops the run.
        let _ = self.bridge.call(|py| self.hooks.note.call1(py, (message,)));
    }
}
