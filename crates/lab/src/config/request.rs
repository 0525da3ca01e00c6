//! An experiment as the user asked for it, before any file is read.

use super::assignment::assignment_layer;
use super::layer::ConfigLayer;
use crate::error::{Error, Result};
use evorover_maps::ImageKind;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// The name of an experiment, with the changes that a command line makes to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// A preset, a TOML file or a run folder.
    pub name: String,
    /// Assignments of the form `KEY=VALUE`. Of two for one key, the later wins.
    pub set: Vec<String>,
    /// A built-in robot or a robot file, which replaces the experiment's robot.
    pub robot: Option<String>,
    /// Map files, which replace the experiment's worlds.
    pub maps: Vec<PathBuf>,
    /// The metres in one pixel or cell of `maps`.
    pub resolution: Option<f64>,
    /// The kind of the bare images among `maps`.
    pub read_as: Option<ImageKind>,
    /// The layers that hold the walls of the DXF files among `maps`.
    pub layers: Option<Vec<String>>,
    /// The height in metres at which the Gazebo worlds among `maps` are cut.
    pub height: Option<f64>,
    /// Whether to drop the stray pixels of `maps`.
    pub despeckle: bool,
    /// A point that picks which region of a map or an outline is the arena.
    pub start: Option<[f64; 2]>,
    /// Replaces the experiment's seed.
    pub seed: Option<u64>,
}

impl Request {
    /// Asks for a preset, a file or a run folder as it is.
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

    /// All the changes as one layer. As separate layers, a change of robot would undo the others.
    pub(super) fn command_line_layer(&self) -> Result<ConfigLayer> {
        let mut layer = ConfigLayer::default();

        if let Some(model) = &self.robot {
            let origin = format!("--robot {model}");
            layer.overlay(ConfigLayer::single(
                "robot.model",
                model.as_str().into(),
                &origin,
            ));
        }
        if !self.maps.is_empty() {
            let entries = Value::Array(self.maps.iter().map(|map| self.map_entry(map)).collect());
            layer.overlay(ConfigLayer::single("world.maps", entries, "--map"));
        }
        for assignment in &self.set {
            layer.overlay(assignment_layer(assignment)?);
        }
        if let Some(seed) = self.seed {
            // TOML's integers are signed.
            let too_large = |_| Error::Input(format!("the seed is past the limit of {}", i64::MAX));
            let seed = i64::try_from(seed).map_err(too_large)?;
            layer.overlay(ConfigLayer::single("seed", seed.into(), "--seed"));
        }

        layer.mark_as_typed();
        Ok(layer)
    }

    /// One item of `world.maps`.
    fn map_entry(&self, map: &Path) -> Value {
        let mut entry = Table::new();
        entry.insert("file".into(), map.to_string_lossy().as_ref().into());
        if let Some(metres) = self.resolution {
            entry.insert("resolution".into(), metres.into());
        }
        if let Some(start) = self.start {
            entry.insert("start".into(), start.to_vec().into());
        }
        if let Some(kind) = self.read_as {
            entry.insert("read_as".into(), <&str>::from(kind).into());
        }
        if let Some(layers) = &self.layers {
            entry.insert("layers".into(), layers.clone().into());
        }
        if let Some(metres) = self.height {
            entry.insert("height".into(), metres.into());
        }
        if self.despeckle {
            entry.insert("despeckle".into(), true.into());
        }
        Value::Table(entry)
    }
}
