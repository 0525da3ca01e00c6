//! Saves scenes and episodes as picture files.

mod animation;
mod raster;
mod svg;

pub use svg::to_svg;

use crate::scene::Scene;
use evorover_lab::{Error, Result, Trace, write_file};
use std::path::Path;

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Png,
    /// An animation, so only for an episode.
    Gif,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        match extension.to_lowercase().as_str() {
            "svg" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            "gif" => Ok(Self::Gif),
            _ => Err(Error::Input(format!(
                "{}: a picture's name must end in .svg, .png or .gif",
                path.display()
            ))),
        }
    }
}

/// Saves a picture of the end of an episode, or for a GIF an animation of all of it.
pub fn save_episode(trace: &Trace, path: &Path) -> Result<()> {
    match Format::of(path)? {
        Format::Gif => {
            let gif = animation::to_gif(trace).map_err(|error| Error::writing(path, error))?;
            write_file(path, gif)
        }
        Format::Svg | Format::Png => Scene::of_trace(trace, u32::MAX, 1000).save(path),
    }
}

/// Saves a scene as SVG or PNG.
pub fn save_still(scene: &Scene, path: &Path) -> Result<()> {
    match Format::of(path)? {
        Format::Svg => write_file(path, to_svg(scene)),
        Format::Png => {
            let png = raster::to_png(scene).map_err(|error| Error::writing(path, error))?;
            write_file(path, png)
        }
        Format::Gif => Err(Error::Input(format!(
            "{}: a still picture is .svg or .png",
            path.display()
        ))),
    }
}
