//! Reads the `KEY=a,b,c` of a `--vary` option.

use crate::error::{Error, Result};
use std::collections::BTreeSet;

/// A key, and the distinct values that it is to take.
pub struct Variation<'a> {
    pub key: &'a str,
    pub values: Vec<&'a str>,
}

impl<'a> Variation<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let error = |cause: &str| Error::Input(format!("--vary {text}: {cause}"));
        let Some((key, values)) = text.split_once('=') else {
            return Err(error("expected KEY=a,b,c"));
        };

        let key = key.trim();
        if key.eq_ignore_ascii_case("seed") {
            return Err(error("use --seeds to vary the seed"));
        }

        let values = split_values(values);
        let mut seen = BTreeSet::new();
        for value in &values {
            if !seen.insert(value) {
                return Err(error(&format!("`{value}` is given twice")));
            }
        }
        Ok(Self { key, values })
    }
}

/// Splits at the commas that are not inside brackets, braces or quotes.
fn split_values(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let mut is_quoted = false;
    let is_separator = |character: char| {
        match character {
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0 && !is_quoted
    };
    text.split(is_separator).map(str::trim).collect()
}
