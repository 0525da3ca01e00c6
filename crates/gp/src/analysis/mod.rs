//! Rewrites of a program that keep its behaviour exactly, whatever the robot senses.
//!
//! - `simplify`: removes the parts of a tree that make no difference.
//! - `facts`: what the simplifier knows about values at one point in a tree.
//! - `lift`: turns a tree into if/else statements whose conditions have no side effects.

mod facts;
mod lift;
mod simplify;

pub use simplify::simplify;

pub(crate) use lift::{Conditional, Statement, lift};
