//! Experiments: what is asked for, resolved once into everything that a run needs.

mod check;
mod language;
mod layers;
mod primitives;
mod request;
mod settings;
mod tasks;
mod units;
mod worlds;

pub use check::{MAX_EPISODES, MAX_POPULATION};
pub(crate) use request::CUSTOM_ROBOT;
pub use request::{EXPERIMENT_FILE, Request};
pub use settings::*;
pub(crate) use worlds::PLAN_EXTENSION;
pub use worlds::{Case, CaseId, Origin, Source, Stage};

use crate::error::{Error, Result};
use evorover_gp::{Limits, Primitives, Vocabulary};
use evorover_sim::{Level, Robot, Task, simd_levels};
use layers::Layer;
use std::path::PathBuf;
use std::sync::Arc;

/// Checked settings, with the robot, worlds and language that follow from them.
#[derive(Clone)]
pub struct Experiment {
    pub settings: Settings,
    pub robot: Arc<Robot>,
    pub task: Task,
    /// The one that the settings name, to tell whether `task` has been replaced.
    pub(crate) named_task: Task,
    pub sources: Arc<[Source]>,
    pub vocabulary: Arc<Vocabulary>,
    pub primitives: Primitives,
    /// The experiment and robot files that it was read from.
    pub files: Vec<PathBuf>,
    /// The instruction set. It changes no result.
    pub level: Level,
}

impl Experiment {
    pub fn load(request: &Request) -> Result<Self> {
        let layer = request.layers()?;
        let settings = checked(&layer)?;
        let world = &settings.world;
        if request.start.is_some() && request.maps.is_empty() && world.outline.is_empty() {
            return Err(Error::Input("--start picks a region of a --map or an outline; for a map in `world.maps`, write { file = \"...\", start = [X, Y] }".into()));
        }
        let mut sources: Vec<Source> = world.kinds.iter().copied().map(Source::kind).collect();
        for entry in &world.maps {
            sources.push(Source::map(entry)?);
        }
        if !world.outline.is_empty() {
            let map = evorover_maps::from_outline(
                &world.outline,
                &world.obstacles,
                &world.walls,
                request.start.map(Into::into),
            );
            let map = map.map_err(|cause| layer.fault("world.outline", cause))?;
            sources.push(Source::new("outline".into(), Origin::Map(map.plan), map.notes));
        }
        Self::assemble(&layer, settings, sources)
    }

    /// Resolved settings on worlds that are already in memory. The settings' own maps are not read.
    pub fn from_parts(toml: &str, sources: Vec<Source>) -> Result<Self> {
        let layer = Layer::parse("the experiment", toml)?;
        Self::assemble(&layer, checked(&layer)?, sources)
    }

    fn assemble(layer: &Layer, settings: Settings, sources: Vec<Source>) -> Result<Self> {
        let robot = Arc::new(Robot::new(settings.robot.clone()));
        let vocabulary = language::vocabulary(&robot).map_err(|(key, cause)| layer.fault(&key, cause))?;
        let primitives = primitives::primitives(&settings, &robot, &vocabulary);
        let task = settings.sim_task();
        Ok(Self {
            primitives: primitives.map_err(|(key, cause)| layer.fault(&key, format!("`{key}` {cause}")))?,
            named_task: task.clone(),
            task,
            files: layer.files.clone(),
            level: level()?,
            sources: sources.into(),
            vocabulary: Arc::new(vocabulary),
            settings,
            robot,
        })
    }

    /// The same experiment under another seed. Maps are shared, not read again.
    pub fn with_seed(&self, seed: u64) -> Self {
        let mut copy = self.clone();
        copy.settings.seed = seed;
        copy
    }

    /// The same worlds under changed settings.
    pub fn vary(&self, change: impl FnOnce(&mut Settings)) -> Result<Self> {
        let mut settings = self.settings.clone();
        change(&mut settings);
        let copy = |source: &Source| Source::new(source.name.clone(), source.origin.clone(), Vec::new());
        Self::from_parts(&settings.to_toml(), self.sources.iter().map(copy).collect())
    }

    pub fn limits(&self) -> Limits {
        Limits { depth: self.settings.search.max_depth, size: self.settings.search.max_size }
    }
}

fn checked(layer: &Layer) -> Result<Settings> {
    let settings: Settings = layer.decode()?;
    check::check(&settings).map_err(|(key, cause)| layer.fault(&key, format!("`{key}` {cause}")))?;
    Ok(settings)
}

/// The best instruction set, or the one that `EVOROVER_SIMD` names.
fn level() -> Result<Level> {
    let (levels, wanted) = (simd_levels(), std::env::var("EVOROVER_SIMD").ok());
    let found = levels.iter().find(|level| wanted.as_ref().is_none_or(|name| name == level.0));
    let names: Vec<&str> = levels.iter().map(|level| level.0).collect();
    found
        .map(|level| level.1)
        .ok_or_else(|| Error::Input(format!("EVOROVER_SIMD must be one of {} on this machine", names.join(", "))))
}
