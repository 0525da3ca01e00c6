//! HouseExpo's JSON: one outline in metres.

use crate::{Map, MapError, Options, fault, fault_at, from_outline, read_text};
use serde::Deserialize;
use std::path::Path;

#[derive(Deserialize)]
struct House {
    verts: Vec<[f64; 2]>,
}

pub fn read(path: &Path, options: Options) -> Result<Map, MapError> {
    let house: House = serde_json::from_str(&read_text(path)?).map_err(|error| {
        fault_at(
            path,
            error.line(),
            format!("this is not a HouseExpo plan with `verts`: {error}"),
        )
    })?;
    let map =
        from_outline(&house.verts, &[], &[], options.start).map_err(|cause| fault(path, cause))?;
    Ok(map.with_own_scale(options))
}
