//! Breeds the next generation by selection, crossover and mutation.
//!
//! With `team.mode = "coevolved"`, there is a pool for each of the n robots, and individual i is in
//! pool i mod n. Only its tree for that robot is bred. Its other trees are the best of the other
//! pools, so it is a whole team and is scored like any other. The other modes have one pool.

use super::race::Standings;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::seeds::{Purpose, stream};
use evorover_gp::{Individual, Mutation, Program, Selector, crossover, simplify};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rayon::prelude::*;
use std::borrow::Cow;

/// The most nodes in one generation. Each takes about 60 bytes, as a tree, its child, its code and
/// its text.
const MAX_NODES: usize = 25_000_000;

/// Fails if a generation with this many nodes would take too much memory.
pub fn check_node_count(nodes: usize) -> Result<()> {
    if nodes > MAX_NODES {
        return Err(Error::Input(format!(
            "a generation is past the limit of {MAX_NODES} nodes in all; \
             lower `search.population`, `search.max_size` or `search.initial_depth`"
        )));
    }
    Ok(())
}

/// The offspring of `population`, which is generation number `generation`.
pub fn next_generation(
    experiment: &Experiment,
    population: &[Individual],
    standings: &Standings,
    seeds: &[Individual],
    generation: usize,
) -> Vec<Individual> {
    let pools = experiment.settings.pools();
    let breeder = Breeder {
        experiment,
        population,
        standings,
        seeds,
        generation,
        pools,
    };

    let mut ranked_by_pool = vec![Vec::new(); pools];
    for &index in &standings.ranked {
        ranked_by_pool[index % pools].push(index);
    }
    let mut offspring: Vec<_> = (0..pools)
        .map(|pool| breeder.breed_pool(pool, &ranked_by_pool[pool]).into_iter())
        .collect();
    let mut next: Vec<Individual> = (0..population.len())
        .map(|index| {
            offspring[index % pools]
                .next()
                .expect("each pool is refilled")
        })
        .collect();

    if pools > 1 {
        // Each pool's best tree goes to its first individual, from which it is shared.
        for (pool, ranked) in ranked_by_pool.iter().enumerate() {
            next[pool][pool] = population[ranked[0]][pool].clone();
        }
        share_partners(&mut next, pools);
    }
    next
}

/// Copies the tree of each pool's first individual into every individual of the other pools.
pub fn share_partners(population: &mut [Individual], pools: usize) {
    for pool in 0..pools {
        let partner = population[pool][pool].clone();
        for (index, individual) in population.iter_mut().enumerate() {
            if index % pools != pool {
                individual[pool] = partner.clone();
            }
        }
    }
}

/// Applies one of `search.mutations` to `tree`. Those that need a second behaviour take `donor`.
pub fn mutate<'a>(
    experiment: &Experiment,
    tree: &'a Program,
    mut donor: &'a Program,
    seeds: &'a [Individual],
    rng: &mut impl Rng,
) -> Program {
    /// Selection soon leaves only one kind of behaviour in the population, so a switch between two
    /// behaviours usually takes its second from the seed programs.
    const SEED_DONOR_CHANCE: f64 = 0.7;

    let mutations = &experiment.settings.search.mutations;
    let mutation = mutations.choose(rng).expect("the list was checked");
    if *mutation == Mutation::Switch
        && let Some(seed) = seeds.choose(rng)
        && rng.random_bool(SEED_DONOR_CHANCE)
    {
        donor = &seed[0];
    }
    mutation.apply(
        [tree, donor],
        &experiment.primitives,
        experiment.limits(),
        rng,
    )
}

/// A scored generation that is being bred from.
struct Breeder<'a> {
    experiment: &'a Experiment,
    population: &'a [Individual],
    standings: &'a Standings,
    seeds: &'a [Individual],
    generation: usize,
    pools: usize,
}

