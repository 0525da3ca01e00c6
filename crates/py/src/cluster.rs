//! The two ends of a Dask cluster: the side that sends tasks, and the workers that do them.

use crate::bridge::{Bridge, to_exception};
use evorover::Workshop;
use evorover::lab::{self, Cluster, Threads};
use pyo3::prelude::*;
use std::sync::Arc;

/// A cluster whose tasks are sent by `carrier`, an `evorover._dask.Carrier`.
pub fn from_carrier(carrier: &Bound<PyAny>, bridge: Bridge) -> PyResult<Cluster> {
    let slots = carrier.getattr("slots")?.extract()?;
    let carrier = carrier.clone().unbind();

    let carry = move |packed_experiment: &Arc<str>, tasks: Vec<String>| {
        Threads::new(bridge.stop.clone()).check_stop()?;
        bridge.call(|py| send(carrier.bind(py), packed_experiment, tasks))
    };
    Ok(Cluster::new(slots, Box::new(carry)))
}

/// Sends tasks, and waits for their answers.
fn send(
    carrier: &Bound<PyAny>,
    packed_experiment: &str,
    tasks: Vec<String>,
) -> PyResult<Vec<String>> {
    // An experiment holds its maps, so Python is given it once, and after that only its address.
    let key = packed_experiment.as_ptr() as usize;
    let is_known: bool = carrier.call_method1("knows", (key,))?.extract()?;
    if !is_known {
        carrier.call_method1("introduce", (key, packed_experiment))?;
    }
    carrier.call_method1("carry", (key, tasks))?.extract()
}

/// Does the tasks of one experiment, in a Dask worker.
#[pyclass(frozen, module = "evorover._native")]
pub struct Worker {
    inner: lab::Worker,
}

#[pymethods]
impl Worker {
    #[new]
    fn new(packed: &str) -> PyResult<Self> {
        let inner = lab::Worker::new(packed).map_err(to_exception)?;
        Ok(Self { inner })
    }

    /// Does one task on one thread, since Dask gives each of its own threads a task.
    fn serve(&self, py: Python, task: &str) -> PyResult<String> {
        let workshop = Workshop {
            threads: Some(1),
            ..Workshop::default()
        };
        py.detach(|| workshop.install(|_| self.inner.serve(task)))
            .map_err(to_exception)
    }
}
