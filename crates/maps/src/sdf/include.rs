//! Finds the model that an `include` names. Only the world's own folder is ever looked in.

use super::element::Element;
use crate::{MapError, xml};
use std::path::{Component, Path, PathBuf};

/// Gazebo's standard models that have nothing to bump into, as [`is_scenery`] spells them.
const SCENERY: [&str; 2] = ["sun", "groundplane"];

/// Whether a URI names the sun or the ground, by any scheme.
pub(super) fn is_scenery(uri: &str) -> bool {
    let name = uri.trim_end_matches('/').rsplit('/').next().unwrap_or(uri);
    let name = name
        .to_lowercase()
        .replace("%20", "")
        .replace(['_', ' '], "");
    SCENERY.contains(&name.as_str())
}

/// The files of the model at `uri`: its `model.config` if it has one, and last its SDF file.
///
/// `folder` is the world's folder, as a canonical path.
pub(super) fn model_files(uri: Element, folder: &Path) -> Result<Vec<PathBuf>, MapError> {
    let text = uri.text();
    let beside = uri
        .path
        .parent()
        .and_then(|parent| parent.canonicalize().ok());
    let candidates = match text.split_once("://") {
        Some(("model", name)) => vec![folder.join(name), folder.join("models").join(name)],
        Some(("file", name)) => vec![folder.join(name)],
        Some(_) => Vec::new(),
        None => vec![beside.unwrap_or(folder.into()).join(text)],
    };
    let not_found = || {
        uri.error(format!(
            "cannot read the included model `{text}`; only the world's own folder is looked in, \
             so copy the model to models/NAME there, and include it as model://NAME"
        ))
    };

    let found = candidates.iter().find_map(|path| within(folder, path));
    let model = found.ok_or_else(not_found)?;
    if model.is_file() {
        return Ok(vec![model]);
    }

    let config = within(folder, &model.join("model.config")).filter(|path| path.is_file());
    let name = match &config {
        Some(config) => sdf_named_in(config)?,
        None => None,
    };
    let file = within(folder, &model.join(name.as_deref().unwrap_or("model.sdf")));
    let file = file.filter(|path| path.is_file()).ok_or_else(not_found)?;
    Ok(config.into_iter().chain([file]).collect())
}

/// The canonical form of `path`, if it exists and no link or `..` leads it out of `folder`.
fn within(folder: &Path, path: &Path) -> Option<PathBuf> {
    // A path on another machine must not even be looked up.
    let root = path
        .components()
        .next()
        .filter(|first| matches!(first, Component::Prefix(_)));
    if root.is_some() && !path.starts_with(folder) {
        return None;
    }
    path.canonicalize()
        .ok()
        .filter(|path| path.starts_with(folder))
}

/// A `model.config` may list a file for each version of SDF. The newest usually comes last.
fn sdf_named_in(config: &Path) -> Result<Option<String>, MapError> {
    let text = xml::read(config)?;
    let document = xml::parse(config, &text)?;
    let files = Element::new(document.root_element(), config).all("sdf");
    Ok(files.last().map(|file| file.text().into()))
}