impl Breeder<'_> {
    /// A pool's elite and then its children, given its members from best to worst. Children come in
    /// pairs, so there may be one more than is needed.
    fn breed_pool(&self, pool: usize, ranked: &[usize]) -> Vec<Individual> {
        let search = &self.experiment.settings.search;

        // Koza's adjusted fitness is 1 / (1 + the hits that were missed). A bonus or a caller's own
        // fitness may pass 1, and the misses are then counted from the best.
        let results = &self.standings.first_round;
        let perfect = results
            .iter()
            .map(|result| result.fitness)
            .fold(1.0, f64::max);
        let adjusted_fitness =
            |index: usize| 1.0 / (1.0 + search.hits as f64 * (perfect - results[index].fitness));
        let selector = Selector::new(
            search.selection,
            search.tournament,
            ranked,
            adjusted_fitness,
        );

        let elite_count = search.elite.div_ceil(self.pools).min(ranked.len() / 2);
        let mut offspring: Vec<Individual> = ranked[..elite_count]
            .iter()
            .map(|&index| self.population[index].clone())
            .collect();

        let pair_count = (ranked.len() - elite_count).div_ceil(2);
        let children = (0..pair_count)
            .into_par_iter()
            .with_min_len(64)
            .flat_map_iter(|pair| self.breed_pair(pool, pair, &selector));
        offspring.par_extend(children);
        offspring
    }

    /// Selects two parents, and makes two children that each differ from a parent in one tree.
    fn breed_pair(&self, pool: usize, pair: usize, selector: &Selector) -> [Individual; 2] {
        // Each pair has its own stream, so the result does not depend on the number of threads.
        let seed = self.experiment.settings.seed;
        let next_generation = self.generation as u64 + 1;
        let stream_index = (pair * self.pools + pool) as u64;
        let rng = &mut stream(seed, Purpose::Breeding, next_generation, stream_index);

        let mother = &self.population[selector.pick(rng)];
        let father = &self.population[selector.pick(rng)];

        let mut choose_tree = || {
            if self.pools > 1 {
                pool
            } else {
                rng.random_range(0..mother.len())
            }
        };
        let mother_tree = choose_tree();
        let father_tree = choose_tree();

        let [daughter, son] = self.vary(
            &self.make_room(&mother[mother_tree]),
            &self.make_room(&father[father_tree]),
            rng,
        );
        [
            with_tree(mother, mother_tree, daughter),
            with_tree(father, father_tree, son),
        ]
    }

    /// Crosses two trees over, mutates them, or copies them.
    fn vary(&self, first: &Program, second: &Program, rng: &mut impl Rng) -> [Program; 2] {
        let experiment = self.experiment;
        let search = &experiment.settings.search;

        let draw: f64 = rng.random();
        if draw < search.crossover {
            crossover(
                [first, second],
                search.internal_points,
                experiment.limits(),
                rng,
            )
        } else if draw < search.crossover + search.mutation {
            [
                mutate(experiment, first, second, self.seeds, rng),
                mutate(experiment, second, first, self.seeds, rng),
            ]
        } else {
            [first.clone(), second.clone()]
        }
    }

    /// Simplifies a tree that is over three quarters of the size limit, so that dead code does not
    /// use up the room for new code. A search with no cost on size, such as Koza's, keeps it all.
    fn make_room<'t>(&self, tree: &'t Program) -> Cow<'t, Program> {
        let search = &self.experiment.settings.search;
        let is_near_limit = 4 * tree.size() > 3 * search.max_size;
        if search.size_cost > 0.0 && is_near_limit {
            Cow::Owned(simplify(tree, &self.experiment.vocabulary))
        } else {
            Cow::Borrowed(tree)
        }
    }
}

/// A copy of `parent` with the tree at `index` replaced.
fn with_tree(parent: &Individual, index: usize, tree: Program) -> Individual {
    let mut child = Vec::with_capacity(parent.len());
    child.extend_from_slice(&parent[..index]);
    child.push(tree);
    child.extend_from_slice(&parent[index + 1..]);
    child
}
