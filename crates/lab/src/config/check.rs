//! The limits on settings.

use super::decode::decode;
use super::layer::ConfigLayer;
use super::settings::{Search, Settings, StartSetting, StopAt, TaskSettings, TeamSettings};
use crate::error::Error;
use evorover_gp::{MAX_DEPTH, MAX_SIZE};
use evorover_sim::{Fault, MAX_ROBOTS, MAX_STEPS, within};
use std::ops::RangeInclusive;

/// The largest population.
pub const MAX_POPULATION: usize = 1_000_000;
/// The most episodes on one kind of world or map, in a round or an `eval`.
pub const MAX_EPISODES: usize = 1_000_000;
/// The most episodes whose results are held at once, over all programs and worlds.
pub const MAX_RESULTS: usize = 2_000_000;

/// A setting that cannot be used.
pub struct InvalidSetting {
    key: String,
    /// The rest of a sentence that begins with the key, such as "must name at least one".
    cause: String,
}

impl InvalidSetting {
    pub fn new(key: impl Into<String>, cause: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            cause: cause.into(),
        }
    }

    /// The error for the user, at the place in `layer` that set the key.
    pub fn locate(self, layer: &ConfigLayer) -> Error {
        layer.error_at(&self.key, format!("`{}` {}", self.key, self.cause))
    }

    /// The same error, with its key inside `section`.
    fn in_section(self, section: &str) -> Self {
        Self {
            key: format!("{section}.{}", self.key),
            ..self
        }
    }
}

impl From<Fault> for InvalidSetting {
    fn from((key, cause): Fault) -> Self {
        Self { key, cause }
    }
}

type Checked = Result<(), InvalidSetting>;

/// Decodes a merged layer, and fails at the first setting that is out of bounds.
pub fn checked_settings(layer: &ConfigLayer) -> crate::Result<Settings> {
    let settings = decode(layer)?;
    check(&settings).map_err(|invalid| invalid.locate(layer))?;
    Ok(settings)
}

fn check(settings: &Settings) -> Checked {
    check_robot_and_scale(settings)?;
    check_task(&settings.task)?;
    check_world(settings)?;
    check_team(&settings.team)?;

    let search = &settings.search;
    check_population_and_ending(search, settings.pools())?;
    check_counts(search)?;
    check_rates(search)?;
    check_rounds(search, settings.world.source_count())
}

fn check_robot_and_scale(settings: &Settings) -> Checked {
    let robot = &settings.robot;
    robot
        .check()
        .map_err(|fault| InvalidSetting::from(fault).in_section("robot"))?;
    number(
        "world.scale",
        settings.world.scale.unwrap_or(1.0),
        1e-3..=1e3,
    )?;

    let radius_in_metres = robot.radius * robot.unit;
    require(
        radius_in_metres == 0.0 || (1e-3..=100.0).contains(&radius_in_metres),
        "robot.radius",
        "must be 0, or from a millimetre to 100 metres",
    )
}

fn check_task(task: &TaskSettings) -> Checked {
    if let Some(steps) = task.steps {
        number("task.steps", steps as f64, 1.0..=MAX_STEPS.into())?;
    }

    number(
        "task.time_factor",
        task.time_factor.unwrap_or(1.0),
        0.01..=1000.0,
    )?;

    let length = |key, given: Option<f64>| number(key, given.unwrap_or(1.0), 1e-3..=1e6);
    length("task.tile", task.tile)?;
    length("task.sample_spacing", task.sample_spacing)?;
    length("task.map_radius", task.map_radius)?;
    length("task.sweep_radius", task.sweep_radius)
}

fn check_world(settings: &Settings) -> Checked {
    let world = &settings.world;
    require(
        world.source_count() > 0,
        "world.kinds",
        "must name a kind of world, unless there is a map or an outline",
    )?;
    if world.outline.is_empty() {
        let cause = "needs a `world.outline` round it";
        require(world.obstacles.is_empty(), "world.obstacles", cause)?;
        require(world.walls.is_empty(), "world.walls", cause)?;
    }

    count("world.maze_walls", world.maze_walls, 0..=1_000_000)?;
    count("world.room_obstacles", world.room_obstacles, 0..=10_000)?;

    let [shortest, longest] = settings.office_size();
    let scale = settings.world_scale();
    number("world.office_size", shortest, 4.0 * scale..=400.0 * scale)?;
    number("world.office_size", longest, shortest..=400.0 * scale)
}

