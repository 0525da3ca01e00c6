//! Policies: the things that drive a robot.
//!
//! A [`Policy`] is a program, or a planner written in Rust. [`load_programs`] finds one by name,
//! [`Compiled`] readies a program to run in the simulator, and a [`View`] shows it to a person. The
//! [`baselines`] are designed policies that evolved programs are compared with.

pub mod baselines;
mod load;
mod named_program;
mod planners;
mod program_controller;
mod seed_programs;
mod views;

pub(crate) use load::parse_stored;
pub use load::{load_program, load_programs};
pub use named_program::{NamedProgram, Policy};
pub use planners::{OccupancyGrid, Planner, Weights};
pub use program_controller::Compiled;
pub(crate) use program_controller::ProgramController;
pub(crate) use seed_programs::{seed_programs, seed_texts};
pub use views::View;
