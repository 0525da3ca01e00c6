//! Experiments: what is asked for, resolved once into everything that a run needs.

mod check;
mod language;
mod layers;
mod primitives;
mod request;
mod robot_change;
mod settings;
mod spelling;
mod tasks;
mod units;
mod unused;
mod worlds;

pub use check::{MAX_EPISODES, MAX_POPULATION, MAX_RESULTS};
pub use request::{EXPERIMENT_FILE, Request};
pub(crate) use robot_change::CUSTOM_ROBOT;
pub use settings::*;
pub(crate) use worlds::PLAN_EXTENSION;
pub use worlds::{Case, CaseId, Novelty, Origin, Source};

use crate::error::{Error, Result};
use evorover_gp::{Limits, Primitives, Vocabulary};
use evorover_sim::{Level, Robot, Task, simd_levels};
use layers::ConfigLayer;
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
    /// The run folder's experiment file that it builds on, if any.
    pub stored_file: Option<PathBuf>,
    /// What the user should know about its settings.
    setting_notes: Vec<String>,
    pub(crate) baselines: Arc<crate::baselines::Fitted>,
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
            sources.push(Source::new(
                "outline".into(),
                Origin::Map(map.plan),
                map.notes,
            ));
        }
        let mut experiment = Self::assemble(&layer, settings, sources)?;
        if let Some(file) = &layer.history.stored_file {
            let whole_run = Request::new(file.to_string_lossy());
            if *request != whole_run {
                experiment.settings.baselines.clear();
                // A run that has lost its maps can still be used on others, with baselines fitted afresh.
                if let Ok(run) = Self::load(&whole_run) {
                    experiment.inherit_baselines(run);
                }
            }
        }
        Ok(experiment)
    }

    /// What the user should know about its settings and maps.
    pub fn notes(&self) -> Vec<String> {
        let on_maps = self.sources.iter().flat_map(|source| {
            source
                .notes
                .iter()
                .map(|note| format!("{}: {note}", source.name))
        });
        self.setting_notes.iter().cloned().chain(on_maps).collect()
    }

    /// Resolved settings on worlds that are already in memory. The settings' own maps are not read.
    pub fn from_parts(toml: &str, sources: Vec<Source>) -> Result<Self> {
        let layer = ConfigLayer::parse("the experiment", toml)?;
        Self::assemble(&layer, checked(&layer)?, sources)
    }

    fn assemble(layer: &ConfigLayer, mut settings: Settings, sources: Vec<Source>) -> Result<Self> {
        let robot = Arc::new(Robot::new(settings.robot.clone()));
        let vocabulary =
            language::vocabulary(&robot).map_err(|(key, cause)| layer.fault(&key, cause))?;
        let mut setting_notes = robot_change::adapt_search(layer, &mut settings, &vocabulary);
        setting_notes.extend(unused::unused_settings(layer, &settings));
        let primitives = primitives::primitives(&settings, &robot, &vocabulary);
        let task = settings.sim_task();
        Ok(Self {
            primitives: primitives
                .map_err(|(key, cause)| layer.fault(&key, format!("`{key}` {cause}")))?,
            named_task: task.clone(),
            task,
            files: layer.files.clone(),
            stored_file: layer.history.stored_file.clone(),
            setting_notes,
            baselines: Arc::default(),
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
        settings.baselines.clear();
        change(&mut settings);
        let copy =
            |source: &Source| Source::new(source.name.clone(), source.origin.clone(), Vec::new());
        Self::from_parts(&settings.to_toml(), self.sources.iter().map(copy).collect())
    }

    /// The same settings on other worlds.
    pub fn on_worlds(&self, sources: Vec<Source>) -> Result<Self> {
        let settings = Settings {
            baselines: Default::default(),
            ..self.settings.clone()
        };
        let mut moved = Self::from_parts(&settings.to_toml(), sources)?;
        moved.setting_notes.clone_from(&self.setting_notes);
        if self.stored_file.is_some() {
            moved.inherit_baselines(self.clone());
        }
        Ok(moved)
    }

    pub fn limits(&self) -> Limits {
        Limits {
            depth: self.settings.search.max_depth,
            size: self.settings.search.max_size,
        }
    }
}

fn checked(layer: &ConfigLayer) -> Result<Settings> {
    let settings: Settings = layer.decode()?;
    check::check(&settings)
        .map_err(|(key, cause)| layer.fault(&key, format!("`{key}` {cause}")))?;
    Ok(settings)
}

/// The best instruction set, or the one that `EVOROVER_SIMD` names.
fn level() -> Result<Level> {
    let (levels, wanted) = (simd_levels(), std::env::var("EVOROVER_SIMD").ok());
    let found = levels
        .iter()
        .find(|level| wanted.as_ref().is_none_or(|name| name == level.0));
    let names: Vec<&str> = levels.iter().map(|level| level.0).collect();
    found.map(|level| level.1).ok_or_else(|| {
        Error::Input(format!(
            "EVOROVER_SIMD must be one of {} on this machine",
            names.join(", ")
        ))
    })
}
