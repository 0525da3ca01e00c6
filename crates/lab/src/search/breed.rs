//! Making generations, in each of the three team modes.
//!
//! Under `coevolved`, individual i belongs to the pool of robot i mod n. Only that tree of it is bred; its other trees
//! are the other pools' best. So every mode is scored alike.

use super::race::Standings;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::seeds::{Purpose, stream};
use evorover_gp::{Individual, Mutation, Program, Selector, crossover, node_count, simplify};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rayon::prelude::*;

/// The most nodes in one generation. Each takes about 60 bytes, as a tree, its child, its code and its text.
const MOST_NODES: usize = 25_000_000;

pub fn check_nodes(nodes: usize) -> Result<()> {
    if nodes > MOST_NODES {
        let fix = "lower `search.population`, `search.max_size` or `search.initial_depth`";
        return Err(Error::Input(format!(
            "a generation is past the limit of {MOST_NODES} nodes in all; {fix}"
        )));
    }
    Ok(())
}

pub fn first_generation(experiment: &Experiment, seeds: &[Individual]) -> Result<Vec<Individual>> {
    const MOST_TREES: usize = 1_000_000;
    let (search, trees) = (&experiment.settings.search, experiment.settings.trees());
    if search.population * trees > MOST_TREES {
        return Err(Error::Input(format!(
            "`search.population` times `team.size` is past the limit of {MOST_TREES} trees"
        )));
    }
    let mut rng = stream(experiment.settings.seed, Purpose::Breeding, 0, 0);
    let depths = search.initial_depth[0]..=search.initial_depth[1];
    let (mut population, mut nodes) = (Vec::<Individual>::new(), 0);
    let mut random = experiment
        .primitives
        .ramped(depths, experiment.limits(), &mut rng);
    for _ in 0..search.population {
        population.push(random.by_ref().take(trees).collect());
        nodes += node_count(&population[population.len() - 1]);
        check_nodes(nodes)?;
    }
    drop(random);

    let pools = experiment.settings.pools();
    if let Some(team) = seeds.iter().find(|team| team.len() > trees) {
        return Err(Error::Input(format!(
            "a seed program is a TEAM of {}, which needs another `team.mode` than shared",
            team.len()
        )));
    }
    let whole = seeds.len() * pools;
    let seeded = if seeds.is_empty() {
        0
    } else {
        whole.max((search.seed_share * search.population as f64) as usize)
    };
    let largest_seed = seeds.iter().flatten().map(Program::size).max().unwrap_or(0);
    check_nodes(seeded.min(search.population) * trees * largest_seed)?;
    for (i, individual) in population.iter_mut().enumerate().take(seeded) {
        let copies = seeds[i / pools % seeds.len()].iter().cycle().take(trees);
        *individual = copies
            .map(|tree| {
                if i < whole {
                    tree.clone()
                } else {
                    mutate(
                        experiment,
                        [tree, &seeds[i / whole % seeds.len()][0]],
                        seeds,
                        &mut rng,
                    )
                }
            })
            .collect();
    }
    share_partners(&mut population, pools);
    Ok(population)
}

/// Gives every individual the tree of the first of each other pool.
fn share_partners(population: &mut [Individual], pools: usize) {
    for pool in (0..pools).filter(|_| pools > 1) {
        let partner = population[pool][pool].clone();
        population
            .iter_mut()
            .enumerate()
            .filter(|(i, _)| i % pools != pool)
            .for_each(|(_, team)| team[pool] = partner.clone());
    }
}

/// A switch often takes its other behaviour from `seeds`, since selection soon leaves only one kind in the population.
fn mutate<'a>(
    experiment: &Experiment,
    mut parents: [&'a Program; 2],
    seeds: &'a [Individual],
    rng: &mut impl Rng,
) -> Program {
    let mutation = experiment
        .settings
        .search
        .mutations
        .choose(rng)
        .expect("the list was checked");
    if *mutation == Mutation::Switch
        && let Some(seed) = seeds.choose(rng).filter(|_| rng.random_bool(0.7))
    {
        parents[1] = &seed[0];
    }
    mutation.apply(parents, &experiment.primitives, experiment.limits(), rng)
}

pub fn next_generation(
    experiment: &Experiment,
    population: &[Individual],
    standings: &Standings,
    seeds: &[Individual],
    generation: usize,
) -> Vec<Individual> {
    let (search, pools) = (&experiment.settings.search, experiment.settings.pools());
    let best = standings
        .first
        .iter()
        .map(|mark| mark.fitness)
        .fold(1.0, f64::max);
    // Koza's adjusted fitness, on the count of hits missed.
    let adjusted =
        |i: usize| 1.0 / (1.0 + search.hits as f64 * (best - standings.first[i].fitness));
    let ranks: Vec<Vec<usize>> = (0..pools)
        .map(|pool| {
            standings
                .ranked
                .iter()
                .copied()
                .filter(|i| i % pools == pool)
                .collect()
        })
        .collect();

    let breed_pool = |(pool, ranked): (usize, &Vec<usize>)| {
        let selector = Selector::new(search.selection, search.tournament, ranked, adjusted);
        let elite = search.elite.div_ceil(pools).min(ranked.len() / 2);
        let pair = |pair: usize| {
            let rng = &mut stream(
                experiment.settings.seed,
                Purpose::Breeding,
                generation as u64 + 1,
                (pair * pools + pool) as u64,
            );
            let parents = [(); 2].map(|()| &population[selector.pick(rng)]);
            let at = [(); 2].map(|()| {
                if pools > 1 {
                    pool
                } else {
                    rng.random_range(0..parents[0].len())
                }
            });
            let trees = [&parents[0][at[0]], &parents[1][at[1]]];
            // Under a cost on size, dead code must not use up the room that new ideas need.
            let crowded =
                |tree: &Program| search.size_cost > 0.0 && 4 * tree.size() > 3 * search.max_size;
            let tidied =
                trees.map(|tree| crowded(tree).then(|| simplify(tree, &experiment.vocabulary)));
            let trees = [0, 1].map(|i| tidied[i].as_ref().unwrap_or(trees[i]));
            let children = match rng.random::<f64>() {
                draw if draw < search.crossover => {
                    crossover(trees, search.internal_points, experiment.limits(), rng)
                }
                draw if draw < search.crossover + search.mutation => {
                    [0, 1].map(|i| mutate(experiment, [trees[i], trees[1 - i]], seeds, rng))
                }
                _ => trees.map(Program::clone),
            };
            children.into_iter().enumerate().map(move |(i, child)| {
                let mut team = Vec::with_capacity(parents[i].len());
                team.extend_from_slice(&parents[i][..at[i]]);
                team.push(child);
                team.extend_from_slice(&parents[i][at[i] + 1..]);
                team
            })
        };
        let mut next: Vec<Individual> = ranked[..elite]
            .iter()
            .map(|&i| population[i].clone())
            .collect();
        next.par_extend(
            (0..(ranked.len() - elite).div_ceil(2))
                .into_par_iter()
                .with_min_len(64)
                .flat_map_iter(pair),
        );
        next.into_iter()
    };
    let mut bred: Vec<_> = ranks.iter().enumerate().map(breed_pool).collect();
    let mut next: Vec<Individual> = (0..population.len())
        .map(|i| bred[i % pools].next().expect("each pool is refilled"))
        .collect();
    for pool in (0..pools).filter(|_| pools > 1) {
        next[pool][pool] = population[ranks[pool][0]][pool].clone();
    }
    share_partners(&mut next, pools);
    next
}
