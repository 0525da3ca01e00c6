//! Programs for evorover: trees, their notation, an interpreter that pauses at each action, and genetic operators.
//! This crate knows nothing of worlds or files.

mod arithmetic;
mod code;
mod compile;
mod crossover;
mod dot;
mod generate;
mod layers;
mod lift;
mod machine;
mod mirror;
mod mutate;
mod notation;
mod op;
mod program;
mod rules;
mod select;
mod simplify;
mod vocabulary;

pub use arithmetic::{Arithmetic, Spelling, fill};
pub use code::{Code, END, Instruction, Label, Place, Slot};
pub use compile::compile;
pub use crossover::crossover;
pub use dot::dot;
pub use generate::{Limits, Method, Primitives, Span, Terminal};
pub use layers::{Layers, parse_layers};
pub use machine::{Machine, Step};
pub use mutate::Mutation;
pub use notation::{SyntaxError, parse, parse_many, print, print_indented};
pub use op::{ONE, Op, REGISTERS, TIMERS, Value, decimal, thousandths, to_value};
pub use program::{Individual, MAX_DEPTH, MAX_SIZE, Node, Program, Tree, node_count};
pub use rules::{RuleLine, rule_lines, rules};
pub use select::{Selection, Selector};
pub use simplify::simplify;
pub use vocabulary::{Action, Input, Vocabulary};
