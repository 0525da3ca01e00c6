//! The keys of an experiment file, as Rust types. `docs/experiments.md` is the full reference.

use super::tasks::TaskKind;
use evorover_gp::{Mutation, Selection};
use evorover_sim::{Model, Starts, Task};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A whole experiment file, with every layer merged in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The release that wrote the file. Only a run folder's copy has it.
    pub version: Option<String>,
    /// The seed of every random stream.
    pub seed: u64,
    /// The task and world keys that follow the robot, because the experiment left them open.
    pub robot_defaults: Option<Vec<String>>,
    pub task: TaskSettings,
    pub world: WorldSettings,
    pub team: TeamSettings,
    pub search: Search,
    pub robot: Model,
    /// The text of each baseline by name, as it was fitted for a run.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub baselines: BTreeMap<String, String>,
}

impl Settings {
    /// The whole experiment as a file that extends nothing.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("settings are plain data")
    }

    /// The task that `task.kind` names.
    pub(crate) fn named_task(&self) -> Task {
        self.task.kind.build(self)
    }

    /// The number of trees in one individual.
    pub fn trees(&self) -> usize {
        match self.team.mode {
            TeamMode::Shared => 1,
            TeamMode::PerRobot | TeamMode::Coevolved => self.team.size,
        }
    }

    /// The number of subpopulations that breed separately.
    pub fn pools(&self) -> usize {
        match self.team.mode {
            TeamMode::Shared | TeamMode::PerRobot => 1,
            TeamMode::Coevolved => self.team.size,
        }
    }

    /// The factor by which generated worlds are scaled to suit the robot.
    ///
    /// By default it is 1 for a point, and for a robot of ordinary size: 7 to 20 cm in radius.
    pub fn world_scale(&self) -> f64 {
        let radius = self.robot.radius * self.robot.unit;
        match self.world.scale {
            Some(scale) => scale,
            None if radius == 0.0 => 1.0,
            None => radius / radius.clamp(0.07, 0.2),
        }
    }

    /// The width of a wall-following tile, in the robot's unit.
    pub fn tile(&self) -> f64 {
        self.task.tile.unwrap_or(self.scaled_length(0.7))
    }

    /// The distance between the samples on a wall that is to be mapped, in the robot's unit.
    pub fn sample_spacing(&self) -> f64 {
        self.task.sample_spacing.unwrap_or(self.scaled_length(0.2))
    }

    /// How near to a sample a recorded point must be to map it, in the robot's unit.
    pub fn map_radius(&self) -> f64 {
        self.task.map_radius.unwrap_or(self.scaled_length(0.1))
    }

    /// How far from its centre a robot sweeps, in the robot's unit.
    pub fn sweep_radius(&self) -> f64 {
        match self.task.sweep_radius {
            Some(radius) => radius,
            None if self.robot.radius > 0.0 => self.robot.radius,
            None => self.scaled_length(0.17),
        }
    }

    /// Converts a length that suits a robot of ordinary size to this robot's size and unit.
    fn scaled_length(&self, metres: f64) -> f64 {
        metres * self.world_scale() / self.robot.unit
    }

    /// The least and greatest length of a generated office, in metres.
    pub fn office_size(&self) -> [f64; 2] {
        // A robot sweeps far less than it sees, and in a large building any straight run would do.
        let usual = match self.named_task() {
            Task::Sweep { .. } if self.task.time_factor.is_some() => [8.0, 18.0],
            Task::Sweep { .. } => [10.0, 30.0],
            _ => [15.0, 55.0],
        };
        let scaled = usual.map(|metres| metres * self.world_scale());
        self.world.office_size.unwrap_or(scaled)
    }

    /// The robot, with the sizes of its visit memory fitted to the task where they were left out.
    pub(crate) fn fitted_robot(&self) -> Model {
        let mut robot = self.robot.clone();
        let memory = &mut robot.memory;
        if let Task::Sweep { .. } = self.named_task() {
            // The fine grid is as fine as it can be while it still spans a home.
            let radius = *memory.swath.get_or_insert(self.sweep_radius());
            let spanning = self.scaled_length(20.0) / memory.side() as f64;
            memory
                .fine
                .get_or_insert(spanning.clamp(radius / 2.0, 2.0 * radius));
            let coarse = *memory.coarse.get_or_insert(self.scaled_length(1.0));
            memory.coarse_step.get_or_insert(coarse);
        } else {
            memory.fine.get_or_insert(self.scaled_length(0.4));
            memory.coarse.get_or_insert(self.scaled_length(3.0));
        }
        robot
    }

    /// The steps in a typical episode.
    ///
    /// For wall following without `task.steps`, the length depends on the world. This then gives
    /// the length in Koza's room.
    pub fn usual_steps(&self) -> u64 {
        let default = match self.named_task() {
            Task::WallFollowing { .. } => 400,
            _ => 5000,
        };
        self.task.steps.unwrap_or(default)
    }
}

