use crate::*;
use proptest::prelude::*;
use std::collections::HashSet;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_function_is_monotonic_in_each_argument(mut run: [i32; 3], other: i32, shift in 0..31u32) {
        run.sort();
        for (op, flipped) in Arithmetic::ALL.iter().flat_map(|op| [(op, false), (op, true)]) {
            let values = run.map(|a| if flipped { op.apply(other >> shift, a >> shift) } else { op.apply(a >> shift, other >> shift) });
            prop_assert!(values.is_sorted() || values.iter().rev().is_sorted(), "{op:?} {values:?}");
        }
    }

    #[test]
    fn operators_keep_the_limits_and_make_whole_trees(seed: u64, depth in 2..8usize, size in 5..60usize) {
        let (mut rng, primitives, vocabulary, limits) = (rng(seed), primitives(), vocabulary(), Limits { depth, size });
        let mut pair: [Program; 2] = primitives.ramped(depth..=depth, limits, &mut rng).take(2).collect::<Vec<_>>().try_into().unwrap();
        for mutation in [Mutation::Subtree, Mutation::Point, Mutation::Constant, Mutation::Shrink, Mutation::Guard, Mutation::Insert, Mutation::Switch, Mutation::Mirror].repeat(4) {
            pair = crossover([&pair[0], &pair[1]], 0.9, limits, &mut rng);
            pair[0] = mutation.apply([&pair[0], &pair[1]], &primitives, limits, &mut rng);
            prop_assert!(pair.iter().all(|child| child.size() <= size && child.depth() <= depth));
            prop_assert_eq!(parse(&print(&pair, &vocabulary), &vocabulary).unwrap(), pair.to_vec());
        }
    }
}

#[test]
fn ramped_trees_are_distinct_and_span_the_depths() {
    let trees: Vec<Program> = primitives()
        .ramped(
            2..=6,
            Limits {
                depth: 17,
                size: MAX_SIZE,
            },
            &mut rng(1),
        )
        .take(1000)
        .collect();
    assert_eq!(trees.iter().collect::<HashSet<_>>().len(), 1000);
    assert_eq!(
        trees.iter().map(Program::depth).collect::<HashSet<_>>(),
        (2..=6).collect()
    );
}

#[test]
fn each_selection_gives_the_best_its_due_share() {
    let ranked: Vec<usize> = (0..100).rev().collect();
    let share_of_top = |selection, top: usize| {
        let (selector, mut rng) = (
            Selector::new(selection, 3, &ranked, |i| if i >= 90 { 3.0 } else { 1.0 }),
            rng(1),
        );
        (0..20_000)
            .filter(|_| selector.pick(&mut rng) >= 100 - top)
            .count() as f64
            / 20_000.0
    };
    assert!((share_of_top(Selection::Proportionate, 10) - 0.25).abs() < 0.01);
    assert!((share_of_top(Selection::Tournament, 10) - 0.271).abs() < 0.01);
    assert!((share_of_top(Selection::OverSelection, 18) - 0.8).abs() < 0.02);
}
