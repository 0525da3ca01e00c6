//! The keys of an experiment file. docs/experiments.md says what each means.

use evorover_gp::{Mutation, Selection};
use evorover_sim::Model;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The release that wrote a run folder's copy.
    pub version: Option<String>,
    pub seed: u64,
    /// The task and world keys that follow the robot, because the experiment left them open.
    pub robot_defaults: Option<Vec<String>>,
    pub task: TaskSettings,
    pub world: WorldSettings,
    pub team: TeamSettings,
    pub search: Search,
    pub robot: Model,
    /// The text of each baseline, as it was fitted for a run.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub baselines: BTreeMap<String, String>,
}

/// Lengths are in the robot's unit. Those left out are fitted to the robot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskSettings {
    pub kind: TaskKind,
    pub steps: Option<u64>,
    pub tile: Option<f64>,
    pub sample_spacing: Option<f64>,
    pub map_radius: Option<f64>,
    pub sweep_radius: Option<f64>,
}

/// The name of one of the tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct TaskKind(pub(super) &'static str);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WorldKind {
    Koza,
    Irregular,
    Maze,
    Room,
    Hall,
    Office,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapEntry {
    pub file: String,
    /// What results call it; by default the file.
    pub name: Option<String>,
    pub resolution: Option<f64>,
    pub start: Option<[f64; 2]>,
}

/// Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorldSettings {
    pub kinds: Vec<WorldKind>,
    pub maps: Vec<MapEntry>,
    pub outline: Vec<[f64; 2]>,
    pub obstacles: Vec<Vec<[f64; 2]>>,
    pub walls: Vec<Vec<[f64; 2]>>,
    pub scale: Option<f64>,
    pub office_size: Option<[f64; 2]>,
    pub maze_walls: usize,
    pub room_obstacles: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TeamMode {
    /// Every robot runs one tree.
    Shared,
    /// An individual holds a tree for each robot.
    PerRobot,
    /// Each robot has its own pool of trees.
    Coevolved,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "must be \"usual\", \"random\", \"together\" or a list of [x, y, degrees]"
)]
pub enum StartSetting {
    Rule(StartRule),
    Poses(Vec<[f64; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StartRule {
    Usual,
    Random,
    Together,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TeamSettings {
    pub size: usize,
    pub mode: TeamMode,
    pub starts: StartSetting,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "must be a score from 0 to 1, or false")]
pub enum StopAt {
    Score(f64),
    Never(bool),
}

/// One round of a race.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Round {
    /// The share of the previous round's runners that go on to this one.
    pub keep: f64,
    /// Episodes on each kind of world or map.
    pub episodes: usize,
    /// The share of a whole episode's steps.
    pub length: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub population: usize,
    pub generations: Option<usize>,
    pub stop_at: StopAt,
    pub seed_programs: Vec<String>,
    pub seed_share: f64,
    pub functions: Option<Vec<String>>,
    pub terminals: Option<Vec<String>>,
    pub initial_depth: [usize; 2],
    pub max_depth: usize,
    pub max_size: usize,
    pub selection: Selection,
    pub tournament: usize,
    pub hits: usize,
    pub crossover: f64,
    pub internal_points: f64,
    pub mutation: f64,
    pub mutations: Vec<Mutation>,
    pub elite: usize,
    pub validation: usize,
    pub speed_weight: f64,
    pub finish_bonus: f64,
    pub collision_cost: f64,
    pub size_cost: f64,
    pub rounds: Vec<Round>,
}

/// The word that a file uses for a unit variant.
pub fn spelling(choice: impl Serialize) -> String {
    serde_json::to_value(choice)
        .ok()
        .and_then(|value| value.as_str().map(String::from))
        .unwrap_or_default()
}

impl WorldSettings {
    /// The settings of the generators alone, without the lists of worlds.
    pub(crate) fn generators(&self) -> Self {
        Self {
            kinds: Vec::new(),
            maps: Vec::new(),
            outline: Vec::new(),
            obstacles: Vec::new(),
            walls: Vec::new(),
            ..*self
        }
    }
}

impl Settings {
    /// The whole experiment as a file that extends nothing.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("settings are plain data")
    }

    /// The trees in one individual.
    pub fn trees(&self) -> usize {
        if self.team.mode == TeamMode::Shared {
            1
        } else {
            self.team.size
        }
    }

    /// The parts of the population that breed apart.
    pub fn pools(&self) -> usize {
        if self.team.mode == TeamMode::Coevolved {
            self.team.size
        } else {
            1
        }
    }

    /// How much smaller or larger generated worlds are made, to suit the robot.
    pub fn world_scale(&self) -> f64 {
        let radius = self.robot.radius * self.robot.unit;
        self.world.scale.unwrap_or(if radius == 0.0 {
            1.0
        } else {
            radius / radius.clamp(0.07, 0.2)
        })
    }

    /// A length that is `metres` for a robot of ordinary size, in this robot's unit.
    fn fitted(&self, given: Option<f64>, metres: f64) -> f64 {
        given.unwrap_or(metres * self.world_scale() / self.robot.unit)
    }

    pub fn tile(&self) -> f64 {
        self.fitted(self.task.tile, 0.7)
    }

    pub fn sample_spacing(&self) -> f64 {
        self.fitted(self.task.sample_spacing, 0.2)
    }

    pub fn map_radius(&self) -> f64 {
        self.fitted(self.task.map_radius, 0.1)
    }

    pub fn sweep_radius(&self) -> f64 {
        self.fitted(
            self.task
                .sweep_radius
                .or((self.robot.radius > 0.0).then_some(self.robot.radius)),
            0.17,
        )
    }
}
