//! Carries errors, warnings and Ctrl-C between Python and the engine's threads.

use evorover::lab;
use pyo3::exceptions::{PyException, PyKeyboardInterrupt};
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

/// How often a waiting thread looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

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

/// The Python exception for an error of the engine.
pub fn to_exception(error: lab::Error) -> PyErr {
    match error {
        lab::Error::Input(message) => InputError::new_err(message),
        lab::Error::Failure(message) => Error::new_err(message),
        lab::Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

/// Passes notes on as Python warnings.
pub fn warn(py: Python, notes: &[String]) -> PyResult<()> {
    for note in notes {
        py.import("warnings")?.call_method1("warn", (note,))?;
    }
    Ok(())
}

/// Links work on other threads with the Python thread that asked for it.
#[derive(Clone, Default)]
pub struct Bridge {
    /// Set once Python has raised an exception. The work must watch it.
    pub stop: Arc<AtomicBool>,
    /// The first exception, from a signal or from the user's own code.
    exception: Arc<Mutex<Option<PyErr>>>,
}

impl Bridge {
    /// Calls Python from any thread. An exception stops the work, and [`Self::wait`] raises it.
    pub fn call<T>(&self, call: impl FnOnce(Python) -> PyResult<T>) -> lab::Result<T> {
        Python::attach(call).map_err(|exception| {
            let error = lab::Error::Failure(exception.to_string());
            self.exception().get_or_insert(exception);
            self.stop.store(true, Ordering::Relaxed);
            error
        })
    }

    /// Does `work` without the GIL, so that Python's other threads go on and Ctrl-C is noticed.
    pub fn wait<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> lab::Result<T> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| self.check_signals_during(work));
        let exception = self.exception().take();
        match exception {
            Some(exception) => Err(exception),
            None => result.map_err(to_exception),
        }
    }

    /// Python handles signals only on its main thread, so `work` is moved to another.
    fn check_signals_during<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        std::thread::scope(|scope| {
            // Nothing is sent. The channel closes when the worker ends, even by a panic.
            let (sender, receiver) = mpsc::channel::<()>();
            let worker = scope.spawn(move || {
                let _sender = sender;
                work()
            });

            while receiver.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let _ = self.call(|py| py.check_signals());
            }
            worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn exception(&self) -> MutexGuard<'_, Option<PyErr>> {
        self.exception
            .lock()
            .expect("no thread panics with the lock")
    }
}
