//! The tasks that `task.kind` can name.

use super::settings::{Settings, TaskKind};
use evorover_sim::Task;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

type Make = fn(&Settings) -> Task;

const TASKS: &[(&str, Make)] = &[
    ("wall-following", |all| Task::WallFollowing {
        tile: all.tile() as f32,
    }),
    ("mapping", |all| Task::Mapping {
        spacing: all.sample_spacing() as f32,
        radius: all.map_radius() as f32,
    }),
    ("sweep", |all| Task::Sweep {
        radius: all.sweep_radius() as f32,
    }),
];

impl<'de> Deserialize<'de> for TaskKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const NAMES: [&str; TASKS.len()] = {
            let (mut names, mut i) = ([""; TASKS.len()], 0);
            while i < names.len() {
                (names[i], i) = (TASKS[i].0, i + 1);
            }
            names
        };
        let name = String::deserialize(deserializer)?;
        NAMES
            .into_iter()
            .find(|&known| known == name)
            .map(Self)
            .ok_or_else(|| Error::unknown_variant(&name, &NAMES))
    }
}

impl Settings {
    pub(super) fn sim_task(&self) -> Task {
        TASKS
            .iter()
            .find(|task| task.0 == self.task.kind.0)
            .expect("a kind is one of the tasks")
            .1(self)
    }
}
