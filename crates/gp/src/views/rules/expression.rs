//! Parses the expressions and conditions of rules.
//!
//! ```text
//! condition = all ("or" all)*          all     = test ("and" test)*
//! test      = "(" condition ")" | sum ("<=" | "<" | ">=" | ">") sum
//! sum       = product (("+" | "-") product)*
//! product   = atom ("*" atom)*
//! atom      = ["-"] number [unit] | "-" atom | name | "range(" bearing ")" | "(" sum ")"
//!           | ("min" | "max") "(" sum "," sum ")" | "(if" condition "then" sum "else" sum ")"
//! ```

use super::tokens::{Token, Tokens};
use super::words::{STEPS, bearing, is_plain};
use crate::syntax::{SyntaxError, misplaced};
use crate::tree::{Arithmetic, MAX_DEPTH, MAX_SIZE, ONE, Op, Program, Tree, Vocabulary};

pub(super) type Parsed<T = Part> = Result<T, SyntaxError>;

/// The most parentheses and blocks that may be open at once. It bounds the parser's recursion.
const MAX_NESTING: usize = 200;

/// A tree that has been parsed, with its depth.
#[derive(Clone)]
pub(super) struct Part {
    pub program: Program,
    depth: usize,
}

impl Part {
    pub fn leaf(op: Op) -> Self {
        Self {
            program: Program::leaf(op),
            depth: 1,
        }
    }
}

/// `a <= b` if `is_at_most`, and otherwise `a > b`. Joined conditions become one test of a flag.
pub(super) struct Test {
    a: Part,
    b: Part,
    is_at_most: bool,
}

pub(super) struct Parser<'a> {
    pub tokens: Tokens<'a>,
    pub vocabulary: &'a Vocabulary,
    pub is_in_score: bool,
    pub nesting: usize,
}

