//! Counts the words of memory that Aseba source needs, without its compiler.
//!
//! The count of bytecode is never too low. A test checks it against the compiler.

/// The compiler puts a number that is passed to a native function into a variable of its own.
const COMPILERS_VARIABLES: usize = 4;

/// Each line without its comment.
fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default().trim())
}

/// Names, numbers and runs of an operator's signs. Brackets and commas stand alone.
fn tokens(line: &str) -> impl Iterator<Item = &[u8]> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
    let is_in_operator = |byte: &u8| b"<>=!".contains(byte);
    let belong_together = move |a: &u8, b: &u8| {
        (is_in_word(a) && is_in_word(b)) || (is_in_operator(a) && is_in_operator(b))
    };
    line.as_bytes().chunk_by(belong_together)
}

fn number(token: &[u8]) -> Option<usize> {
    std::str::from_utf8(token).ok()?.parse().ok()
}

pub fn variable_words(source: &str) -> usize {
    let declarations = code_lines(source).filter_map(|line| line.strip_prefix("var "));
    let length = |declaration: &str| match tokens(declaration).collect::<Vec<_>>()[..] {
        [_, b"[", length, ..] => number(length).unwrap_or(1),
        _ => 1,
    };
    COMPILERS_VARIABLES + declarations.map(length).sum::<usize>()
}

pub fn bytecode_words(source: &str) -> usize {
    /// The table of events, with its entry for the start, and the stop that ends the start.
    const HEADER: usize = 4;
    HEADER + code_lines(source).map(words_in_line).sum::<usize>()
}

fn words_in_line(line: &str) -> usize {
    let words = |code: &str| tokens(code).map(words_in_token).sum::<usize>();
    let numbers = |code: &str| tokens(code).filter_map(number).count();
    match line.split_once(' ').unwrap_or((line, "")) {
        // Each number is pushed and then stored, and its sign is folded into it.
        ("var", declaration) => {
            let values = declaration.split_once('=').map_or("", |(_, values)| values);
            words(&values.replace(['-', '['], "")) + numbers(values)
        }
        // The function's name stands for the call. It is also given the size of its vectors.
        ("call", call) => 1 + words(call) + 2 * numbers(call),
        ("sub" | "callsub", _) => 1,
        ("onevent", _) => 3,
        ("emit", _) => 3,
        _ => words(line),
    }
}

fn words_in_token(token: &[u8]) -> usize {
    match token {
        b" " | b"(" | b")" | b"]" | b"," | b"=" | b"then" | b"end" => 0,
        // A number of over 12 bits follows its instruction in a word of its own.
        _ if number(token).is_some_and(|number| number > 2047) => 2,
        _ => 1,
    }
}
