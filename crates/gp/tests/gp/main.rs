mod interpreter;
mod notation;
mod operators;

use evorover_gp::*;
use proptest::test_runner::{Config, RngSeed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

const INPUTS: usize = 3;

fn vocabulary() -> Vocabulary {
    let input = |i| Input {
        name: format!("S{i}"),
        meaning: "range".into(),
        unit: "m".into(),
        bounds: (0, 4000),
    };
    let action = |name: &str, motion, steps, returns| Action {
        name: name.into(),
        meaning: "move".into(),
        motion,
        steps,
        returns,
    };
    let actions = vec![
        action("MF", 0, 1, Some(1)),
        action("TL", 1, 3, None),
        action("TR", 2, 1, None),
        action("MF0", 0, 1, None),
    ];
    Vocabulary::new(
        (0..INPUTS).map(input).collect(),
        actions,
        vec![("EDG".into(), 2000)],
    )
    .unwrap()
}

fn primitives() -> Primitives {
    let vocabulary = vocabulary();
    let ops = |names: &str| {
        names
            .split(' ')
            .map(|name| vocabulary.lookup(name).unwrap())
            .collect::<Vec<_>>()
    };
    let mut terminals: Vec<_> =
        ops("S0 S1 S2 S0 S1 MF TL TR MF0 EDG M0 M1 T0 RESET0 LAST RAND 0 2000000")
            .into_iter()
            .map(Terminal::Fixed)
            .collect();
    terminals.push(Terminal::Constant(Span(-4000, 4000)));
    Primitives {
        functions: ops(
            "IFLTE IFLTE IFLTE IFLTE IFLTE PROGN2 PROGN2 PROG2 SUB MUL MIN MAX SET0 SET1",
        ),
        terminals,
        twins: ops("S0 S2 TL TR")
            .into_iter()
            .zip(ops("S2 S0 TR TL"))
            .collect(),
        phases: vec![(ops("T0")[0], Span(2000, 40_000))],
        measures: ops("S0 S1 T0")
            .into_iter()
            .map(|op| (op, Span(100, 4000)))
            .collect(),
    }
}

fn random_program(seed: u64) -> Program {
    let mut rng = rng(seed);
    let method = if seed.is_multiple_of(3) {
        Method::Full
    } else {
        Method::Grow
    };
    let depth = rng.random_range(1..=if method == Method::Full { 4 } else { 7 });
    primitives().tree(method, Limits { depth, size: 150 }, &mut rng)
}

/// Readings on a coarse scale, so that ties are common.
fn readings(seed: u64, steps: usize) -> Vec<[Value; INPUTS]> {
    let mut rng = rng(!seed);
    (0..steps)
        .map(|_| std::array::from_fn(|_| 1000 * rng.random_range(0..=4)))
        .collect()
}

fn motions(program: &Program, readings: &[[Value; INPUTS]]) -> Vec<Option<u16>> {
    let code = compile(program, &vocabulary());
    let mut machine = Machine::new(&code, 7);
    let step = |inputs: &[Value; INPUTS]| {
        machine.values_mut()[..INPUTS].copy_from_slice(inputs);
        machine.step(|_| {}).motion
    };
    readings.iter().map(step).collect()
}

fn program(text: &str) -> Program {
    parse(text, &vocabulary()).unwrap().remove(0)
}
