//! The limits on settings.

use super::settings::{Settings, StartSetting, StopAt};
use evorover_gp::{MAX_DEPTH, MAX_SIZE};
use evorover_sim::{Fault, MAX_ROBOTS, MAX_STEPS, within};

/// The largest population.
pub const MAX_POPULATION: usize = 1_000_000;
/// The most episodes on one kind of world, in a round or an `eval`.
pub const MAX_EPISODES: usize = 1_000_000;

/// The most episodes whose results are held at once, over all programs and worlds.
pub const MAX_RESULTS: usize = 2_000_000;

fn count(key: &str, value: usize, low: usize, high: usize) -> Result<(), Fault> {
    within(key, value as f64, low as f64, high as f64)
}

fn require(holds: bool, key: &str, cause: impl Into<String>) -> Result<(), Fault> {
    holds
        .then_some(())
        .ok_or_else(|| (key.to_string(), cause.into()))
}

pub fn check(settings: &Settings) -> Result<(), Fault> {
    settings
        .robot
        .check()
        .map_err(|(key, cause)| (format!("robot.{key}"), cause))?;
    let Settings {
        task, world, team, ..
    } = settings;
    within("world.scale", world.scale.unwrap_or(1.0), 1e-3, 1e3)?;
    let metres = settings.robot.radius * settings.robot.unit;
    require(
        metres == 0.0 || (1e-3..=100.0).contains(&metres),
        "robot.radius",
        "must be 0, or from a millimetre to 100 metres",
    )?;
    within(
        "task.steps",
        task.steps.unwrap_or(1) as f64,
        1.0,
        MAX_STEPS.into(),
    )?;
    let lengths = [
        ("tile", task.tile),
        ("sample_spacing", task.sample_spacing),
        ("map_radius", task.map_radius),
        ("sweep_radius", task.sweep_radius),
    ];
    for (key, length) in lengths {
        within(&format!("task.{key}"), length.unwrap_or(1.0), 1e-3, 1e6)?;
    }

    let has_world = !(world.kinds.is_empty() && world.maps.is_empty() && world.outline.is_empty());
    require(
        has_world,
        "world.kinds",
        "must name a kind of world, unless there is a map or an outline",
    )?;
    for (key, list) in [
        ("world.obstacles", &world.obstacles),
        ("world.walls", &world.walls),
    ] {
        require(
            list.is_empty() || !world.outline.is_empty(),
            key,
            "needs a `world.outline` round it",
        )?;
    }
    count("world.maze_walls", world.maze_walls, 0, 1_000_000)?;
    count("world.room_obstacles", world.room_obstacles, 0, 10_000)?;
    let ([least, most], scale) = (settings.office_size(), settings.world_scale());
    within("world.office_size", least, 4.0 * scale, 400.0 * scale)?;
    within("world.office_size", most, least, 400.0 * scale)?;

    count("team.size", team.size, 1, MAX_ROBOTS)?;
    if let StartSetting::Poses(poses) = &team.starts {
        require(
            poses.len() == team.size,
            "team.starts",
            format!(
                "has {} poses, but `team.size` is {}",
                poses.len(),
                team.size
            ),
        )?;
        require(
            poses.iter().flatten().all(|value| value.is_finite()),
            "team.starts",
            "must hold finite numbers",
        )?;
    }
    check_search(settings)
}

fn check_search(settings: &Settings) -> Result<(), Fault> {
    let search = &settings.search;
    count(
        "search.population",
        search.population,
        settings.pools(),
        MAX_POPULATION,
    )?;
    count(
        "search.generations",
        search.generations.unwrap_or(1),
        1,
        1_000_000_000,
    )?;
    match search.stop_at {
        StopAt::Score(score) => within("search.stop_at", score, 0.0, 1.0)?,
        StopAt::Never(flag) => require(
            !flag,
            "search.stop_at",
            "must be a score from 0 to 1, or false",
        )?,
    }
    count("search.max_depth", search.max_depth, 1, MAX_DEPTH)?;
    count("search.max_size", search.max_size, 1, MAX_SIZE)?;
    count(
        "search.initial_depth",
        search.initial_depth[0],
        1,
        MAX_DEPTH,
    )?;
    count(
        "search.initial_depth",
        search.initial_depth[1],
        search.initial_depth[0],
        MAX_DEPTH,
    )?;
    count("search.tournament", search.tournament, 1, 10_000)?;
    count("search.hits", search.hits, 1, 10_000)?;
    count("search.validation", search.validation, 0, 10_000)?;
    for (key, share) in [
        ("seed_share", search.seed_share),
        ("crossover", search.crossover),
        ("internal_points", search.internal_points),
        ("mutation", search.mutation),
        ("speed_weight", search.speed_weight),
        ("finish_bonus", search.finish_bonus),
        ("collision_cost", search.collision_cost),
        ("size_cost", search.size_cost),
    ] {
        within(&format!("search.{key}"), share, 0.0, 1.0)?;
    }
    require(
        search.crossover + search.mutation <= 1.0 + 1e-9,
        "search.mutation",
        "and `search.crossover` must add up to at most 1",
    )?;
    require(
        !search.mutations.is_empty(),
        "search.mutations",
        "must name at least one",
    )?;
    require(
        search.rounds.first().is_some_and(|first| first.keep == 1.0),
        "search.rounds",
        "must begin with a round whose `keep` is 1",
    )?;
    let world = &settings.world;
    let sources = world.kinds.len() + world.maps.len() + usize::from(!world.outline.is_empty());
    let mut runners = search.population as f64;
    for (i, round) in search.rounds.iter().enumerate() {
        runners = (runners * round.keep).ceil();
        require(
            runners * round.episodes as f64 * sources as f64 <= MAX_RESULTS as f64,
            &format!("search.rounds[{i}].episodes"),
            format!(
                "times the round's programs and the kinds of world is past the limit of {MAX_RESULTS}"
            ),
        )?;
        within(&format!("search.rounds[{i}].keep"), round.keep, 1e-6, 1.0)?;
        within(
            &format!("search.rounds[{i}].length"),
            round.length,
            1e-6,
            1.0,
        )?;
        count(
            &format!("search.rounds[{i}].episodes"),
            round.episodes,
            1,
            MAX_EPISODES,
        )?;
    }
    Ok(())
}
