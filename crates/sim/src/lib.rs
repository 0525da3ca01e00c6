//! The simulator of evorover: worlds, rays, robots, tasks and the step loop. This crate knows nothing of programs or
//! files. An episode's outcome depends on its inputs alone, on every processor.

mod body;
mod buckets;
mod controller;
mod episode;
mod evidence;
mod flood;
mod floor;
mod frontier;
mod gauge;
pub mod generate;
mod geometry;
mod index;
mod inputs;
mod lanes;
mod noise;
mod occupancy;
mod outcome;
mod plan;
mod robot;
mod row;
mod sense;
mod starts;
mod task;
mod world;

pub use controller::{Controller, Decision, GroundTruth, Watch, Watcher};
pub use episode::{Episode, MAX_STEPS};
pub use fearless_simd::Level;
pub use frontier::Frontier;
pub use gauge::{GAUGES, Gauge};
pub use geometry::{Segment, WallKind, direction};
pub use glam::{DVec2, Vec2};
pub use lanes::simd_levels;
pub use noise::mix;
pub use occupancy::{Occupancy, Region};
pub use outcome::Outcome;
pub use plan::{Frame, MAX_WALLS, Plan, Wall};
pub use robot::{
    Action, Contact, Fault, InputGroup, InputKind, Minimum, Model, Robot, Sensor, Slide, within,
};
pub use starts::{MAX_ROBOTS, Starts};
pub use task::{Claim, Gain, Targets, Task, TaskInstance, Visits};
pub use world::{Pose, SetupError, World};
