//! Tells whether two experiments pose the same problem.

use super::{Experiment, Origin};
use crate::config::{StartSetting, WorldSettings};
use evorover_sim::{Model, Task};

/// Everything that decides how well a program does in an experiment.
///
/// It leaves out the seed, the search's settings, and the names of robots and maps.
#[derive(PartialEq)]
pub struct Conditions<'a> {
    /// The robot, with an empty name.
    pub robot: Model,
    task: &'a Task,
    steps: Option<u64>,
    time_factor: Option<f64>,
    team_size: usize,
    starts: &'a StartSetting,
    origins: Vec<&'a Origin>,
    generators: WorldSettings,
    /// Irregular rooms are generated from tiles, whatever the task.
    tile: Option<f64>,
}

impl<'a> Conditions<'a> {
    pub fn of(experiment: &'a Experiment) -> Self {
        let settings = &experiment.settings;
        Self {
            robot: Model {
                model: String::new(),
                ..settings.robot.clone()
            },
            task: &experiment.task,
            steps: settings.task.steps,
            time_factor: settings.task.time_factor,
            team_size: settings.team.size,
            starts: &settings.team.starts,
            origins: experiment.origins(),
            generators: settings.world.generators(),
            tile: settings.task.tile,
        }
    }

    /// The same conditions, for a comparison that ignores the length of an episode.
    pub fn ignoring_steps(self) -> Self {
        Self {
            steps: None,
            time_factor: None,
            ..self
        }
    }
}
