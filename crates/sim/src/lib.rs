//! The simulator of evorover: worlds, robots, sensors, tasks, and a [`Simulation`] that you step.
//!
//! This crate knows nothing of programs or files.
//! An episode's outcome depends only on its inputs, and is the same on every processor.
//!
//! | Folder | What it holds |
//! |---|---|
//! | `geometry` | Segments, angles and grids |
//! | `simd` | Eight-lane helpers, and storage for a whole team's sensors |
//! | `spatial` | Indexes that answer "what does this ray or this move hit?" |
//! | `robot` | A robot as its user describes it, and the same laid out for speed |
//! | `onboard` | The code that runs on the robot round its program: the guard, steering and memory |
//! | `world` | Floor plans, their generators, and a plan made ready for one robot |
//! | `sensors` | What a robot measures in each step |
//! | `task` | What counts toward the score |
//! | `simulation` | The state of one episode, and the phases of a step |
//!
//! Each folder uses only those above it, but a `Robot` carries its `onboard` tables.

mod geometry;
mod noise;
pub mod onboard;
mod robot;
mod sensors;
mod simd;
mod simulation;
mod spatial;
mod task;
mod world;

pub use fearless_simd::Level;
pub use glam::{DVec2, Vec2};

pub use geometry::{Grid, Pose, Segment, WallKind, direction};
pub use noise::mix;
pub use robot::{
    Action, Command, Contact, Fault, InputGroup, InputKind, Memory, Minimum, Mismatch, Model,
    OdometryKind, OwnState, PROPRIOCEPTIVE_INPUTS, ProprioceptiveInput, Proprioceptor, Robot,
    Sensor, Side, Slide, SteeringGains, StepMotion, Velocity, Wheels, within,
};
pub use sensors::{GroundTruth, Observation};
pub use simd::simd_levels;
pub use simulation::{
    Controller, Episode, MAX_STEPS, OnboardRecord, Outcome, Simulation, StepRecord,
};
pub use task::{Claim, Gain, Targets, Task, TaskInstance, Visits};
pub use world::{
    Frame, MAX_ROBOTS, MAX_WALLS, Occupancy, Plan, Region, SetupError, Starts, Wall, World,
    generate,
};
