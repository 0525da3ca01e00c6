//! The papers' S-expressions, read and printed. DEAP's `F(a, b)` form is read too.

use crate::op::Op;
use crate::program::{Individual, MAX_DEPTH, MAX_SIZE, Program, Tree};
use crate::vocabulary::{Vocabulary, is_separator};

/// What is wrong with a program's text, and where. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {cause}")]
pub struct SyntaxError {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

impl SyntaxError {
    pub(crate) fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        let before = text[..offset].trim_start_matches('\u{feff}');
        let column = before.rsplit('\n').next().unwrap_or("").chars().count() + 1;
        Self {
            line: before.matches('\n').count() + 1,
            column,
            cause: cause.into(),
        }
    }
}

/// Reads words and parentheses from a text, skipping commas and comments.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    text: &'a str,
    offset: usize,
    vocabulary: &'a Vocabulary,
}

/// A call whose `)` has not come yet.
struct Open {
    op: Op,
    offset: usize,
    args: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, vocabulary: &'a Vocabulary) -> Self {
        Self {
            text,
            offset: 0,
            vocabulary,
        }
    }

    pub fn error(&self, offset: usize, cause: impl Into<String>) -> SyntaxError {
        // Commas part arguments, so a decimal one shows only as a fault nearby.
        let from = self.text[..offset].rfind('\n').unwrap_or(0);
        let read = self
            .text
            .get(from..self.offset)
            .unwrap_or_default()
            .as_bytes();
        let has_comma = read
            .windows(3)
            .any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']));
        SyntaxError::at(
            self.text,
            offset,
            cause.into()
                + if has_comma {
                    " (write decimals with a point, not a comma)"
                } else {
                    ""
                },
        )
    }

    /// The next token and its offset. The token is empty at the end.
    pub fn next(&mut self) -> (&'a str, usize) {
        let mut rest = &self.text[self.offset..];
        loop {
            rest = rest.trim_start_matches(|c| {
                is_separator(c) && !matches!(c, '(' | ')' | ';' | '<' | '>')
            });
            if !rest.starts_with(';') {
                break;
            }
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
        }
        let mark = ["(", ")", "<=", ">=", "<", ">"]
            .into_iter()
            .find(|mark| rest.starts_with(mark));
        let len = mark.map_or_else(|| rest.find(is_separator).unwrap_or(rest.len()), str::len);
        let start = self.text.len() - rest.len();
        self.offset = start + len;
        (&rest[..len], start)
    }

    pub fn peek(&self) -> (&'a str, usize) {
        self.clone().next()
    }

    /// Takes the next token if it is `word`, in any case.
    pub fn accept(&mut self, word: &str) -> bool {
        let found = self.peek().0.eq_ignore_ascii_case(word);
        if found {
            self.next();
        }
        found
    }

    fn primitive(&self, word: &str, offset: usize) -> Result<Op, SyntaxError> {
        match word {
            "" | "(" | ")" => Err(self.error(offset, "expected a name after `(`")),
            _ if word.eq_ignore_ascii_case("TEAM") => {
                Err(self.error(offset, "`TEAM` can only be the outermost form"))
            }
            _ => self
                .vocabulary
                .lookup(word)
                .map_err(|cause| self.error(offset, cause)),
        }
    }

    fn wrong_arity(&self, call: &Open, found: &str) -> SyntaxError {
        let (name, arity) = (self.vocabulary.name(call.op), call.op.arity());
        self.error(
            call.offset,
            format!(
                "`{name}` takes {arity} argument{}, but has {found}",
                if arity == 1 { "" } else { "s" }
            ),
        )
    }

    /// Reads one tree. It keeps its own stack, so nesting past the limit is an error and not an overflow.
    pub fn tree(&mut self) -> Result<Program, SyntaxError> {
        let (mut ops, mut open) = (Vec::new(), Vec::<Open>::new());
        loop {
            let (token, offset) = self.next();
            match (token, open.last()) {
                ("", None) => {
                    return Err(
                        self.error(offset, "expected a program, such as (IFLTE S0 S1 MF TL)")
                    );
                }
                ("", Some(call)) => return Err(self.error(call.offset, "this `(` is never closed")),
                (")", None) => return Err(self.error(offset, "this `)` closes nothing")),
                (")", Some(call)) if call.args < call.op.arity() => {
                    return Err(self.wrong_arity(call, &call.args.to_string()));
                }
                (")", Some(_)) => drop(open.pop()),
                (_, Some(call)) if call.args == call.op.arity() => {
                    return Err(self.wrong_arity(call, "more; is a `)` missing?"));
                }
                _ => {
                    let (word, at) = if token == "(" {
                        self.next()
                    } else {
                        (token, offset)
                    };
                    let op = self.primitive(word, at)?;
                    if open.len() == MAX_DEPTH {
                        return Err(self.error(
                            offset,
                            format!("the program is nested past the limit of depth {MAX_DEPTH}"),
                        ));
                    }
                    if ops.len() == MAX_SIZE {
                        return Err(self.error(
                            offset,
                            format!("the program is past the limit of {MAX_SIZE} nodes"),
                        ));
                    }
                    ops.push(op);
                    if let Some(parent) = open.last_mut() {
                        parent.args += 1;
                    }
                    let deap_call = token != "("
                        && self.text[self.offset..].starts_with(if op.arity() > 0 {
                            "("
                        } else {
                            "()"
                        });
                    self.offset += usize::from(deap_call);
                    if token == "(" || deap_call {
                        open.push(Open {
                            op,
                            offset,
                            args: 0,
                        });
                    } else if op.arity() > 0 {
                        return Err(self.error(
                            offset,
                            format!("`{word}` needs parentheses round it and its arguments"),
                        ));
                    }
                }
            }
            if open.is_empty() {
                return Ok(Program::from_prefix(&ops));
            }
        }
    }

    fn team(&mut self) -> Result<Individual, SyntaxError> {
        let (mut ahead, start) = (self.clone(), self.peek().1);
        if !(ahead.accept("(") && ahead.accept("TEAM")) {
            return Ok(vec![self.tree()?]);
        }
        *self = ahead;
        let mut team = vec![self.tree()?];
        while !self.accept(")") {
            if self.peek().0.is_empty() {
                return Err(self.error(start, "this `(` is never closed"));
            }
            team.push(self.tree()?);
        }
        Ok(team)
    }
}

