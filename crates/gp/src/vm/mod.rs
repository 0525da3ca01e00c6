//! Running programs.
//!
//! A program must stop at each action, wherever that is in its tree, and go on from there once the
//! robot has moved. So a tree is not walked. It is compiled to instructions, and the point at which
//! it stopped is one label. One evaluation of the whole tree is a *pass*, which may take any number
//! of the robot's steps. When a pass ends, the next begins.
//!
//! - `code`: the instructions, and the slots that they read and write.
//! - `compile`: trees into code.
//! - `builder`: stores the instructions and assigns the slots for the compiler.
//! - `machine`: the interpreter.

mod builder;
mod code;
mod compile;
mod machine;
mod score;

pub use code::{Code, END, Instruction, Label, Place, ScoreStep, Slot};
pub use compile::compile;
pub use machine::{Decision, Machine, Step};
pub use score::DIRECTIONS;
