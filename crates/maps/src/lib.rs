//! Reads floor plans into the simulator's [`Plan`]s.
//!
//! | Format | Extensions | Module |
//! |---|---|---|
//! | ROS maps | `yaml`, `yml` | `ros` |
//! | Images | `png`, `pgm`, `jpg` and others | `picture` |
//! | MovingAI grids | `map` | `movingai` |
//! | HouseExpo plans | `json` | `houseexpo` |
//!
//! A reader makes either a grid of cells, whose walls `cells` traces, or polygons, which `outline`
//! combines. Either way the *arena*, in which the robots drive, is one connected free region: the
//! one that holds the start, or else the largest. Unknown cells count as walls.
//!
//! To add a format, write its `read` function and list it in `FORMATS`.

mod cells;
mod file;
mod houseexpo;
mod movingai;
mod outline;
mod picture;
mod ros;

pub use cells::{Cell, CellGrid, Counts};
pub use file::{MapError, locate, read_text};
pub use outline::from_outline;
pub use picture::MAX_PIXELS;

use evorover_sim::{DVec2, Plan};
use std::path::{Path, PathBuf};

/// What the user may say about a map, besides its file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    /// The side of a cell in metres, for a file that does not state its scale.
    pub resolution: Option<f64>,
    /// A point in the arena, in metres in the map's frame.
    pub start: Option<DVec2>,
}

/// A floor plan that has been read.
pub struct Map {
    /// The walls of the arena.
    pub plan: Plan,
    /// The cells that the walls were traced from. A plan that was given as polygons has none.
    pub grid: Option<CellGrid>,
    /// Things that the user should know, such as other large regions.
    pub notes: Vec<String>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
}

impl Map {
    /// For a format that states its own scale: adds a note if the user gave a resolution too.
    fn note_unused_resolution(&mut self, options: Options) {
        if let Some(given) = options.resolution {
            self.notes.push(format!(
                "this map states its own scale, so a resolution of {given} has no effect on it"
            ));
        }
    }
}

/// One kind of map file.
struct Format {
    /// In lower case, without the dot.
    extensions: &'static [&'static str],
    read: fn(&Path, Options) -> Result<Map, MapError>,
}

const FORMATS: &[Format] = &[
    Format {
        extensions: &["yaml", "yml"],
        read: ros::read,
    },
    Format {
        extensions: &picture::EXTENSIONS,
        read: picture::read,
    },
    Format {
        extensions: &["map"],
        read: movingai::read,
    },
    Format {
        extensions: &["json"],
        read: houseexpo::read,
    },
];

fn format_of(path: &Path) -> Option<&'static Format> {
    let extension = path.extension()?.to_string_lossy().to_lowercase();
    FORMATS
        .iter()
        .find(|format| format.extensions.contains(&extension.as_str()))
}

/// Whether `path` has the extension of a map format.
pub fn is_map(path: &Path) -> bool {
    format_of(path).is_some()
}

/// Reads a map in the format that its extension names.
pub fn read(path: &Path, options: Options) -> Result<Map, MapError> {
    let Some(format) = format_of(path) else {
        let extensions = FORMATS.iter().flat_map(|format| format.extensions);
        let known = extensions.copied().collect::<Vec<_>>().join(", .");
        let cause = format!("this is not a map format that evorover reads; use one of .{known}");
        return Err(MapError::in_file(path, cause));
    };
    if options.start.is_some_and(|start| !start.is_finite()) {
        let cause = "the start must be two finite numbers";
        return Err(MapError::in_file(path, cause));
    }

    let mut map = (format.read)(path, options)?;
    map.files.push(path.into());
    Ok(map)
}

/// A free region that is left out gets a note if it is larger than this share of the arena.
const NOTABLE_SHARE: f64 = 0.1;

/// The most regions that get a note.
const MAX_REGION_NOTES: usize = 10;

/// The note on a region of `area` square metres that is left out. `inside` is a point within it.
fn other_region_note(area: f64, inside: DVec2) -> String {
    let option = start_option(inside);
    format!("another free region of {area:.2} m² is left out; pick it with {option}")
}

/// The command-line option that puts the start at `point`.
fn start_option(point: DVec2) -> String {
    format!("--start {:.3},{:.3}", point.x, point.y)
}
