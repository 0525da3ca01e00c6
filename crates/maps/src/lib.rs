//! Floor plans into [`Plan`]s. Unknown cells block, and the arena is one connected free region.

mod cells;
mod houseexpo;
mod movingai;
mod outline;
mod picture;
mod ros;

pub use cells::{Cell, CellGrid, Counts};
pub use outline::from_outline;
pub use picture::MAX_PIXELS;

use evorover_sim::{DVec2, Plan};
use std::path::{Path, PathBuf};

/// What is wrong with a map, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MapError(pub String);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    /// Metres in a cell, for a file that does not state its scale.
    pub resolution: Option<f64>,
    /// A point in the arena, in metres in the map's frame.
    pub start: Option<DVec2>,
}

pub struct Map {
    pub plan: Plan,
    /// `None` for an outline.
    pub grid: Option<CellGrid>,
    /// Things that the user should know, such as other large regions.
    pub notes: Vec<String>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
}

type Reader = fn(&Path, Options) -> Result<Map, MapError>;

const READERS: &[(&[&str], Reader)] = &[
    (&["yaml", "yml"], ros::read),
    (&picture::EXTENSIONS, picture::read),
    (&["map"], movingai::read),
    (&["json"], houseexpo::read),
];

fn reader(path: &Path) -> Option<Reader> {
    let extension = path.extension()?.to_string_lossy().to_lowercase();
    READERS
        .iter()
        .find(|reader| reader.0.contains(&extension.as_str()))
        .map(|reader| reader.1)
}

/// Whether its extension is a map's.
pub fn is_map(path: &Path) -> bool {
    reader(path).is_some()
}

/// Reads a map in the format that its extension names.
pub fn read(path: &Path, options: Options) -> Result<Map, MapError> {
    let Some(reader) = reader(path) else {
        let known = READERS
            .iter()
            .flat_map(|reader| reader.0)
            .copied()
            .collect::<Vec<_>>()
            .join(", .");
        return Err(fault(
            path,
            format!("this is not a map format that evorover reads; use one of .{known}"),
        ));
    };
    if options.start.is_some_and(|start| !start.is_finite()) {
        return Err(fault(path, "the start must be two finite numbers"));
    }
    let mut map = reader(path, options)?;
    map.files.push(path.into());
    Ok(map)
}

/// `name` as seen from `folder`. A leading `~` is the home folder, as in a shell.
pub fn locate(folder: &Path, name: &str) -> PathBuf {
    match (Path::new(name).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(name),
    }
}

impl Map {
    /// Notes a resolution that was given for a map whose own scale holds.
    fn with_own_scale(mut self, options: Options) -> Self {
        if let Some(given) = options.resolution {
            self.notes.push(format!(
                "this map states its own scale, so a resolution of {given} has no effect on it"
            ));
        }
        self
    }
}

fn fault(path: &Path, cause: impl std::fmt::Display) -> MapError {
    MapError(format!("{}: {cause}", path.display()))
}

fn fault_at(path: &Path, line: impl std::fmt::Display, cause: impl std::fmt::Display) -> MapError {
    MapError(format!("{}:{line}: {cause}", path.display()))
}

/// A UTF-8 file without its byte-order mark, and with every line ending as LF.
pub fn read_text(path: &Path) -> Result<String, MapError> {
    match std::fs::read_to_string(path) {
        Ok(text) => Ok(text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n")),
        Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
            Err(fault(path, "the file is not UTF-8 text; save it as UTF-8"))
        }
        Err(error) => Err(fault(path, format!("cannot read the file: {error}"))),
    }
}

/// Regions over this share of the arena's size get a note.
const NOTABLE: f64 = 0.1;

fn other_region_note(area: f64, at: DVec2) -> String {
    format!(
        "another free region of {area:.2} m² is left out; pick it with --start {:.3},{:.3}",
        at.x, at.y
    )
}
