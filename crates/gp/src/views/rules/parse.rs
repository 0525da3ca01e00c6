//! Parses the statements of rules. Indentation marks the blocks.
//!
//! ```text
//! file      = (["robot" number ","] ["over and over:"] block)+
//! statement = "if" condition ":" block ("else if" condition ":" block)* ["else:" block]
//!           | action ["()"] | register "=" sum | timer "= 0" | "do nothing"
//!           | "drive(" sum "," sum ")" | "head where" sum "is highest"
//! ```

use super::expression::{Parsed, Parser, Part};
use super::tokens::Tokens;
use crate::syntax::SyntaxError;
use crate::tree::{Individual, MAX_DEPTH, MAX_SIZE, Op, Vocabulary};

/// Whether a text starts as the rules view does.
pub fn is_rules(text: &str) -> bool {
    let mut tokens = Tokens::new(text);
    if tokens.accept("robot") {
        tokens.take();
        tokens.accept(",");
    }
    tokens.expect("over and over").is_ok()
}

/// Parses rules into one tree for each controller in them.
pub fn parse_rules(text: &str, vocabulary: &Vocabulary) -> Result<Individual, SyntaxError> {
    let mut parser = Parser {
        tokens: Tokens::new(text),
        vocabulary,
        is_in_score: false,
        nesting: 0,
    };
    let mut individual = Vec::new();
    loop {
        if parser.tokens.accept("robot") {
            parser
                .tokens
                .expect(&format!("{} ,", individual.len() + 1))?;
        }
        if parser.tokens.peek().is("over") {
            parser.tokens.expect("over and over :")?;
        }
        individual.push(block(&mut parser)?.program);

        let next = parser.tokens.peek();
        if next.text.is_empty() {
            return Ok(individual);
        }
        if !next.is("robot") {
            return Err(parser.error("this line is indented less than the first rule"));
        }
    }
}

fn nothing() -> Part {
    Part::leaf(Op::Constant(0))
}

/// Parses the statements that start in the column of the next token.
fn block(parser: &mut Parser) -> Parsed {
    let column = parser.tokens.peek().column;
    let mut statements = Vec::new();
    let mut size = 0;
    loop {
        let statement = statement(parser)?;
        size += statement.program.size();
        statements.push(statement);

        let next = parser.tokens.peek();
        if next.text.is_empty() || next.is("robot") || next.column < column {
            return sequence(parser, &statements);
        }
        if next.column > column {
            return Err(parser.error("expected a new line, indented like the one above"));
        }
        if size > MAX_SIZE {
            return Err(parser.too_large());
        }
    }
}

/// Joins statements in halves, so that a long list makes a shallow tree.
fn sequence(parser: &Parser, statements: &[Part]) -> Parsed {
    if let [only] = statements {
        return Ok(only.clone());
    }
    let (first, second) = statements.split_at(statements.len() / 2);
    parser.call(
        Op::Sequence,
        &[&sequence(parser, first)?, &sequence(parser, second)?],
    )
}

fn statement(parser: &mut Parser) -> Parsed {
    let first = parser.tokens.take();
    match first.text.to_lowercase().as_str() {
        "" => Err(parser.error("expected a rule, such as `MF()`")),
        "if" => conditional(parser, first.column),
        "else" => Err(parser
            .tokens
            .error(first, "this `else` is not in line with an `if`")),
        "do" => parser.tokens.expect("nothing").map(|()| nothing()),
        "head" => steer(parser),
        "drive" if parser.vocabulary.has(Op::Drive) => drive(parser),
        _ => match parser.primitive(first)? {
            Op::Register(register) => {
                parser.tokens.expect("=")?;
                let value = parser.sum()?;
                parser.call(Op::Set(register), &[&value])
            }
            Op::Timer(timer) => parser
                .tokens
                .expect("= 0")
                .map(|()| Part::leaf(Op::Reset(timer))),
            action @ Op::Action(_) => {
                if parser.tokens.accept("(") {
                    parser.tokens.expect(")")?;
                }
                Ok(Part::leaf(action))
            }
            _ => Err(parser
                .tokens
                .error(first, format!("`{}` is not an action", first.text))),
        },
    }
}

/// Parses what follows an `if` in `column`, with its `else if`s and `else`.
fn conditional(parser: &mut Parser, column: usize) -> Parsed {
    let body = |parser: &mut Parser| {
        parser.tokens.expect(":")?;
        if parser.tokens.peek().column <= column {
            return Err(parser.error("expected a rule that is indented under the line above"));
        }
        parser.nested(block)
    };

    let mut cases = Vec::new();
    let mut rest = loop {
        let test = parser.condition()?;
        cases.push((test, body(parser)?));
        if cases.len() > MAX_DEPTH {
            return Err(parser.too_large());
        }
        if parser.tokens.peek().column != column || !parser.tokens.accept("else") {
            break nothing();
        }
        if !parser.tokens.accept("if") {
            break body(parser)?;
        }
    };
    for (test, then) in cases.iter().rev() {
        rest = parser.choose(test, then, &rest)?;
    }
    Ok(rest)
}

fn steer(parser: &mut Parser) -> Parsed {
    if !parser.vocabulary.has(Op::Steer) {
        return Err(parser.error("this robot has no `STEER`, which `head where` stands for"));
    }
    parser.tokens.expect("where")?;
    parser.is_in_score = true;
    let score = parser.sum()?;
    parser.is_in_score = false;
    parser.tokens.expect("is highest")?;
    parser.call(Op::Steer, &[&score])
}

fn drive(parser: &mut Parser) -> Parsed {
    parser.tokens.expect("(")?;
    let speed = parser.sum()?;
    parser.tokens.expect(",")?;
    let turn = parser.sum()?;
    parser.tokens.expect(")")?;
    parser.call(Op::Drive, &[&speed, &turn])
}
