//! The tasks that `task.kind` can name. To add a task, add an entry to `TASKS`.

use super::settings::Settings;
use evorover_sim::Task;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

struct TaskEntry {
    name: &'static str,
    build: fn(&Settings) -> Task,
}

const TASKS: &[TaskEntry] = &[
    TaskEntry {
        name: "wall-following",
        build: |settings| Task::WallFollowing {
            tile: settings.tile() as f32,
        },
    },
    TaskEntry {
        name: "mapping",
        build: |settings| Task::Mapping {
            spacing: settings.sample_spacing() as f32,
            radius: settings.map_radius() as f32,
        },
    },
    TaskEntry {
        name: "sweep",
        build: |settings| Task::Sweep {
            radius: settings.sweep_radius() as f32,
        },
    },
];

/// The names in `TASKS`. This is a constant because serde's errors need a `'static` list.
const TASK_NAMES: [&str; TASKS.len()] = {
    let mut names = [""; TASKS.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = TASKS[index].name;
        index += 1;
    }
    names
};

/// The value of `task.kind`: the name of a known task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct TaskKind {
    name: &'static str,
}

impl TaskKind {
    /// The task of this kind, with its lengths from `settings`.
    pub(super) fn build(self, settings: &Settings) -> Task {
        let entry = TASKS
            .iter()
            .find(|entry| entry.name == self.name)
            .expect("a kind is one of the tasks");
        (entry.build)(settings)
    }
}

impl<'de> Deserialize<'de> for TaskKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let given = String::deserialize(deserializer)?;
        match TASK_NAMES.into_iter().find(|&name| name == given) {
            Some(name) => Ok(Self { name }),
            None => Err(Error::unknown_variant(&given, &TASK_NAMES)),
        }
    }
}
