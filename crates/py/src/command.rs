//! The `evorover` command as the Python package installs it, which can use a Dask cluster.

use crate::bridge::Bridge;
use crate::cluster;
use pyo3::prelude::*;
use std::ffi::OsString;

/// Runs a command line, and returns its exit code.
///
/// `connect` makes an `evorover._dask.Carrier` from a scheduler's address.
#[pyfunction]
pub fn main(py: Python, args: Vec<OsString>, connect: Py<PyAny>) -> u8 {
    let connect = |address: &str| {
        let bridge = Bridge::default();
        bridge.call(|py| {
            let carrier = connect.call1(py, (address,))?;
            cluster::from_carrier(carrier.bind(py), bridge.clone())
        })
    };
    py.detach(|| evorover::cli::main(args, Some(&connect)))
}
