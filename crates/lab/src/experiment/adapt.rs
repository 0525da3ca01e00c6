//! Adapts a search's terminals and seed programs when they were written for another robot.

use super::primitives::TerminalGroup;
use crate::config::{ConfigLayer, Search};
use crate::policy::baselines;
use evorover_gp::{Op, Vocabulary, parse};

/// Drops the terminals and seed programs that only an earlier robot could use. Returns a note on
/// each list that changed.
pub fn to_new_robot(
    layer: &ConfigLayer,
    search: &mut Search,
    vocabulary: &Vocabulary,
) -> Vec<String> {
    let inherited = &layer.authorship.for_earlier_robot;
    let mut notes = Vec::new();

    if inherited.contains_key("search.terminals")
        && let Some(terminals) = &mut search.terminals
    {
        notes.extend(drop_unknown_terminals(terminals, vocabulary));
    }
    if let Some(earlier_robot) = inherited.get("search.seed_programs") {
        let seeds = &mut search.seed_programs;
        notes.extend(drop_unsuited_seeds(
            seeds,
            earlier_robot.has_same_unit,
            vocabulary,
        ));
    }
    notes
}

fn drop_unknown_terminals(terminals: &mut Vec<String>, vocabulary: &Vocabulary) -> Option<String> {
    let is_unknown = |word: &mut String| {
        TerminalGroup::named(&word.to_lowercase()).is_none() && vocabulary.lookup(word).is_err()
    };
    let dropped: Vec<String> = terminals.extract_if(.., is_unknown).collect();
    if dropped.is_empty() {
        return None;
    }

    let is_action =
        |word: &String| word == "actions" || matches!(vocabulary.lookup(word), Ok(Op::Action(_)));
    if !terminals.iter().any(is_action) {
        terminals.push("actions".into());
    }
    Some(format!(
        "this robot has no {}, so `search.terminals` does without",
        dropped.join(", ")
    ))
}

fn drop_unsuited_seeds(
    seeds: &mut Vec<String>,
    has_same_unit: bool,
    vocabulary: &Vocabulary,
) -> Option<String> {
    let count_before = seeds.len();
    seeds.retain(|seed| {
        // A name is loaded afresh for the new robot. A program's text has lengths in the old unit.
        let is_name = !seed.starts_with('(');
        is_name || (has_same_unit && parse(seed, vocabulary).is_ok())
    });
    if seeds.len() == count_before {
        return None;
    }

    if !seeds.iter().any(|seed| seed == baselines::ALL) {
        seeds.push(baselines::ALL.into());
    }
    let note = "some seed programs were written for another robot, \
                so the baselines take their place";
    Some(note.into())
}
