//! Handles a robot that gives only one of `unit` and `unit_name`.
//!
//! The other would default to metres, and then lengths would be mislabelled or misread.

use super::layer::{ConfigLayer, as_number};
use crate::error::Result;
use toml::Value;

/// A well-known unit of length.
struct Unit {
    metres: f64,
    symbol: &'static str,
    words: &'static [&'static str],
}

const UNITS: [Unit; 5] = [
    Unit {
        metres: 1.0,
        symbol: "m",
        words: &[],
    },
    Unit {
        metres: 0.001,
        symbol: "mm",
        words: &["millimetre", "millimeter"],
    },
    Unit {
        metres: 0.01,
        symbol: "cm",
        words: &["centimetre", "centimeter"],
    },
    Unit {
        metres: 0.0254,
        symbol: "in",
        words: &["inch", "inches"],
    },
    Unit {
        metres: 0.3048,
        symbol: "ft",
        words: &["foot", "feet"],
    },
];

impl Unit {
    /// Whether `name` is this unit's, in any letter case and with or without a plural `s`.
    fn is_called(&self, name: &str) -> bool {
        let name = name.trim().to_lowercase();
        let is_known = |name: &str| name == self.symbol || self.words.contains(&name);
        is_known(&name) || name.strip_suffix('s').is_some_and(is_known)
    }
}

/// Names a unit that has only a size, and refuses a well-known unit that has only a name.
pub fn complete_unit(layer: &mut ConfigLayer) -> Result<()> {
    match (layer.get("robot.unit"), layer.get("robot.unit_name")) {
        (Some(size), None) => {
            let known = UNITS
                .iter()
                .find(|unit| Some(unit.metres) == as_number(size));
            let name = known.map_or("units", |unit| unit.symbol);
            layer.overlay(ConfigLayer::single(
                "robot.unit_name",
                name.into(),
                "`robot.unit`",
            ));
        }
        (None, Some(Value::String(name))) => {
            if let Some(Unit { metres, .. }) = UNITS.iter().find(|unit| unit.is_called(name))
                && *metres != 1.0
            {
                let message = format!(
                    "`unit_name` only labels the robot's unit; \
                     add `unit = {metres}` for lengths in {name}"
                );
                return Err(layer.error_at("robot.unit_name", message));
            }
        }
        _ => {}
    }
    Ok(())
}
