//! Random trees, crossover, mutation and selection.

use crate::fixtures::*;
use evorover_gp::{
    Limits, MAX_SIZE, Mutation, Program, Selection, Selector, crossover, parse, print,
};
use proptest::prelude::*;
use std::collections::HashSet;

const MUTATIONS: [Mutation; 8] = [
    Mutation::Subtree,
    Mutation::Point,
    Mutation::Constant,
    Mutation::Shrink,
    Mutation::Guard,
    Mutation::Insert,
    Mutation::Switch,
    Mutation::Mirror,
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn operators_keep_the_limits_and_make_whole_trees(
        seed: u64,
        depth in 2..8usize,
        size in 5..60usize,
    ) {
        let vocabulary = vocabulary();
        let primitives = primitives();
        let limits = Limits { depth, size };
        let mut rng = rng(seed);

        let founders = primitives.ramped(depth..=depth, limits, &mut rng);
        let mut pair: [Program; 2] = founders.take(2).collect::<Vec<_>>().try_into().unwrap();
        for mutation in MUTATIONS.repeat(4) {
            pair = crossover(pair.each_ref(), 0.9, limits, &mut rng);
            pair[0] = mutation.apply(pair.each_ref(), &primitives, limits, &mut rng);

            for child in &pair {
                prop_assert!(child.size() <= size);
                prop_assert!(child.depth() <= depth);
            }

            // Parsing works out every subtree's length afresh, so this checks the stored ones.
            let read_back = parse(&print(&pair, &vocabulary), &vocabulary).unwrap();
            prop_assert_eq!(read_back, pair.to_vec());
        }
    }
}

#[test]
fn ramped_trees_are_distinct_and_span_the_depths() {
    let limits = Limits {
        depth: 17,
        size: MAX_SIZE,
    };
    let trees: HashSet<Program> = primitives()
        .ramped(2..=6, limits, &mut rng(1))
        .take(1000)
        .collect();
    assert_eq!(trees.len(), 1000);

    let depths: HashSet<usize> = trees.iter().map(Program::depth).collect();
    assert_eq!(depths, (2..=6).collect());
}

/// How often a parent is one of the `top` individuals of 100, of which the best ten are three times
/// as fit as the rest.
fn share_of_top(selection: Selection, top: usize) -> f64 {
    const DRAWS: usize = 20_000;
    let ranked: Vec<usize> = (0..100).rev().collect();
    let fitness = |individual| if individual >= 90 { 3.0 } else { 1.0 };
    let selector = Selector::new(selection, 3, &ranked, fitness);

    let mut rng = rng(1);
    let parents = (0..DRAWS).map(|_| selector.pick(&mut rng));
    let from_top = parents.filter(|&parent| parent >= 100 - top).count();
    from_top as f64 / DRAWS as f64
}

#[test]
fn each_selection_gives_the_best_its_due_share() {
    // The best ten have 30 of the 120 units of fitness.
    assert!((share_of_top(Selection::Proportionate, 10) - 0.25).abs() < 0.01);
    // A tournament of three misses them with the chance 0.9 cubed.
    assert!((share_of_top(Selection::Tournament, 10) - 0.271).abs() < 0.01);
    // The best 18 have about 32% of all fitness, which makes them the fittest group.
    assert!((share_of_top(Selection::OverSelection, 18) - 0.8).abs() < 0.02);
}
