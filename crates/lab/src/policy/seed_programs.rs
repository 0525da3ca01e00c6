//! Loads the programs that a search starts from, which `search.seed_programs` names.

use super::baselines::{self, BASELINES};
use super::{Policy, load_programs};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use evorover_gp::{Individual, Program, print};

/// The seed programs. One that is past the search's limits is an error, unless it came in with all
/// the baselines, in which case it is left out.
pub fn seed_programs(experiment: &Experiment) -> Result<Vec<Individual>> {
    let limits = experiment.limits();
    let mut seeds = Vec::new();
    for name in &experiment.settings.search.seed_programs {
        for program in load_programs(name, experiment).map_err(not_loaded)? {
            let Policy::Trees(individual) = program.policy else {
                let message = format!("`{name}` is native code, so it cannot seed a search");
                return Err(Error::Input(message));
            };

            if individual.iter().all(|tree| limits.allow(tree)) {
                seeds.push(individual);
            } else if name != baselines::ALL {
                return Err(too_large(&program.name, &individual));
            }
        }
    }
    Ok(seeds)
}

/// The seed programs as text, which no later change to a file can alter.
///
/// A baseline keeps its name. The settings hold its text anyway, and with the name another robot
/// gets a baseline of its own.
pub fn seed_texts(experiment: &Experiment) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for name in &experiment.settings.search.seed_programs {
        let is_baseline =
            name == baselines::ALL || BASELINES.iter().any(|baseline| baseline.name == name);
        if is_baseline {
            texts.push(name.clone());
            continue;
        }
        for program in load_programs(name, experiment)? {
            texts.push(print(program.team()?, &experiment.vocabulary));
        }
    }
    Ok(texts)
}

fn not_loaded(cause: Error) -> Error {
    Error::Input(format!(
        "`search.seed_programs`: {cause} (`--set search.seed_programs=baselines` suits any robot)"
    ))
}

fn too_large(name: &str, trees: &[Program]) -> Error {
    let size = trees.iter().map(|tree| tree.size()).max().unwrap_or(0);
    let depth = trees.iter().map(|tree| tree.depth()).max().unwrap_or(0);
    Error::Input(format!(
        "the seed program {name} has {size} nodes and depth {depth}; \
         raise `search.max_size` and `search.max_depth` to hold it"
    ))
}
