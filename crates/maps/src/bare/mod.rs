//! Reads a bare image, which states neither its scale nor what its shades mean.
//!
//! It is a scan, a drawing, or a vacuum's picture in colours. `kind` tells which, unless the user has.

mod colours;
mod doors;
mod kind;
mod scan;
mod survey;

use crate::drawing::Drawing;
use crate::floor::Floor;
use crate::sheet::Sheet;
use crate::{Map, MapError, Options, Original, picture};
use image::DynamicImage;
use image::imageops::FilterType;
use image::metadata::Orientation;
use serde::{Deserialize, Serialize};
use std::path::Path;
use survey::Survey;

/// The kinds of bare image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum ImageKind {
    /// A robot's map: white floor, dark walls, and unknown space in grey.
    Scan,
    /// An architect's or agent's plan, or a photo of one.
    Drawing,
    /// A vacuum app's picture, with each room in a flat colour.
    Colours,
}

impl From<ImageKind> for &str {
    fn from(kind: ImageKind) -> Self {
        match kind {
            ImageKind::Scan => "scan",
            ImageKind::Drawing => "drawing",
            ImageKind::Colours => "colours",
        }
    }
}

impl std::str::FromStr for ImageKind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "scan" => Ok(Self::Scan),
            "drawing" => Ok(Self::Drawing),
            "colours" | "colors" => Ok(Self::Colours),
            _ => Err(format!(
                "an image is read as scan, drawing or colours, not `{name}`"
            )),
        }
    }
}

impl TryFrom<String> for ImageKind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

pub(crate) fn read(path: &Path, options: &Options) -> Result<Map, MapError> {
    let resolution = options.needed_resolution(path, "an image", "pixel")?;
    let (image, orientation) = picture::load(path)?;
    let bare = Bare {
        image,
        orientation,
        resolution,
        options,
    };

    let map = match options.read_as {
        None => kind::read_any(&bare),
        Some(ImageKind::Scan) => scan::read(&bare, None),
        Some(ImageKind::Drawing) => bare.read_drawing(),
        Some(ImageKind::Colours) => bare.read_colours(),
    };
    map.map_err(|cause| MapError::in_file(path, cause))
}

/// A decoded image, and what the user said about it.
struct Bare<'a> {
    image: DynamicImage,
    /// Which way up the camera was held. Scans are not taken with one, and ignore it.
    orientation: Orientation,
    resolution: f64,
    options: &'a Options,
}

impl Bare<'_> {
    fn read_drawing(&self) -> Result<Map, String> {
        let sheet = self.drawing_sheet();
        let drawing = Drawing::on(&sheet).map_err(|cause| {
            format!("{cause}; check --resolution, close its outer walls, or use --read-as scan")
        })?;
        self.map_of_drawing(&drawing, &sheet)
    }

    fn read_colours(&self) -> Result<Map, String> {
        let sheet = self.colours_sheet();
        let floor = colours::find_floor(&sheet, Survey::of(&self.image).surround)?;
        self.map_of_colours(&floor, &sheet)
    }

    fn drawing_sheet(&self) -> Sheet {
        let filter = FilterType::Triangle;
        Sheet::new(&self.image, self.orientation, self.resolution, filter)
    }

    /// Blending would make up colours that are no room's.
    fn colours_sheet(&self) -> Sheet {
        let filter = FilterType::Nearest;
        Sheet::new(&self.image, self.orientation, self.resolution, filter)
    }

    fn map_of_drawing(&self, drawing: &Drawing, sheet: &Sheet) -> Result<Map, String> {
        let mut map = drawing.to_map("a drawing", sheet.origin, self.options.start)?;
        map.original = self
            .options
            .keep_original
            .then(|| Original::of_sheet(sheet));
        Ok(map)
    }

    fn map_of_colours(&self, floor: &Floor, sheet: &Sheet) -> Result<Map, String> {
        let mut floor = floor.clone();
        let door_count = doors::open_shut_doors(&mut floor);
        let remedy = "if this is no vacuum's map, use --read-as drawing";
        let mut map = floor.to_map(sheet.origin, self.options.start, remedy)?;
        map.reading = "colours, with the coloured rooms as floor".into();
        match door_count {
            0 => {}
            1 => map.reading += " and a shut door opened",
            _ => map.reading += &format!(" and {door_count} shut doors opened"),
        }
        map.original = self
            .options
            .keep_original
            .then(|| Original::of_sheet(sheet));
        Ok(map)
    }
}
