//! The crate's error type, and suggestions for misspelt names.

use std::fmt::Display;
use std::path::Path;

/// Why some work could not be done. The variant decides the command's exit code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Something that the user gave is wrong. The message names the place and the cause.
    #[error("{0}")]
    Input(String),
    /// The machine failed, as with a full disk or a folder that is in use.
    #[error("{0}")]
    Failure(String),
    /// The caller asked the work to stop.
    #[error("interrupted")]
    Interrupted,
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A failure to write to `path`.
    pub fn writing(path: &Path, error: impl Display) -> Self {
        Self::Failure(format!("cannot write {}: {error}", path.display()))
    }
}

impl From<evorover_maps::MapError> for Error {
    fn from(error: evorover_maps::MapError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<evorover_sim::SetupError> for Error {
    fn from(error: evorover_sim::SetupError) -> Self {
        Self::Input(error.to_string())
    }
}

/// The end of a message about an unknown `word`: the most similar of `names`, or all of them if
/// none is similar.
pub(crate) fn suggest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    const MIN_SIMILARITY: f64 = 0.75;

    let names: Vec<&str> = names.into_iter().collect();
    let word = word.to_lowercase();
    let similarity = |name: &str| strsim::jaro_winkler(&word, &name.to_lowercase());
    let closest = names
        .iter()
        .max_by(|a, b| similarity(a).total_cmp(&similarity(b)));

    match closest {
        Some(name) if similarity(name) > MIN_SIMILARITY => format!("; did you mean `{name}`?"),
        _ => format!("; the choices are {}", names.join(", ")),
    }
}
