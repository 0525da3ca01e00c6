//! Notes on stderr, and the quoting of commands that a message suggests.

use evorover_lab::Observer;
use std::ffi::OsStr;
use std::io::Write;

/// An observer that prints notes and shows no progress.
pub struct NotePrinter;

impl Observer for NotePrinter {
    fn note(&self, message: &str) {
        print_note(message);
    }
}

/// Tells the user something that is not an error.
pub fn print_note(message: &str) {
    // `eprintln!` would panic if stderr were closed.
    let _ = writeln!(std::io::stderr(), "note: {message}");
}

pub fn print_notes<'a>(messages: impl IntoIterator<Item = &'a String>) {
    for message in messages {
        print_note(message);
    }
}

/// A path or name as it would have to be typed in a shell.
pub fn shell_quoted(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    match shlex::try_quote(&word) {
        Ok(quoted) => quoted.into(),
        Err(_) => word.to_string(),
    }
}
