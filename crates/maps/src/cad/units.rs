//! Finds the metres in one unit of a DXF drawing. Files often state the wrong unit, or none.

use crate::cells::check_resolution;
use dxf::enums::Units;
use std::ops::RangeInclusive;

/// How long a building is, in metres. Any other size must be confirmed with a resolution.
const USUAL_SIZE: RangeInclusive<f64> = 2.0..=200.0;

/// How long a plan can be at all, in metres.
const POSSIBLE_SIZE: RangeInclusive<f64> = 0.1..=2000.0;

/// The units that plans are drawn in, with their names and their lengths in metres.
const USUAL_UNITS: [(Units, &str, f64); 5] = [
    (Units::Millimeters, "millimetres", 0.001),
    (Units::Centimeters, "centimetres", 0.01),
    (Units::Meters, "metres", 1.0),
    (Units::Inches, "inches", 0.0254),
    (Units::Feet, "feet", 0.3048),
];

const RARE_UNITS: [(Units, &str, f64); 4] = [
    (Units::Decimeters, "decimetres", 0.1),
    (Units::Yards, "yards", 0.9144),
    (Units::USSurveyFeet, "US survey feet", 1200.0 / 3937.0),
    (Units::USSurveyInch, "US survey inches", 100.0 / 3937.0),
];

pub(super) struct Unit {
    pub metres: f64,
    /// Such as "in millimetres".
    pub phrase: String,
}

/// The unit of a drawing that is `length` units long. A `resolution` overrides the `stated` unit.
pub(super) fn choose(stated: Units, resolution: Option<f64>, length: f64) -> Result<Unit, String> {
    let known = USUAL_UNITS
        .iter()
        .chain(&RARE_UNITS)
        .find(|(unit, ..)| *unit == stated);

    if let Some(metres) = resolution {
        check_resolution(metres)?;
        if !POSSIBLE_SIZE.contains(&(length * metres)) {
            let size = rounded(length * metres);
            return Err(format!(
                "at --resolution {metres} the drawing is {size} m long; {}",
                advice(length)
            ));
        }
        let overridden = known.filter(|&&(_, _, stated_metres)| stated_metres != metres);
        let remark = overridden.map(|(_, name, _)| format!(" (it states {name})"));
        let phrase = format!("at {metres} m a unit{}", remark.unwrap_or_default());
        return Ok(Unit { metres, phrase });
    }

    match known {
        Some(&(_, name, metres)) if USUAL_SIZE.contains(&(length * metres)) => Ok(Unit {
            metres,
            phrase: format!("in {name}"),
        }),
        Some(&(_, name, metres)) => Err(format!(
            "the drawing states that it is in {name}, which makes it {} m long; {}",
            rounded(length * metres),
            advice(length)
        )),
        None if stated == Units::Unitless => Err(format!(
            "the drawing states no unit in $INSUNITS; {}",
            advice(length)
        )),
        None => Err(format!(
            "the drawing states that it is in {}, as no plan is; {}",
            format!("{stated:?}").to_lowercase(),
            advice(length)
        )),
    }
}

/// Suggests each usual unit that would make the drawing as long as a building.
fn advice(length: f64) -> String {
    let likely: Vec<String> = USUAL_UNITS
        .iter()
        .filter(|(_, _, metres)| USUAL_SIZE.contains(&(length * metres)))
        .map(|(_, name, metres)| {
            format!(
                "--resolution {metres} for {name} ({} m)",
                rounded(length * metres)
            )
        })
        .collect();
    if likely.is_empty() {
        return "give the metres in its unit with --resolution, or leave out far-off lines with \
                --layers"
            .into();
    }
    format!("give the metres in its unit: {}", likely.join(", or "))
}

/// To three significant figures.
fn rounded(metres: f64) -> f64 {
    format!("{metres:.2e}").parse().unwrap_or(metres)
}