impl Parser<'_> {
    /// `op` applied to `args`, if that is within the limits on a program.
    pub fn call(&self, op: Op, args: &[&Part]) -> Parsed {
        let trees: Vec<Tree> = args.iter().map(|arg| arg.program.root()).collect();
        let program = Program::call(op, &trees);
        let depth = 1 + args.iter().map(|arg| arg.depth).max().unwrap_or(0);
        if depth > MAX_DEPTH || program.size() > MAX_SIZE {
            return Err(self.too_large());
        }
        Ok(Part { program, depth })
    }

    pub fn too_large(&self) -> SyntaxError {
        self.error(format!(
            "the program is past the limit of {MAX_SIZE} nodes or depth {MAX_DEPTH}"
        ))
    }

    /// An error at the next token.
    pub fn error(&self, cause: impl Into<String>) -> SyntaxError {
        self.tokens.error(self.tokens.peek(), cause)
    }

    /// Runs `parse` one level of nesting deeper.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.error(format!("rules are nested past the limit of {MAX_NESTING}")));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// The tree that evaluates `passed` if the test passes, and `failed` if not.
    pub fn choose(&self, test: &Test, passed: &Part, failed: &Part) -> Parsed {
        let [then, otherwise] = if test.is_at_most {
            [passed, failed]
        } else {
            [failed, passed]
        };
        self.call(Op::IfLte, &[&test.a, &test.b, then, otherwise])
    }

    pub fn condition(&mut self) -> Parsed<Test> {
        self.joined("or", |parser| parser.joined("and", Self::test))
    }

    /// Parses tests with `word` between them.
    fn joined(&mut self, word: &str, part: impl Fn(&mut Self) -> Parsed<Test>) -> Parsed<Test> {
        let mut tests = vec![part(self)?];
        while self.tokens.accept(word) {
            tests.push(part(self)?);
            if tests.len() > MAX_DEPTH {
                return Err(self.too_large());
            }
        }
        if tests.len() == 1 {
            return Ok(tests.remove(0));
        }

        let [holds, fails] = [0, ONE].map(|value| Part::leaf(Op::Constant(value)));
        let is_all = word == "and";
        let mut flag = if is_all { holds.clone() } else { fails.clone() };
        for test in tests.iter().rev() {
            flag = if is_all {
                self.choose(test, &flag, &fails)?
            } else {
                self.choose(test, &holds, &flag)?
            };
        }
        Ok(Test {
            a: flag,
            b: holds,
            is_at_most: true,
        })
    }

    fn test(&mut self) -> Parsed<Test> {
        if self.opens_condition() {
            self.tokens.take();
            let test = self.nested(Self::condition)?;
            self.tokens.expect(")")?;
            return Ok(test);
        }

        let left = self.sum()?;
        let sign = self.tokens.peek().text;
        if !is_relation(sign) {
            return Err(self.error("expected <=, <, >= or >"));
        }
        self.tokens.take();
        let right = self.sum()?;
        let [a, b] = if matches!(sign, "<=" | ">") {
            [left, right]
        } else {
            [right, left]
        };
        Ok(Test {
            a,
            b,
            is_at_most: matches!(sign, "<=" | ">="),
        })
    }

    /// Whether the next token is a parenthesis round a condition. After one round a value, more of
    /// the test must follow.
    fn opens_condition(&self) -> bool {
        let mut ahead = self.tokens.clone();
        if !ahead.accept("(") {
            return false;
        }
        let mut open = 1;
        while open > 0 {
            match ahead.take().text {
                "(" => open += 1,
                ")" => open -= 1,
                "" => return false,
                _ => {}
            }
        }
        let after = ahead.peek().text;
        !is_relation(after) && !matches!(after, "+" | "-" | "*")
    }

    pub fn sum(&mut self) -> Parsed {
        let has_add = self.vocabulary.has(Op::Arithmetic(Arithmetic::Sum));
        let mut sum = self.product()?;
        loop {
            let function = match self.tokens.peek().text {
                "+" if has_add => Arithmetic::Sum,
                "+" => Arithmetic::Add,
                "-" => Arithmetic::Sub,
                _ => return Ok(sum),
            };
            self.tokens.take();
            let term = self.product()?;
            sum = self.call(Op::Arithmetic(function), &[&sum, &term])?;
        }
    }

    fn product(&mut self) -> Parsed {
        let mut product = self.nested(Self::atom)?;
        while self.tokens.accept("*") {
            let factor = self.nested(Self::atom)?;
            product = self.call(Op::Arithmetic(Arithmetic::Mul), &[&product, &factor])?;
        }
        Ok(product)
    }

    fn atom(&mut self) -> Parsed {
        let token = self.tokens.take();
        match token.text.to_lowercase().as_str() {
            "-" if self.tokens.peek().is_number() => {
                let digits = self.tokens.take();
                self.number("-", digits)
            }
            "-" => {
                let value = self.nested(Self::atom)?;
                self.call(
                    Op::Arithmetic(Arithmetic::Sub),
                    &[&Part::leaf(Op::Constant(0)), &value],
                )
            }
            "(" => {
                let value = if self.tokens.accept("if") {
                    self.choice()?
                } else {
                    self.sum()?
                };
                self.tokens.expect(")")?;
                Ok(value)
            }
            "min" => self.extreme(Arithmetic::Min),
            "max" => self.extreme(Arithmetic::Max),
            "range" if self.tokens.peek().is("(") => self.range(token),
            _ if token.is_number() => self.number("", token),
            _ => self.terminal(token),
        }
    }

    fn choice(&mut self) -> Parsed {
        let test = self.condition()?;
        self.tokens.expect("then")?;
        let then = self.sum()?;
        self.tokens.expect("else")?;
        let otherwise = self.sum()?;
        self.choose(&test, &then, &otherwise)
    }

    fn extreme(&mut self, function: Arithmetic) -> Parsed {
        self.tokens.expect("(")?;
        let first = self.sum()?;
        self.tokens.expect(",")?;
        let second = self.sum()?;
        self.tokens.expect(")")?;
        self.call(Op::Arithmetic(function), &[&first, &second])
    }

    /// Parses the bearing in `range(30° left)`. The degree sign may be left out.
    fn range(&mut self, start: Token) -> Parsed {
        self.tokens.take();
        let mut given = String::new();
        while !matches!(self.tokens.peek().text, ")" | ":" | "") {
            given.push_str(self.tokens.take().text);
        }
        self.tokens.expect(")")?;

        let squeezed = |text: &str| text.replace([' ', '°'], "").to_lowercase();
        let inputs = (0..self.vocabulary.inputs().len() as u16).map(Op::Input);
        let mut known = Vec::new();
        for (input, bearing) in inputs.filter_map(|op| Some((op, bearing(op, self.vocabulary)?))) {
            if squeezed(bearing) == squeezed(&given) {
                return Ok(Part::leaf(input));
            }
            known.push(bearing);
        }
        let cause = format!(
            "no sensor looks that way; the choices are {}",
            known.join(", ")
        );
        Err(self.tokens.error(start, cause))
    }

    /// A number may be followed by a unit, but is never converted. So only the robot's are allowed.
    fn number(&mut self, sign: &str, digits: Token) -> Parsed {
        let op = self.vocabulary.lookup(&format!("{sign}{}", digits.text));
        let op = op.map_err(|cause| self.tokens.error(digits, cause))?;

        let unit = self.tokens.peek();
        if unit.line == digits.line && (unit.is("°") || is_plain(unit.text)) {
            let mut inputs = self.vocabulary.inputs().iter();
            if !unit.is("°") && !unit.is(STEPS) && !inputs.any(|input| unit.is(&input.unit)) {
                let own = self.vocabulary.unit(Op::Input(0));
                return Err(self.error(format!(
                    "lengths must be in {own}, and not in `{}`",
                    unit.text
                )));
            }
            self.tokens.take();
            if self.tokens.accept("/") {
                self.tokens.expect("s")?;
            }
        }
        Ok(Part::leaf(op))
    }

    fn terminal(&self, token: Token) -> Parsed {
        let op = self.primitive(token)?;
        let cause = if op.arity() > 0 || op.has_effect() {
            format!(
                "`{}` is not a value; an action has a line of its own",
                token.text
            )
        } else if !op.is_allowed(self.is_in_score) {
            misplaced(token.text, op)
        } else {
            return Ok(Part::leaf(op));
        };
        Err(self.tokens.error(token, cause))
    }

    /// The primitive that a word, or a name between backticks, stands for.
    pub fn primitive(&self, token: Token) -> Parsed<Op> {
        let quoted = token
            .text
            .strip_prefix('`')
            .and_then(|rest| rest.strip_suffix('`'));
        let found = match quoted {
            Some(name) => self.vocabulary.lookup(&name.replace("``", "`")),
            None if token.text.starts_with(char::is_alphabetic) => {
                self.vocabulary.lookup(token.text)
            }
            None => Err("expected a name or a number".into()),
        };
        found.map_err(|cause| self.tokens.error(token, cause))
    }
}

fn is_relation(sign: &str) -> bool {
    matches!(sign, "<=" | "<" | ">=" | ">")
}
