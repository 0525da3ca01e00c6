//! Makes generation 0 from random trees, the seed programs, and mutants of the seed programs.

use super::breed::{check_node_count, mutate, share_partners};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::seeds::{Purpose, stream};
use evorover_gp::{Individual, Program, node_count};
use rand::Rng;

/// The most trees in one generation.
const MAX_TREES: usize = 1_000_000;

/// Generation 0 of an experiment, whose seed programs are `seeds`.
pub fn first_generation(experiment: &Experiment, seeds: &[Individual]) -> Result<Vec<Individual>> {
    let settings = &experiment.settings;
    if settings.search.population * settings.trees() > MAX_TREES {
        return Err(Error::Input(format!(
            "`search.population` times `team.size` is past the limit of {MAX_TREES} trees"
        )));
    }

    let mut rng = stream(settings.seed, Purpose::Breeding, 0, 0);
    let mut population = random_population(experiment, &mut rng)?;
    if !seeds.is_empty() {
        insert_seeds(&mut population, experiment, seeds, &mut rng)?;
    }
    share_partners(&mut population, settings.pools());
    Ok(population)
}

/// A whole population by ramped half-and-half.
fn random_population(experiment: &Experiment, rng: &mut impl Rng) -> Result<Vec<Individual>> {
    let settings = &experiment.settings;
    let [shallowest, deepest] = settings.search.initial_depth;
    let mut random_trees =
        experiment
            .primitives
            .ramped(shallowest..=deepest, experiment.limits(), rng);

    let mut population = Vec::new();
    let mut nodes = 0;
    for _ in 0..settings.search.population {
        let individual: Individual = random_trees.by_ref().take(settings.trees()).collect();
        // This is checked as the population grows, before it can fill the memory.
        nodes += node_count(&individual);
        check_node_count(nodes)?;
        population.push(individual);
    }
    Ok(population)
}

/// Replaces the start of the population: first with a copy of each seed for each pool, and then
/// with mutants of the seeds, up to `search.seed_share`.
fn insert_seeds(
    population: &mut [Individual],
    experiment: &Experiment,
    seeds: &[Individual],
    rng: &mut impl Rng,
) -> Result<()> {
    let settings = &experiment.settings;
    let trees_each = settings.trees();
    if let Some(seed) = seeds.iter().find(|seed| seed.len() > trees_each) {
        return Err(Error::Input(format!(
            "a seed program is a TEAM of {}, which needs another `team.mode` than shared",
            seed.len()
        )));
    }

    let pools = settings.pools();
    let copy_count = seeds.len() * pools;
    let share_count = (settings.search.seed_share * population.len() as f64) as usize;
    let seeded_count = copy_count.max(share_count).min(population.len());
    let largest_tree = seeds.iter().flatten().map(Program::size).max().unwrap_or(0);
    check_node_count(seeded_count * trees_each * largest_tree)?;

    for (index, individual) in population[..seeded_count].iter_mut().enumerate() {
        let seed = &seeds[index / pools % seeds.len()];
        let trees = seed.iter().cycle().take(trees_each);
        *individual = if index < copy_count {
            trees.cloned().collect()
        } else {
            // Each pass over the seeds pairs them all with another donor.
            let donor = &seeds[index / copy_count % seeds.len()][0];
            trees
                .map(|tree| mutate(experiment, tree, donor, seeds, rng))
                .collect()
        };
    }
    Ok(())
}
