//! Splits the text of rules into tokens. Comments run from `#` to the end of a line.

use super::words::is_word_character;
use crate::syntax::SyntaxError;

/// The columns between two tab stops.
const TAB: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    /// It is empty at the end of the text.
    pub text: &'a str,
    /// The byte at which it starts.
    pub offset: usize,
    /// Both count from 0.
    pub line: usize,
    pub column: usize,
}

impl Token<'_> {
    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_number(self) -> bool {
        self.text.starts_with(starts_number)
    }
}

fn starts_number(character: char) -> bool {
    character.is_ascii_digit() || character == '.'
}

/// A position in a text. To look ahead, clone it.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    next: Token<'a>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let offset = text.len() - text.trim_start_matches('\u{feff}').len();
        let next = Token {
            text: "",
            offset,
            line: 0,
            column: 0,
        };
        let mut tokens = Self { text, next };
        tokens.take();
        tokens
    }

    pub fn peek(&self) -> Token<'a> {
        self.next
    }

    pub fn take(&mut self) -> Token<'a> {
        let taken = self.next;
        let Token {
            mut line,
            mut column,
            ..
        } = taken;
        let mut offset = taken.offset + taken.text.len();
        column += taken.text.chars().count();

        let mut is_in_comment = false;
        for character in self.text[offset..].chars() {
            match character {
                '\n' | '\r' => {
                    line += 1;
                    column = 0;
                    is_in_comment = false;
                }
                '#' => is_in_comment = true,
                '\t' => column += TAB - column % TAB,
                _ if is_in_comment || character.is_whitespace() => column += 1,
                _ => break,
            }
            offset += character.len_utf8();
        }

        let rest = &self.text[offset..];
        self.next = Token {
            text: &rest[..token_length(rest)],
            offset,
            line,
            column,
        };
        taken
    }

    /// Takes the next token if it is `word` in any letter case, and says whether it was.
    pub fn accept(&mut self, word: &str) -> bool {
        let is_next = self.next.is(word);
        if is_next {
            self.take();
        }
        is_next
    }

    /// Takes the words of `phrase`, which must come next.
    pub fn expect(&mut self, phrase: &str) -> Result<(), SyntaxError> {
        if phrase.split(' ').all(|word| self.accept(word)) {
            Ok(())
        } else {
            Err(self.error(self.next, format!("expected `{phrase}`")))
        }
    }

    pub fn error(&self, at: Token, cause: impl Into<String>) -> SyntaxError {
        SyntaxError::at(self.text, at.offset, cause.into())
    }
}

/// The bytes of the token at the start of `text`.
fn token_length(text: &str) -> usize {
    let run_of = |belongs: fn(char) -> bool| text.find(|next| !belongs(next)).unwrap_or(text.len());
    match text.chars().next() {
        None => 0,
        Some(first) if starts_number(first) => run_of(starts_number),
        Some(first) if is_word_character(first) => run_of(is_word_character),
        Some('<' | '>') if text[1..].starts_with('=') => 2,
        Some('`') => quoted_length(text),
        Some(first) => first.len_utf8(),
    }
}

/// The bytes of a name between backticks, in which a backtick is doubled.
fn quoted_length(text: &str) -> usize {
    let mut length = 0;
    while text[length..].starts_with('`') {
        match text[length + 1..].find('`') {
            Some(end) => length += end + 2,
            None => return length + 1,
        }
    }
    length
}
