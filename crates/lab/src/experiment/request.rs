//! An experiment as it was asked for, and the files that this brings in.

use super::layers::ConfigLayer;
use super::robot_change::{change_robot, robot_layer};
use super::spelling::normalise;
use super::units::name_the_unit;
use crate::builtin::{Builtin, DEFAULTS, PRESETS};
use crate::error::{Error, Result, suggest};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// Where a run folder keeps its experiment.
pub const EXPERIMENT_FILE: &str = "experiment.toml";

/// A preset, file or run folder, with the changes that a command line makes to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// A preset, a TOML file or a run folder.
    pub name: String,
    /// `KEY=VALUE`s. All of them apply; of two for one key, the later wins.
    pub set: Vec<String>,
    pub robot: Option<String>,
    /// These replace the experiment's worlds.
    pub maps: Vec<PathBuf>,
    pub resolution: Option<f64>,
    pub start: Option<[f64; 2]>,
    pub seed: Option<u64>,
}

impl Request {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// The same request with one more `KEY=VALUE`.
    pub fn set(mut self, assignment: impl Into<String>) -> Self {
        self.set.push(assignment.into());
        self
    }

    /// Every layer, from the defaults up to the command line, laid into one.
    pub(super) fn layers(&self) -> Result<ConfigLayer> {
        // Any layer may choose the robot, so it is known only once all are laid.
        let all = self.layers_for(false)?;
        let radius = all
            .get("robot", "radius")
            .and_then(|radius| f64::deserialize(radius.clone()).ok());
        if radius > Some(0.0) {
            self.layers_for(true)
        } else {
            Ok(all)
        }
    }

    fn layers_for(&self, has_body: bool) -> Result<ConfigLayer> {
        let mut given = chain(&self.name, Path::new(""), None, has_body, 0)?;
        lay(&mut given, self.command_line()?, Path::new(""))?;
        if given.get("task", "kind").is_none() {
            let fix = "begin it with a line such as `extends = \"explore\"`, or set `task.kind`";
            return Err(given.fault("", format!("the experiment names no task; {fix}")));
        }

        let mut stated = robot_layer(&given)?;
        let mut all = ConfigLayer::parse("the defaults", DEFAULTS)?;
        if !given.history.has_stored_robot {
            let left_open = keys_left_to_the_robot(&given, [&all, &stated]);
            given
                .table
                .insert("robot_defaults".into(), left_open.into());
        }
        stated.overlay(given);
        name_the_unit(&mut stated)?;
        all.overlay(stated);
        Ok(all)
    }

    /// The options as one layer, so that none of them undoes another.
    fn command_line(&self) -> Result<ConfigLayer> {
        let mut layer = ConfigLayer::default();
        if let Some(model) = &self.robot {
            layer.overlay(ConfigLayer::single(
                "robot.model",
                model.as_str().into(),
                &format!("--robot {model}"),
            ));
        }
        if !self.maps.is_empty() {
            let entries = self.maps.iter().map(|map| self.map_entry(map));
            layer.overlay(ConfigLayer::single(
                "world.maps",
                Value::Array(entries.collect()),
                "--map",
            ));
        }
        for assignment in &self.set {
            layer.overlay(ConfigLayer::assignment(assignment)?);
        }
        if let Some(seed) = self.seed {
            let too_large = |_| Error::Input(format!("the seed is past the limit of {}", i64::MAX));
            let seed = i64::try_from(seed).map_err(too_large)?;
            layer.overlay(ConfigLayer::single("seed", seed.into(), "--seed"));
        }
        layer.mark_as_typed();
        Ok(layer)
    }

    fn map_entry(&self, map: &Path) -> Value {
        let mut entry = Table::new();
        entry.insert("file".into(), map.to_string_lossy().as_ref().into());
        if let Some(metres) = self.resolution {
            entry.insert("resolution".into(), metres.into());
        }
        if let Some(start) = self.start {
            entry.insert("start".into(), start.to_vec().into());
        }
        Value::Table(entry)
    }
}

/// The task and world keys that `fallbacks` supply because the experiment does not.
fn keys_left_to_the_robot(given: &ConfigLayer, fallbacks: [&ConfigLayer; 2]) -> Vec<String> {
    let keys = fallbacks.into_iter().flat_map(ConfigLayer::keys);
    let mut keys: Vec<String> = keys
        .filter(|key| key.starts_with("task.") || key.starts_with("world."))
        .filter(|key| !given.has(key))
        .collect();
    keys.sort();
    keys.dedup();
    keys
}

