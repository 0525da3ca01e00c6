//! Reads every layer that a request brings in, and merges them in order.

use super::builtin::{Builtin, DEFAULTS, PRESETS};
use super::layer::ConfigLayer;
use super::normalise::normalise;
use super::request::Request;
use super::robot_change::{remove_robot, robot_layer};
use super::units::complete_unit;
use crate::error::{Error, Result, suggest};
use std::path::{Path, PathBuf};
use toml::Value;

/// The file in which a run folder keeps its experiment.
pub const EXPERIMENT_FILE: &str = "experiment.toml";

/// A longer chain of `extends` is taken to be a cycle.
const MAX_EXTENDS_DEPTH: usize = 16;

/// Every layer of a request, from the defaults up to the command line, merged into one.
pub fn merged_layers(request: &Request) -> Result<ConfigLayer> {
    // A preset may differ by the kind of robot. But any layer may choose the robot, so it is known
    // only after a first merge.
    let for_point_robot = Stack { variants: &[] }.merge(request)?;
    let has_body = for_point_robot
        .number("robot.radius")
        .is_some_and(|radius| radius > 0.0);
    let has_speed = ["robot.max_speed", "robot.max_wheel_speed"]
        .iter()
        .any(|key| for_point_robot.has(key));
    match (has_body, has_speed) {
        (false, _) => Ok(for_point_robot),
        (true, false) => Stack {
            variants: &VARIANTS[..1],
        }
        .merge(request),
        (true, true) => Stack {
            variants: &VARIANTS,
        }
        .merge(request),
    }
}

/// A preset's tables for a robot with a body, and for one that has a stated speed too.
const VARIANTS: [&str; 2] = ["with_body", "with_real"];

/// Reads layers for one kind of robot.
struct Stack {
    /// Those of [`VARIANTS`] that apply.
    variants: &'static [&'static str],
}

impl Stack {
    fn merge(&self, request: &Request) -> Result<ConfigLayer> {
        let working_folder = Path::new("");
        let mut experiment = self.read_with_bases(&request.name, working_folder, None, 0)?;
        push_layer(
            &mut experiment,
            request.command_line_layer()?,
            working_folder,
        )?;
        if !experiment.has("task.kind") {
            let message = "the experiment names no task; begin it with a line such as \
                           `extends = \"explore\"`, or set `task.kind`";
            return Err(experiment.error_at("", message));
        }

        let mut robot = robot_layer(&experiment)?;
        drop_replaced_length(&mut robot, &experiment);
        let mut defaults = ConfigLayer::parse("the defaults", DEFAULTS)?;
        if !experiment.authorship.has_stored_robot {
            let left_open = keys_left_to_the_robot(&experiment, [&defaults, &robot]);
            experiment
                .table
                .insert("robot_defaults".into(), left_open.into());
        }

        robot.overlay(experiment);
        complete_unit(&mut robot)?;
        defaults.overlay(robot);
        Ok(defaults)
    }

    /// Reads the experiment `name`, merged over everything that it extends.
    ///
    /// `name` is relative to `folder`. `named_by` is the layer whose `extends` gave it, if any.
    fn read_with_bases(
        &self,
        name: &str,
        folder: &Path,
        named_by: Option<&ConfigLayer>,
        depth: usize,
    ) -> Result<ConfigLayer> {
        let bad_name = |message: String| match named_by {
            Some(layer) => layer.error_at("extends", message),
            None => Error::Input(message),
        };
        if depth > MAX_EXTENDS_DEPTH {
            return Err(bad_name("`extends` goes round in a circle".into()));
        }

        let location = Location::find(name, folder).map_err(bad_name)?;
        let mut layer = match &location {
            Location::Preset(preset) => self.preset_layer(*preset)?,
            Location::File(path) => file_layer(path)?,
        };
        let folder = location.folder();

        let mut merged = match layer.table.remove("extends") {
            None => ConfigLayer::default(),
            Some(Value::String(base)) => {
                self.read_with_bases(&base, folder, Some(&layer), depth + 1)?
            }
            Some(_) => {
                let message = "`extends` must be the name of a preset or a file, in quotes";
                return Err(layer.error_at("extends", message));
            }
        };
        push_layer(&mut merged, layer, folder)?;
        Ok(merged)
    }

