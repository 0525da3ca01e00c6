//! Robot programs as trees: their notation, an interpreter that pauses at each action, and the
//! genetic operators. This crate knows nothing of worlds or files.
//!
//! A [`Vocabulary`] names what one robot can sense and do. With it, text is parsed into a
//! [`Program`], which is compiled to [`Code`], which a [`Machine`] runs one step at a time:
//!
//! ```
//! use evorover_gp::{Action, Input, Machine, Vocabulary, compile, parse, thousandths};
//!
//! let front = Input {
//!     name: "FRONT".into(),
//!     meaning: "range ahead".into(),
//!     unit: "m".into(),
//!     bounds: (0, thousandths(4.0)),
//! };
//! let action = |name: &str, motion| Action {
//!     name: name.into(),
//!     meaning: name.to_lowercase(),
//!     motion,
//!     steps: 1,
//!     returns: None,
//! };
//! let actions = vec![action("FORWARD", 0), action("TURN", 1)];
//! let vocabulary = Vocabulary::new(vec![front], actions, Vec::new()).unwrap();
//!
//! // Turn if a wall is within half a metre, and go forward if not.
//! let individual = parse("(IFLTE FRONT 0.5 TURN FORWARD)", &vocabulary).unwrap();
//! let code = compile(&individual[0], &vocabulary);
//! let mut machine = Machine::new(&code, 1);
//!
//! machine.values_mut()[0] = thousandths(2.0);
//! assert_eq!(machine.step(|_| {}).decision.motion(), Some(0));
//!
//! machine.values_mut()[0] = thousandths(0.3);
//! assert_eq!(machine.step(|_| {}).decision.motion(), Some(1));
//! ```
//!
//! | Folder | What it holds |
//! |---|---|
//! | `tree` | Programs, their primitives, and the order in which they are evaluated |
//! | `syntax` | S-expressions, parsed and printed |
//! | `vm` | The compiler and the interpreter |
//! | `variation` | Random trees, selection, crossover and mutation |
//! | `analysis` | Rewrites that keep a program's behaviour |
//! | `views` | Programs as rules, subsumption layers and graphs |

mod analysis;
mod syntax;
mod tree;
mod variation;
mod views;
mod vm;

pub use analysis::simplify;
pub use syntax::{SyntaxError, parse, parse_many, print, print_indented};
pub use tree::{
    Action, Arithmetic, Individual, Input, MAX_DEPTH, MAX_SIZE, Node, ONE, Op, Program, REGISTERS,
    Spelling, TIMERS, Tree, Value, Vocabulary, decimal, fill, node_count, thousandths, to_value,
};
pub use variation::{
    Limits, Method, Mutation, Primitives, Selection, Selector, Span, Terminal, crossover,
};
pub use views::{Layers, RuleLine, dot, is_rules, parse_layers, parse_rules, rule_lines, rules};
pub use vm::{
    Code, DIRECTIONS, Decision, END, Instruction, Label, Machine, Place, ScoreStep, Slot, Step,
    compile,
};
