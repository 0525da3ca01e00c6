//! Errors, sorted by whose they are to mend.

use std::path::Path;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Something that the user gave. The message names the place and the cause.
    #[error("{0}")]
    Input(String),
    /// The machine: a full disk, a folder in use.
    #[error("{0}")]
    Failure(String),
    /// The caller asked the work to stop.
    #[error("interrupted")]
    Interrupted,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn writing(path: &Path, error: impl std::fmt::Display) -> Self {
        Self::Failure(format!("cannot write {}: {error}", path.display()))
    }
}

impl From<evorover_maps::MapError> for Error {
    fn from(error: evorover_maps::MapError) -> Self {
        Self::Input(error.0)
    }
}

impl From<evorover_sim::SetupError> for Error {
    fn from(error: evorover_sim::SetupError) -> Self {
        Self::Input(error.0)
    }
}

/// "; did you mean `x`?" for the name most like `word`, or the whole list if none is like it.
pub(crate) fn suggest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&word.to_lowercase(), &name.to_lowercase());
    match names
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        Some(name) if likeness(name) > 0.75 => format!("; did you mean `{name}`?"),
        _ => format!("; the choices are {}", names.join(", ")),
    }
}
