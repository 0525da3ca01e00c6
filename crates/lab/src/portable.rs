//! An experiment in the form that a run folder keeps and a cluster is sent.

use crate::builtin::{Builtin, ROBOTS};
use crate::error::{Error, Result};
use crate::experiment::{
    CUSTOM_ROBOT, Experiment, MapEntry, Origin, PLAN_EXTENSION, Settings, Source,
};

impl Experiment {
    /// The release on one line, then the experiment with its maps, as text that needs no file.
    pub fn pack(&self) -> Result<String> {
        let body = serde_json::to_string(&self.to_texts()?).expect("texts are plain data");
        Ok(format!("{}\n{body}", crate::RELEASE))
    }

    pub fn unpack(text: &str) -> Result<Self> {
        let (settings, worlds): (String, String) =
            serde_json::from_str(text.split_once('\n').unwrap_or_default().1).map_err(damaged)?;
        Self::from_texts(&settings, &worlds)
    }

    /// Its settings as TOML, and its worlds as JSON.
    pub(crate) fn to_texts(&self) -> Result<(String, String)> {
        let sources: Vec<_> = self
            .sources
            .iter()
            .map(|source| (&source.name, &source.origin))
            .collect();
        Ok((
            self.self_contained()?.0.to_toml(),
            serde_json::to_string(&sources).expect("plans are plain data"),
        ))
    }

    pub(crate) fn from_texts(settings: &str, worlds: &str) -> Result<Self> {
        let sources: Vec<(String, Origin)> = serde_json::from_str(worlds).map_err(damaged)?;
        let sources = sources
            .into_iter()
            .map(|(name, origin)| Source::new(name, origin, Vec::new()));
        Self::from_parts(settings, sources.collect())
    }

    /// Settings that need no other file but the maps, which become `maps/N.plan`, and those maps' contents.
    pub(crate) fn self_contained(&self) -> Result<(Settings, Vec<(String, String)>)> {
        if self.task != self.named_task {
            return Err(Error::Input(
                "a task of your own cannot be stored in a folder or sent to a cluster".into(),
            ));
        }
        let (mut settings, mut files) = (self.settings.clone(), Vec::new());
        settings.version = Some(crate::RELEASE.into());
        settings.search.seed_programs = self.seed_texts()?;
        if Builtin::find(ROBOTS, &settings.robot.model).is_none() {
            settings.robot.model = CUSTOM_ROBOT.into();
        }
        let world = &mut settings.world;
        (
            world.kinds,
            world.maps,
            world.outline,
            world.obstacles,
            world.walls,
        ) = Default::default();
        for source in self.sources.iter() {
            match &source.origin {
                Origin::Kind(kind) => world.kinds.push(*kind),
                Origin::Map(plan) => {
                    let file = format!("maps/{}.{}", files.len() + 1, PLAN_EXTENSION);
                    world.maps.push(MapEntry {
                        file: file.clone(),
                        name: Some(source.name.clone()),
                        resolution: None,
                        start: None,
                    });
                    files.push((
                        file,
                        serde_json::to_string(plan).expect("a plan is plain data"),
                    ));
                }
            }
        }
        Ok((settings, files))
    }
}

fn damaged(error: serde_json::Error) -> Error {
    Error::Failure(format!("a packed experiment is damaged: {error}"))
}
