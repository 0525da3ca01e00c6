//! Everything that the templates say about one controller.

use crate::lower::{Statement, blocks};
use crate::slots::Variables;
use crate::syntax::Syntax;
use crate::text::{comment, identifiers, list, python_string};
use evorover_gp::{Program, compile, simplify, thousandths};
use evorover_lab::{Experiment, Moment, Trace};
use evorover_sim::Model;

pub struct Sensor {
    pub id: String,
    pub note: String,
    /// The least and greatest reading, and the step between readings, in thousandths.
    pub low: i32,
    pub high: i32,
    pub resolution: i32,
    /// Degrees.
    pub angle: f64,
    pub cone: f64,
    /// Thousandths ahead and to the left of the centre.
    pub offset: [i32; 2],
}

pub struct Action {
    pub id: String,
    /// Its name as a Python string.
    pub literal: String,
    pub note: String,
    /// Metres a second ahead and to the left, and radians a second.
    pub velocity: [f64; 3],
}

/// One step of the self-test's recording.
pub struct RecordedStep {
    pub readings: Vec<i32>,
    /// The values of [`Variables::given`].
    pub given: Vec<i32>,
    /// The action's place from 1, or 0 for none.
    pub action: u16,
}

pub struct Controller {
    /// The comment at the top of each file.
    pub heading: String,
    /// The name of the robot's unit of length, and the metres in it.
    pub unit: String,
    pub metres: f64,
    pub period: f64,
    pub sensors: Vec<Sensor>,
    /// Where a laser scan is taken from, as a sensor's offset.
    pub scanner: [i32; 2],
    pub actions: Vec<Action>,
    pub blocks: Vec<Vec<Statement>>,
    pub variables: Variables,
    /// The evidence grid's cells along a side, and the thousandths that it spans.
    pub grid_side: usize,
    pub grid_extent: [i32; 2],
    /// What started `RAND` in the recording.
    pub seed: u32,
    pub recording: Vec<RecordedStep>,
}

impl Controller {
    /// `robot` is the place in `trace` of a robot that ran `program`.
    pub fn new(
        name: &str,
        program: &Program,
        experiment: &Experiment,
        trace: &Trace,
        robot: usize,
    ) -> Self {
        let model = &experiment.robot.model;
        let code = compile(
            &simplify(program, &experiment.vocabulary),
            &experiment.vocabulary,
        );
        let blocks = blocks(&code);
        let variables = Variables::new(&code, &blocks, experiment);

        let record = |moment: &Moment| RecordedStep {
            readings: moment.inputs[..model.sensors.len()].to_vec(),
            given: variables
                .given_inputs
                .iter()
                .map(|&input| moment.inputs[input])
                .collect(),
            action: moment.command.action().map_or(0, |action| action + 1),
        };
        let version = env!("CARGO_PKG_VERSION");
        Self {
            heading: comment(&format!(
                "The program {name} for the robot {}, exported by evorover {version}.",
                model.model
            )),
            unit: comment(&model.unit_name),
            metres: model.unit,
            period: model.period,
            sensors: sensors(experiment),
            scanner: scanner_offset(model),
            actions: actions(experiment),
            grid_side: model.evidence_cells,
            grid_extent: trace
                .case
                .instance
                .world
                .extent
                .to_array()
                .map(|side| thousandths(side.into())),
            seed: trace.case.random_seed(robot),
            recording: trace.moments[robot].iter().map(record).collect(),
            blocks,
            variables,
        }
    }

    /// The program's blocks in one language, indented to sit in a loop in a function.
    pub fn body(&self, syntax: Syntax) -> String {
        syntax.spell(self)
    }

    /// The bytes of the state in C and Rust, on a target that aligns to four.
    pub fn state_size(&self) -> usize {
        /// The block to resume at, the steps to hold, and the action.
        const BOOKKEEPING: usize = 8;
        let Variables {
            given,
            kept,
            uses_random,
            ..
        } = &self.variables;
        BOOKKEEPING + 4 * (given.len() + kept.len() + usize::from(*uses_random))
    }

