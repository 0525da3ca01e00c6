//! Finding and reading the user's files, with errors that name them.

use std::fmt::Display;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// What is wrong with a map, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MapError(pub String);

impl MapError {
    /// An error about a whole file.
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }

    /// An error about one line of a file, counted from 1.
    pub fn on_line(path: &Path, line: impl Display, cause: impl Display) -> Self {
        Self(format!("{}:{line}: {cause}", path.display()))
    }
}

/// The path of `name`, taken as relative to `folder`. A leading `~` is the home folder.
pub fn locate(folder: &Path, name: &str) -> PathBuf {
    if let Ok(within_home) = Path::new(name).strip_prefix("~")
        && let Some(home) = std::env::home_dir()
    {
        return home.join(within_home);
    }
    folder.join(name)
}

/// The most megabytes in a Valetudo, SVG, DXF or SDF file.
pub(crate) const MAX_MEGABYTES: u64 = 64;

/// Refuses a file that is larger than [`MAX_MEGABYTES`].
pub(crate) fn check_size(path: &Path) -> Result<(), MapError> {
    let size = std::fs::metadata(path).map_or(0, |metadata| metadata.len());
    if size > MAX_MEGABYTES << 20 {
        let cause = format!(
            "the file is past the limit of {MAX_MEGABYTES} MB; save only the walls of one floor"
        );
        return Err(MapError::in_file(path, cause));
    }
    Ok(())
}

/// The text of a UTF-8 file, without a byte-order mark and with every line ending as LF.
pub fn read_text(path: &Path) -> Result<String, MapError> {
    let text = std::fs::read_to_string(path).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::InvalidData => "the file is not UTF-8 text; save it as UTF-8".into(),
            _ => format!("cannot read the file: {error}"),
        };
        MapError::in_file(path, cause)
    })?;

    let text = text.trim_start_matches('\u{feff}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
