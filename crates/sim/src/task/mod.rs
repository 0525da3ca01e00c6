//! Tasks. Each is a set of targets, and its score is the share of them that the team has reached.

mod mapping;
mod sweep;
mod tiles;

use crate::sense::Scan;
use crate::world::{SetupError, World};
use fearless_simd::Simd;
use glam::Vec2;
use std::sync::Arc;

/// What is to be done, in the robot's unit.
#[derive(Clone)]
pub enum Task {
    /// Enter every tile that lies along a wall.
    WallFollowing { tile: f32 },
    /// Record a point within `radius` of every sample on the walls.
    Mapping { spacing: f32, radius: f32 },
    /// Pass within `radius` of all the floor that can be reached.
    Sweep { radius: f32 },
    /// Targets of the caller's own.
    Custom(Arc<LayOut>),
}

impl PartialEq for Task {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::WallFollowing { tile: a }, Self::WallFollowing { tile: b })
            | (Self::Sweep { radius: a }, Self::Sweep { radius: b }) => a == b,
            (
                Self::Mapping { spacing, radius },
                Self::Mapping {
                    spacing: s,
                    radius: r,
                },
            ) => (spacing, radius) == (s, r),
            (Self::Custom(a), Self::Custom(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

type LayOut = dyn Fn(&World) -> Box<dyn Visits> + Send + Sync;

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

/// A world with a task laid out on it.
pub struct TaskInstance {
    pub world: World,
    pub targets: Targets,
}

impl TaskInstance {
    pub fn new(task: &Task, world: World) -> Result<Self, SetupError> {
        Ok(Self {
            targets: Targets::new(task, &world)?,
            world,
        })
    }
}

/// A task laid out on one world.
pub enum Targets {
    Tiles(tiles::Tiles),
    Samples(mapping::Samples),
    Other(Box<dyn Visits>),
}

/// The most tiles or spots in one world, counted over its bounding box.
const MAX_TARGETS: usize = 10_000_000;
/// The most samples along one world's walls. Each takes about 130 bytes.
const MAX_SAMPLES: usize = 2_000_000;

fn too_fine(key: &str, limit: usize) -> SetupError {
    SetupError(format!(
        "the task is past the limit of {limit} targets on this world; raise `task.{key}`"
    ))
}

impl Targets {
    pub fn new(task: &Task, world: &World) -> Result<Self, SetupError> {
        let course = match task {
            Task::WallFollowing { tile } => Self::Tiles(tiles::Tiles::new(world, *tile)?),
            Task::Mapping { spacing, radius } => {
                Self::Samples(mapping::Samples::new(world, *spacing, *radius)?)
            }
            Task::Sweep { radius } => Self::Other(Box::new(sweep::Spots::new(world, *radius)?)),
            Task::Custom(lay_out) => Self::Other(lay_out(world)),
        };
        let cause = "the task has nothing to score on this world: it has no walls but the image's edge, or is smaller than `task.tile` or `task.sample_spacing`";
        if course.positions().is_empty() {
            Err(SetupError(cause.into()))
        } else {
            Ok(course)
        }
    }

    pub fn positions(&self) -> &[Vec2] {
        match self {
            Self::Tiles(tiles) => tiles.targets(),
            Self::Samples(samples) => &samples.at,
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

    /// Which targets can be seen from where the robots can go, for a task that has others.
    pub fn visible(&self, world: &World) -> Option<&[bool]> {
        if let Self::Samples(samples) = self {
            Some(samples.visible(world))
        } else {
            None
        }
    }
}

/// One target reached. Steps count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gain {
    pub target: u32,
    pub step: u32,
    pub robot: u32,
}

/// What a team has reached so far.
struct Tally {
    reached: Vec<bool>,
    gains: Vec<Gain>,
}

/// Lets a task credit targets to the robot that is moving.
pub struct Claim<'a> {
    tally: &'a mut Tally,
    step: u32,
    robot: u32,
}

impl Claim<'_> {
    #[inline(always)]
    pub fn is_open(&self, target: usize) -> bool {
        self.tally.reached.get(target) == Some(&false)
    }

    /// Does nothing if the target was reached before, or there is none of that number.
    #[inline(always)]
    pub fn reach(&mut self, target: usize) {
        if self.is_open(target) {
            self.tally.reached[target] = true;
            self.tally.gains.push(Gain {
                target: target as u32,
                step: self.step,
                robot: self.robot,
            });
        }
    }
}

/// A task in the course of one episode.
pub(crate) struct Progress<'a> {
    course: &'a Targets,
    world: &'a World,
    tally: Tally,
    pub mapper: Option<mapping::Mapper<'a>>,
    /// The count of gains that ends the episode.
    enough: usize,
}

impl<'a> Progress<'a> {
    pub fn new(course: &'a Targets, world: &'a World) -> Self {
        let total = course.positions().len();
        let (mapper, ends) = match course {
            Targets::Tiles(tiles) => (None, tiles.ends_when_done()),
            Targets::Samples(samples) => (
                Some(mapping::Mapper::new(
                    samples,
                    world.robot.model.sensors.len(),
                )),
                false,
            ),
            Targets::Other(other) => (None, other.ends_when_done()),
        };
        let tally = Tally {
            reached: vec![false; total],
            gains: Vec::with_capacity(total.min(4096)),
        };
        Self {
            course,
            world,
            tally,
            mapper,
            enough: if ends { total } else { usize::MAX },
        }
    }

    #[inline(always)]
    pub fn record<S: Simd>(&mut self, simd: S, scan: &Scan<S>, step: u32) {
        if let Some(mapper) = &mut self.mapper {
            mapper.record(simd, scan, step + 1, &mut self.tally);
        }
    }

    #[inline(always)]
    pub fn visit(&mut self, from: Vec2, to: Vec2, step: u32, robot: usize) {
        let claim = |tally| Claim {
            tally,
            step: step + 1,
            robot: robot as u32,
        };
        match self.course {
            Targets::Tiles(tiles) => tiles.visit(self.world, from, to, claim(&mut self.tally)),
            Targets::Samples(_) => {}
            Targets::Other(other) => other.visit(self.world, from, to, claim(&mut self.tally)),
        }
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.tally.gains.len() >= self.enough
    }

    /// The gains, in order of time.
    #[inline(always)]
    pub fn finish<S: Simd>(mut self, simd: S) -> Vec<Gain> {
        if let Some(mapper) = &mut self.mapper {
            mapper.flush(simd, &mut self.tally);
        }
        self.tally.gains
    }
}
