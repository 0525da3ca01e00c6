//! What the names in one function stand for.

use super::ir::{Expr, Home, Kind, Place};
use std::collections::BTreeSet;

/// Words that C, Python, Aseba or the exports' own code keep for themselves.
const RESERVED: &str = "abs and assert auto call callsub case char class const def default del do \
    double elif elseif emit end except extern finally float from global goto import inline int is \
    lambda long max min nonlocal not onevent or pass raise range register restrict result scale \
    short signed sizeof state step sub switch then try typedef union unsigned var void volatile \
    when with yield";

#[derive(Clone)]
pub enum Binding {
    /// The robot's settings.
    Config,
    /// One of the structs that make up the state.
    State,
    /// A known value, with the name of the `const` that it came from, if any.
    Constant(Expr, Option<String>),
    Variable(Place),
}

#[derive(Default)]
pub struct Scope {
    /// From the outermost to the innermost.
    visible: Vec<(String, Binding)>,
    /// The names that the translated function has given out.
    taken: BTreeSet<String>,
}

impl Scope {
    pub fn find(&self, name: &str) -> Option<&Binding> {
        let entry = self.visible.iter().rfind(|entry| entry.0 == name);
        entry.map(|entry| &entry.1)
    }

    pub fn bind(&mut self, name: &str, binding: Binding) {
        self.visible.push((name.into(), binding));
    }

    /// Makes a local variable, and returns its new name. Python and Aseba have no block scope, so
    /// that is unique in the function.
    pub fn declare(&mut self, name: &str, kind: Kind) -> String {
        let is_reserved = RESERVED.split(' ').any(|word| word == name);
        let mut unique = if is_reserved {
            format!("{name}_")
        } else {
            name.into()
        };
        let mut number = 1;
        while !self.taken.insert(unique.clone()) {
            number += 1;
            unique = format!("{name}_{number}");
        }
        let place = Place {
            kind,
            ..Place::number(Home::Local, &unique)
        };
        self.bind(name, Binding::Variable(place));
        unique
    }

    /// Lets a later loop have the same counter.
    pub fn release(&mut self, counter: &str) {
        self.taken.remove(counter);
    }

    /// Marks the start of a block, for [`Scope::leave`].
    pub fn enter(&self) -> usize {
        self.visible.len()
    }

    pub fn leave(&mut self, mark: usize) {
        self.visible.truncate(mark);
    }
}
