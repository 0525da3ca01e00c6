//! Builds the vocabulary of one robot: the inputs, actions and constants that programs can name.

use crate::config::ConfigLayer;
use crate::error::Result;
use evorover_gp::{self as gp, Value, Vocabulary, thousandths};
use evorover_sim::onboard::{DIRECTION_TERMINALS, DirectionTerminal};
use evorover_sim::{Action, InputKind, Model, Robot};

/// The robot's vocabulary. A name that cannot be used is reported at its place in `layer`.
pub fn of_robot(robot: &Robot, layer: &ConfigLayer) -> Result<Vocabulary> {
    let model = &robot.model;
    let mut inputs: Vec<gp::Input> = robot.inputs.iter().map(|kind| input(robot, kind)).collect();
    // A robot's own names win over those that every robot has.
    for (input, kind) in inputs.iter_mut().zip(&robot.inputs) {
        while matches!(kind, InputKind::Proprioceptive(_))
            && key_that_defines(&input.name, model).is_some()
        {
            input.name.push('_');
        }
    }
    let actions = actions(model, &inputs);
    let constants = model
        .constants
        .iter()
        .map(|(name, &value)| (name.to_uppercase(), thousandths(value)))
        .collect();

    let vocabulary = Vocabulary::new(inputs, actions, constants).map_err(|(name, cause)| {
        layer.error_at(
            &key_that_defines(&name, model).unwrap_or("robot".into()),
            cause,
        )
    })?;
    if model.radius == 0.0 {
        return Ok(vocabulary);
    }
    let directions = DIRECTION_TERMINALS
        .iter()
        .map(|terminal| direction(robot, terminal));
    Ok(vocabulary.with_steering(directions.collect()))
}

fn direction(robot: &Robot, terminal: &DirectionTerminal) -> gp::Input {
    let is_length = terminal.bounds.is_none();
    gp::Input {
        name: terminal.name.into(),
        meaning: terminal.meaning.into(),
        unit: if is_length {
            robot.model.unit_name.clone()
        } else {
            String::new()
        },
        bounds: terminal.bounds.unwrap_or((0, Value::MAX)),
    }
}

fn input(robot: &Robot, kind: &InputKind) -> gp::Input {
    let model = &robot.model;
    match *kind {
        InputKind::Range { sensor } => gp::Input {
            name: model.sensors[sensor].name.to_uppercase(),
            meaning: format!("range {}", describe_bearing(model.sensors[sensor].angle)),
            unit: model.unit_name.clone(),
            bounds: robot.reading_limits(sensor),
        },
        InputKind::Minimum {
            ref name,
            ref sensors,
        } => minimum_input(robot, name, sensors),
        InputKind::Evidence { sensor } => gp::Input {
            name: format!("D{sensor}"),
            meaning: format!(
                "points mapped {}",
                describe_bearing(model.sensors[sensor].angle)
            ),
            unit: "points".into(),
            bounds: (0, Value::MAX),
        },
        InputKind::Proprioceptive(index) => {
            let proprioceptive = &robot.proprioception[index];
            gp::Input {
                name: proprioceptive.name.to_uppercase(),
                meaning: proprioceptive.meaning.into(),
                unit: proprioceptive.unit.into(),
                bounds: proprioceptive.bounds,
            }
        }
    }
}

/// The input that reads the least range of some sensors.
fn minimum_input(robot: &Robot, name: &str, sensors: &[usize]) -> gp::Input {
    let model = &robot.model;
    let sensor_names: Vec<&str> = sensors
        .iter()
        .map(|&sensor| model.sensors[sensor].name.as_str())
        .collect();
    let which = if sensors.len() == model.sensors.len() {
        "all".into()
    } else {
        sensor_names.join(", ")
    };

    let (lows, highs): (Vec<Value>, Vec<Value>) = sensors
        .iter()
        .map(|&sensor| robot.reading_limits(sensor))
        .unzip();
    let low = lows.into_iter().min().unwrap_or(0);
    let high = highs.into_iter().min().unwrap_or(0);

    gp::Input {
        name: name.to_uppercase(),
        meaning: format!("least range of {which}"),
        unit: model.unit_name.clone(),
        bounds: (low, high),
    }
}

/// The robot's actions. If they return an input, as Koza's do, each also has a form that returns
/// 0, whose name ends in `0`.
fn actions(model: &Model, inputs: &[gp::Input]) -> Vec<gp::Action> {
    let returned_input = model.actions_return.as_ref().and_then(|name| {
        let index = inputs
            .iter()
            .position(|input| input.name == name.to_uppercase())?;
        Some(index as u16)
    });

    let mut actions = Vec::new();
    let mut add_all = |suffix: &str, returns: Option<u16>| {
        for (index, action) in model.actions.iter().enumerate() {
            actions.push(gp::Action {
                name: action.name.to_uppercase() + suffix,
                meaning: describe_action(action, &model.unit_name),
                motion: index as u16,
                steps: model.steps_of(action),
                returns,
            });
        }
    };
    add_all("", returned_input);
    if returned_input.is_some() {
        add_all("0", None);
    }
    actions
}

/// A direction in words, such as "30° left".
fn describe_bearing(degrees: f64) -> String {
    match (degrees + 180.0).rem_euclid(360.0) - 180.0 {
        0.0 => "ahead".into(),
        -180.0 => "behind".into(),
        angle if angle > 0.0 => format!("{angle}° left"),
        angle => format!("{}° right", angle.abs()),
    }
}

/// An action in words, such as "forward 0.1 m and turn left 15°".
fn describe_action(action: &Action, unit: &str) -> String {
    let side = |leftward: f64| if leftward > 0.0 { "left" } else { "right" };

    let mut parts = Vec::new();
    if action.forward != 0.0 {
        let direction = if action.forward > 0.0 {
            "forward"
        } else {
            "back"
        };
        parts.push(format!("{direction} {} {unit}", action.forward.abs()));
    }
    if action.left != 0.0 {
        parts.push(format!(
            "sideways {} {} {unit}",
            side(action.left),
            action.left.abs()
        ));
    }
    if action.turn != 0.0 {
        parts.push(format!("turn {} {}°", side(action.turn), action.turn.abs()));
    }

    if parts.is_empty() {
        "wait".into()
    } else {
        parts.join(" and ")
    }
}

/// The key of the last setting that defines `name`, which is in upper case.
fn key_that_defines(name: &str, model: &Model) -> Option<String> {
    let is_name = |given: &str| given.to_uppercase() == name;

    if let Some(constant) = model.constants.keys().rfind(|given| is_name(given)) {
        Some(format!("robot.constants.{constant}"))
    } else if let Some(index) = model.actions.iter().rposition(|it| is_name(&it.name)) {
        Some(format!("robot.actions[{index}]"))
    } else if let Some(index) = model.minima.iter().rposition(|it| is_name(&it.name)) {
        Some(format!("robot.minima[{index}]"))
    } else {
        let index = model.sensors.iter().rposition(|it| is_name(&it.name))?;
        Some(format!("robot.sensors[{index}]"))
    }
}
