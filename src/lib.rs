//! Breeds small, readable programs for range-sensing robots by genetic programming.
//!
//! This crate is the `evorover` command, and the front door to the crates that it is made of. Load an
//! [`Experiment`](lab::Experiment), make a [`Run`](lab::Run) of it, and have a [`Workshop`] complete that.
//!
//! # A task of your own
//!
//! ```
//! use evorover::lab::{Experiment, Request, Run};
//! use evorover::sim::{Claim, Task, Vec2, Visits, World};
//!
//! /// Come within 4 ft of every corner of the room.
//! struct Corners(Vec<Vec2>);
//!
//! impl Visits for Corners {
//!     fn targets(&self) -> &[Vec2] {
//!         &self.0
//!     }
//!
//!     fn size(&self) -> f32 {
//!         1.0
//!     }
//!
//!     fn visit(&self, _: &World, _from: Vec2, to: Vec2, mut claim: Claim) {
//!         (0..self.0.len()).filter(|&i| self.0[i].distance(to) < 4.0).for_each(|i| claim.reach(i));
//!     }
//! }
//!
//! let mut experiment = Experiment::load(&Request::new("koza").set("task.steps=400"))?;
//! let lay_out = |world: &World| Box::new(Corners(world.walls.iter().map(|wall| wall.a).collect())) as _;
//! experiment.task = Task::Custom(std::sync::Arc::new(lay_out));
//!
//! // A folder could not hold the task, so this run is kept in memory.
//! let run = evorover::Workshop::default().complete(Run::create(experiment, None, None)?, std::time::Instant::now())?;
//! assert_eq!(run.status().best().unwrap().score, 1.0);
//! # Ok::<(), evorover::lab::Error>(())
//! ```

pub mod cli;
mod reproduce;
mod workshop;

pub use workshop::Workshop;
pub use {
    evorover_export as export, evorover_gp as gp, evorover_lab as lab, evorover_maps as maps,
    evorover_report as report, evorover_sim as sim,
};
