//! Errors, signals and the GIL.

use evorover::lab;
use pyo3::exceptions::{PyException, PyKeyboardInterrupt};
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

pyo3::create_exception!(
    evorover,
    Error,
    PyException,
    "Anything that evorover reports, with the command's message."
);
pyo3::create_exception!(
    evorover,
    InputError,
    Error,
    "Bad input: what the command exits with 2 for."
);

pub fn raise(error: impl Into<lab::Error>) -> PyErr {
    match error.into() {
        lab::Error::Input(message) => InputError::new_err(message),
        lab::Error::Failure(message) => Error::new_err(message),
        lab::Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

/// Passes notes on as Python warnings.
pub fn warn(py: Python, notes: &[String]) -> PyResult<()> {
    notes.iter().try_for_each(|note| {
        py.import("warnings")?
            .call_method1("warn", (note,))
            .map(drop)
    })
}

/// Links work on other threads with the Python thread that asked for it.
#[derive(Clone, Default)]
pub struct Bridge {
    pub stop: Arc<AtomicBool>,
    /// The first exception, from a signal or the user's own code.
    raised: Arc<Mutex<Option<PyErr>>>,
}

impl Bridge {
    fn fail(&self, exception: PyErr) -> lab::Error {
        let error = lab::Error::Failure(exception.to_string());
        self.raised
            .lock()
            .expect("no thread panics with the lock")
            .get_or_insert(exception);
        self.stop.store(true, Ordering::Relaxed);
        error
    }

    /// Calls Python from any thread. An exception stops the work, and is raised again at its end.
    pub fn call<T>(&self, call: impl FnOnce(Python) -> PyResult<T>) -> lab::Result<T> {
        Python::attach(call).map_err(|exception| self.fail(exception))
    }

    /// Does `work` without the GIL. Python only handles Ctrl-C on its own thread, so that thread keeps looking.
    pub fn wait<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> lab::Result<T> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| {
            std::thread::scope(|scope| {
                let (alive, ended) = mpsc::channel::<()>();
                let worker = scope.spawn(move || (work(), drop(alive)).0);
                while ended.recv_timeout(Duration::from_millis(50))
                    == Err(mpsc::RecvTimeoutError::Timeout)
                {
                    let _ = self.call(|py| py.check_signals());
                }
                worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        });
        self.raised
            .lock()
            .expect("no thread panics with the lock")
            .take()
            .map_or_else(|| result.map_err(raise), Err)
    }
}
