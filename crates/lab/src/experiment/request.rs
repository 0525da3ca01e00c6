//! An experiment as it was asked for, and the files that this brings in.

use super::layers::Layer;
use super::units::name_the_unit;
use crate::builtin::{Builtin, DEFAULTS, PRESETS, ROBOTS};
use crate::error::{Error, Result, suggest};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// Where a run folder keeps its experiment.
pub const EXPERIMENT_FILE: &str = "experiment.toml";
/// The `robot.model` of a robot that is written out in full.
pub const CUSTOM_ROBOT: &str = "custom";

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A preset, a TOML file or a run folder.
    pub name: String,
    /// `KEY=VALUE`s, applied last and in order.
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
        Self { name: name.into(), ..Self::default() }
    }

    /// With one more `KEY=VALUE`.
    pub fn set(mut self, assignment: impl Into<String>) -> Self {
        self.set.push(assignment.into());
        self
    }

    pub(super) fn layers(&self) -> Result<Layer> {
        // Any layer may choose the robot, so it is known only once all are laid.
        let all = self.layers_for(false)?;
        let radius = all.get("robot", "radius").and_then(|radius| f64::deserialize(radius.clone()).ok());
        if radius > Some(0.0) { self.layers_for(true) } else { Ok(all) }
    }

    fn layers_for(&self, has_body: bool) -> Result<Layer> {
        let mut given = chain(&self.name, Path::new(""), None, has_body, 0)?;
        if let Some(model) = &self.robot {
            lay(
                &mut given,
                Layer::single("robot.model", model.as_str().into(), &format!("--robot {model}")),
                Path::new(""),
            );
        }
        if !self.maps.is_empty() {
            let entries = self.maps.iter().map(|map| {
                let mut entry = Table::from_iter([("file".to_string(), map.to_string_lossy().as_ref().into())]);
                entry.extend(self.resolution.map(|metres| ("resolution".to_string(), metres.into())));
                entry.extend(self.start.map(|start| ("start".to_string(), start.to_vec().into())));
                Value::Table(entry)
            });
            lay(&mut given, Layer::single("world.maps", Value::Array(entries.collect()), "--map"), Path::new(""));
        }
        for assignment in &self.set {
            lay(&mut given, Layer::assignment(assignment)?, Path::new(""));
        }
        if let Some(seed) = self.seed {
            let seed =
                i64::try_from(seed).map_err(|_| Error::Input(format!("the seed is past the limit of {}", i64::MAX)))?;
            given.overlay(Layer::single("seed", seed.into(), "--seed"));
        }
        if given.get("task", "kind").is_none() {
            return Err(given.fault("", "the experiment names no task; begin it with a line such as `extends = \"explore\"`, or set `task.kind`"));
        }
        let mut all = Layer::parse("the defaults", DEFAULTS)?;
        let model =
            given.get("robot", "model").or(all.get("robot", "model")).and_then(Value::as_str).unwrap_or(CUSTOM_ROBOT);
        let mut stated = robot_layer(model).map_err(|error| match error {
            Some(error) => error,
            None => {
                let hint = suggest(model, ROBOTS.iter().map(|robot| robot.name));
                given.fault("robot.model", format!("`{model}` is neither a built-in robot nor a file{hint}"))
            }
        })?;
        stated.overlay(given);
        name_the_unit(&mut stated)?;
        all.overlay(stated);
        Ok(all)
    }
}

/// The error is `None` if there is no such robot.
fn robot_layer(model: &str) -> std::result::Result<Layer, Option<Error>> {
    let layer = match Builtin::find(ROBOTS, model) {
        Some(robot) => Layer::parse(&format!("the robot {model}"), robot.text)?,
        None if model == CUSTOM_ROBOT => Layer::default(),
        None if Path::new(model).is_file() => Layer::read(Path::new(model))?,
        None => return Err(None),
    };
    Ok(layer.nest_under("robot", &["task", "world"]))
}

