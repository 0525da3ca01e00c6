//! What a search builds one robot's programs from.

use super::settings::Settings;
use evorover_gp::{ONE, Op, Primitives, Span, Terminal, Value, Vocabulary, thousandths};
use evorover_sim::{Fault, InputGroup, InputKind, Model, Robot};

/// The thresholds that are worth trying on a terminal.
fn span(op: Op, robot: &Robot, settings: &Settings) -> Option<Span> {
    let model = &robot.model;
    let (pace, reach) = (f64::from(robot.pace()), model.reach());
    let inset = model
        .sensors
        .iter()
        .map(|sensor| model.radius - libm::hypot(sensor.offset[0], sensor.offset[1]))
        .fold(pace / 2.0, f64::max);
    let distance = Span(
        thousandths(inset.min(reach / 4.0)).max(1),
        thousandths(reach.min(40.0 * model.radius.max(2.0 * pace))).max(2),
    );
    Some(match op {
        Op::Input(i) => match robot.inputs[usize::from(i)] {
            InputKind::Range { .. } | InputKind::Minimum { .. } => distance,
            InputKind::Evidence { .. } => Span(3 * ONE, 1000 * ONE),
            InputKind::Proprioceptive(i) => {
                let (low, high) = (robot.proprioception[i].thresholds)(settings.team.size as Value);
                Span(low, high)
            }
        },
        Op::Register(_) => distance,
        Op::Timer(0) => Span(2 * ONE, 1000 * ONE),
        // No usual program resets the others, so they tell the time.
        Op::Timer(_) => {
            let steps = settings.usual_steps().clamp(10, 2_000_000) as Value;
            Span(steps / 5 * ONE, steps * ONE)
        }
        Op::Last => Span(ONE, model.actions.len() as Value * ONE),
        Op::Random => Span(2, 700),
        _ => return None,
    })
}

/// Whether two terminals are each other's mirror image.
fn are_twins(a: Op, b: Op, robot: &Robot) -> bool {
    let Model {
        sensors, actions, ..
    } = &robot.model;
    match (a, b) {
        (Op::Action(a), Op::Action(b)) => actions
            .get(usize::from(a))
            .zip(actions.get(usize::from(b)))
            .is_some_and(|(a, b)| (a.forward, a.left, a.turn) == (b.forward, -b.left, -b.turn)),
        (Op::Input(a), Op::Input(b)) => match [a, b].map(|i| &robot.inputs[usize::from(i)]) {
            [
                &InputKind::Range { sensor: a },
                &InputKind::Range { sensor: b },
            ]
            | [
                &InputKind::Evidence { sensor: a },
                &InputKind::Evidence { sensor: b },
            ] => (sensors[a].angle + sensors[b].angle) % 360.0 == 0.0,
            _ => false,
        },
        _ => false,
    }
}

const FUNCTIONS: [&str; 5] = ["IFLTE", "IFLTE", "IFLTE", "PROGN2", "PROG2"];
const TERMINALS: [&str; 12] = [
    "ranges",
    "SS",
    "evidence",
    "bump",
    "heading",
    "actions",
    "actions",
    "constants",
    "LAST",
    "RAND",
    "T0",
    "RESET0",
];

/// Whether a word in `search.terminals` stands for a group of terminals.
pub fn is_group(word: &str) -> bool {
    [
        "ranges",
        "evidence",
        "bump",
        "heading",
        "actions",
        "constants",
    ]
    .contains(&word.to_lowercase().as_str())
}

pub fn primitives(
    settings: &Settings,
    robot: &Robot,
    vocabulary: &Vocabulary,
) -> Result<Primitives, Fault> {
    let listed = |given: &Option<Vec<String>>, usual: &[&str]| {
        given
            .clone()
            .unwrap_or_else(|| usual.iter().map(|&word| word.into()).collect())
    };
    let lookup = |key: &str, word: &str, is_function: bool| match vocabulary.lookup(word) {
        Ok(op) if (op.arity() > 0) == is_function => Ok(op),
        Ok(_) => Err((
            format!("search.{key}"),
            format!("cannot hold `{word}`, which is not one of the {key}"),
        )),
        Err(cause) => Err((format!("search.{key}"), format!("is wrong: {cause}"))),
    };
    let inputs = |group, wanted: &dyn Fn(&InputKind) -> bool| {
        let all = (0..robot.inputs.len())
            .filter(|&i| robot.model.inputs.contains(&group) && wanted(&robot.inputs[i]));
        all.map(|i| Op::Input(i as u16)).collect()
    };
    let mut primitives = Primitives::default();
    for word in listed(&settings.search.functions, &FUNCTIONS) {
        primitives.functions.push(lookup("functions", &word, true)?);
    }
    for word in listed(&settings.search.terminals, &TERMINALS) {
        // `BUMP` is an input whatever the robot offers, and `bump` a group.
        let group = if vocabulary.lookup(&word).is_ok() {
            word.clone()
        } else {
            word.to_lowercase()
        };
        let ops: Vec<Op> = match group.as_str() {
            "ranges" => inputs(InputGroup::Ranges, &|kind| {
                matches!(kind, InputKind::Range { .. })
            }),
            "evidence" => inputs(InputGroup::Evidence, &|kind| {
                matches!(kind, InputKind::Evidence { .. })
            }),
            "bump" => inputs(
                InputGroup::Bump,
                &|kind| matches!(kind, &InputKind::Proprioceptive(i) if robot.proprioception[i].name == "BUMP"),
            ),
            "heading" => inputs(
                InputGroup::Heading,
                &|kind| matches!(kind, &InputKind::Proprioceptive(i) if robot.proprioception[i].name == "HEADING"),
            ),
            "actions" => (0..robot.model.actions.len() as u16)
                .map(Op::Action)
                .collect(),
            "constants" => {
                primitives.terminals.extend(
                    span(Op::Input(0), robot, settings)
                        .map(Terminal::Constant)
                        .into_iter()
                        .cycle()
                        .take(4),
                );
                continue;
            }
            _ => vec![lookup("terminals", &word, false)?],
        };
        primitives
            .terminals
            .extend(ops.iter().copied().map(Terminal::Fixed));
        primitives.measures.extend(
            ops.iter()
                .filter_map(|&op| Some((op, span(op, robot, settings)?))),
        );
    }
    let phases = vocabulary
        .lookup("ID")
        .ok()
        .filter(|_| settings.team.size > 1)
        .into_iter()
        .chain([Op::Timer(1)]);
    primitives.phases = phases
        .filter_map(|op| Some((op, span(op, robot, settings)?)))
        .collect();
    let usable = || {
        primitives.terminals.iter().filter_map(|terminal| {
            if let Terminal::Fixed(op) = terminal {
                Some(*op)
            } else {
                None
            }
        })
    };
    primitives.twins = usable()
        .filter_map(|a| Some((a, usable().find(|&b| a != b && are_twins(a, b, robot))?)))
        .collect();
    for (key, empty) in [
        ("functions", primitives.functions.is_empty()),
        ("terminals", primitives.terminals.is_empty()),
    ] {
        if empty {
            return Err((format!("search.{key}"), "must name at least one".into()));
        }
    }
    Ok(primitives)
}
