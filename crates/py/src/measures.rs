//! Hands the measures of episodes to NumPy, in the columns of [`Measures::COLUMNS`].

use evorover::lab::Measures;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

/// The names of the columns, in order.
pub fn column_names() -> Vec<&'static str> {
    Measures::COLUMNS.iter().map(|&(name, _)| name).collect()
}

/// A row of native doubles for each episode, as `numpy.frombuffer` reads them.
pub fn to_buffer<'a, 'py>(
    py: Python<'py>,
    episodes: impl IntoIterator<Item = &'a Measures>,
) -> Bound<'py, PyByteArray> {
    let mut bytes = Vec::new();
    for episode in episodes {
        for (_, read) in Measures::COLUMNS {
            bytes.extend(read(episode).to_ne_bytes());
        }
    }
    PyByteArray::new(py, &bytes)
}
