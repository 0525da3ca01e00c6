//! The user's names, made safe for source code.

use std::collections::HashSet;

/// Distinct ASCII identifiers in upper case that start with a letter.
pub fn identifiers<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::from(["NONE".to_string(), "COUNT".to_string()]);
    let identifier = |name: &str| {
        let words: Vec<&str> = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let mut stem: String = words.join("_").to_uppercase().chars().take(24).collect();
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
            stem.insert(0, 'X');
        }
        let mut candidates = [stem.clone()]
            .into_iter()
            .chain((2..).map(|n| format!("{}_{n}", stem.trim_end_matches('_'))));
        candidates
            .find(|candidate| taken.insert(candidate.clone()))
            .expect("some number is free")
    };
    names.into_iter().map(identifier).collect()
}

/// One line of ASCII that cannot end, extend or open a comment in any target.
pub fn comment(text: &str) -> String {
    let plain = |c: char| {
        if c.is_ascii_alphanumeric() || " .,:;_+-=()/'#<>".contains(c) {
            c
        } else {
            '_'
        }
    };
    text.replace('°', " deg").chars().map(plain).collect()
}

/// A Python string literal.
pub fn python_string(text: &str) -> String {
    let escaped = |c: char| {
        if c.is_ascii_alphanumeric() || c == '_' {
            c.to_string()
        } else {
            format!("\\U{:08x}", u32::from(c))
        }
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