/// The `[task]` section. Lengths are in the robot's unit, and those left out are fitted to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskSettings {
    pub kind: TaskKind,
    /// The length of an episode.
    pub steps: Option<u64>,
    /// For sweeping, in place of `steps`: the length as a multiple of the least possible time.
    pub time_factor: Option<f64>,
    /// See [`Settings::tile`].
    pub tile: Option<f64>,
    /// See [`Settings::sample_spacing`].
    pub sample_spacing: Option<f64>,
    /// See [`Settings::map_radius`].
    pub map_radius: Option<f64>,
    /// See [`Settings::sweep_radius`].
    pub sweep_radius: Option<f64>,
}

/// The `[world]` section. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorldSettings {
    /// The kinds of world to generate.
    pub kinds: Vec<WorldKind>,
    /// The floor plans to read.
    pub maps: Vec<MapEntry>,
    /// The corners of an arena that is written out in the file.
    pub outline: Vec<[f64; 2]>,
    /// Closed polygons inside the outline.
    pub obstacles: Vec<Vec<[f64; 2]>>,
    /// Open chains of walls inside the outline.
    pub walls: Vec<Vec<[f64; 2]>>,
    /// See [`Settings::world_scale`].
    pub scale: Option<f64>,
    /// See [`Settings::office_size`].
    pub office_size: Option<[f64; 2]>,
    /// Whether each generated office, home and field is turned by a random angle.
    #[serde(default)]
    pub turned: bool,
    /// The number of walls in a generated maze.
    pub maze_walls: usize,
    /// The number of obstacles in a generated room.
    pub room_obstacles: usize,
}

impl WorldSettings {
    /// The number of kinds of world, maps and outlines.
    pub(crate) fn source_count(&self) -> usize {
        self.kinds.len() + self.maps.len() + usize::from(!self.outline.is_empty())
    }

    /// The settings of the generators alone, with every list of worlds empty.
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

/// A kind of world that needs no map.
///
/// A kind's position in this list goes into its random streams, so new kinds belong at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WorldKind {
    /// The room in Koza's paper, which is always the same.
    Koza,
    /// Random rooms in the style of Koza's.
    Irregular,
    /// Ito's random mazes.
    Maze,
    /// Ito's rooms with random obstacles.
    Room,
    /// A hall, which is always the same.
    Hall,
    /// Random office buildings.
    Office,
    /// Random homes.
    Home,
    /// Random open ground, with obstacles on it.
    Field,
}

/// One item of `world.maps`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapEntry {
    pub file: String,
    /// What results call the map. The default is the file.
    pub name: Option<String>,
    /// The metres in one pixel or cell.
    pub resolution: Option<f64>,
    /// A point that picks which region of the map is the arena.
    pub start: Option<[f64; 2]>,
    /// The kind of a bare image.
    pub read_as: Option<evorover_maps::ImageKind>,
    /// The layers of a DXF file that hold its walls.
    pub layers: Option<Vec<String>>,
    /// The height in metres at which a Gazebo world is cut.
    pub height: Option<f64>,
    /// Whether to drop a scan's stray pixels.
    pub despeckle: Option<bool>,
}

/// The `[team]` section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TeamSettings {
    /// The number of robots in an episode.
    pub size: usize,
    pub mode: TeamMode,
    pub starts: StartSetting,
}

