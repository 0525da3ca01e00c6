//! Forms of an experiment that need none of the user's files, for run folders and clusters.

use super::source::PLAN_EXTENSION;
use super::{Experiment, Origin, Source};
use crate::RELEASE;
use crate::config::{Builtin, CUSTOM_ROBOT, MapEntry, ROBOTS, Settings};
use crate::error::{Error, Result};
use crate::policy::seed_texts;

/// The folder inside a run folder that holds its maps.
pub const MAPS_FOLDER: &str = "maps";

/// An experiment as the files of a run folder.
pub struct Files {
    /// Settings that name no file but those in `maps`.
    pub settings: Settings,
    pub maps: Vec<MapFile>,
}

/// One map's geometry.
pub struct MapFile {
    /// Relative to the run folder.
    pub path: String,
    pub json: String,
}

/// An experiment as two strings.
pub struct Texts {
    /// The settings, as TOML.
    pub settings: String,
    /// The name and origin of each source, as JSON.
    pub worlds: String,
}

/// Spells out the robot and the seed programs, and moves each map or outline to `maps/N.plan`.
pub fn to_files(experiment: &Experiment) -> Result<Files> {
    if experiment.has_replaced_task() || !experiment.own_inputs.is_empty() {
        let message =
            "an input or a task of your own cannot be stored in a folder or sent to a cluster";
        return Err(Error::Input(message.into()));
    }

    let mut settings = experiment.settings.clone();
    settings.version = Some(RELEASE.into());
    settings.search.seed_programs = seed_texts(experiment)?;
    if Builtin::find(ROBOTS, &settings.robot.model).is_none() {
        settings.robot.model = CUSTOM_ROBOT.into();
    }

    settings.world = settings.world.generators();
    let mut maps = Vec::new();
    for source in experiment.sources.iter() {
        match &source.origin {
            Origin::Kind(kind) => settings.world.kinds.push(*kind),
            Origin::Map(plan) => {
                let path = format!("{MAPS_FOLDER}/{}.{PLAN_EXTENSION}", maps.len() + 1);
                settings.world.maps.push(MapEntry {
                    file: path.clone(),
                    name: Some(source.name.clone()),
                    ..MapEntry::default()
                });
                let json = serde_json::to_string(plan).expect("a plan is plain data");
                maps.push(MapFile { path, json });
            }
        }
    }
    Ok(Files { settings, maps })
}

pub fn to_texts(experiment: &Experiment) -> Result<Texts> {
    let sources: Vec<(&String, &Origin)> = experiment
        .sources
        .iter()
        .map(|source| (&source.name, &source.origin))
        .collect();
    Ok(Texts {
        settings: to_files(experiment)?.settings.to_toml(),
        worlds: serde_json::to_string(&sources).expect("plans are plain data"),
    })
}

/// Rebuilds an experiment from the two fields of its [`Texts`].
pub fn from_texts(settings: &str, worlds: &str) -> Result<Experiment> {
    let sources: Vec<(String, Origin)> = serde_json::from_str(worlds).map_err(damaged)?;
    let sources = sources
        .into_iter()
        .map(|(name, origin)| Source::new(name, origin, Vec::new()))
        .collect();
    Experiment::from_parts(settings, sources)
}

/// The release on one line, and then the experiment's [`Texts`] as a JSON list of two strings.
pub(super) fn pack(experiment: &Experiment) -> Result<String> {
    let Texts { settings, worlds } = to_texts(experiment)?;
    let body = serde_json::to_string(&[settings, worlds]).expect("texts are plain data");
    Ok(format!("{RELEASE}\n{body}"))
}

pub(super) fn unpack(text: &str) -> Result<Experiment> {
    let (_release, body) = text.split_once('\n').unwrap_or_default();
    let (settings, worlds): (String, String) = serde_json::from_str(body).map_err(damaged)?;
    from_texts(&settings, &worlds)
}

fn damaged(error: serde_json::Error) -> Error {
    Error::Failure(format!("a packed experiment is damaged: {error}"))
}
