//! What a program is. Every other folder builds on this one.
//!
//! - `value`: the fixed-point numbers that programs compute with.
//! - `op` and `arithmetic`: the primitives, one of which is at each node.
//! - `program`: trees of primitives, stored flat.
//! - `vocabulary`: one robot's inputs and actions, and the name of every primitive.
//! - `evaluation`: the order in which a tree's side effects happen.

mod arithmetic;
mod evaluation;
mod op;
mod program;
mod value;
mod vocabulary;

pub use arithmetic::{Arithmetic, Spelling, fill};
pub use op::{Op, REGISTERS, TIMERS};
pub use program::{Individual, MAX_DEPTH, MAX_SIZE, Node, Program, Tree, node_count};
pub use value::{ONE, Value, decimal, thousandths, to_value};
pub use vocabulary::{Action, Input, Vocabulary};

pub(crate) use evaluation::{Choice, Evaluation, Form, Operands, value_after};
pub(crate) use op::spare_registers;
pub(crate) use value::Bounds;
pub(crate) use vocabulary::is_separator;
