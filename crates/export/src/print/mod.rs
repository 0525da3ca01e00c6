//! Spells programs and onboard code in C, Rust and Python.

mod onboard;
mod program;
mod syntax;

pub use onboard::{onboard_code, onboard_fields, python_zero};
pub use program::program_body;
pub use syntax::{C, PYTHON, RUST, Syntax};

use evorover_gp::fill;

/// Source text, written a line at a time.
struct Page {
    syntax: &'static Syntax,
    text: String,
    depth: usize,
}

impl Page {
    fn new(syntax: &'static Syntax, depth: usize) -> Self {
        Self {
            syntax,
            text: String::new(),
            depth,
        }
    }

    /// Writes one of the syntax's patterns, unless the language has no need of it.
    fn line(&mut self, pattern: &str, parts: &[&str]) {
        if !pattern.is_empty() {
            self.noted_line(pattern, parts, "");
        }
    }

    /// Writes a pattern with a comment after it.
    fn noted_line(&mut self, pattern: &str, parts: &[&str], note: &str) {
        let code = "    ".repeat(self.depth) + &fill(pattern, parts);
        if note.is_empty() {
            self.text += &code;
        } else {
            self.text += &format!("{code:62}  {}", fill(self.syntax.comment, &[note]));
        }
        self.text.push('\n');
    }

    /// Writes the line that starts a block.
    fn open(&mut self, pattern: &str, parts: &[&str], note: &str) {
        self.noted_line(pattern, parts, note);
        self.depth += 1;
    }

    /// Ends one branch of an `if`, and starts the next.
    fn reopen(&mut self, pattern: &str, parts: &[&str], note: &str) {
        self.depth -= 1;
        self.open(pattern, parts, note);
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line(self.syntax.close, &[]);
    }

    fn finish(self) -> String {
        self.text.trim_end().into()
    }
}
