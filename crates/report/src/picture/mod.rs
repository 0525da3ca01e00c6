//! Saves scenes and episodes as picture files.

mod animation;
mod raster;
mod svg;

pub use raster::to_pixmap;
pub use svg::to_svg;

use crate::scene::Scene;
use evorover_lab::{Error, Result, Trace, write_file};
use std::path::Path;
use tiny_skia::Pixmap;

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

/// Saves a scene as SVG or PNG, over a `backdrop` of the same size if there is one.
pub fn save_still(scene: &Scene, backdrop: Option<&Pixmap>, path: &Path) -> Result<()> {
    let to_png =
        |pixmap: &Pixmap| raster::to_png(pixmap).map_err(|error| Error::writing(path, error));
    match Format::of(path)? {
        Format::Svg => {
            let backdrop = backdrop.map(to_png).transpose()?;
            write_file(path, to_svg(scene, backdrop.as_deref()))
        }
        Format::Png => {
            let pixmap = match backdrop {
                Some(backdrop) => raster::drawn_over(backdrop.clone(), scene),
                None => to_pixmap(scene),
            };
            write_file(path, to_png(&pixmap)?)
        }
        Format::Gif => Err(Error::Input(format!(
            "{}: a still picture is .svg or .png",
            path.display()
        ))),
    }
}
