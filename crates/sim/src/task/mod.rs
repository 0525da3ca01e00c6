//! Tasks. Each is a set of targets, and its score is the share of them that the team has reached.
//!
//! A [`Task`] says what is to be done. A [`TaskInstance`] is that task laid out on one world, and
//! is shared by every episode there. A `TaskState` is what one episode has reached so far.

mod mapping;
mod state;
mod sweep;
mod tiles;

pub(crate) use state::TaskState;
pub use state::{Claim, Gain};

use crate::geometry::Grid;
use crate::world::{SetupError, World};
use glam::Vec2;
use std::sync::Arc;

/// The most tiles or spots in one world, counted over its bounding box.
const MAX_TARGETS: usize = 10_000_000;

/// What is to be done. Lengths are in the robot's unit.
#[derive(Clone)]
pub enum Task {
    /// Enter every tile that lies along a wall.
    WallFollowing { tile: f32 },
    /// Record a point within `radius` of every sample on the walls.
    Mapping { spacing: f32, radius: f32 },
    /// Pass within `radius` of all the floor that can be reached.
    Sweep { radius: f32 },
    /// Targets of your own. The function lays them out on each world.
    Custom(Arc<LayOut>),
}

type LayOut = dyn Fn(&World) -> Box<dyn Visits> + Send + Sync;

impl PartialEq for Task {
    /// Two custom tasks are equal only if one is a clone of the other.
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::WallFollowing { tile: a }, Self::WallFollowing { tile: b }) => a == b,
            (Self::Sweep { radius: a }, Self::Sweep { radius: b }) => a == b,
            (
                Self::Mapping { spacing, radius },
                Self::Mapping {
                    spacing: other_spacing,
                    radius: other_radius,
                },
            ) => spacing == other_spacing && radius == other_radius,
            (Self::Custom(a), Self::Custom(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// Targets that a robot reaches by moving.
pub trait Visits: Send + Sync {
    /// Where each target is. A target's number is its place here.
    fn targets(&self) -> &[Vec2];

    /// How large to draw one.
    fn size(&self) -> f32;

    /// Claims the targets that a robot reaches in a step from one point to another.
    fn visit(&self, world: &World, from: Vec2, to: Vec2, claim: Claim);

    /// Whether the episode ends once all are reached.
    fn ends_when_done(&self) -> bool {
        false
    }
}

/// A world with a task laid out on it. It never changes in an episode.
pub struct TaskInstance {
    pub world: World,
    pub targets: Targets,
}

impl TaskInstance {
    pub fn new(task: &Task, world: World) -> Result<Self, SetupError> {
        let targets = match task {
            Task::WallFollowing { tile } => Targets::Tiles(tiles::Tiles::new(&world, *tile)?),
            Task::Mapping { spacing, radius } => {
                Targets::Samples(mapping::Samples::new(&world, *spacing, *radius)?)
            }
            Task::Sweep { radius } => Targets::Other(Box::new(sweep::Spots::new(&world, *radius)?)),
            Task::Custom(lay_out) => Targets::Other(lay_out(&world)),
        };
        if targets.positions().is_empty() {
            return Err(SetupError(
                "the task has nothing to score on this world: it has no walls but the image's \
                 edge, or is smaller than `task.tile` or `task.sample_spacing`"
                    .into(),
            ));
        }
        Ok(Self { world, targets })
    }

    /// The steps in which one robot at top speed could pass a tool of this radius over as much
    /// floor as the targets stand for, if it never turned or crossed its track.
    pub fn least_sweeping_steps(&self, radius: f32) -> f64 {
        let model = &self.world.robot.model;
        let area = self.targets.positions().len() as f64
            * f64::from(self.targets.size() * self.targets.size());
        area / (2.0 * f64::from(radius) * model.top_speed() * model.period)
    }
}

/// A task's targets in one world.
pub enum Targets {
    /// Koza's steps are so cheap that his tiles are spared a dynamic call.
    Tiles(tiles::Tiles),
    /// These are reached by sensing and not by moving.
    Samples(mapping::Samples),
    Other(Box<dyn Visits>),
}

impl Targets {
    /// Where each target is. A target's number is its place here.
    pub fn positions(&self) -> &[Vec2] {
        match self {
            Self::Tiles(tiles) => tiles.targets(),
            Self::Samples(samples) => &samples.positions,
            Self::Other(other) => other.targets(),
        }
    }

    /// How large to draw a target.
    pub fn size(&self) -> f32 {
        match self {
            Self::Tiles(tiles) => tiles.size(),
            Self::Samples(samples) => samples.spacing,
            Self::Other(other) => other.size(),
        }
    }

    /// For mapping, which samples can be seen from somewhere that the robots can go.
    pub fn visible(&self, world: &World) -> Option<&[bool]> {
        if let Self::Samples(samples) = self {
            Some(samples.visible(world))
        } else {
            None
        }
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self, Self::Samples(_))
    }
}

/// A grid with a cell for each possible target. `key` is the setting that gives its `size`.
fn target_grid(low: Vec2, high: Vec2, size: f32, key: &str) -> Result<Grid, SetupError> {
    let grid = Grid::new(low, high, size, MAX_TARGETS);
    if grid.size > size {
        Err(too_fine(key, MAX_TARGETS))
    } else {
        Ok(grid)
    }
}

fn too_fine(key: &str, limit: usize) -> SetupError {
    SetupError(format!(
        "the task is past the limit of {limit} targets on this world; raise `task.{key}`"
    ))
}
