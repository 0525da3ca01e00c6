//! Parses the text of a `.layers` file.
//!
//! ```text
//! file       = (["robot" number] controller)+
//! controller = ("state" name | layer)+
//! layer      = "layer" name [condition] ["do" tree*] ["then" name]
//! condition  = ["when"] "always" | "when" test (("and" | "or") test)*
//! test       = tree ("<=" | "<" | ">=" | ">") tree
//! ```
//!
//! A tree is an S-expression, and `and` binds more tightly than `or`. Layers before any `state`
//! heading make up the first state. Line breaks, indentation and letter case do not matter.

use super::predicate::{Predicate, Relation, Test};
use super::{FIRST_STATE, Layer, Layers, State};
use crate::syntax::{Reader, SyntaxError, parse_tree};
use crate::tree::{Program, Vocabulary};
use std::collections::HashMap;

/// Tokens that show that a name has been left out.
const NOT_NAMES: [&str; 6] = ["", "(", ")", "when", "do", "always"];

/// Words that end a layer's steps.
const AFTER_STEPS: [&str; 4] = ["layer", "state", "robot", "then"];

/// A name in lower case, and the byte at which it was written.
struct Name {
    text: String,
    offset: usize,
}

/// A layer's `then`. It names a later state, so it is resolved once all states have been parsed.
struct Link {
    /// The index of the state that the layer is in.
    state: usize,
    /// The index of the layer within that state.
    layer: usize,
    target: Name,
}

/// Parses one controller, or one for each `robot N` heading.
pub(super) fn parse_team(text: &str, vocabulary: &Vocabulary) -> Result<Vec<Layers>, SyntaxError> {
    let mut reader = Reader::new(text, vocabulary);
    let mut team = Vec::new();
    loop {
        if reader.accept("robot") {
            parse_robot_number(&mut reader, team.len() + 1)?;
        }
        team.push(parse_controller(&mut reader)?);

        if reader.peek().is_end() {
            return Ok(team);
        }
    }
}

fn parse_robot_number(reader: &mut Reader, expected: usize) -> Result<(), SyntaxError> {
    let number = parse_name(reader, "robot")?;
    if number.text != expected.to_string() {
        let cause = format!("expected `robot {expected}`: robots are numbered in order from 1");
        return Err(reader.error(number.offset, cause));
    }
    Ok(())
}

/// Parses states and layers up to the next `robot` heading, or the end.
fn parse_controller(reader: &mut Reader) -> Result<Layers, SyntaxError> {
    let mut controller = PartialController::default();
    loop {
        let next = reader.peek();
        let is_at_end = next.is_end() || next.is("robot");

        if reader.accept("state") {
            controller.parse_state_heading(reader)?;
        } else if reader.accept("layer") {
            controller.parse_layer(reader)?;
        } else if is_at_end && !controller.states.is_empty() {
            return controller.resolve_links(reader);
        } else {
            return Err(reader.error(next.offset, "expected `layer NAME` or `state NAME`"));
        }
    }
}

/// What has been parsed of one controller so far.
#[derive(Default)]
struct PartialController {
    states: Vec<State>,
    /// The index of each state that has a heading.
    state_indices: HashMap<String, usize>,
    links: Vec<Link>,
}

impl PartialController {
    /// Parses what follows the word `state`.
    fn parse_state_heading(&mut self, reader: &mut Reader) -> Result<(), SyntaxError> {
        let name = parse_name(reader, "state")?;
        if self.state_indices.contains_key(&name.text) {
            let cause = format!("there is already a state `{}`", name.text);
            return Err(reader.error(name.offset, cause));
        }

        let index = self.states.len();
        self.state_indices.insert(name.text.clone(), index);
        self.begin_state(name.text);
        Ok(())
    }

    fn begin_state(&mut self, name: String) {
        let layers = Vec::new();
        self.states.push(State { name, layers });
    }

    /// Parses what follows the word `layer`, and adds the layer to the latest state.
    fn parse_layer(&mut self, reader: &mut Reader) -> Result<(), SyntaxError> {
        if self.states.is_empty() {
            self.begin_state(FIRST_STATE.into());
        }
        let state = self.states.len() - 1;
        let layers = &mut self.states[state].layers;

        let name = parse_name(reader, "layer")?;
        let when = parse_condition(reader)?;
        let steps = parse_steps(reader)?;
        if reader.accept("then") {
            self.links.push(Link {
                state,
                layer: layers.len(),
                target: parse_name(reader, "state")?,
            });
        }

        layers.push(Layer {
            name: name.text,
            when,
            steps,
            then: None,
        });
        Ok(())
    }

