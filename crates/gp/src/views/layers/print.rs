//! Prints layers as the text of a `.layers` file, which parses back to the same behaviour.

use super::Layers;
use super::predicate::{Predicate, Relation, Test};
use crate::syntax::print_tree;
use crate::tree::{Program, Vocabulary};
use std::fmt::Write;

/// The text. `fired` is empty, or holds how many times each layer fired.
pub(super) fn print(layers: &Layers, vocabulary: &Vocabulary, fired: &[u64]) -> String {
    let total_fired = fired.iter().sum::<u64>().max(1);
    let mut notes = fired.iter().map(|&count| firing_note(count, total_fired));

    let mut text = String::new();
    for state in &layers.states {
        // A lone state needs no heading, unless the text would be empty without it.
        let has_heading = layers.states.len() > 1 || state.layers.is_empty();
        let indent = if has_heading { "  " } else { "" };
        if has_heading {
            let _ = writeln!(text, "state {}", state.name);
        }

        for layer in &state.layers {
            let note = notes.next().unwrap_or_default();
            let _ = writeln!(text, "{indent}layer {}{note}", layer.name);

            let condition = print_predicate(&layer.when, vocabulary);
            let _ = writeln!(text, "{indent}  when {condition}");

            if !layer.steps.is_empty() {
                let steps = print_steps(&layer.steps, vocabulary);
                let _ = writeln!(text, "{indent}  do {steps}");
            }
            if let Some(next) = layer.then {
                let _ = writeln!(text, "{indent}  then {}", layers.states[next].name);
            }
        }
    }
    text
}

fn firing_note(count: u64, total: u64) -> String {
    let percent = 100.0 * count as f64 / total as f64;
    format!("  ; fired {count} times, {percent:.1}%")
}

fn print_predicate(predicate: &Predicate, vocabulary: &Vocabulary) -> String {
    if predicate.is_always() {
        return "always".into();
    }

    let mut alternatives = Vec::new();
    for tests in &predicate.alternatives {
        let tests: Vec<String> = tests
            .iter()
            .map(|test| print_test(test, vocabulary))
            .collect();
        alternatives.push(tests.join(" and "));
    }
    alternatives.join(" or ")
}

fn print_test(test: &Test, vocabulary: &Vocabulary) -> String {
    let a = print_tree(test.a.root(), vocabulary);
    let b = print_tree(test.b.root(), vocabulary);
    match test.relation {
        Relation::AtMost => format!("{a} <= {b}"),
        Relation::Greater => format!("{a} > {b}"),
    }
}

fn print_steps(steps: &[Program], vocabulary: &Vocabulary) -> String {
    let steps: Vec<String> = steps
        .iter()
        .map(|step| print_tree(step.root(), vocabulary))
        .collect();
    steps.join(" ")
}
