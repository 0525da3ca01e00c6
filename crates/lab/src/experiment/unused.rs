//! Notes on settings that a user gave and that have no effect.

use super::layers::ConfigLayer;
use super::settings::{Settings, StartSetting, WorldKind};
use evorover_gp::Selection;
use evorover_sim::{Contact, InputGroup, Task};

/// A note for each key that was typed into a file or a command line, and that nothing reads.
pub fn unused_settings(layer: &ConfigLayer, settings: &Settings) -> Vec<String> {
    let Settings {
        robot,
        search,
        team,
        world,
        ..
    } = settings;
    let task = settings.sim_task();
    let has_kind = |kind| world.kinds.contains(&kind);
    let is_mapping = matches!(task, Task::Mapping { .. });
    let has_tiles = matches!(task, Task::WallFollowing { .. }) || has_kind(WorldKind::Irregular);
    let has_evidence = robot.inputs.contains(&InputGroup::Evidence);
    let has_range_noise = robot
        .sensors
        .iter()
        .any(|sensor| sensor.noise.unwrap_or(robot.range_noise) > 0.0);
    let has_seeds = !search.seed_programs.is_empty();

    // Each key, whether it is read, and when it would be.
    let keys = [
        ("task.tile", has_tiles, "for wall following"),
        ("task.sample_spacing", is_mapping, "for mapping"),
        ("task.map_radius", is_mapping, "for mapping"),
        (
            "task.sweep_radius",
            matches!(task, Task::Sweep { .. }),
            "for sweeping",
        ),
        (
            "world.maze_walls",
            has_kind(WorldKind::Maze),
            "for `maze` worlds",
        ),
        (
            "world.room_obstacles",
            has_kind(WorldKind::Room),
            "for `room` worlds",
        ),
        (
            "world.office_size",
            has_kind(WorldKind::Office),
            "for `office` worlds",
        ),
        ("team.mode", team.size > 1, "for a team of several"),
        (
            "robot.slide",
            robot.contact == Contact::Slide,
            "where `robot.contact` is slide",
        ),
        (
            "robot.noise_floor",
            has_range_noise,
            "where ranges are noisy",
        ),
        (
            "robot.evidence_cells",
            has_evidence,
            "where `robot.inputs` has evidence",
        ),
        (
            "robot.position_noise",
            is_mapping || has_evidence,
            "for mapping and the evidence grid",
        ),
        (
            "robot.start_heading_step",
            !matches!(team.starts, StartSetting::Poses(_)),
            "for random starts",
        ),
        (
            "search.tournament",
            search.selection == Selection::Tournament,
            "for tournament selection",
        ),
        (
            "search.mutations",
            search.mutation > 0.0 || has_seeds,
            "where `search.mutation` is above 0",
        ),
        (
            "search.internal_points",
            search.crossover > 0.0,
            "where `search.crossover` is above 0",
        ),
        (
            "search.seed_share",
            has_seeds,
            "where there are `search.seed_programs`",
        ),
    ];
    keys.into_iter()
        .filter(|&(key, is_read, _)| !is_read && layer.history.typed.contains(key))
        .map(|(key, _, when)| {
            layer
                .fault(
                    key,
                    format!("`{key}` has no effect here; it is only {when}"),
                )
                .to_string()
        })
        .collect()
}
