//! Other ways to show a program to people.
//!
//! - `rules`: if/else statements with infix arithmetic. They can be edited and parsed back.
//! - `layers`: behaviours in order of priority. So can these.
//! - `dot`: the tree as a Graphviz graph.

mod dot;
mod layers;
mod rules;

pub use dot::dot;
pub use layers::{Layers, parse_layers};
pub use rules::{RuleLine, is_rules, parse_rules, rule_lines, rules};
