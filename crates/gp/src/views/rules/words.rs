//! How the rules view spells names and units. Printing and parsing both take them from here.

use crate::tree::{Op, Vocabulary};

/// Words of the notation. A name that is one of them is written between backticks.
const KEYWORDS: [&str; 13] = [
    "if", "then", "else", "and", "or", "is", "head", "drive", "min", "max", "do", "robot", "over",
];

/// The unit of a timer.
pub(super) const STEPS: &str = "steps";

pub(super) fn is_keyword(word: &str) -> bool {
    KEYWORDS
        .iter()
        .any(|keyword| keyword.eq_ignore_ascii_case(word))
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether a text is read back as one word that is not a keyword.
pub(super) fn is_plain(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(is_word_character)
        && !is_keyword(text)
}

/// The way that an input looks, such as "30° left", if it is a range and no other looks that way.
pub(super) fn bearing(op: Op, vocabulary: &Vocabulary) -> Option<&str> {
    let Op::Input(index) = op else {
        return None;
    };
    let meaning = &vocabulary.input(index).meaning;
    let alike = vocabulary
        .inputs()
        .iter()
        .filter(|input| input.meaning == *meaning);
    meaning
        .strip_prefix("range ")
        .filter(|_| alike.count() == 1)
}

/// How a terminal is written.
pub(super) fn spelling(op: Op, vocabulary: &Vocabulary) -> String {
    let name = vocabulary.name(op);
    match bearing(op, vocabulary) {
        Some(bearing) => format!("range({bearing})"),
        None if matches!(op, Op::Constant(_)) || is_plain(&name) => name,
        None => format!("`{}`", name.replace('`', "``")),
    }
}

/// A number with its unit, if that can be read back.
pub(super) fn with_unit(number: &str, unit: &str) -> String {
    let stem = unit.strip_suffix("/s").unwrap_or(unit);
    if stem == "°" {
        format!("{number}{unit}")
    } else if is_plain(stem) {
        format!("{number} {unit}")
    } else {
        number.into()
    }
}