/// An experiment over everything that it extends. `parent` is the layer that named it.
fn chain(name: &str, folder: &Path, parent: Option<&Layer>, has_body: bool, depth: usize) -> Result<Layer> {
    let fault =
        |message: String| parent.map_or(Error::Input(message.clone()), |parent| parent.fault("extends", &message));
    if depth > 16 {
        return Err(fault("`extends` goes round in a circle".into()));
    }
    let path = folder.join(name);
    let path = if path.is_dir() { path.join(EXPERIMENT_FILE) } else { path };
    let (mut layer, folder) = match Builtin::find(PRESETS, name) {
        Some(preset) => {
            let mut layer = Layer::parse(&format!("the preset {name}"), preset.text)?;
            // What a preset changes for a robot that is no point.
            if let Some(Value::Table(table)) = layer.table.remove("with_body").filter(|_| has_body) {
                let mut changes = Layer::default();
                changes.table = table;
                layer.overlay(changes);
            }
            (layer, Path::new(""))
        }
        None if path.is_file() => (
            Layer::read(&path).map_err(|error| {
                if evorover_maps::is_map(&path) {
                    fault(format!("{name} is a map, not an experiment; name a preset and add --map {name}"))
                } else {
                    error
                }
            })?,
            path.parent().unwrap_or(folder),
        ),
        None => {
            let hint = suggest(name, PRESETS.iter().map(|preset| preset.name));
            return Err(fault(format!("`{name}` is not a preset, an experiment file or a run folder{hint}")));
        }
    };
    let mut below = match layer.table.remove("extends") {
        Some(Value::String(base)) => chain(&base, folder, Some(&layer), has_body, depth + 1)?,
        Some(_) => return Err(layer.fault("extends", "`extends` must be the name of a preset or a file, in quotes")),
        None => Layer::default(),
    };
    lay(&mut below, layer, folder);
    Ok(below)
}

/// Lays `above` over `below`. Its file names are relative to `folder`.
fn lay(below: &mut Layer, mut above: Layer, folder: &Path) {
    normalise(&mut above, folder);
    // Another robot's details do not carry over, and one way of giving worlds replaces the others.
    if above.get("robot", "model").is_some_and(|model| below.get("robot", "model").is_some_and(|old| old != model)) {
        forget_robot(below);
    }
    let groups: [&[&str]; 3] = [&["kinds"], &["maps"], &["outline", "obstacles", "walls"]];
    let gives = |group: &[&str]| {
        above.get("world", group[0]).is_some_and(|list| list.as_array().is_none_or(|list| !list.is_empty()))
    };
    if groups.into_iter().any(gives) {
        for key in groups.into_iter().filter(|group| !gives(group)).flatten() {
            below.overlay(Layer::single(&format!("world.{key}"), Value::Array(Vec::new()), "the choice of worlds"));
        }
    }
    below.overlay(above);
}

/// Removes a robot. A run folder's experiment also spells out that robot's task and world defaults, so those go too.
fn forget_robot(layer: &mut Layer) {
    let model = layer.get("robot", "model").and_then(Value::as_str).filter(|_| layer.table.contains_key("version"));
    let defaults = model.and_then(|model| robot_layer(model).ok()).unwrap_or_default();
    let is_mapping = layer.get("task", "kind").is_some_and(|kind| kind.as_str() == Some("mapping"));
    for section in ["task", "world"] {
        if let Some(Value::Table(keys)) = layer.table.get_mut(section) {
            keys.retain(|key, value| defaults.get(section, key) != Some(value) || (key == "kinds" && !is_mapping));
        }
    }
    layer.table.remove("robot");
}

/// Accepts what people type: one word for a list of one, a file for a map entry, and choices in any letter case.
fn normalise(layer: &mut Layer, folder: &Path) {
    for (section, key) in [
        ("world", "kinds"),
        ("world", "maps"),
        ("robot", "inputs"),
        ("search", "seed_programs"),
        ("search", "mutations"),
        ("search", "functions"),
        ("search", "terminals"),
    ] {
        if let Some(value) = layer.get_mut(section, key).filter(|value| !value.is_array()) {
            *value = Value::Array(vec![value.clone()]);
        }
    }
    let mut each_text = |section, key, change: &dyn Fn(&str) -> Value| {
        let values = match layer.get_mut(section, key) {
            Some(Value::Array(items)) => items.as_mut_slice(),
            other => other.map(std::slice::from_mut).unwrap_or_default(),
        };
        for value in values {
            *value = value.as_str().map_or_else(|| value.clone(), change);
        }
    };
    let choices = [("task", "kind"), ("world", "kinds"), ("team", "mode"), ("team", "starts"), ("search", "selection")];
    for (section, key) in choices.into_iter().chain([
        ("search", "mutations"),
        ("robot", "contact"),
        ("robot", "slide"),
        ("robot", "inputs"),
    ]) {
        each_text(section, key, &|word| word.trim().to_lowercase().replace('_', "-").into());
    }
    let located = |name: &str| Value::from(folder.join(name).to_string_lossy().as_ref());
    let file_or_name = |name: &str| if folder.join(name).exists() { located(name) } else { name.into() };
    each_text("search", "seed_programs", &file_or_name);
    each_text("robot", "model", &|name| {
        Builtin::find(ROBOTS, name).map_or_else(|| file_or_name(name), |robot| robot.name.into())
    });
    each_text("world", "maps", &|file| Value::Table(Table::from_iter([("file".to_string(), file.into())])));
    for entry in layer
        .get_mut("world", "maps")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .filter_map(Value::as_table_mut)
    {
        if let Some(Value::String(file)) = entry.get("file").cloned() {
            entry.insert("file".into(), located(&file));
            entry.entry("name").or_insert(file.into());
        }
    }
}
