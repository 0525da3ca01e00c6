//! Programs as text, in the S-expressions that the papers use.
//!
//! ```text
//! (IFLTE S0 1.5 MF (PROGN2 TL TR))        ; a comment runs to the end of the line
//! IFLTE(S0, 1.5, MF(), PROGN2(TL, TR))    ; DEAP's form is parsed too
//! (TEAM MF (IFLTE S0 1 TL MF))            ; one tree for each robot
//! ```
//!
//! - `reader`: splits text into tokens. The layers notation uses it too.
//! - `parse`: tokens into trees.
//! - `print`: trees into text that parses back to the same trees.
//! - `error`: what is wrong with a text, and where.

mod error;
mod parse;
mod print;
mod reader;

pub use error::SyntaxError;
pub use parse::{parse, parse_many};
pub use print::{print, print_indented};

pub(crate) use parse::{misplaced, parse_tree};
pub(crate) use print::print_tree;
pub(crate) use reader::Reader;
