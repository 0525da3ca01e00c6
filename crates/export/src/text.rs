//! Makes the user's names safe to write into source code.

use std::collections::HashSet;

/// For each name, a distinct upper-case ASCII identifier that starts with a letter.
pub fn identifiers<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    // The templates use these two after the same prefixes.
    let mut taken = HashSet::from(["NONE".to_string(), "COUNT".to_string()]);
    let mut identifiers = Vec::new();
    for name in names {
        let stem = stem(name);
        let numbered = (2..).map(|number| format!("{}_{number}", stem.trim_end_matches('_')));
        let mut candidates = [stem.clone()].into_iter().chain(numbered);
        identifiers.extend(candidates.find(|candidate| taken.insert(candidate.clone())));
    }
    identifiers
}

fn stem(name: &str) -> String {
    const LONGEST: usize = 24;
    let words: Vec<&str> = name
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut stem: String = words
        .join("_")
        .to_uppercase()
        .chars()
        .take(LONGEST)
        .collect();
    if !stem.starts_with(|character: char| character.is_ascii_alphabetic()) {
        stem.insert(0, 'X');
    }
    stem
}

/// One line of ASCII that cannot end, extend or open a comment in any target.
pub fn comment(text: &str) -> String {
    let is_safe = |character: char| {
        character.is_ascii_alphanumeric() || " .,:;_+-=()/'#<>%".contains(character)
    };
    text.replace('°', " deg")
        .replace('"', "'")
        .replace(|character| !is_safe(character), "_")
}

/// A Python string literal.
pub fn python_string(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        if character.is_ascii_alphanumeric() || character == '_' {
            literal.push(character);
        } else {
            literal += &format!("\\U{:08x}", u32::from(character));
        }
    }
    literal + "\""
}

/// Items with commas between them.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// Numbers with commas after them, on indented lines of their own.
pub fn wrapped_list(numbers: &[i32]) -> String {
    const ON_A_LINE: usize = 16;
    let lines = numbers
        .chunks(ON_A_LINE)
        .map(|line| format!("    {},\n", list(line)));
    format!("\n{}", lines.collect::<String>())
}
