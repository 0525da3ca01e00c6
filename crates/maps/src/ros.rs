//! ROS map YAML, as nav2 reads it.

use crate::cells::{Cell, check_resolution};
use crate::picture::{self, UNKNOWN_GREY, by_thresholds};
use crate::{Map, MapError, Options, fault, fault_at, read_text};
use evorover_sim::{DVec2, Frame};
use serde::Deserialize;
use serde_saphyr::Spanned;
use std::path::Path;

/// Values are read as text, since files quote numbers and spell booleans in many ways.
#[derive(Deserialize)]
struct Yaml {
    image: Spanned<String>,
    resolution: Spanned<String>,
    origin: Spanned<Vec<Spanned<String>>>,
    negate: Option<Spanned<String>>,
    occupied_thresh: Spanned<String>,
    free_thresh: Spanned<String>,
    mode: Option<Spanned<String>>,
}

pub fn read(path: &Path, options: Options) -> Result<Map, MapError> {
    let yaml: Yaml = serde_saphyr::from_str(&read_text(path)?).map_err(|error| {
        let line = error.location().map_or(1, |at| at.line());
        fault_at(
            path,
            line,
            format!("this is not a ROS map file: {}", error.without_snippet()),
        )
    })?;
    let bad =
        |field: &Spanned<String>, cause: String| fault_at(path, field.referenced.line(), cause);
    let number = |key: &str, field: &Spanned<String>| {
        let value = field
            .value
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|value| value.abs() < 1e12);
        value.ok_or_else(|| {
            bad(
                field,
                format!(
                    "`{key}` must hold finite numbers, such as 0.05, not `{}`",
                    field.value
                ),
            )
        })
    };
    let resolution = check_resolution(number("resolution", &yaml.resolution)?)
        .map_err(|cause| bad(&yaml.resolution, cause))?;
    let [x, y, yaw] = yaml.origin.value.as_slice() else {
        return Err(fault_at(
            path,
            yaml.origin.referenced.line(),
            "`origin` must be [x, y, yaw]",
        ));
    };
    // Some ROS savers write this when the map has no rotation.
    if yaw.value.to_lowercase().contains("nan") {
        return Err(bad(
            yaw,
            format!(
                "the yaw in `origin` is `{}`; write 0 in its place, unless the map is turned",
                yaw.value
            ),
        ));
    }
    let frame = Frame {
        origin: DVec2::new(number("origin", x)?, number("origin", y)?),
        yaw: number("origin", yaw)?,
    };
    let (free, occupied) = (
        number("free_thresh", &yaml.free_thresh)?,
        number("occupied_thresh", &yaml.occupied_thresh)?,
    );
    for (value, field) in [(free, &yaml.free_thresh), (occupied, &yaml.occupied_thresh)] {
        if !(0.0..=1.0).contains(&value) {
            return Err(bad(
                field,
                format!("a threshold must be from 0 to 1, not {value}"),
            ));
        }
    }
    let switch =
        |field: &Option<Spanned<String>>, off: &[&str], on: &[&str], cause: &str| match field {
            Some(field) if on.contains(&field.value.trim().to_lowercase().as_str()) => Ok(true),
            Some(field) if !off.contains(&field.value.trim().to_lowercase().as_str()) => {
                Err(bad(field, format!("{cause}, not `{}`", field.value)))
            }
            _ => Ok(false),
        };
    let negate = switch(
        &yaml.negate,
        &["0", "false", "no", "off"],
        &["1", "true", "yes", "on"],
        "`negate` must be 0 or 1",
    )?;
    let raw = switch(
        &yaml.mode,
        &["trinary", "scale"],
        &["raw"],
        "`mode` must be trinary, scale or raw",
    )?;

    let image = crate::locate(
        path.parent().unwrap_or(Path::new("")),
        yaml.image.value.trim(),
    );
    if !image.is_file() {
        let beside = picture::EXTENSIONS
            .iter()
            .map(|extension| path.with_extension(extension))
            .find(|file| file.is_file());
        let hint = beside.map_or("put it there, or correct `image`".into(), |file| {
            format!(
                "did you mean `image: {}`, which lies beside this file?",
                file.file_name().unwrap_or_default().display()
            )
        });
        return Err(bad(
            &yaml.image,
            format!("there is no image at {}; {hint}", image.display()),
        ));
    }
    let grid = picture::decode(&image, |luma, alpha| match f64::from(luma) {
        _ if alpha != u8::MAX => Cell::Unknown,
        grey if raw && grey > 100.0 => Cell::Unknown,
        grey if raw => by_thresholds(grey / 100.0, free, occupied),
        grey if negate => by_thresholds(grey / 255.0, free, occupied),
        // ROS Humble saves this grey beside a `free_thresh` that would make the whole outside free.
        _ if luma == UNKNOWN_GREY => Cell::Unknown,
        grey => by_thresholds((255.0 - grey) / 255.0, free, occupied),
    })?;
    let map = grid
        .into_map(resolution, frame, options.start, true)
        .map_err(|cause| fault(path, cause))?;
    Ok(Map {
        files: vec![image],
        ..map
    }
    .with_own_scale(options))
}
