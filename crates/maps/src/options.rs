//! What the user may say about a map, besides its file.

use crate::cells::check_resolution;
use crate::{ImageKind, MapError};
use evorover_sim::DVec2;
use std::path::Path;

/// How to read a map. The default leaves everything to the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The metres in one pixel, cell or drawing unit, for a file that does not state its scale.
    pub resolution: Option<f64>,
    /// A point in the arena, in metres in the map's frame.
    pub start: Option<DVec2>,
    /// The kind of a bare image. The default is to tell from the image.
    pub read_as: Option<ImageKind>,
    /// The layers of a DXF file that hold its walls. The default is to tell from their names.
    pub layers: Option<Vec<String>>,
    /// The height in metres at which a Gazebo world is cut.
    pub height: Option<f64>,
    /// Whether to drop obstacles that are no larger than a scan's stray pixels.
    pub despeckle: bool,
    /// Whether to keep the file's own picture, as [`Map::original`](crate::Map::original).
    pub keep_original: bool,
}

/// An option that only one format takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FormatOption {
    ReadAs,
    Layers,
    Height,
}

impl Options {
    /// The resolution, for a `kind` of file that is measured in some `unit` of its own.
    pub(crate) fn needed_resolution(
        &self,
        path: &Path,
        kind: &str,
        unit: &str,
    ) -> Result<f64, MapError> {
        let Some(resolution) = self.resolution else {
            let cause = format!(
                "{kind} has no scale; give its metres per {unit}, as in --resolution 0.05, \
                 or in an experiment file {{ file = \"...\", resolution = 0.05 }}"
            );
            return Err(MapError::in_file(path, cause));
        };
        check_resolution(resolution).map_err(|cause| MapError::in_file(path, cause))?;
        Ok(resolution)
    }

    /// A note on each option that was given, other than the one that the format `takes`.
    pub(crate) fn notes_on_unused(&self, takes: Option<FormatOption>) -> Vec<String> {
        let given = [
            self.read_as.map(|_| FormatOption::ReadAs),
            self.layers.as_ref().map(|_| FormatOption::Layers),
            self.height.map(|_| FormatOption::Height),
        ];
        let note = |option| {
            let (name, formats) = match option {
                FormatOption::ReadAs => ("--read-as", "bare images"),
                FormatOption::Layers => ("--layers", "DXF files"),
                FormatOption::Height => ("--height", "Gazebo worlds"),
            };
            format!("{name} is for {formats}, and has no effect on this map")
        };
        let unused = given.into_iter().filter(|&option| option != takes);
        unused.flatten().map(note).collect()
    }
}
