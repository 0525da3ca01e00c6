//! Aseba, the language of the Thymio. Its numbers have 16 bits, and its subroutines have no
//! parameters, results or variables of their own.

mod bounds;
mod program;
mod spell;
mod tighten;
mod words;

pub use bounds::{check_onboard, check_program};
pub use program::add_program;
pub use spell::{Spelt, spell};
pub use words::{bytecode_words, variable_words};
