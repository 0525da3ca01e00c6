//! Reads the JSON plans of the HouseExpo data set, each of which is one outline.

use crate::{Map, MapError, Options, from_outline};
use serde::Deserialize;
use std::path::Path;

#[derive(Deserialize)]
struct House {
    /// The corners of the outline, in metres.
    verts: Vec<[f64; 2]>,
}

pub(crate) fn read(path: &Path, text: &str, options: &Options) -> Result<Map, MapError> {
    let house: House = serde_json::from_str(text).map_err(|error| {
        let cause =
            format!("this is neither a Valetudo map nor a HouseExpo plan with `verts`: {error}");
        MapError::on_line(path, error.line(), cause)
    })?;

    let mut map = from_outline(&house.verts, &[], &[], options.start)
        .map_err(|cause| MapError::in_file(path, cause))?;
    map.reading = "a HouseExpo plan".into();
    map.note_unused_resolution(options);
    Ok(map)
}
