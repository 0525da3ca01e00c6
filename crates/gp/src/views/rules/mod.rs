//! The rules view: a program as if/else statements, which can be edited and parsed back.
//!
//! ```text
//! over and over:
//!     if range(ahead) <= 0.5 m or range(30° left) <= 0.2 m:
//!         TL()
//!     else:
//!         head where NEW - 0.7*TURN is highest
//! ```
//!
//! - `condition`: tests joined by `and` and `or`.
//! - `merge`: turns nested statements into rules with such conditions.
//! - `words`: how primitives are spelled.
//! - `print`: rules as text.
//! - `tokens`, `expression` and `parse`: text as trees.

mod condition;
mod expression;
mod merge;
mod parse;
mod print;
mod tokens;
mod words;

pub use parse::{is_rules, parse_rules};
pub use print::{RuleLine, rule_lines, rules};
