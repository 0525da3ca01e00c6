//! Reads a ROS map as nav2 does: a YAML file that names an image and says how to interpret it.

use crate::cells::check_resolution;
use crate::picture::{self, Pixel, Thresholds};
use crate::{Cell, Map, MapError, Options, Original, locate, read_text};
use evorover_sim::{DVec2, Frame};
use serde::Deserialize;
use serde_saphyr::Spanned;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The grey that ROS saves unknown cells as.
const UNKNOWN_GREY: u8 = 205;

/// Every number in the YAML must be nearer to zero than this.
const NUMBER_LIMIT: f64 = 1e12;

pub(crate) fn read(path: &Path, options: &Options) -> Result<Map, MapError> {
    let file = MapFile::open(path)?;
    let resolution = file.resolution()?;
    let frame = file.frame()?;
    let classifier = Classifier {
        thresholds: file.thresholds()?,
        is_negated: file.is_negated()?,
        is_raw: file.is_raw()?,
    };
    let image = file.image()?;

    let (pixels, _) = picture::load(&image)?;
    let grid = picture::to_cells(&pixels, |pixel| classifier.classify(pixel));
    let smooth = true;
    let mut map = grid
        .into_map(resolution, frame, options.start, smooth)
        .map_err(|cause| MapError::in_file(path, cause))?;

    map.files.push(image);
    map.reading = "a ROS map".into();
    if options.keep_original {
        map.original = Some(Original::of_image(&pixels, resolution));
    }
    map.note_unused_resolution(options);
    Ok(map)
}

/// How a map's pixels become cells.
struct Classifier {
    thresholds: Thresholds,
    /// Whether light pixels are the occupied ones.
    is_negated: bool,
    /// Whether a pixel's value is its probability of being occupied, in per cent.
    is_raw: bool,
}

impl Classifier {
    fn classify(&self, pixel: Pixel) -> Cell {
        let grey = f64::from(pixel.luma);
        let probability = match pixel.luma {
            _ if !pixel.is_opaque() => return Cell::Unknown,
            0..=100 if self.is_raw => grey / 100.0,
            _ if self.is_raw => return Cell::Unknown,
            _ if self.is_negated => grey / 255.0,
            // ROS Humble saves this grey with a `free_thresh` that would make all of it free.
            UNKNOWN_GREY => return Cell::Unknown,
            _ => (255.0 - grey) / 255.0,
        };
        self.thresholds.classify(probability)
    }
}

/// One value and its line. It is read as text, since files quote their numbers and spell their
/// booleans in many ways.
type Field = Spanned<String>;

#[derive(Deserialize)]
struct Yaml {
    image: Field,
    resolution: Field,
    origin: Spanned<Vec<Field>>,
    negate: Option<Field>,
    occupied_thresh: Field,
    free_thresh: Field,
    mode: Option<Field>,
}

/// A map's YAML file. Each method checks one setting, and reports a fault with its line.
struct MapFile<'a> {
    path: &'a Path,
    yaml: Yaml,
}

impl<'a> MapFile<'a> {
    fn open(path: &'a Path) -> Result<Self, MapError> {
        let yaml = serde_saphyr::from_str(&read_text(path)?).map_err(|error| {
            let line = error.location().map_or(1, |location| location.line());
            let cause = format!("this is not a ROS map file: {}", error.without_snippet());
            MapError::on_line(path, line, cause)
        })?;
        Ok(Self { path, yaml })
    }

    fn resolution(&self) -> Result<f64, MapError> {
        let field = &self.yaml.resolution;
        let resolution = self.number("resolution", field)?;
        check_resolution(resolution).map_err(|cause| self.error(field, cause))?;
        Ok(resolution)
    }

    /// The pose of the image's bottom left corner.
    fn frame(&self) -> Result<Frame, MapError> {
        let origin = &self.yaml.origin;
        let [x, y, yaw] = origin.value.as_slice() else {
            return Err(self.error(origin, "`origin` must be [x, y, yaw]"));
        };

        // Some ROS savers write NaN when the map has no rotation.
        if yaw.value.to_lowercase().contains("nan") {
            let cause = format!(
                "the yaw in `origin` is `{}`; write 0 in its place, unless the map is turned",
                yaw.value
            );
            return Err(self.error(yaw, cause));
        }

        Ok(Frame {
            origin: DVec2::new(self.number("origin", x)?, self.number("origin", y)?),
            yaw: self.number("origin", yaw)?,
        })
    }

    fn thresholds(&self) -> Result<Thresholds, MapError> {
        let free = self.number("free_thresh", &self.yaml.free_thresh)?;
        let occupied = self.number("occupied_thresh", &self.yaml.occupied_thresh)?;
        self.check_threshold(free, &self.yaml.free_thresh)?;
        self.check_threshold(occupied, &self.yaml.occupied_thresh)?;
        Ok(Thresholds { free, occupied })
    }

    fn check_threshold(&self, value: f64, field: &Field) -> Result<(), MapError> {
        if !(0.0..=1.0).contains(&value) {
            let cause = format!("a threshold must be from 0 to 1, not {value}");
            return Err(self.error(field, cause));
        }
        Ok(())
    }

    fn is_negated(&self) -> Result<bool, MapError> {
        let Some(field) = &self.yaml.negate else {
            return Ok(false);
        };
        match field.value.trim().to_lowercase().as_str() {
            "0" | "false" | "no" | "off" => Ok(false),
            "1" | "true" | "yes" | "on" => Ok(true),
            _ => Err(self.wrong_value(field, "`negate` must be 0 or 1")),
        }
    }

    /// Whether the mode is `raw`. The other two differ only in cells that block a robot either way.
    fn is_raw(&self) -> Result<bool, MapError> {
        let Some(field) = &self.yaml.mode else {
            return Ok(false);
        };
        match field.value.trim().to_lowercase().as_str() {
            "trinary" | "scale" => Ok(false),
            "raw" => Ok(true),
            _ => Err(self.wrong_value(field, "`mode` must be trinary, scale or raw")),
        }
    }

    /// The path of the image, which must exist.
    fn image(&self) -> Result<PathBuf, MapError> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let image = locate(folder, self.yaml.image.value.trim());
        if image.is_file() {
            return Ok(image);
        }

        // A map that was renamed often still names its old image.
        let namesake = picture::EXTENSIONS
            .iter()
            .map(|extension| self.path.with_extension(extension))
            .find(|file| file.is_file());
        let hint = match namesake {
            Some(file) => {
                let name = file.file_name().unwrap_or_default().display();
                format!("did you mean `image: {name}`, which lies beside this file?")
            }
            None => "put it there, or correct `image`".into(),
        };
        let cause = format!("there is no image at {}; {hint}", image.display());
        Err(self.error(&self.yaml.image, cause))
    }

    /// The number in `field`, which belongs to the setting `key`.
    fn number(&self, key: &str, field: &Field) -> Result<f64, MapError> {
        match field.value.trim().parse::<f64>() {
            Ok(number) if number.abs() < NUMBER_LIMIT => Ok(number),
            _ => {
                let rule = format!("`{key}` must hold finite numbers, such as 0.05");
                Err(self.wrong_value(field, &rule))
            }
        }
    }

    fn wrong_value(&self, field: &Field, rule: &str) -> MapError {
        self.error(field, format!("{rule}, not `{}`", field.value))
    }

    fn error<T>(&self, field: &Spanned<T>, cause: impl Display) -> MapError {
        MapError::on_line(self.path, field.referenced.line(), cause)
    }
}
