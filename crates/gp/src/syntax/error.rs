//! The error for a program's text that cannot be parsed.

/// What is wrong with a program's text, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {cause}")]
pub struct SyntaxError {
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted in characters from 1.
    pub column: usize,
    /// What is wrong, and often how to mend it.
    pub cause: String,
}

impl SyntaxError {
    /// An error at the byte `offset` of `text`.
    pub(crate) fn at(text: &str, offset: usize, cause: String) -> Self {
        // Editors do not show a byte-order mark, so it takes no column.
        let before = text[..offset].trim_start_matches('\u{feff}');
        let start_of_line = before.rsplit('\n').next().unwrap_or("");
        Self {
            line: before.matches('\n').count() + 1,
            column: start_of_line.chars().count() + 1,
            cause,
        }
    }
}