/// An experiment over everything that it extends. `parent` is the layer that named it.
fn chain(
    name: &str,
    folder: &Path,
    parent: Option<&ConfigLayer>,
    has_body: bool,
    depth: usize,
) -> Result<ConfigLayer> {
    let fault = |message: String| match parent {
        Some(parent) => parent.fault("extends", message),
        None => Error::Input(message),
    };
    if depth > 16 {
        return Err(fault("`extends` goes round in a circle".into()));
    }
    let mut path = evorover_maps::locate(folder, name);
    if path.is_dir() {
        path.push(EXPERIMENT_FILE);
    }
    let (mut layer, folder) = if let Some(preset) = Builtin::find(PRESETS, name) {
        (preset_layer(preset, has_body)?, Path::new(""))
    } else if path.is_file() && evorover_maps::is_map(&path) {
        return Err(fault(format!(
            "{name} is a map, not an experiment; name a preset and add --map {name}"
        )));
    } else if path.is_file() {
        (file_layer(&path)?, path.parent().unwrap_or(folder))
    } else {
        let hint = suggest(name, PRESETS.iter().map(|preset| preset.name));
        return Err(fault(format!(
            "`{name}` is not a preset, an experiment file or a run folder{hint}"
        )));
    };
    let mut below = match layer.table.remove("extends") {
        Some(Value::String(base)) => chain(&base, folder, Some(&layer), has_body, depth + 1)?,
        Some(_) => {
            return Err(layer.fault(
                "extends",
                "`extends` must be the name of a preset or a file, in quotes",
            ));
        }
        None => ConfigLayer::default(),
    };
    lay(&mut below, layer, folder)?;
    Ok(below)
}

/// A preset. Its `with_body` table holds what it changes for a robot that is no point.
fn preset_layer(preset: Builtin, has_body: bool) -> Result<ConfigLayer> {
    let mut layer = ConfigLayer::parse(&format!("the preset {}", preset.name), preset.text)?;
    if let Some(Value::Table(table)) = layer.table.remove("with_body")
        && has_body
    {
        let mut changes = ConfigLayer::default();
        changes.table = table;
        layer.overlay(changes);
    }
    Ok(layer)
}

/// A user's file, or the one that a run folder keeps.
fn file_layer(path: &Path) -> Result<ConfigLayer> {
    let mut layer = ConfigLayer::read(path)?;
    if layer.table.contains_key("version") {
        layer.history.stored_file = Some(path.into());
        layer.history.has_stored_robot = true;
    } else {
        layer.mark_as_typed();
    }
    Ok(layer)
}

/// Lays `above` over `below`. Its file names are relative to `folder`.
fn lay(below: &mut ConfigLayer, mut above: ConfigLayer, folder: &Path) -> Result<()> {
    normalise(&mut above, folder);
    if let Some(model) = above.get("robot", "model")
        && below.get("robot", "model").is_some_and(|old| old != model)
    {
        change_robot(below, &above)?;
    }
    clear_other_worlds(&mut above);
    if let Some(Value::Array(left_open)) = below.table.get_mut("robot_defaults") {
        left_open.retain(|key| key.as_str().is_some_and(|key| !above.has(key)));
    }
    below.overlay(above);
    Ok(())
}

/// A layer that gives worlds in one way empties the other ways, so that it replaces the worlds below it.
fn clear_other_worlds(layer: &mut ConfigLayer) {
    const WAYS: [&[&str]; 3] = [&["kinds"], &["maps"], &["outline", "obstacles", "walls"]];
    let gives = |way: &[&str]| match layer.get("world", way[0]) {
        Some(Value::Array(list)) => !list.is_empty(),
        other => other.is_some(),
    };
    if !WAYS.into_iter().any(gives) {
        return;
    }
    let others: Vec<&str> = WAYS
        .into_iter()
        .filter(|way| !gives(way))
        .flatten()
        .copied()
        .collect();
    for key in others.into_iter().map(|key| format!("world.{key}")) {
        if !layer.has(&key) {
            layer.overlay(ConfigLayer::single(
                &key,
                Value::Array(Vec::new()),
                "the choice of worlds",
            ));
        }
    }
}
