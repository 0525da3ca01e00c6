//! Breeds small, readable programs for range-sensing robots by genetic programming.
//!
//! This crate is the `evorover` command, and it re-exports the crates that the command is made of.
//! To use it as a library, load an [`Experiment`](lab::Experiment), make a [`Run`](lab::Run) of it,
//! and have a [`Workshop`] complete the run.
//!
//! # A controller of your own
//!
//! A [`Simulation`](sim::Simulation) is one episode, which you step.
//!
//! ```
//! use evorover::lab::{Experiment, Request};
//! use evorover::sim::{Command, Observation};
//!
//! // One TurtleBot sweeps a generated floor.
//! let experiment = Experiment::load(&Request::new("sweep"))?;
//! let case = experiment.case(experiment.evaluation_cases(Some(1))?[0])?;
//! let mut simulation = case.simulation(&experiment);
//!
//! // Ranges are in millimetres. Sectors 11, 0 and 1 look ahead.
//! let avoid_walls = |seen: Observation| {
//!     let is_clear = [11, 0, 1].iter().all(|&sector| seen.ranges()[sector] > 400);
//!     if is_clear {
//!         Command::drive(0.2, 0.0) // metres and degrees a second
//!     } else {
//!         Command::drive(0.0, 90.0)
//!     }
//! };
//!
//! while !simulation.is_over() {
//!     let commands: Vec<Command> = simulation.observe().map(avoid_walls).collect();
//!     simulation.step(&commands);
//! }
//! assert!(simulation.outcome().score() > 0.05);
//! # Ok::<(), evorover::lab::Error>(())
//! ```
//!
//! # A task of your own
//!
//! ```
//! use evorover::Workshop;
//! use evorover::lab::{Experiment, Request, Run};
//! use evorover::sim::{Claim, Task, Vec2, Visits, World};
//! use std::sync::Arc;
//! use std::time::Instant;
//!
//! /// Come within 4 ft of every corner of the room.
//! struct Corners {
//!     corners: Vec<Vec2>,
//! }
//!
//! impl Visits for Corners {
//!     fn targets(&self) -> &[Vec2] {
//!         &self.corners
//!     }
//!
//!     fn size(&self) -> f32 {
//!         1.0
//!     }
//!
//!     fn visit(&self, _: &World, _from: Vec2, to: Vec2, mut claim: Claim) {
//!         for (index, corner) in self.corners.iter().enumerate() {
//!             if corner.distance(to) < 4.0 {
//!                 claim.reach(index);
//!             }
//!         }
//!     }
//! }
//!
//! let mut experiment = Experiment::load(&Request::new("koza").set("task.steps=400"))?;
//! experiment.task = Task::Custom(Arc::new(|world| {
//!     let corners = world.walls.iter().map(|wall| wall.a).collect();
//!     Box::new(Corners { corners })
//! }));
//!
//! // A folder could not hold the task, so this run is kept in memory.
//! let run = Run::create(experiment, None, None)?;
//! let finished = Workshop::default().complete(run, Instant::now())?;
//! assert_eq!(finished.status().best().unwrap().score, 1.0);
//! # Ok::<(), evorover::lab::Error>(())
//! ```

pub mod cli;
mod reproduce;
mod workshop;

/// Has the examples in the architecture page run as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/architecture.md")]
struct ArchitecturePage;

pub use workshop::Workshop;
pub use {
    evorover_export as export, evorover_gp as gp, evorover_lab as lab, evorover_maps as maps,
    evorover_report as report, evorover_sim as sim,
};
