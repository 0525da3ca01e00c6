//! Reads floor plans into the simulator's [`Plan`]s.
//!
//! | Format | Extensions | Module |
//! |---|---|---|
//! | ROS maps | `yaml`, `yml` | `ros` |
//! | Scans, drawings and vacuums' pictures | `png`, `pgm`, `jpg` and others | `bare` |
//! | SVG drawings | `svg` | `svg` |
//! | CAD drawings | `dxf` | `cad` |
//! | Gazebo worlds | `world`, `sdf` | `sdf` |
//! | Valetudo maps | `json` | `valetudo` |
//! | HouseExpo plans | `json` | `houseexpo` |
//! | MovingAI grids | `map` | `movingai` |
//!
//! A reader makes either a grid of cells, whose walls `cells` traces, or polygons, which `outline`
//! combines. Either way the *arena*, in which the robots drive, is one connected free region: the
//! one that holds the start, or else the largest. Unknown cells count as walls.
//!
//! Pictures of plans, SVG and DXF all go through `drawing`, which finds the building on the page.
//!
//! To add a format, write its `read` function and list it in `FORMATS`.

mod bare;
mod cad;
mod canvas;
mod cells;
mod drawing;
mod file;
mod floor;
mod houseexpo;
mod mask;
mod movingai;
mod options;
mod original;
mod outline;
mod picture;
mod ros;
mod scale;
mod sdf;
mod sheet;
mod simplify;
mod specks;
mod svg;
mod valetudo;
mod xml;

pub use bare::ImageKind;
pub use cells::{Cell, CellGrid, Counts};
pub use file::{MapError, locate, read_text};
pub use options::Options;
pub use original::Original;
pub use outline::from_outline;
pub use picture::MAX_PIXELS;
pub use specks::without_specks;

use evorover_sim::{DVec2, Plan};
use options::FormatOption;
use std::path::{Path, PathBuf};

/// A floor plan that has been read.
pub struct Map {
    /// The walls of the arena.
    pub plan: Plan,
    /// What the file was taken for. It completes the words "read as".
    pub reading: String,
    /// The cells that the walls were traced from. A plan that was given as polygons has none.
    pub grid: Option<CellGrid>,
    /// The layers of a CAD drawing that have lines on them.
    pub layers: Vec<Layer>,
    /// The file as a picture, if it has one and [`Options::keep_original`] asked for it.
    pub original: Option<Original>,
    /// Things that the user should know, such as other large regions.
    pub notes: Vec<String>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
}

/// A layer of a CAD drawing.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Layer {
    pub name: String,
    /// Whether its lines were taken for walls.
    pub used: bool,
}

impl Map {
    /// A map that is only a plan.
    pub fn new(plan: Plan, reading: impl Into<String>) -> Self {
        Self {
            plan,
            reading: reading.into(),
            grid: None,
            layers: Vec::new(),
            original: None,
            notes: Vec::new(),
            files: Vec::new(),
        }
    }

    /// For a format that states its own scale: adds a note if the user gave a resolution too.
    fn note_unused_resolution(&mut self, options: &Options) {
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
    read: fn(&Path, &Options) -> Result<Map, MapError>,
    /// The option that only this format takes.
    option: Option<FormatOption>,
}

const FORMATS: &[Format] = &[
    Format {
        extensions: &["yaml", "yml"],
        read: ros::read,
        option: None,
    },
    Format {
        extensions: &picture::EXTENSIONS,
        read: bare::read,
        option: Some(FormatOption::ReadAs),
    },
    Format {
        extensions: &["svg"],
        read: svg::read,
        option: None,
    },
    Format {
        extensions: &["dxf"],
        read: cad::read,
        option: Some(FormatOption::Layers),
    },
    Format {
        extensions: &["world", "sdf"],
        read: sdf::read,
        option: Some(FormatOption::Height),
    },
    Format {
        extensions: &["json"],
        read: read_json,
        option: None,
    },
    Format {
        extensions: &["map"],
        read: movingai::read,
        option: None,
    },
];

fn read_json(path: &Path, options: &Options) -> Result<Map, MapError> {
    file::check_size(path)?;
    let text = read_text(path)?;
    if valetudo::is_valetudo(&text) {
        valetudo::read(path, &text, options)
    } else {
        houseexpo::read(path, &text, options)
    }
}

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

    let mut map = (format.read)(path, &options)?;
    map.notes.extend(options.notes_on_unused(format.option));
    if options.despeckle {
        let (plan, count) = without_specks(&map.plan);
        map.plan = plan;
        map.reading += &format!(", and {count} of its specks dropped");
    }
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
