//! Other ways to show a program to people.
//!
//! - `rules`: if/else statements, with notes on what the names mean.
//! - `layers`: behaviours in order of priority. This view can also be edited and parsed back.
//! - `dot`: the tree as a Graphviz graph.

mod dot;
mod layers;
mod rules;

pub use dot::dot;
pub use layers::{Layers, parse_layers};
pub use rules::{RuleLine, rule_lines, rules};
