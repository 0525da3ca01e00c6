//! The text of a `.layers` file.

use super::{Layer, Layers, State, Test};
use crate::notation::{Reader, SyntaxError, flat};
use crate::program::Program;
use crate::vocabulary::Vocabulary;
use std::collections::HashMap;
use std::fmt::Write;

fn name(reader: &mut Reader, of: &str) -> Result<(String, usize), SyntaxError> {
    match reader.next() {
        (word, offset)
            if word.is_empty()
                || ["(", ")", "when", "do", "always"].contains(&word.to_lowercase().as_str()) =>
        {
            Err(reader.error(offset, format!("expected a one-word name for the {of}")))
        }
        (word, offset) => Ok((word.trim_end_matches(':').to_lowercase(), offset)),
    }
}

fn value(reader: &mut Reader) -> Result<Program, SyntaxError> {
    let (offset, tree) = (reader.peek().1, reader.tree()?);
    if tree.root().has_effect() {
        Err(reader.error(
            offset,
            "a predicate cannot act or write memory; move that under `do`",
        ))
    } else {
        Ok(tree)
    }
}

fn test(reader: &mut Reader) -> Result<Test, SyntaxError> {
    let (a, (relation, offset)) = (value(reader)?, reader.next());
    if !["<=", ">=", "<", ">"].contains(&relation) {
        return Err(reader.error(offset, "expected <=, <, >= or >"));
    }
    let (b, holds) = (value(reader)?, relation.ends_with('='));
    Ok(if matches!(relation, "<=" | ">") {
        Test { a, b, holds }
    } else {
        Test { a: b, b: a, holds }
    })
}

/// A layer, and the state that it names.
fn layer(reader: &mut Reader) -> Result<(Layer, Option<(String, usize)>), SyntaxError> {
    let (own, mut when, mut steps) = (name(reader, "layer")?.0, vec![Vec::new()], Vec::new());
    let conditional = reader.accept("when");
    if !reader.accept("always") && conditional {
        when[0].push(test(reader)?);
        loop {
            if reader.accept("or") {
                when.push(Vec::new());
            } else if !reader.accept("and") {
                break;
            }
            when.last_mut().expect("there is one").push(test(reader)?);
        }
    }
    let ends = |reader: &Reader| {
        ["", "layer", "state", "robot", "then"]
            .iter()
            .any(|word| reader.peek().0.eq_ignore_ascii_case(word))
    };
    if !ends(reader) && !reader.accept("do") {
        return Err(reader.error(
            reader.peek().1,
            "expected `when`, `and`, `or`, `do` or `then`",
        ));
    }
    while !ends(reader) {
        steps.push(reader.tree()?);
    }
    let then = if reader.accept("then") {
        Some(name(reader, "state")?)
    } else {
        None
    };
    Ok((
        Layer {
            name: own,
            when,
            steps,
            then: None,
        },
        then,
    ))
}

fn robot(reader: &mut Reader) -> Result<Layers, SyntaxError> {
    let (mut states, mut places, mut links) = (Vec::<State>::new(), HashMap::new(), Vec::new());
    loop {
        if reader.accept("state") {
            let (name, offset) = name(reader, "state")?;
            if places.insert(name.clone(), states.len()).is_some() {
                return Err(reader.error(offset, format!("there is already a state `{name}`")));
            }
            states.push(State {
                name,
                layers: Vec::new(),
            });
        } else if reader.accept("layer") {
            states.resize(
                states.len().max(1),
                State {
                    name: "start".into(),
                    layers: Vec::new(),
                },
            );
            let ((layer, then), state) = (layer(reader)?, states.len() - 1);
            links.extend(then.map(|then| (state, states[state].layers.len(), then)));
            states[state].layers.push(layer);
        } else if !states.is_empty()
            && ["", "robot"].contains(&reader.peek().0.to_lowercase().as_str())
        {
            break;
        } else {
            return Err(reader.error(reader.peek().1, "expected `layer NAME` or `state NAME`"));
        }
    }
    for (state, layer, (name, offset)) in links {
        let later = places.get(&name).copied().filter(|&place| place > state);
        let cause = || {
            format!(
                "there is no state `{name}` further down; leave `then` out to go back to the first state"
            )
        };
        states[state].layers[layer].then =
            Some(later.ok_or_else(|| reader.error(offset, cause()))?);
    }
    Ok(Layers { states })
}

impl Layers {
    /// Reads one controller, or one for each `robot N` heading.
    pub fn parse(text: &str, vocabulary: &Vocabulary) -> Result<Vec<Self>, SyntaxError> {
        let (mut reader, mut team) = (Reader::new(text, vocabulary), Vec::new());
        while team.is_empty() || !reader.peek().0.is_empty() {
            if reader.accept("robot") {
                let (number, offset) = name(&mut reader, "robot")?;
                if number != (team.len() + 1).to_string() {
                    return Err(reader.error(
                        offset,
                        format!(
                            "expected `robot {}`: robots are numbered in order from 1",
                            team.len() + 1
                        ),
                    ));
                }
            }
            team.push(robot(&mut reader)?);
        }
        Ok(team)
    }

    /// The text, with how often each layer `fired` if that is not empty.
    pub fn print(&self, vocabulary: &Vocabulary, fired: &[u64]) -> String {
        let (mut out, total) = (String::new(), fired.iter().sum::<u64>().max(1));
        let (text, mut fired) = (|tree: &Program| flat(tree.root(), vocabulary), fired.iter());
        for state in &self.states {
            let headed = self.states.len() > 1 || state.layers.is_empty();
            let indent = if headed { "  " } else { "" };
            if headed {
                let _ = writeln!(out, "state {}", state.name);
            }
            for layer in &state.layers {
                let note = fired.next().map(|&count| {
                    format!(
                        "  ; fired {count} times, {:.1}%",
                        100.0 * count as f64 / total as f64
                    )
                });
                let _ = writeln!(
                    out,
                    "{indent}layer {}{}",
                    layer.name,
                    note.unwrap_or_default()
                );
                let test = |test: &Test| {
                    format!(
                        "{} {} {}",
                        text(&test.a),
                        if test.holds { "<=" } else { ">" },
                        text(&test.b)
                    )
                };
                let options: Vec<String> = layer
                    .when
                    .iter()
                    .map(|all| all.iter().map(test).collect::<Vec<_>>().join(" and "))
                    .collect();
                let _ = writeln!(
                    out,
                    "{indent}  when {}",
                    if options[0].is_empty() {
                        "always".into()
                    } else {
                        options.join(" or ")
                    }
                );
                if !layer.steps.is_empty() {
                    let _ = writeln!(
                        out,
                        "{indent}  do {}",
                        layer.steps.iter().map(text).collect::<Vec<_>>().join(" ")
                    );
                }
                if let Some(next) = layer.then {
                    let _ = writeln!(out, "{indent}  then {}", self.states[next].name);
                }
            }
        }
        out
    }
}
