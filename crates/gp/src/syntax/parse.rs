//! Parses S-expressions into trees.
//!
//! ```text
//! individual = tree | "(" "TEAM" tree+ ")"
//! tree       = terminal
//!            | "(" name tree* ")"    as the papers write it: (PROGN2 TL (MF))
//!            | name "(" tree* ")"    as DEAP writes it: PROGN2(TL, MF())
//! ```
//!
//! A name has exactly as many trees as its arity. Letter case does not matter. Every tree that is
//! returned is within [`MAX_DEPTH`] and [`MAX_SIZE`], which the rest of the crate relies on.

use super::reader::Token;
use super::{Reader, SyntaxError};
use crate::tree::{Individual, MAX_DEPTH, MAX_SIZE, Op, Program, Vocabulary};

const NEVER_CLOSED: &str = "this `(` is never closed";
const CLOSES_NOTHING: &str = "this `)` closes nothing";

/// Parses a text that holds one S-expression, or `(TEAM a b c)`.
pub fn parse(text: &str, vocabulary: &Vocabulary) -> Result<Individual, SyntaxError> {
    let mut reader = Reader::new(text, vocabulary);
    let individual = parse_individual(&mut reader)?;

    let extra = reader.take();
    let cause = match extra.text {
        "" => return Ok(individual),
        ")" => CLOSES_NOTHING,
        _ => "the program has already ended; join two steps with PROGN2",
    };
    Err(reader.error(extra.offset, cause))
}

/// Parses a text that holds one or more individuals, one after another.
pub fn parse_many(text: &str, vocabulary: &Vocabulary) -> Result<Vec<Individual>, SyntaxError> {
    let mut reader = Reader::new(text, vocabulary);
    let mut individuals = vec![parse_individual(&mut reader)?];
    while !reader.peek().is_end() {
        individuals.push(parse_individual(&mut reader)?);
    }
    Ok(individuals)
}

fn parse_individual(reader: &mut Reader) -> Result<Individual, SyntaxError> {
    let start = reader.peek().offset;
    let mut ahead = reader.clone();
    let is_team = ahead.accept("(") && ahead.accept("TEAM");
    if !is_team {
        return Ok(vec![parse_tree(reader)?]);
    }

    *reader = ahead;
    let mut trees = vec![parse_tree(reader)?];
    while !reader.accept(")") {
        if reader.peek().is_end() {
            return Err(reader.error(start, NEVER_CLOSED));
        }
        trees.push(parse_tree(reader)?);
    }
    Ok(trees)
}

/// Parses one tree, and leaves `reader` just after it.
pub(crate) fn parse_tree(reader: &mut Reader) -> Result<Program, SyntaxError> {
    let mut parser = TreeParser {
        reader,
        ops: Vec::new(),
        open_calls: Vec::new(),
        score_depth: None,
    };
    loop {
        parser.advance()?;
        if parser.open_calls.is_empty() {
            return Ok(Program::from_prefix(&parser.ops));
        }
    }
}

/// Why a primitive cannot stand where it does, within a score or outside one.
pub(crate) fn misplaced(name: &str, op: Op) -> String {
    if op.has_effect() {
        format!("`{name}` acts or writes memory, which the score of a `STEER` may not")
    } else {
        format!("`{name}` describes a direction, so it belongs in a score: (STEER {name})")
    }
}

/// A call whose `)` has not come yet.
struct OpenCall {
    op: Op,
    /// The byte at which the call starts.
    offset: usize,
    /// How many of its arguments have begun. This never passes its arity.
    arg_count: usize,
}

/// A tree that is partly parsed. The parser keeps its own stack and does not recurse, so that
/// nesting past the limit is an error and not a stack overflow.
struct TreeParser<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// The primitives so far, in prefix order.
    ops: Vec<Op>,
    /// From the outermost call to the innermost.
    open_calls: Vec<OpenCall>,
    /// Within a `STEER`, how many calls are open outside it.
    score_depth: Option<usize>,
}

