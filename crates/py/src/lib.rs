//! The native half of the Python package, `evorover._native`.
//!
//! `python/evorover` wraps it in the public API. `python/evorover/_native.pyi` declares its types,
//! and must change with it.

mod bridge;
mod cluster;
mod command;
mod experiment;
mod hooks;
mod measures;
mod runs;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::bridge::{Error, InputError};
    #[pymodule_export]
    use crate::cluster::Worker;
    #[pymodule_export]
    use crate::command::main;
    #[pymodule_export]
    use crate::experiment::Experiment;
    #[pymodule_export]
    use crate::hooks::Hooks;
    #[pymodule_export]
    use crate::runs::{resume, run, study_seeds};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("COLUMNS", crate::measures::column_names())
    }
}
