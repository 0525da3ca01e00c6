//! How a search makes programs: at random to begin with, and then from parents.
//!
//! - `primitives`: what a search builds from, and random trees made of it.
//! - `constants`: random constants.
//! - `limits`: how large a tree may grow.
//! - `select`: choosing parents.
//! - `crossover`, `mutate` and `mirror`: making children.
//! - `scores`: random scores for `STEER`, and the mutations that suit them.
//! - `pick`: the random choices that those operators share.
//!
//! Everything draws from the caller's generator. The order of the draws is part of the behaviour,
//! because one seed must always give one run.

mod constants;
mod crossover;
mod limits;
mod mirror;
mod mutate;
mod pick;
mod primitives;
mod scores;
mod select;

pub use constants::Span;
pub use crossover::crossover;
pub use limits::Limits;
pub use mutate::Mutation;
pub use primitives::{Method, Primitives, Terminal};
pub use select::{Selection, Selector};