    /// Points each layer at the state that it names, which must be a later one.
    fn resolve_links(mut self, reader: &Reader) -> Result<Layers, SyntaxError> {
        for link in self.links {
            let name = link.target.text;
            let target = self.state_indices.get(&name).copied();
            let Some(target) = target.filter(|&target| target > link.state) else {
                let cause = format!(
                    "there is no state `{name}` further down; \
                     leave `then` out to go back to the first state"
                );
                return Err(reader.error(link.target.offset, cause));
            };
            self.states[link.state].layers[link.layer].then = Some(target);
        }

        let mut states = self.states;

        // A first state with no heading must not be printed under a later state's name.
        while self
            .state_indices
            .get(&states[0].name)
            .is_some_and(|&index| index > 0)
        {
            states[0].name.insert(0, '_');
        }
        Ok(Layers { states })
    }
}

/// Parses the name of a `kind` of thing, such as a layer. It may end with a colon.
fn parse_name(reader: &mut Reader, kind: &str) -> Result<Name, SyntaxError> {
    let token = reader.take();
    let text = token.text.trim_end_matches(':').to_lowercase();
    if NOT_NAMES.contains(&text.as_str()) {
        let cause = format!("expected a one-word name for the {kind}");
        return Err(reader.error(token.offset, cause));
    }

    Ok(Name {
        text,
        offset: token.offset,
    })
}

/// Parses a layer's condition. A layer without one always fires.
fn parse_condition(reader: &mut Reader) -> Result<Predicate, SyntaxError> {
    let has_when = reader.accept("when");
    let has_always = reader.accept("always");
    if has_always || !has_when {
        return Ok(Predicate::all(Vec::new()));
    }

    let mut alternatives = vec![parse_conjunction(reader)?];
    while reader.accept("or") {
        alternatives.push(parse_conjunction(reader)?);
    }
    Ok(Predicate { alternatives })
}

/// Parses tests that are joined by `and`.
fn parse_conjunction(reader: &mut Reader) -> Result<Vec<Test>, SyntaxError> {
    let mut tests = vec![parse_test(reader)?];
    while reader.accept("and") {
        tests.push(parse_test(reader)?);
    }
    Ok(tests)
}

fn parse_test(reader: &mut Reader) -> Result<Test, SyntaxError> {
    let mut a = parse_pure_tree(reader)?;
    let sign = reader.take();
    let relation = match sign.text {
        "<=" | ">=" => Relation::AtMost,
        ">" | "<" => Relation::Greater,
        _ => return Err(reader.error(sign.offset, "expected <=, <, >= or >")),
    };
    let mut b = parse_pure_tree(reader)?;

    // `a >= b` is stored as `b <= a`, and `a < b` as `b > a`.
    if matches!(sign.text, ">=" | "<") {
        std::mem::swap(&mut a, &mut b);
    }
    Ok(Test { a, relation, b })
}

fn parse_pure_tree(reader: &mut Reader) -> Result<Program, SyntaxError> {
    let start = reader.peek().offset;
    let tree = parse_tree(reader)?;
    if tree.root().has_effect() {
        let cause = "a predicate cannot act or write memory; move that under `do`";
        return Err(reader.error(start, cause));
    }
    Ok(tree)
}

/// Parses `do` and the trees after it, if the layer has them.
fn parse_steps(reader: &mut Reader) -> Result<Vec<Program>, SyntaxError> {
    if !is_after_steps(reader) && !reader.accept("do") {
        let cause = "expected `when`, `and`, `or`, `do` or `then`";
        return Err(reader.error(reader.peek().offset, cause));
    }

    let mut steps = Vec::new();
    while !is_after_steps(reader) {
        steps.push(parse_tree(reader)?);
    }
    Ok(steps)
}

fn is_after_steps(reader: &Reader) -> bool {
    let next = reader.peek();
    next.is_end() || AFTER_STEPS.iter().any(|word| next.is(word))
}
