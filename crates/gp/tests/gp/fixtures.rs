//! A small robot for the tests, with random programs and readings for it.

use evorover_gp::{
    Action, Input, Limits, Machine, Method, ONE, Op, Primitives, Program, Span, Terminal, Value,
    Vocabulary, compile, parse,
};
use proptest::test_runner::{Config, RngSeed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub const INPUTS: usize = 3;

/// The values of the inputs at one step.
pub type Reading = [Value; INPUTS];

/// The robot's motions.
pub const FORWARD: u16 = 0;
pub const LEFT: u16 = 1;
pub const RIGHT: u16 = 2;

/// The seed of `RAND` in every run.
pub const RAND_SEED: u32 = 7;

/// Settings with which a property test tries the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// A robot with one action that returns a reading, one that lasts several steps, and two that
/// share a motion.
pub fn vocabulary() -> Vocabulary {
    let input = |index| Input {
        name: format!("S{index}"),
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

    let inputs = (0..INPUTS).map(input).collect();
    let actions = vec![
        action("MF", FORWARD, 1, Some(1)),
        action("TL", LEFT, 3, None),
        action("TR", RIGHT, 1, None),
        action("MF0", FORWARD, 1, None),
    ];
    let constants = vec![("EDG".into(), 2000)];
    Vocabulary::new(inputs, actions, constants).unwrap()
}

/// A primitive set with every kind of primitive in it.
pub fn primitives() -> Primitives {
    let vocabulary = vocabulary();
    let op = |name: &str| vocabulary.lookup(name).unwrap();
    let ops = |names: &str| -> Vec<Op> { names.split(' ').map(op).collect() };

    let functions =
        ops("IFLTE IFLTE IFLTE IFLTE IFLTE PROGN2 PROGN2 PROG2 SUB MUL MIN MAX SET0 SET1");
    let fixed = ops("S0 S1 S2 S0 S1 MF TL TR MF0 EDG M0 M1 T0 RESET0 LAST RAND 0 2000000");
    let mut terminals: Vec<Terminal> = fixed.into_iter().map(Terminal::Fixed).collect();
    terminals.push(Terminal::Constant(Span(-4000, 4000)));

    let measures = ["S0", "S1", "T0"].map(|name| (op(name), Span(100, 4000)));
    let twins = [("S0", "S2"), ("S2", "S0"), ("TL", "TR"), ("TR", "TL")];
    Primitives {
        functions,
        terminals,
        measures: measures.to_vec(),
        phases: vec![(op("T0"), Span(2000, 40_000))],
        twins: twins.map(|(name, twin)| (op(name), op(twin))).to_vec(),
        ..Primitives::default()
    }
}

/// The tree that `text` spells.
pub fn program(text: &str) -> Program {
    parse(text, &vocabulary()).unwrap().remove(0)
}

pub fn random_program(seed: u64) -> Program {
    let mut rng = rng(seed);
    let (method, max_depth) = if seed.is_multiple_of(3) {
        (Method::Full, 4)
    } else {
        (Method::Grow, 7)
    };
    let depth = rng.random_range(1..=max_depth);
    primitives().tree(method, Limits { depth, size: 150 }, &mut rng)
}

/// Random readings on a coarse scale, so that ties are common.
pub fn random_readings(seed: u64, steps: usize) -> Vec<Reading> {
    let mut rng = rng(!seed);
    (0..steps)
        .map(|_| std::array::from_fn(|_| ONE * rng.random_range(0..=4)))
        .collect()
}

/// The motion that the compiled program takes at each of the readings.
pub fn motions(program: &Program, readings: &[Reading]) -> Vec<Option<u16>> {
    let code = compile(program, &vocabulary());
    let mut machine = Machine::new(&code, RAND_SEED);

    let mut motions = Vec::new();
    for reading in readings {
        machine.values_mut()[..INPUTS].copy_from_slice(reading);
        motions.push(machine.step(|_| {}).decision.motion());
    }
    motions
}
