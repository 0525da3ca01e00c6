//! Chooses the onboard code that one program needs, and fits it to the robot.

use crate::translate::ir::Module;
use crate::translate::{Job, translate};
use evorover_gp::{Code, Instruction};
use evorover_lab::{Error, Result};
use evorover_sim::onboard::{DIRECTION_TERMINALS, Recall, SOURCES};
use evorover_sim::{Robot, Sensor};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

const LINK: (&str, &str) = ("link", include_str!("../templates/link.rs"));

/// One robot and program, as the onboard code sees them.
pub struct Onboard {
    /// The fields of the `Config`, with those that `templates/link.rs` adds.
    settings: Map<String, Value>,
    /// The length of each array in the state.
    lengths: BTreeMap<String, usize>,
    /// The fields of the state that the templates and the program use.
    used: Vec<(&'static str, Option<usize>)>,
    pub steers: bool,
    pub drives: bool,
}

impl Onboard {
    /// `reads_held` is whether the program reads `HELD`.
    pub fn new(robot: &Robot, code: &Code, reads_held: bool) -> Self {
        let config = &robot.onboard;
        let steers = !code.scores.is_empty();
        let is_drive = |instruction: &Instruction| matches!(instruction, Instruction::Drive { .. });

        let mut used = ["readings", "speed", "left", "turn"]
            .map(|name| (name, None))
            .to_vec();
        used.extend(reads_held.then_some(("is_held", None)));
        used.extend(steers.then_some(("scores", None)));
        used.extend(rows_read(code).map(|row| ("terminals", Some(row))));

        let settings = [
            json!(config),
            program_settings(robot, code),
            intensity_settings(robot),
        ];
        let state = [
            json!(config.new_state()),
            json!(config.new_steering(true)),
            json!({"readings": config.nearest}),
        ];
        let length = |(name, value): (String, Value)| Some((name, value.as_array()?.len()));
        Self {
            settings: fields_of(settings),
            lengths: fields_of(state).into_iter().filter_map(length).collect(),
            used,
            steers,
            drives: code.instructions.iter().any(is_drive),
        }
    }

    /// The functions in `entries`, and all that they need.
    pub fn translate(&self, entries: &[&str]) -> Result<Module> {
        let job = Job {
            sources: &[&SOURCES[..], &[LINK]].concat(),
            settings: &self.settings,
            lengths: &self.lengths,
            entries,
            used: &self.used,
        };
        translate(&job).map_err(|fault| {
            Error::Input(format!("the onboard code cannot be translated: {fault}"))
        })
    }
}

fn fields_of(objects: [Value; 3]) -> Map<String, Value> {
    let fields = objects
        .into_iter()
        .map(|object| object.as_object().cloned());
    fields.flatten().flatten().collect()
}

/// The direction terminals that a program reads.
fn rows_read(code: &Code) -> impl Iterator<Item = usize> {
    (0..DIRECTION_TERMINALS.len()).filter(|&row| code.reads_direction(row as u8))
}

fn program_settings(robot: &Robot, code: &Code) -> Value {
    let recalls =
        |recall| rows_read(code).any(|row| DIRECTION_TERMINALS[row].recall == Some(recall));
    // Standing still comes first.
    let commands = [&[[0; 3]], &robot.action_commands[..]].concat();
    let part = |axis: usize| {
        commands
            .iter()
            .map(|command| command[axis])
            .collect::<Vec<_>>()
    };
    json!({
        "steers": !code.scores.is_empty(),
        "uses_only_actions": code.uses_only_actions(),
        "recalls_fine": recalls(Recall::Fine),
        "recalls_coarse": recalls(Recall::Coarse),
        "recalls_beside": recalls(Recall::Beside),
        "action_speed": part(0),
        "action_left": part(1),
        "action_turn": part(2),
    })
}

fn intensity_settings(robot: &Robot) -> Value {
    let model = &robot.model;
    let curves = model
        .sensors
        .iter()
        .map(|sensor| Curve::of(sensor, model.unit));
    let part = |get: fn(Curve) -> i32| curves.clone().map(get).collect::<Vec<_>>();
    json!({
        "brightest": part(|curve| curve.brightest),
        "brightest_at": part(|curve| curve.brightest_at),
        "falloff": part(|curve| curve.falloff),
        "faintest": part(|curve| curve.faintest),
    })
}

/// A sensor's intensity curve, solved for the range in millimetres:
/// `brightest_at + √(falloff × (brightest - intensity) / intensity)`.
struct Curve {
    brightest: i32,
    brightest_at: i32,
    falloff: i32,
    /// The least intensity from something within range.
    faintest: i32,
}

impl Curve {
    fn of(sensor: &Sensor, metres_in_unit: f64) -> Self {
        let Some([brightest, x0, c]) = sensor.intensity else {
            return Self {
                brightest: 0,
                brightest_at: 0,
                falloff: 0,
                faintest: i32::MAX,
            };
        };
        let brightest_at = 10.0 * x0;
        let falloff = 100.0 * (c - x0 * x0);
        let beyond = 1000.0 * sensor.reach() * metres_in_unit - brightest_at;
        let faintest = brightest * falloff / (beyond * beyond + falloff);
        Self {
            brightest: brightest.round() as i32,
            // The root is rounded down, so this is rounded up.
            brightest_at: brightest_at.max(0.0) as i32 + 1,
            falloff: falloff.round() as i32,
            faintest: (faintest.ceil() as i32).max(1),
        }
    }
}