impl<'a> TreeParser<'_, 'a> {
    /// Parses the start of one node, or the `)` of one call.
    fn advance(&mut self) -> Result<(), SyntaxError> {
        let token = self.reader.take();
        match (token.text, self.open_calls.last()) {
            ("", None) => {
                let cause = "expected a program, such as (IFLTE S0 S1 MF TL)";
                Err(self.reader.error(token.offset, cause))
            }
            ("", Some(call)) => Err(self.reader.error(call.offset, NEVER_CLOSED)),
            (")", None) => Err(self.reader.error(token.offset, CLOSES_NOTHING)),
            (")", Some(call)) if call.arg_count < call.op.arity() => {
                Err(self.wrong_arity(call, &call.arg_count.to_string()))
            }
            (")", Some(_)) => {
                self.open_calls.pop();
                self.score_depth
                    .take_if(|&mut depth| depth == self.open_calls.len());
                Ok(())
            }
            (_, Some(call)) if call.arg_count == call.op.arity() => {
                Err(self.wrong_arity(call, "more; is a `)` missing?"))
            }
            _ => self.begin_node(token),
        }
    }

    /// Adds the node that starts with `first`, which is a name or the `(` before one.
    fn begin_node(&mut self, first: Token<'a>) -> Result<(), SyntaxError> {
        let is_lisp_call = first.text == "(";
        let name = if is_lisp_call {
            self.reader.take()
        } else {
            first
        };
        let op = self.primitive(name)?;
        self.check_room(first.offset)?;
        if !op.is_allowed(self.score_depth.is_some()) {
            return Err(self.reader.error(name.offset, misplaced(name.text, op)));
        }
        if op == Op::Steer {
            self.score_depth = Some(self.open_calls.len());
        }

        self.ops.push(op);
        if let Some(parent) = self.open_calls.last_mut() {
            parent.arg_count += 1;
        }

        if is_lisp_call || self.accept_deap_parenthesis(op) {
            self.open_calls.push(OpenCall {
                op,
                offset: first.offset,
                arg_count: 0,
            });
        } else if op.arity() > 0 {
            let name = name.text;
            let cause = format!("`{name}` needs parentheses round it and its arguments");
            return Err(self.reader.error(first.offset, cause));
        }
        Ok(())
    }

    /// Takes the `(` of a call in DEAP's form, which directly follows the name of `op`.
    fn accept_deap_parenthesis(&mut self, op: Op) -> bool {
        // After a terminal only `()` is a call. In `MF(PROGN2 TL TR)`, `(` starts the next tree.
        let opening = if op.arity() > 0 { "(" } else { "()" };
        self.reader.rest().starts_with(opening) && self.reader.accept("(")
    }

    fn primitive(&self, name: Token) -> Result<Op, SyntaxError> {
        let cause = match name.text {
            "" | "(" | ")" => "expected a name after `(`",
            _ if name.is("TEAM") => "`TEAM` can only be the outermost form",
            _ => return self.reader.lookup(name),
        };
        Err(self.reader.error(name.offset, cause))
    }

    /// Checks that one more node, which starts at `offset`, keeps the tree within the limits.
    fn check_room(&self, offset: usize) -> Result<(), SyntaxError> {
        if self.open_calls.len() == MAX_DEPTH {
            let cause = format!("the program is nested past the limit of depth {MAX_DEPTH}");
            return Err(self.reader.error(offset, cause));
        }
        if self.ops.len() == MAX_SIZE {
            let cause = format!("the program is past the limit of {MAX_SIZE} nodes");
            return Err(self.reader.error(offset, cause));
        }
        Ok(())
    }

    fn wrong_arity(&self, call: &OpenCall, found: &str) -> SyntaxError {
        let name = self.reader.vocabulary().name(call.op);
        let arity = call.op.arity();
        let plural = if arity == 1 { "" } else { "s" };
        let cause = format!("`{name}` takes {arity} argument{plural}, but has {found}");
        self.reader.error(call.offset, cause)
    }
}
