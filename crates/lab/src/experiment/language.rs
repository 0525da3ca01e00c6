//! What programs can say about one robot.

use evorover_gp::{self as gp, Value, Vocabulary, thousandths};
use evorover_sim::{Action, Fault, InputKind, Model, Robot};

fn bearing(degrees: f64) -> String {
    match (degrees + 180.0).rem_euclid(360.0) - 180.0 {
        0.0 => "ahead".into(),
        -180.0 => "behind".into(),
        angle => format!(
            "{}° {}",
            angle.abs(),
            if angle > 0.0 { "left" } else { "right" }
        ),
    }
}

fn describe(action: &Action, unit: &str) -> String {
    let parts = [
        (action.forward, "forward", "back"),
        (action.left, "sideways left", "sideways right"),
    ];
    let moves = parts.into_iter().filter(|part| part.0 != 0.0);
    let moves = moves.map(|(amount, plus, minus)| {
        format!(
            "{} {} {unit}",
            if amount > 0.0 { plus } else { minus },
            amount.abs()
        )
    });
    let side = if action.turn > 0.0 { "left" } else { "right" };
    let words: Vec<String> = moves
        .chain((action.turn != 0.0).then(|| format!("turn {side} {}°", action.turn.abs())))
        .collect();
    if words.is_empty() {
        "wait".into()
    } else {
        words.join(" and ")
    }
}

pub fn vocabulary(robot: &Robot) -> Result<Vocabulary, Fault> {
    let (model, unit) = (&robot.model, robot.model.unit_name.as_str());
    let input = |kind: &InputKind| {
        let (name, meaning, unit, bounds) = match kind {
            &InputKind::Range { sensor: i } => (
                model.sensors[i].name.clone(),
                format!("range {}", bearing(model.sensors[i].angle)),
                unit,
                robot.reading_limits(i),
            ),
            InputKind::Minimum { name, sensors } => {
                let names: Vec<&str> = sensors
                    .iter()
                    .map(|&i| model.sensors[i].name.as_str())
                    .collect();
                let of = if names.len() == model.sensors.len() {
                    "all".into()
                } else {
                    names.join(", ")
                };
                let bounds = sensors
                    .iter()
                    .map(|&i| robot.reading_limits(i))
                    .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)));
                (
                    name.clone(),
                    format!("least range of {of}"),
                    unit,
                    bounds.unwrap_or_default(),
                )
            }
            &InputKind::Evidence { sensor } => (
                format!("D{sensor}"),
                format!("points mapped {}", bearing(model.sensors[sensor].angle)),
                "points",
                (0, Value::MAX),
            ),
            &InputKind::Proprioceptive(i) => (
                robot.proprioception[i].name.into(),
                robot.proprioception[i].meaning.into(),
                robot.proprioception[i].unit,
                robot.proprioception[i].bounds,
            ),
        };
        gp::Input {
            name: name.to_uppercase(),
            meaning,
            unit: unit.into(),
            bounds,
        }
    };
    let inputs: Vec<gp::Input> = robot.inputs.iter().map(input).collect();
    let returns = model.actions_return.as_ref().and_then(|name| {
        inputs
            .iter()
            .position(|input| input.name == name.to_uppercase())
    });
    let returns = returns.map(|i| i as u16);
    let variants = [("", returns)]
        .into_iter()
        .chain(returns.map(|_| ("0", None)));
    let actions = variants.flat_map(|(suffix, returns)| {
        model
            .actions
            .iter()
            .enumerate()
            .map(move |(i, action)| gp::Action {
                name: action.name.to_uppercase() + suffix,
                meaning: describe(action, unit),
                motion: i as u16,
                steps: model.steps_of(action),
                returns,
            })
    });
    let constants = model
        .constants
        .iter()
        .map(|(name, &value)| (name.to_uppercase(), thousandths(value)));
    Vocabulary::new(inputs, actions.collect(), constants.collect())
        .map_err(|(name, cause)| (key_of(&name, model), cause))
}

/// The last setting that gives a name.
fn key_of(name: &str, model: &Model) -> String {
    let sensors = model
        .sensors
        .iter()
        .enumerate()
        .map(|(i, sensor)| (&sensor.name, format!("sensors[{i}]")));
    let minima = model
        .minima
        .iter()
        .enumerate()
        .map(|(i, minimum)| (&minimum.name, format!("minima[{i}]")));
    let actions = model
        .actions
        .iter()
        .enumerate()
        .map(|(i, action)| (&action.name, format!("actions[{i}]")));
    let constants = model
        .constants
        .keys()
        .map(|name| (name, format!("constants.{name}")));
    let found = sensors
        .chain(minima)
        .chain(actions)
        .chain(constants)
        .rfind(|given| given.0.to_uppercase() == name);
    found.map_or("robot".into(), |(_, key)| format!("robot.{key}"))
}
