//! Sources of worlds: a kind of world that is generated, or one map.

use super::cache::InstanceCache;
use crate::config::{
    BACKSLASH_HINT, ConfigLayer, MapEntry, Request, StartRule, StartSetting, TeamSettings,
    WorldKind, WorldSettings, spelling,
};
use crate::error::{Error, Result};
use evorover_maps::{Options, read_text, without_specks};
use evorover_sim::{Plan, World};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The extension of the files in which a run folder keeps its maps' geometry, as JSON.
pub const PLAN_EXTENSION: &str = "plan";

/// A body cannot enter every corner, so a little less than all of an arena is usual.
const USUAL_REACH: f64 = 0.9;

/// Where a source's floor plans come from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// A generator.
    Kind(WorldKind),
    /// One floor plan, from a file or an outline.
    Map(Plan),
}

impl Origin {
    /// Whether every episode has the same walls.
    pub fn is_fixed(&self) -> bool {
        matches!(
            self,
            Self::Map(_) | Self::Kind(WorldKind::Koza | WorldKind::Hall)
        )
    }

    /// Whether every episode of this team has the same walls and also the same starts.
    pub(super) fn has_fixed_setup(&self, team: &TeamSettings) -> bool {
        let has_fixed_starts = match team.starts {
            StartSetting::Poses(_) => true,
            // The built-in fixed worlds have a start of their own for a lone robot.
            StartSetting::Rule(StartRule::Usual) => team.size == 1 && matches!(self, Self::Kind(_)),
            StartSetting::Rule(_) => false,
        };
        self.is_fixed() && has_fixed_starts
    }
}

/// A kind of world, or one map. An experiment runs the same number of episodes on each source.
pub struct Source {
    /// What results call it.
    pub name: String,
    pub origin: Origin,
    /// What a map's file was taken for. It completes the words "read as".
    pub reading: Option<String>,
    /// What the user should know about a map.
    pub notes: Vec<String>,
    /// The files that a map was read from.
    pub files: Vec<PathBuf>,
    /// Used only if the origin is fixed.
    pub(super) instance: InstanceCache,
}

impl Source {
    /// A source that was read from no file.
    pub fn new(name: String, origin: Origin, notes: Vec<String>) -> Self {
        Self {
            name,
            origin,
            reading: None,
            notes,
            files: Vec::new(),
            instance: InstanceCache::default(),
        }
    }

    /// How a map's file was read and how large its arena is, to show before a run starts.
    pub fn summary(&self) -> Option<String> {
        let (Origin::Map(plan), Some(reading)) = (&self.origin, &self.reading) else {
            return None;
        };
        let area = plan.area();
        Some(format!(
            "{}: read as {reading}; the arena is {area:.2} m²",
            self.name
        ))
    }

    /// A copy of the name and the origin alone.
    pub(super) fn bare_copy(&self) -> Self {
        Self::new(self.name.clone(), self.origin.clone(), Vec::new())
    }

    fn of_kind(kind: WorldKind) -> Self {
        Self::new(spelling(kind), Origin::Kind(kind), Vec::new())
    }

    fn read_map(entry: &MapEntry) -> Result<Self> {
        let path = Path::new(&entry.file);
        let name = entry.name.clone().unwrap_or_else(|| entry.file.clone());

        // In a path such as "maps\new.yaml", TOML reads `\n` as a control character.
        if entry.file.contains(char::is_control) && !path.exists() {
            return Err(Error::Input(format!(
                "there is no map {:?}; {BACKSLASH_HINT}",
                entry.file
            )));
        }

        if path
            .extension()
            .is_some_and(|extension| extension == PLAN_EXTENSION)
        {
            let origin = Origin::Map(read_stored_plan(path)?);
            return Ok(Self {
                files: vec![path.into()],
                ..Self::new(name, origin, Vec::new())
            });
        }

        let options = Options {
            resolution: entry.resolution,
            start: entry.start.map(Into::into),
            read_as: entry.read_as,
            layers: entry.layers.clone(),
            height: entry.height,
            despeckle: entry.despeckle.unwrap_or(false),
            keep_original: false,
        };
        let map = evorover_maps::read(path, options)?;
        Ok(Self {
            reading: Some(map.reading),
            files: map.files,
            ..Self::new(name, Origin::Map(map.plan), map.notes)
        })
    }
}

/// The sources that `world` lists: its kinds, then its maps, then its outline.
pub(super) fn read_all(
    request: &Request,
    layer: &ConfigLayer,
    world: &WorldSettings,
) -> Result<Vec<Source>> {
    let has_outline = !world.outline.is_empty();
    if request.start.is_some() && request.maps.is_empty() && !has_outline {
        let message = "--start picks a region of a --map or an outline; for a map in \
                       `world.maps`, write { file = \"...\", start = [X, Y] }";
        return Err(Error::Input(message.into()));
    }

    let mut sources: Vec<Source> = world.kinds.iter().copied().map(Source::of_kind).collect();
    for entry in &world.maps {
        sources.push(Source::read_map(entry)?);
    }
    if has_outline {
        let start = request.start.map(Into::into);
        let map =
            evorover_maps::from_outline(&world.outline, &world.obstacles, &world.walls, start)
                .map_err(|cause| layer.error_at("world.outline", cause))?;
        sources.push(Source::new(
            "outline".into(),
            Origin::Map(map.plan),
            map.notes,
        ));
    }
    Ok(sources)
}

fn read_stored_plan(path: &Path) -> Result<Plan> {
    serde_json::from_str(&read_text(path)?).map_err(|error| {
        Error::Input(format!(
            "{}: the stored map is damaged: {error}",
            path.display()
        ))
    })
}

/// What the user should know about how the robot suits a map. `world` is `plan` laid out for it.
pub(super) fn notes_on_reach(plan: &Plan, world: &World) -> Vec<String> {
    let mut notes = Vec::new();
    let reachable_share = world.reachable_area() / plan.area();
    if reachable_share < USUAL_REACH {
        notes.push(format!(
            "the robot can reach only {:.0}% of the arena; \
             `evorover map FILE --robot NAME --image OUT.png` shows where",
            100.0 * reachable_share
        ));
    }
    notes.extend(note_on_specks(plan, world));
    notes.extend(world.overlong_action());
    notes
}

/// Says so if stray pixels shut the robot out of much of a map. `world` is `plan` laid out for it.
pub fn note_on_specks(plan: &Plan, world: &World) -> Option<String> {
    /// The least share of the arena that is worth dropping them for.
    const LEAST_GAIN: f64 = 0.1;

    let share = world.reachable_area() / plan.area();
    if share >= USUAL_REACH {
        return None;
    }
    let (cleaned, count) = without_specks(plan);
    if count == 0 {
        return None;
    }

    let cleaned_world = World::new(&cleaned, world.robot.clone(), &[]).ok()?;
    let cleaned_share = (cleaned_world.reachable_area() / cleaned.area()).min(1.0);
    (cleaned_share - share >= LEAST_GAIN).then(|| {
        format!(
            "specks of 10 cm or less stand in the robot's way; --despeckle drops all {count}, \
             and it can then reach {:.0}% of the arena",
            100.0 * cleaned_share
        )
    })
}
