//! Finding the robot that an experiment names, and what becomes of the experiment when a later layer names another.

use super::layers::ConfigLayer;
use super::settings::Settings;
use super::spelling::normalise;
use crate::baselines;
use crate::builtin::{Builtin, ROBOTS};
use crate::error::{Result, suggest};
use evorover_gp::{Op, Vocabulary, parse};
use serde::Deserialize;
use std::path::Path;
use toml::Value;

/// The `robot.model` of a robot that is written out in full.
pub const CUSTOM_ROBOT: &str = "custom";
/// The robot of an experiment that names none.
const USUAL_ROBOT: &str = "turtlebot3";
/// The task's settings that are lengths in the robot's unit.
const LENGTHS: [&str; 4] = ["tile", "sample_spacing", "map_radius", "sweep_radius"];

/// The file of the robot that `given` names, with its keys under `robot`.
pub fn robot_layer(given: &ConfigLayer) -> Result<ConfigLayer> {
    // A run folder spells its robot out, so a later edit of that model must not reach it.
    if given.history.has_stored_robot {
        return Ok(ConfigLayer::default());
    }
    read_robot(given)
}

fn read_robot(given: &ConfigLayer) -> Result<ConfigLayer> {
    let model = given
        .get("robot", "model")
        .and_then(Value::as_str)
        .unwrap_or(USUAL_ROBOT);
    let path = Path::new(model);
    let layer = match Builtin::find(ROBOTS, model) {
        Some(robot) => ConfigLayer::parse(&format!("the robot {model}"), robot.text)?,
        None if model == CUSTOM_ROBOT => ConfigLayer::default(),
        None if path.is_file() => ConfigLayer::read(path)?,
        None => {
            let hint = suggest(model, ROBOTS.iter().map(|robot| robot.name));
            return Err(given.fault(
                "robot.model",
                format!("`{model}` is neither a built-in robot nor a file{hint}"),
            ));
        }
    };
    let mut layer = layer.nest_under("robot", &["task", "world"]);
    normalise(&mut layer, path.parent().unwrap_or(Path::new("")));
    Ok(layer)
}

/// Takes the robot out of `below`, since `above` names another.
pub fn change_robot(below: &mut ConfigLayer, above: &ConfigLayer) -> Result<()> {
    for key in keys_that_followed_the_robot(below) {
        below.remove(&key);
    }

    // Over a preset's robot, a user's lengths are meant for whichever robot comes to be used.
    let robot_was_chosen =
        below.history.has_stored_robot || below.history.typed.contains("robot.model");
    let scale = unit_of(below).unwrap_or(1.0) / unit_of(above)?;
    if robot_was_chosen && scale != 1.0 {
        convert_lengths(below, scale);
    }

    for key in ["search.terminals", "search.seed_programs"] {
        if below.has(key) {
            below
                .history
                .for_other_robot
                .insert(key.into(), scale == 1.0);
        }
    }
    below.table.remove("robot");
    below.table.remove("robot_defaults");
    below.history.has_stored_robot = false;
    below.history.typed.retain(|key| !key.starts_with("robot."));
    Ok(())
}

/// The task and world keys that a run folder spells out only because its robot supplied them.
fn keys_that_followed_the_robot(layer: &ConfigLayer) -> Vec<String> {
    if !layer.history.has_stored_robot {
        return Vec::new();
    }
    if let Some(keys) = layer.table.get("robot_defaults") {
        return Vec::deserialize(keys.clone()).unwrap_or_default();
    }
    // Format 1 does not list them. They are those that equal the robot's own, but for worlds that a preset chose.
    let robot = read_robot(layer).unwrap_or_default();
    let is_mapping = layer.get("task", "kind").and_then(Value::as_str) == Some("mapping");
    let is_the_robots = |key: &String| {
        let (section, name) = key.split_once('.').unwrap_or_default();
        layer.get(section, name) == robot.get(section, name) && (is_mapping || key != "world.kinds")
    };
    robot.keys().filter(is_the_robots).collect()
}

/// Metres in the unit of the robot that a layer names.
fn unit_of(layer: &ConfigLayer) -> Result<f64> {
    let stated = |layer: &ConfigLayer| f64::deserialize(layer.get("robot", "unit")?.clone()).ok();
    Ok(match stated(layer) {
        Some(unit) => unit,
        None => stated(&read_robot(layer)?).unwrap_or(1.0),
    })
}

fn convert_lengths(layer: &mut ConfigLayer, scale: f64) {
    let convert = |value: &mut Value| {
        if let Ok(length) = f64::deserialize(value.clone()) {
            *value = (length * scale).into();
        }
    };
    for key in LENGTHS {
        layer.get_mut("task", key).into_iter().for_each(convert);
    }
    if let Some(Value::Array(poses)) = layer.get_mut("team", "starts") {
        for pose in poses.iter_mut().filter_map(Value::as_array_mut) {
            pose.iter_mut().take(2).for_each(convert);
        }
    }
}

/// Drops the terminals and seed programs that only an earlier robot could use. Gives a note on each list that changed.
pub fn adapt_search(
    layer: &ConfigLayer,
    settings: &mut Settings,
    vocabulary: &Vocabulary,
) -> Vec<String> {
    let mut notes = Vec::new();
    let inherited = &layer.history.for_other_robot;

    if inherited.contains_key("search.terminals")
        && let Some(terminals) = &mut settings.search.terminals
    {
        let is_unknown = |word: &mut String| {
            !super::primitives::is_group(word) && vocabulary.lookup(word).is_err()
        };
        let dropped: Vec<String> = terminals.extract_if(.., is_unknown).collect();
        let acts = |word: &String| {
            word == "actions" || matches!(vocabulary.lookup(word), Ok(Op::Action(_)))
        };
        if !dropped.is_empty() {
            if !terminals.iter().any(acts) {
                terminals.push("actions".into());
            }
            notes.push(format!(
                "this robot has no {}, so `search.terminals` does without",
                dropped.join(", ")
            ));
        }
    }

    if let Some(&is_same_unit) = inherited.get("search.seed_programs") {
        let seeds = &mut settings.search.seed_programs;
        let is_unsuited = |seed: &mut String| {
            seed.starts_with('(') && !(is_same_unit && parse(seed, vocabulary).is_ok())
        };
        if seeds.extract_if(.., is_unsuited).count() > 0 {
            if !seeds.iter().any(|seed| seed == baselines::ALL) {
                seeds.push(baselines::ALL.into());
            }
            notes.push("some seed programs were written for another robot, so the baselines take their place".into());
        }
    }
    notes
}