    /// Whether the caller must write a field of this name.
    pub fn needs(&self, field: &str) -> bool {
        self.variables.given.iter().any(|given| given.id == field)
    }

    /// What the robot must supply beside its range readings.
    pub fn needs_in_words(&self) -> Vec<String> {
        let mut needs = self.variables.to_supply.clone();
        if self.has_grid() {
            let [width, height] = self.grid_extent.map(|length| length / 1000);
            let side = self.grid_side;
            needs.push(format!(
                "a pose estimate, to feed the {side} x {side} evidence grid ({} bytes, over \
                 {width} x {height} {}) through `observe` before each step; and a radio to pass on \
                 teammates' readings and poses, if they share the grid as they do in simulation",
                4 * side * side,
                self.unit
            ));
        }
        needs
    }

    /// Whether the program reads the evidence grid, which is then exported with it.
    pub fn has_grid(&self) -> bool {
        !self.variables.evidence.is_empty()
    }

    /// Thousandths of the robot's unit in a millimetre, times 65,536.
    pub fn per_millimetre(&self) -> i64 {
        (65536.0 / self.metres).round() as i64
    }

    /// The sine of each whole degree up to 91, times 32,768.
    pub fn sines(&self) -> String {
        list((0..=91).map(|degrees| (32768.0 * libm::sin(f64::from(degrees).to_radians())).round()))
    }

    /// Whether the recorded readings fit 16 bits, which halves the flash that the self-test needs.
    pub fn has_narrow_readings(&self) -> bool {
        self.recording
            .iter()
            .flat_map(|step| &step.readings)
            .all(|&reading| reading < 65536)
    }

    /// A line for each step: the readings, the given values and the action.
    pub fn recording_csv(&self) -> String {
        let line = |step: &RecordedStep| {
            let action = i32::from(step.action);
            let values: Vec<String> = step
                .readings
                .iter()
                .chain(&step.given)
                .chain([&action])
                .map(i32::to_string)
                .collect();
            values.join(",") + "\n"
        };
        self.recording.iter().map(line).collect()
    }
}

fn sensors(experiment: &Experiment) -> Vec<Sensor> {
    let inputs = experiment.vocabulary.inputs();
    let ids = identifiers(inputs.iter().map(|input| input.name.as_str()));
    let mut sensors = Vec::new();
    for ((sensor, input), id) in experiment.robot.model.sensors.iter().zip(inputs).zip(ids) {
        let (low, high) = input.bounds;
        sensors.push(Sensor {
            id,
            note: comment(&format!("{}: {}", input.name, input.meaning)),
            low,
            high,
            resolution: sensor.resolution.map_or(1, thousandths),
            angle: sensor.angle,
            cone: sensor.cone,
            offset: sensor.offset.map(thousandths),
        });
    }
    sensors
}

/// The first lidar sector's place, or that of all the sensors if they share one, or else the centre.
fn scanner_offset(model: &Model) -> [i32; 2] {
    let share_a_place = model
        .sensors
        .iter()
        .all(|sensor| sensor.offset == model.sensors[0].offset);
    let scanner = model
        .sensors
        .iter()
        .find(|sensor| sensor.lidar || share_a_place);
    scanner.map_or([0; 2], |sensor| sensor.offset.map(thousandths))
}

fn actions(experiment: &Experiment) -> Vec<Action> {
    let model = &experiment.robot.model;
    let terminals = &experiment.vocabulary.actions()[..model.actions.len()];
    let ids = identifiers(terminals.iter().map(|terminal| terminal.name.as_str()));
    let tidy = |value: f64| (value * 1e6).round() / 1e6;

    let mut actions = Vec::new();
    for ((action, terminal), id) in model.actions.iter().zip(terminals).zip(ids) {
        let seconds = f64::from(terminal.steps) * model.period;
        let amounts = [
            action.forward * model.unit,
            action.left * model.unit,
            action.turn.to_radians(),
        ];
        actions.push(Action {
            id,
            literal: python_string(&terminal.name),
            note: comment(&format!("{} in {} s", terminal.meaning, tidy(seconds))),
            velocity: amounts.map(|amount| tidy(amount / seconds)),
        });
    }
    actions
}
