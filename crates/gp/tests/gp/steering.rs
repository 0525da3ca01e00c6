//! `DRIVE` and `STEER`: their meaning, and that every rewrite and view keeps it.

use crate::fixtures::{self, INPUTS, RAND_SEED, random_readings, rng};
use evorover_gp::{
    DIRECTIONS, Decision, Input, Layers, Limits, Machine, Method, Mutation, Op, Primitives,
    Program, Span, Value, Vocabulary, compile, crossover, parse, parse_layers, parse_rules, print,
    rules, simplify,
};

const LIMITS: Limits = Limits { depth: 7, size: 80 };

fn vocabulary() -> Vocabulary {
    let terminal = |name: &str| Input {
        name: name.into(),
        meaning: "about a direction".into(),
        unit: String::new(),
        bounds: (0, 16_000),
    };
    fixtures::vocabulary().with_steering(["NEW", "TURN", "EDG"].map(terminal).to_vec())
}

fn primitives() -> Primitives {
    let mut primitives = fixtures::primitives();
    primitives
        .functions
        .extend([Op::Steer, Op::Steer, Op::Drive]);
    primitives.directions = [0, 1]
        .map(|row| (Op::Direction(row), Span(100, 9000)))
        .to_vec();
    primitives.velocities = Some([Span(-200, 200), Span(-90_000, 90_000)]);
    primitives
}

/// What a program does in each step: the scores of a `STEER`, or else the decision.
fn behaviour(program: &Program, seed: u64) -> Vec<Result<[Value; DIRECTIONS], Decision>> {
    let rising = std::array::from_fn(|direction| 1000 * direction as Value);
    let terminals = [rising, rising.map(|value| value % 3000)];
    let code = compile(program, &vocabulary());
    let mut machine = Machine::new(&code, RAND_SEED);
    let step = |reading: [Value; INPUTS]| {
        machine.values_mut()[..INPUTS].copy_from_slice(&reading);
        match machine.step(|_| {}).decision {
            Decision::Steer { score } => Ok(*machine.score(score, &terminals)),
            other => Err(other),
        }
    };
    random_readings(seed, 40).into_iter().map(step).collect()
}

fn program(text: &str) -> Program {
    parse(text, &vocabulary()).unwrap().remove(0)
}

#[test]
fn a_score_is_evaluated_for_each_direction() {
    let steering = program("(STEER (IFLTE NEW 2 (ADD NEW 0.5) (MUL -2 TURN)))");
    let scores = behaviour(&steering, 1)[0].unwrap();
    assert_eq!(scores[..6], [500, 1500, 2500, 0, -2000, -4000]);
}

#[test]
fn drive_holds_its_speed_while_an_action_in_its_turn_rate_runs() {
    let readings = random_readings(3, 2);
    let steps = behaviour(&program("(DRIVE S0 (PROGN2 TR S1))"), 3);
    let expected = Decision::Drive {
        speed: readings[0][0],
        turn: readings[1][1],
    };
    assert_eq!(
        steps[..2],
        [Err(Decision::Motion(fixtures::RIGHT)), Err(expected)]
    );
}

#[test]
fn misplaced_primitives_are_refused_and_a_robots_own_names_win() {
    let error = |text| parse(text, &vocabulary()).unwrap_err().to_string();
    assert!(error("(STEER (ADD NEW MF))").starts_with("1:17: `MF` acts"));
    assert!(error("(PROGN2 (STEER NEW) TURN)").starts_with("1:21: `TURN` describes a direction"));
    assert_eq!(vocabulary().lookup("EDG"), Ok(Op::Named(0)));
}

#[test]
fn variation_rewrites_and_views_keep_steering_programs_whole() {
    let vocabulary = vocabulary();
    let primitives = primitives();
    let mutations = [
        Mutation::Term,
        Mutation::Blend,
        Mutation::Jiggle,
        Mutation::Subtree,
        Mutation::Point,
        Mutation::Guard,
        Mutation::Shrink,
    ];
    let mut steering_programs = 0;
    for seed in 0..600 {
        let rng = &mut rng(seed);
        let parents =
            [Method::Grow, Method::Full].map(|method| primitives.tree(method, LIMITS, rng));
        let [child, donor] = crossover(parents.each_ref(), 0.9, LIMITS, rng);
        let child = mutations[seed as usize % mutations.len()].apply(
            [&child, &donor],
            &primitives,
            LIMITS,
            rng,
        );
        assert!(
            parents
                .iter()
                .chain([&child])
                .all(|tree| LIMITS.allow(tree))
        );

        let individual = std::slice::from_ref(&child);
        let text = print(individual, &vocabulary);
        let layers = Layers::derive(&child, &vocabulary)
            .unwrap()
            .print(&vocabulary, &[]);
        let expected = behaviour(&child, seed);
        for rewritten in [
            program(&text),
            simplify(&child, &vocabulary),
            parse_layers(&layers, &vocabulary).unwrap().remove(0),
            parse_rules(&rules(individual, &vocabulary), &vocabulary)
                .unwrap()
                .remove(0),
        ] {
            assert_eq!(behaviour(&rewritten, seed), expected, "{text}");
        }
        steering_programs += usize::from(expected.iter().any(Result::is_ok));
    }
    assert!(steering_programs > 200, "{steering_programs}");
}