/// Reads one S-expression, or `(TEAM a b c)`.
pub fn parse(text: &str, vocabulary: &Vocabulary) -> Result<Individual, SyntaxError> {
    let mut reader = Reader::new(text, vocabulary);
    let team = reader.team()?;
    match reader.next() {
        ("", _) => Ok(team),
        (")", offset) => Err(reader.error(offset, "this `)` closes nothing")),
        (_, offset) => Err(reader.error(
            offset,
            "the program has already ended; join two steps with PROGN2",
        )),
    }
}

/// Reads one or more programs, one after another.
pub fn parse_many(text: &str, vocabulary: &Vocabulary) -> Result<Vec<Individual>, SyntaxError> {
    let mut reader = Reader::new(text, vocabulary);
    let mut teams = vec![reader.team()?];
    while !reader.peek().0.is_empty() {
        teams.push(reader.team()?);
    }
    Ok(teams)
}

fn write_flat(tree: Tree, vocabulary: &Vocabulary, out: &mut String) {
    let call = tree.size() > 1;
    out.extend(call.then_some('('));
    out.push_str(&vocabulary.name(tree.op()));
    for arg in tree.args() {
        out.push(' ');
        write_flat(arg, vocabulary, out);
    }
    out.extend(call.then_some(')'));
}

pub(crate) fn flat(tree: Tree, vocabulary: &Vocabulary) -> String {
    let mut out = String::new();
    write_flat(tree, vocabulary, &mut out);
    out
}

/// The team on one line.
pub fn print(team: &[Program], vocabulary: &Vocabulary) -> String {
    let trees: Vec<String> = team
        .iter()
        .map(|program| flat(program.root(), vocabulary))
        .collect();
    if trees.len() == 1 {
        trees.concat()
    } else {
        format!("(TEAM {})", trees.join(" "))
    }
}

fn write_indented(tree: Tree, vocabulary: &Vocabulary, indent: usize, out: &mut String) {
    const FLAT_NODES: usize = 9;
    if tree.size() <= FLAT_NODES {
        return write_flat(tree, vocabulary, out);
    }
    out.push('(');
    out.push_str(&vocabulary.name(tree.op()));
    let short_test =
        tree.op() == Op::IfLte && tree.args().take(2).map(Tree::size).sum::<usize>() <= FLAT_NODES;
    for (i, arg) in tree.args().enumerate() {
        if short_test && i < 2 {
            out.push(' ');
        } else {
            out.push('\n');
            out.extend(std::iter::repeat_n(' ', indent + 2));
        }
        write_indented(arg, vocabulary, indent + 2, out);
    }
    out.push(')');
}

/// The team over several indented lines.
pub fn print_indented(team: &[Program], vocabulary: &Vocabulary) -> String {
    let mut out = String::new();
    if let [only] = team {
        write_indented(only.root(), vocabulary, 0, &mut out);
        return out;
    }
    out.push_str("(TEAM");
    for program in team {
        out.push_str("\n  ");
        write_indented(program.root(), vocabulary, 2, &mut out);
    }
    out + ")"
}