    fn preset_layer(&self, preset: Builtin) -> Result<ConfigLayer> {
        let mut layer = ConfigLayer::parse(&format!("the preset {}", preset.name), preset.text)?;
        for variant in VARIANTS {
            if let Some(Value::Table(table)) = layer.table.remove(variant)
                && self.variants.contains(&variant)
            {
                let mut changes = ConfigLayer::default();
                changes.table = table;
                layer.overlay(changes);
            }
        }
        Ok(layer)
    }
}

/// Where an experiment's text is.
enum Location {
    Preset(Builtin),
    File(PathBuf),
}

impl Location {
    /// Finds a preset, or else a file or run folder relative to `folder`. The error is a message.
    fn find(name: &str, folder: &Path) -> std::result::Result<Self, String> {
        if let Some(preset) = Builtin::find(PRESETS, name) {
            return Ok(Self::Preset(preset));
        }

        let mut path = evorover_maps::locate(folder, name);
        if path.is_dir() {
            path.push(EXPERIMENT_FILE);
        }
        if !path.is_file() {
            let hint = suggest(name, PRESETS.iter().map(|preset| preset.name));
            return Err(format!(
                "`{name}` is not a preset, an experiment file or a run folder{hint}"
            ));
        }
        if evorover_maps::is_map(&path) {
            return Err(format!(
                "{name} is a map, not an experiment; name a preset and add --map {name}"
            ));
        }
        Ok(Self::File(path))
    }

    /// The folder that the experiment's file names are relative to.
    fn folder(&self) -> &Path {
        match self {
            Self::File(path) if let Some(folder) = path.parent() => folder,
            _ => Path::new(""),
        }
    }
}

/// Reads a user's experiment file, or the one that a run folder keeps.
fn file_layer(path: &Path) -> Result<ConfigLayer> {
    let mut layer = ConfigLayer::read(path)?;
    let is_from_run_folder = layer.table.contains_key("version");
    if is_from_run_folder {
        layer.authorship.stored_file = Some(path.into());
        layer.authorship.has_stored_robot = true;
    } else {
        layer.mark_as_typed();
    }
    Ok(layer)
}

/// Merges `above` into `below`, and drops what its choice of robot or worlds replaces. The file
/// names in `above` are relative to `folder`.
fn push_layer(below: &mut ConfigLayer, mut above: ConfigLayer, folder: &Path) -> Result<()> {
    normalise(&mut above, folder);

    if let Some(new_robot) = above.get("robot.model")
        && let Some(old_robot) = below.get("robot.model")
        && old_robot != new_robot
    {
        remove_robot(below, &above)?;
    }
    clear_other_worlds(&mut above);
    drop_replaced_length(below, &above);

    // A key that `above` gives no longer follows the robot.
    if let Some(Value::Array(left_open)) = below.table.get_mut("robot_defaults") {
        left_open.retain(|key| key.as_str().is_some_and(|key| !above.has(key)));
    }

    below.overlay(above);
    Ok(())
}

/// A count of steps replaces a time factor below it, which would otherwise take precedence.
fn drop_replaced_length(below: &mut ConfigLayer, above: &ConfigLayer) {
    if above.has("task.steps") {
        below.remove("task.time_factor");
    }
}

/// Makes a layer that gives worlds in one way empty the other ways, so that its worlds replace
/// those below it and do not add to them.
fn clear_other_worlds(layer: &mut ConfigLayer) {
    /// The keys of each way to give worlds. The first key says whether the way is used.
    const WAYS: [&[&str]; 3] = [
        &["world.kinds"],
        &["world.maps"],
        &["world.outline", "world.obstacles", "world.walls"],
    ];

    let is_used = |way: &&[&str]| match layer.get(way[0]) {
        Some(Value::Array(list)) => !list.is_empty(),
        other => other.is_some(),
    };
    let (used, unused): (Vec<_>, Vec<_>) = WAYS.into_iter().partition(is_used);
    if used.is_empty() {
        return;
    }

    for key in unused.concat() {
        if !layer.has(key) {
            let empty = Value::Array(Vec::new());
            layer.overlay(ConfigLayer::single(key, empty, "the choice of worlds"));
        }
    }
}

/// The task and world keys that `fallbacks` supply because `experiment` does not, in sorted order.
fn keys_left_to_the_robot(experiment: &ConfigLayer, fallbacks: [&ConfigLayer; 2]) -> Vec<String> {
    let mut keys: Vec<String> = fallbacks
        .into_iter()
        .flat_map(ConfigLayer::keys)
        .filter(|key| key.starts_with("task.") || key.starts_with("world."))
        .filter(|key| !experiment.has(key))
        .collect();
    keys.sort();
    keys.dedup();
    keys
}
