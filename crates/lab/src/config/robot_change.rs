//! Reads the robot that an experiment names, and takes it out again if a later layer names another.

use super::builtin::{Builtin, ROBOTS};
use super::layer::{ConfigLayer, EarlierRobot, as_number};
use super::normalise::normalise;
use crate::error::{Result, suggest};
use serde::Deserialize;
use std::path::Path;
use toml::Value;

/// The `robot.model` of a robot that the experiment spells out in full.
pub const CUSTOM_ROBOT: &str = "custom";

/// The robot of an experiment that names none.
const DEFAULT_ROBOT: &str = "turtlebot3";

/// The task's settings that are lengths in the robot's unit.
const LENGTH_KEYS: [&str; 4] = [
    "task.tile",
    "task.sample_spacing",
    "task.map_radius",
    "task.sweep_radius",
];

/// The layer that the robot of `experiment` contributes.
pub fn robot_layer(experiment: &ConfigLayer) -> Result<ConfigLayer> {
    // A run folder spells its robot out, and a later edit of the robot's file must not reach it.
    if experiment.authorship.has_stored_robot {
        return Ok(ConfigLayer::default());
    }
    read_robot(experiment)
}

/// Reads the file of the robot that `experiment` names, with the robot's own keys under `robot`.
fn read_robot(experiment: &ConfigLayer) -> Result<ConfigLayer> {
    let model = experiment
        .get("robot.model")
        .and_then(Value::as_str)
        .unwrap_or(DEFAULT_ROBOT);
    let path = Path::new(model);

    let file = match Builtin::find(ROBOTS, model) {
        Some(robot) => ConfigLayer::parse(&format!("the robot {model}"), robot.text)?,
        None if model == CUSTOM_ROBOT => ConfigLayer::default(),
        None if path.is_file() => ConfigLayer::read(path)?,
        None => {
            let hint = suggest(model, ROBOTS.iter().map(|robot| robot.name));
            let message = format!("`{model}` is neither a built-in robot nor a file{hint}");
            return Err(experiment.error_at("robot.model", message));
        }
    };

    let mut layer = file.nest_under("robot", &["task", "world"]);
    normalise(&mut layer, path.parent().unwrap_or(Path::new("")));
    Ok(layer)
}

/// Takes the robot out of `below`, and converts its lengths to the unit of the robot in `above`.
pub fn remove_robot(below: &mut ConfigLayer, above: &ConfigLayer) -> Result<()> {
    for key in keys_that_followed_the_robot(below) {
        below.remove(&key);
    }

    // If the robot was only a preset's, the user's lengths are meant for whichever robot is used.
    let robot_was_chosen =
        below.authorship.has_stored_robot || below.authorship.typed_keys.contains("robot.model");
    let scale = metres_per_unit(below).unwrap_or(1.0) / metres_per_unit(above)?;
    let has_same_unit = scale == 1.0;
    if robot_was_chosen && !has_same_unit {
        scale_lengths(below, scale);
    }

    // These may name sensors and actions that the new robot lacks. They are adapted once its
    // vocabulary is known.
    for key in ["search.terminals", "search.seed_programs"] {
        if below.has(key) {
            let robot = EarlierRobot { has_same_unit };
            below.authorship.for_earlier_robot.insert(key.into(), robot);
        }
    }

    below.table.remove("robot");
    below.table.remove("robot_defaults");
    below.authorship.has_stored_robot = false;
    below
        .authorship
        .typed_keys
        .retain(|key| !key.starts_with("robot."));
    Ok(())
}

/// The task and world keys that a run folder spells out only because its robot supplied them.
fn keys_that_followed_the_robot(layer: &ConfigLayer) -> Vec<String> {
    if !layer.authorship.has_stored_robot {
        return Vec::new();
    }
    if let Some(keys) = layer.table.get("robot_defaults") {
        return Vec::deserialize(keys.clone()).unwrap_or_default();
    }

    // Format 1 does not list them, so they are taken to be the keys that equal the robot's own.
    // Outside mapping, it was the preset that chose the kinds of world.
    let robot = read_robot(layer).unwrap_or_default();
    let is_mapping = layer.get("task.kind").and_then(Value::as_str) == Some("mapping");
    let mut keys = robot.keys();
    keys.retain(|key| layer.get(key) == robot.get(key) && (is_mapping || key != "world.kinds"));
    keys
}

/// The unit of the robot that a layer names.
fn metres_per_unit(layer: &ConfigLayer) -> Result<f64> {
    if let Some(unit) = layer.number("robot.unit") {
        return Ok(unit);
    }
    Ok(read_robot(layer)?.number("robot.unit").unwrap_or(1.0))
}

/// Multiplies the task's lengths and the starting positions by `scale`.
fn scale_lengths(layer: &mut ConfigLayer, scale: f64) {
    let convert = |value: &mut Value| {
        if let Some(length) = as_number(value) {
            *value = Value::Float(length * scale);
        }
    };

    for key in LENGTH_KEYS {
        if let Some(length) = layer.get_mut(key) {
            convert(length);
        }
    }
    if let Some(Value::Array(poses)) = layer.get_mut("team.starts") {
        for pose in poses.iter_mut().filter_map(Value::as_array_mut) {
            // The third number is a heading.
            for coordinate in pose.iter_mut().take(2) {
                convert(coordinate);
            }
        }
    }
}