fn check_team(team: &TeamSettings) -> Checked {
    count("team.size", team.size, 1..=MAX_ROBOTS)?;

    if let StartSetting::Poses(poses) = &team.starts {
        let mismatch = format!(
            "has {} poses, but `team.size` is {}",
            poses.len(),
            team.size
        );
        require(poses.len() == team.size, "team.starts", &mismatch)?;

        let all_finite = poses.iter().flatten().all(|value| value.is_finite());
        require(all_finite, "team.starts", "must hold finite numbers")?;
    }
    Ok(())
}

fn check_population_and_ending(search: &Search, pools: usize) -> Checked {
    count(
        "search.population",
        search.population,
        pools..=MAX_POPULATION,
    )?;
    if let Some(generations) = search.generations {
        count("search.generations", generations, 1..=1_000_000_000)?;
    }
    match search.stop_at {
        StopAt::Score(score) => number("search.stop_at", score, 0.0..=1.0),
        StopAt::Never(flag) => require(
            !flag,
            "search.stop_at",
            "must be a score from 0 to 1, or false",
        ),
    }
}

fn check_counts(search: &Search) -> Checked {
    count("search.max_depth", search.max_depth, 1..=MAX_DEPTH)?;
    count("search.max_size", search.max_size, 1..=MAX_SIZE)?;

    let [shallowest, deepest] = search.initial_depth;
    count("search.initial_depth", shallowest, 1..=MAX_DEPTH)?;
    count("search.initial_depth", deepest, shallowest..=MAX_DEPTH)?;

    count("search.tournament", search.tournament, 1..=10_000)?;
    count("search.hits", search.hits, 1..=10_000)?;
    count("search.validation", search.validation, 0..=10_000)
}

fn check_rates(search: &Search) -> Checked {
    let share = |key, value| number(key, value, 0.0..=1.0);
    share("search.seed_share", search.seed_share)?;
    share("search.crossover", search.crossover)?;
    share("search.internal_points", search.internal_points)?;
    share("search.mutation", search.mutation)?;
    share("search.speed_weight", search.speed_weight)?;
    share("search.finish_bonus", search.finish_bonus)?;
    share("search.collision_cost", search.collision_cost)?;
    share("search.jerk_cost", search.jerk_cost)?;
    share("search.size_cost", search.size_cost)?;

    require(
        search.crossover + search.mutation <= 1.0 + 1e-9,
        "search.mutation",
        "and `search.crossover` must add up to at most 1",
    )?;
    require(
        !search.mutations.is_empty(),
        "search.mutations",
        "must name at least one",
    )
}

fn check_rounds(search: &Search, source_count: usize) -> Checked {
    require(
        search.rounds.first().is_some_and(|first| first.keep == 1.0),
        "search.rounds",
        "must begin with a round whose `keep` is 1",
    )?;

    let too_many = format!(
        "times the round's programs and the kinds of world is past the limit of {MAX_RESULTS}"
    );
    let mut runners = search.population as f64;
    for (index, round) in search.rounds.iter().enumerate() {
        let key = |name: &str| format!("search.rounds[{index}].{name}");
        runners = (runners * round.keep).ceil();
        let results = runners * round.episodes as f64 * source_count as f64;

        require(results <= MAX_RESULTS as f64, &key("episodes"), &too_many)?;
        number(&key("keep"), round.keep, 1e-6..=1.0)?;
        number(&key("length"), round.length, 1e-6..=1.0)?;
        count(&key("episodes"), round.episodes, 1..=MAX_EPISODES)?;
    }
    Ok(())
}

fn number(key: &str, value: f64, allowed: RangeInclusive<f64>) -> Checked {
    Ok(within(key, value, *allowed.start(), *allowed.end())?)
}

fn count(key: &str, value: usize, allowed: RangeInclusive<usize>) -> Checked {
    number(
        key,
        value as f64,
        *allowed.start() as f64..=*allowed.end() as f64,
    )
}

fn require(holds: bool, key: &str, cause: &str) -> Checked {
    if holds {
        Ok(())
    } else {
        Err(InvalidSetting::new(key, cause))
    }
}
