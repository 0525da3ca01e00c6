//! The forms in which a program is shown to a person.

use super::{Compiled, NamedProgram, Policy};
use crate::error::{Error, Result, suggest};
use crate::experiment::{Case, Experiment};
use evorover_gp::{Code, Instruction, Label, Layers, ONE, Op, Place, dot, print_indented, rules};

/// A way to show a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Indented S-expressions, which can be read back.
    Lisp,
    /// If-then rules in plain words, which can be read back too.
    Rules,
    /// Subsumption layers, with how often each fires in an episode.
    Layers,
    /// A Graphviz graph.
    Dot,
}

impl View {
    /// The name of each view, in the order of the variants.
    pub const NAMES: [&str; 4] = ["lisp", "rules", "layers", "dot"];

    /// The view with this name, in any letter case.
    pub fn named(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "lisp" => Ok(Self::Lisp),
            "rules" => Ok(Self::Rules),
            "layers" => Ok(Self::Layers),
            "dot" => Ok(Self::Dot),
            _ => {
                let hint = suggest(name, Self::NAMES);
                Err(Error::Input(format!("there is no view `{name}`{hint}")))
            }
        }
    }

    /// The text of a program in this view.
    pub fn render(self, program: &NamedProgram, experiment: &Experiment) -> Result<String> {
        let trees = program.team()?;
        let vocabulary = &experiment.vocabulary;
        match self {
            Self::Lisp => Ok(print_indented(trees, vocabulary) + "\n"),
            Self::Rules => Ok(rules(trees, vocabulary)),
            Self::Dot => Ok(dot(trees, vocabulary)),
            Self::Layers => render_layers(program, experiment),
        }
    }
}

fn render_layers(program: &NamedProgram, experiment: &Experiment) -> Result<String> {
    let vocabulary = &experiment.vocabulary;
    let case = experiment.case(experiment.evaluation_cases(Some(1))?[0])?;
    let not_layers = |cause: String| {
        Error::Input(format!(
            "{} cannot be shown as layers: {cause}",
            program.name
        ))
    };

    let controllers: Vec<Layers> = match &program.layers {
        Some(written) => written.clone(),
        None => program
            .team()?
            .iter()
            .map(|tree| Layers::derive(tree, vocabulary).map_err(not_layers))
            .collect::<Result<_>>()?,
    };
    let firings = count_firings(&controllers, experiment, &case).map_err(not_layers)?;

    let mut text = String::from(
        "; In each state the first layer that applies fires. Counts are from one episode.\n",
    );
    for (robot, layers) in controllers.iter().enumerate() {
        if controllers.len() > 1 {
            text += &format!("robot {}\n", robot + 1);
        }
        text += &layers.print(vocabulary, &firings[robot]);
    }
    Ok(text)
}

/// How often each layer of each controller fires in one episode.
///
/// The controllers are rebuilt so that a layer that fires first stores its index in a spare
/// register, the marker. Those stores are then counted.
fn count_firings(
    controllers: &[Layers],
    experiment: &Experiment,
    case: &Case,
) -> std::result::Result<Vec<Vec<u64>>, String> {
    let mut trees = Vec::new();
    let mut markers = Vec::new();
    let mut counts = Vec::new();
    for layers in controllers {
        let (tree, marker) = layers.to_program(true)?;
        trees.push(tree);
        markers.push(marker);
        counts.push(vec![0; layers.count()]);
    }

    let codes = Compiled::new(&trees, experiment).codes;
    let mut on_instruction = |robot: usize, label: Label| {
        let tree = robot % codes.len();
        if let Some(layer) = marked_layer(&codes[tree], label, markers[tree]) {
            counts[tree][layer] += 1;
        }
    };
    case.watch_with_trail(
        experiment,
        &Policy::Trees(trees),
        &mut |_| {},
        &mut on_instruction,
    );
    Ok(counts)
}

/// The layer whose index the instruction at `label` stores in the register `marker`, if it does so.
fn marked_layer(code: &Code, label: Label, marker: u8) -> Option<usize> {
    if let Instruction::Copy { into, from, .. } = code.instructions[label as usize]
        && code.place(into) == Place::Terminal(Op::Register(marker))
        && let Place::Terminal(Op::Constant(layer)) = code.place(from)
    {
        return Some((layer / ONE) as usize);
    }
    None
}
