//! A robot's unit of length and its name, where only one of the two is given. The other would default to metres.

use super::layers::ConfigLayer;
use crate::error::Result;
use serde::Deserialize;
use toml::Value;

/// Metres in each, and its names.
const LENGTHS: [(f64, &[&str]); 5] = [
    (1.0, &["m"]),
    (0.001, &["mm", "millimetre", "millimeter"]),
    (0.01, &["cm", "centimetre", "centimeter"]),
    (0.0254, &["in", "inch", "inches"]),
    (0.3048, &["ft", "foot", "feet"]),
];

/// Names a unit that has only a size, and refuses a well-known one that has only a name.
pub fn name_the_unit(layer: &mut ConfigLayer) -> Result<()> {
    match (layer.get("robot", "unit"), layer.get("robot", "unit_name")) {
        (Some(unit), None) => {
            let metres = f64::deserialize(unit.clone()).ok();
            let name = LENGTHS
                .iter()
                .find(|length| Some(length.0) == metres)
                .map_or("units", |length| length.1[0]);
            layer.overlay(ConfigLayer::single(
                "robot.unit_name",
                name.into(),
                "`robot.unit`",
            ));
        }
        (None, Some(Value::String(name))) => {
            let typed = name.trim().to_lowercase();
            let is_typed = |known: &&str| {
                [Some(typed.as_str()), typed.strip_suffix('s')].contains(&Some(known))
            };
            if let Some((metres, _)) = LENGTHS[1..]
                .iter()
                .find(|length| length.1.iter().any(is_typed))
            {
                let fix = format!(
                    "`unit_name` only labels the robot's unit; add `unit = {metres}` for lengths in {name}"
                );
                return Err(layer.fault("robot.unit_name", fix));
            }
        }
        _ => {}
    }
    Ok(())
}