/// How the robots of a team get their programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TeamMode {
    /// Every robot runs the same tree.
    Shared,
    /// An individual holds a tree for each robot.
    PerRobot,
    /// Each robot has its own pool of trees.
    Coevolved,
}

/// Where the robots start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "must be \"usual\", \"random\", \"together\" or a list of [x, y, degrees]"
)]
pub enum StartSetting {
    Rule(StartRule),
    /// Each robot's x, y and heading in degrees.
    Poses(Vec<[f64; 3]>),
}

impl StartSetting {
    /// The same choice in the simulator's terms.
    pub(crate) fn to_starts(&self) -> Starts {
        match self {
            Self::Rule(StartRule::Usual) => Starts::Usual,
            Self::Rule(StartRule::Random) => Starts::Random,
            Self::Rule(StartRule::Together) => Starts::Together,
            Self::Poses(poses) => Starts::Given(poses.clone()),
        }
    }
}

/// A way to choose starts for each episode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StartRule {
    /// A lone robot starts at the world's own start if there is one. Otherwise this is `Random`.
    Usual,
    /// Anywhere on the floor that the robot can travel.
    Random,
    /// Packed round one random point.
    Together,
}

/// The `[search]` section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// The number of individuals in a generation.
    pub population: usize,
    /// The number of generations to stop at.
    pub generations: Option<usize>,
    pub stop_at: StopAt,
    /// Programs to put in the first generation, as [`crate::load_programs`] names them.
    pub seed_programs: Vec<String>,
    /// The share of the first generation that is seed programs and their mutants.
    pub seed_share: f64,
    /// The function set. A name that is repeated is drawn more often.
    pub functions: Option<Vec<String>>,
    /// The terminal set, as single terminals and as groups such as `ranges`.
    pub terminals: Option<Vec<String>>,
    /// The least and greatest depth for ramped half-and-half.
    pub initial_depth: [usize; 2],
    /// The limit on a tree's depth.
    pub max_depth: usize,
    /// The limit on a tree's nodes.
    pub max_size: usize,
    pub selection: Selection,
    /// The number of individuals in a tournament.
    pub tournament: usize,
    /// The hits that a perfect score stands for, in Koza's adjusted fitness.
    pub hits: usize,
    /// The chance that two parents are crossed over.
    pub crossover: f64,
    /// The chance that a crossover point is a function and not a terminal.
    pub internal_points: f64,
    /// The chance that two parents are mutated. Those neither crossed nor mutated are copied.
    pub mutation: f64,
    /// The kinds of mutation. One that is repeated is drawn more often.
    pub mutations: Vec<Mutation>,
    /// The number of best individuals that pass to the next generation unchanged.
    pub elite: usize,
    /// The episodes on each source that validate a generation's best. 0 turns validation off.
    pub validation: usize,
    /// The weight in the fitness of the score's mean over time, against the final score.
    pub speed_weight: f64,
    /// The most fitness that an early perfect score adds.
    pub finish_bonus: f64,
    /// The fitness that is lost for each unit of [`crate::Measures::collision_rate`].
    pub collision_cost: f64,
    /// The fitness that is lost for each unit of [`crate::Measures::jerk`].
    #[serde(default)]
    pub jerk_cost: f64,
    /// The fitness that is lost for each node of an average tree.
    pub size_cost: f64,
    /// The rounds of the race that scores a generation.
    pub rounds: Vec<Round>,
}

/// When a search counts as solved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "must be a score from 0 to 1, or false")]
pub enum StopAt {
    /// Once a generation's champion has this score.
    Score(f64),
    /// A file writes this as `false`, and `true` is refused.
    Never(bool),
}

/// One round of a race.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Round {
    /// The share of the previous round's runners that go on to this one.
    pub keep: f64,
    /// The episodes on each kind of world or map.
    pub episodes: usize,
    /// The share of a whole episode's steps that is run.
    pub length: f64,
}

/// The word that an experiment file uses for a choice, such as `per-robot`.
pub fn spelling(choice: impl Serialize) -> String {
    match serde_json::to_value(choice) {
        Ok(serde_json::Value::String(word)) => word,
        _ => String::new(),
    }
}
