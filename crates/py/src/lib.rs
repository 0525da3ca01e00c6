//! The native half of the Python package. `python/evorover` gives it its public shape.

mod bridge;
mod experiment;
mod runs;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::bridge::{Error, InputError};
    #[pymodule_export]
    use crate::experiment::Experiment;
    #[pymodule_export]
    const COLUMNS: [&str; 6] = crate::experiment::COLUMNS;
    #[pymodule_export]
    use crate::runs::{Hooks, Worker, main, resume, run, study_seeds};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
