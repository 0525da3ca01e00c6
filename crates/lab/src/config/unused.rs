//! Finds the settings that a user typed but that have no effect.

use super::layer::ConfigLayer;
use super::settings::{Search, Settings, StartSetting, WorldKind};
use evorover_gp::Selection;
use evorover_sim::{Contact, InputGroup, Task};

/// A key that is read only under some condition.
struct ConditionalKey {
    key: &'static str,
    /// Whether the condition holds in this experiment.
    is_read: bool,
    /// The condition, as the end of the sentence "it is only ...".
    only: &'static str,
}

/// A note for each key that was typed into a file or a command line, and that nothing reads.
pub fn notes_on_unused_settings(layer: &ConfigLayer, settings: &Settings) -> Vec<String> {
    let keys = task_keys(settings)
        .into_iter()
        .chain(world_keys(settings))
        .chain(robot_keys(settings))
        .chain(search_keys(&settings.search));

    let mut notes = Vec::new();
    for ConditionalKey { key, is_read, only } in keys {
        if !is_read && layer.authorship.typed_keys.contains(key) {
            let message = format!("`{key}` has no effect here; it is only {only}");
            notes.push(layer.message_at(key, message));
        }
    }
    notes
}

fn task_keys(settings: &Settings) -> Vec<ConditionalKey> {
    let task = settings.named_task();
    let is_mapping = matches!(task, Task::Mapping { .. });
    // Irregular rooms are generated from tiles, whatever the task.
    let has_tiles = matches!(task, Task::WallFollowing { .. })
        || settings.world.kinds.contains(&WorldKind::Irregular);
    vec![
        ConditionalKey {
            key: "task.tile",
            is_read: has_tiles,
            only: "for wall following",
        },
        ConditionalKey {
            key: "task.sample_spacing",
            is_read: is_mapping,
            only: "for mapping",
        },
        ConditionalKey {
            key: "task.map_radius",
            is_read: is_mapping,
            only: "for mapping",
        },
        ConditionalKey {
            key: "task.time_factor",
            is_read: matches!(task, Task::Sweep { .. }),
            only: "for sweeping",
        },
        ConditionalKey {
            key: "task.sweep_radius",
            is_read: matches!(task, Task::Sweep { .. }),
            only: "for sweeping",
        },
    ]
}

/// The keys about worlds, and about the team that is placed in them.
fn world_keys(settings: &Settings) -> Vec<ConditionalKey> {
    let kinds = &settings.world.kinds;
    vec![
        ConditionalKey {
            key: "world.maze_walls",
            is_read: kinds.contains(&WorldKind::Maze),
            only: "for `maze` worlds",
        },
        ConditionalKey {
            key: "world.room_obstacles",
            is_read: kinds.contains(&WorldKind::Room),
            only: "for `room` worlds",
        },
        ConditionalKey {
            key: "world.office_size",
            is_read: kinds.contains(&WorldKind::Office),
            only: "for `office` worlds",
        },
        ConditionalKey {
            key: "team.mode",
            is_read: settings.team.size > 1,
            only: "for a team of several",
        },
    ]
}

fn robot_keys(settings: &Settings) -> Vec<ConditionalKey> {
    let robot = &settings.robot;
    let is_mapping = matches!(settings.named_task(), Task::Mapping { .. });
    let has_evidence = robot.inputs.contains(&InputGroup::Evidence);
    let has_range_noise = robot
        .sensors
        .iter()
        .any(|sensor| sensor.noise.unwrap_or(robot.range_noise) > 0.0);
    let has_given_starts = matches!(settings.team.starts, StartSetting::Poses(_));
    vec![
        ConditionalKey {
            key: "robot.slide",
            is_read: robot.contact == Contact::Slide,
            only: "where `robot.contact` is slide",
        },
        ConditionalKey {
            key: "robot.noise_floor",
            is_read: has_range_noise,
            only: "where ranges are noisy",
        },
        ConditionalKey {
            key: "robot.evidence_cells",
            is_read: has_evidence,
            only: "where `robot.inputs` has evidence",
        },
        ConditionalKey {
            key: "robot.position_noise",
            is_read: is_mapping || has_evidence,
            only: "for mapping and the evidence grid",
        },
        ConditionalKey {
            key: "robot.start_heading_step",
            is_read: !has_given_starts,
            only: "for random starts",
        },
    ]
}

fn search_keys(search: &Search) -> Vec<ConditionalKey> {
    let has_seeds = !search.seed_programs.is_empty();
    vec![
        ConditionalKey {
            key: "search.tournament",
            is_read: search.selection == Selection::Tournament,
            only: "for tournament selection",
        },
        ConditionalKey {
            key: "search.mutations",
            // The first generation holds mutants of the seed programs.
            is_read: search.mutation > 0.0 || has_seeds,
            only: "where `search.mutation` is above 0",
        },
        ConditionalKey {
            key: "search.internal_points",
            is_read: search.crossover > 0.0,
            only: "where `search.crossover` is above 0",
        },
        ConditionalKey {
            key: "search.seed_share",
            is_read: has_seeds,
            only: "where there are `search.seed_programs`",
        },
    ]
}
