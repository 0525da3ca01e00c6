//! Splits a program's text into tokens: words, parentheses and comparison signs.
//!
//! White space, commas and comments from `;` to the end of a line are skipped.

use super::SyntaxError;
use crate::tree::{Op, Vocabulary, is_separator};

/// The tokens that are not words. Each comes before any that is a prefix of it.
const PUNCTUATION: [&str; 6] = ["(", ")", "<=", ">=", "<", ">"];

/// One word or punctuation mark.
#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    /// It is empty at the end of the text.
    pub text: &'a str,
    /// The byte at which it starts.
    pub offset: usize,
}

impl Token<'_> {
    /// Whether the text has run out.
    pub fn is_end(self) -> bool {
        self.text.is_empty()
    }

    /// Whether this is `word`, in any letter case.
    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }
}

/// A position in a text. To look ahead, clone it.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    text: &'a str,
    /// The first byte that has not been read.
    offset: usize,
    vocabulary: &'a Vocabulary,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, vocabulary: &'a Vocabulary) -> Self {
        Self {
            text,
            offset: 0,
            vocabulary,
        }
    }

    pub fn vocabulary(&self) -> &'a Vocabulary {
        self.vocabulary
    }

    /// The text that has not been read, with any space at its start.
    pub fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// Takes the next token.
    pub fn take(&mut self) -> Token<'a> {
        let rest = skip_blanks(self.rest());
        let len = match PUNCTUATION.iter().find(|&mark| rest.starts_with(mark)) {
            Some(mark) => mark.len(),
            None => rest.find(is_separator).unwrap_or(rest.len()),
        };

        let token = Token {
            text: &rest[..len],
            offset: self.text.len() - rest.len(),
        };
        self.offset = token.offset + len;
        token
    }

    /// The next token, without taking it.
    pub fn peek(&self) -> Token<'a> {
        self.clone().take()
    }

    /// Takes the next token if it is `word` in any letter case, and says whether it was.
    pub fn accept(&mut self, word: &str) -> bool {
        let is_next = self.peek().is(word);
        if is_next {
            self.take();
        }
        is_next
    }

    /// The primitive that `token` names.
    pub fn lookup(&self, token: Token) -> Result<Op, SyntaxError> {
        let op = self.vocabulary.lookup(token.text);
        op.map_err(|cause| self.error(token.offset, cause))
    }

    /// An error at the byte `offset`.
    pub fn error(&self, offset: usize, cause: impl Into<String>) -> SyntaxError {
        let mut cause = cause.into();
        // Commas separate arguments, so `1,5` is two numbers and shows only as an error nearby.
        if self.has_decimal_comma_near(offset) {
            cause.push_str(" (write decimals with a point, not a comma)");
        }
        SyntaxError::at(self.text, offset, cause)
    }

    /// Whether a comma between two digits has been read since the start of the line of `offset`.
    fn has_decimal_comma_near(&self, offset: usize) -> bool {
        let line_start = self.text[..offset].rfind('\n').unwrap_or(0);
        let read = self.text.get(line_start..self.offset).unwrap_or_default();
        read.as_bytes()
            .array_windows()
            .any(|bytes| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']))
    }
}

/// `text` from its first token on.
fn skip_blanks(mut text: &str) -> &str {
    let is_blank =
        |character| is_separator(character) && !matches!(character, '(' | ')' | ';' | '<' | '>');
    loop {
        text = text.trim_start_matches(is_blank);
        if !text.starts_with(';') {
            return text;
        }
        text = text.trim_start_matches(|character| !matches!(character, '\n' | '\r'));
    }
}
