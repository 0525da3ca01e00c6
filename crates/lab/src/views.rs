//! The forms in which a program is shown.

use crate::driver::{NamedProgram, Policy};
use crate::error::{Error, Result, suggest};
use crate::experiment::{Case, Experiment};
use crate::pilot::Compiled;
use evorover_gp::{Instruction, Layers, ONE, Op, Place, dot, print_indented, rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Lisp,
    Rules,
    Layers,
    Dot,
}

impl View {
    pub const NAMES: [&str; 4] = ["lisp", "rules", "layers", "dot"];

    pub fn named(name: &str) -> Result<Self> {
        let place = Self::NAMES
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name));
        let unknown = || {
            Error::Input(format!(
                "there is no view `{name}`{}",
                suggest(name, Self::NAMES)
            ))
        };
        place
            .map(|i| [Self::Lisp, Self::Rules, Self::Layers, Self::Dot][i])
            .ok_or_else(unknown)
    }

    pub fn render(self, program: &NamedProgram, experiment: &Experiment) -> Result<String> {
        let (team, vocabulary) = (program.team()?, &experiment.vocabulary);
        Ok(match self {
            Self::Lisp => print_indented(team, vocabulary) + "\n",
            Self::Rules => rules(team, vocabulary),
            Self::Dot => dot(team, vocabulary),
            Self::Layers => {
                let case = experiment.case(experiment.evaluation_cases(Some(1))?[0])?;
                layers(program, experiment, &case).map_err(|cause| {
                    Error::Input(format!(
                        "{} cannot be shown as layers: {cause}",
                        program.name
                    ))
                })?
            }
        })
    }
}

fn layers(
    program: &NamedProgram,
    experiment: &Experiment,
    case: &Case,
) -> std::result::Result<String, String> {
    let derived = || {
        program
            .team()
            .into_iter()
            .flatten()
            .map(|tree| Layers::derive(tree, &experiment.vocabulary))
            .collect()
    };
    let team: Vec<Layers> = program.layers.clone().map_or_else(derived, Ok)?;
    let mut text = String::from(
        "; In each state the first layer that applies fires. Counts are from one episode.\n",
    );
    for (robot, (layers, fired)) in team
        .iter()
        .zip(firings(experiment, case, &team)?)
        .enumerate()
    {
        text.extend((team.len() > 1).then(|| format!("robot {}\n", robot + 1)));
        text += &layers.print(&experiment.vocabulary, &fired);
    }
    Ok(text)
}

/// How often each layer of each robot's controller fires in one episode.
fn firings(
    experiment: &Experiment,
    case: &Case,
    team: &[Layers],
) -> std::result::Result<Vec<Vec<u64>>, String> {
    let (trees, markers): (Vec<_>, Vec<u8>) = team
        .iter()
        .map(|layers| layers.to_program(true))
        .collect::<std::result::Result<_, _>>()?;
    let (codes, mut counts) = (
        Compiled::new(&trees, experiment).codes,
        team.iter()
            .map(|layers| vec![0; layers.count()])
            .collect::<Vec<_>>(),
    );
    case.watch_with_trail(
        experiment,
        &Policy::Trees(trees),
        &mut |_| {},
        &mut |robot, label| {
            let (tree, code) = (robot % codes.len(), &codes[robot % codes.len()]);
            if let Instruction::Copy { into, from, .. } = code.instructions[label as usize]
                && code.place(into) == Place::Terminal(Op::Register(markers[tree]))
                && let Place::Terminal(Op::Constant(layer)) = code.place(from)
            {
                counts[tree][(layer / ONE) as usize] += 1;
            }
        },
    );
    Ok(counts)
}
