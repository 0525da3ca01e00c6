//! Everything that the templates say about one controller.

use crate::lower::{Statement, blocks};
use crate::onboard::Onboard;
use crate::print::{Syntax, onboard_code, onboard_fields, program_body};
use crate::recording::Recording;
use crate::slots::{Field, Variables};
use crate::text::{comment, identifiers, python_string, wrapped_list};
use crate::translate::ir::Module;
use evorover_gp::{Code, Program, compile, simplify, thousandths};
use evorover_lab::{Experiment, Result, Trace};
use evorover_sim::{Model, OdometryKind};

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

pub struct Controller<'a> {
    pub experiment: &'a Experiment,
    pub model: &'a Model,
    /// The comment at the top of each file.
    pub heading: String,
    /// The robot's place in its team from 1, if each robot has a program of its own.
    pub number: Option<usize>,
    /// The name of the robot's unit of length.
    pub unit: String,
    pub sensors: Vec<Sensor>,
    pub actions: Vec<Action>,
    pub code: Code,
    pub blocks: Vec<Vec<Statement>>,
    pub variables: Variables,
    pub onboard: Onboard,
    /// The onboard code that the templates for C, Rust and Python call.
    pub module: Module,
    /// The width and height of the evidence grid, in thousandths.
    pub grid_extent: [i32; 2],
    pub recording: Recording,
}

impl<'a> Controller<'a> {
    /// `robot` is a place in `trees`, and in the `trace` of an episode that they drove.
    pub fn new(
        name: &str,
        trees: &[Program],
        robot: usize,
        experiment: &'a Experiment,
        trace: &Trace,
    ) -> Result<Self> {
        let model = &experiment.robot.model;
        let vocabulary = &experiment.vocabulary;
        let code = compile(&simplify(&trees[robot], vocabulary), vocabulary);
        let blocks = blocks(&code);
        let variables = Variables::new(&code, &blocks, experiment);
        let onboard = Onboard::new(&experiment.robot, &code, variables.held.is_some());
        let module = onboard.translate(&entries(model, &onboard, &variables))?;

        let seed = trace.case.random_seed(robot);
        let recording = Recording::new(
            seed,
            &trace.moments[robot],
            &variables.given_inputs,
            onboard.steers,
        );
        let grid_extent = match model.odometry {
            Some(_) => [model.evidence_span(); 2],
            None => trace.case.instance.world.extent.to_array().map(f64::from),
        };
        let version = env!("CARGO_PKG_VERSION");
        let heading = format!(
            "The program {name} for the robot {}, exported by evorover {version}.",
            model.model
        );
        Ok(Self {
            experiment,
            model,
            heading: comment(&heading),
            number: (trees.len() > 1).then_some(robot + 1),
            unit: comment(&model.unit_name),
            sensors: sensors(experiment),
            actions: actions(experiment),
            code,
            blocks,
            variables,
            onboard,
            module,
            grid_extent: grid_extent.map(thousandths),
            recording,
        })
    }

    /// The program's blocks in one language, indented to sit in a loop in a function.
    pub fn body(&self, syntax: &'static Syntax) -> String {
        program_body(syntax, self)
    }

    pub fn onboard_code(&self, syntax: &'static Syntax) -> String {
        onboard_code(syntax, &self.module)
    }

    pub fn onboard_fields(&self, syntax: &'static Syntax) -> String {
        onboard_fields(syntax, &self.module)
    }

    /// Whether the onboard code has a function of this name.
    pub fn has(&self, function: &str) -> bool {
        self.module.function(function).is_some()
    }

    /// Whether the onboard code keeps a field of this name.
    pub fn keeps(&self, field: &str) -> bool {
        self.module.fields.iter().any(|kept| kept.name == field)
    }

    /// Whether the caller must write a field of this name.
    pub fn needs(&self, field: &str) -> bool {
        self.variables.given.iter().any(|given| given.id == field)
    }

    /// The program's fields of the state.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.variables.given.iter().chain(&self.variables.kept)
    }

    /// Whether the program depends on the robot's pose.
    pub fn uses_pose(&self) -> bool {
        self.keeps("facing") || self.needs("heading") || self.has_grid()
    }

    /// Whether the robot has no odometry but the sum of its commands.
    pub fn reckons(&self) -> bool {
        self.model.odometry == Some(OdometryKind::Commands)
    }

    /// Whether the onboard code heeds a bumper.
    pub fn uses_bumper(&self) -> bool {
        self.onboard.steers && self.experiment.robot.onboard.has_bumper
    }

    /// Whether the program reads the evidence grid, which is then exported with it.
    pub fn has_grid(&self) -> bool {
        !self.variables.evidence.is_empty()
    }

    /// What the robot must supply beside its range readings.
    pub fn needs_in_words(&self) -> Vec<String> {
        let to_supply = self.variables.to_supply.iter();
        let is_supplied = |id: &str| id == "heading" && self.reckons();
        let to_supply = to_supply.filter(|(id, _)| !is_supplied(id));
        let mut needs: Vec<String> = to_supply
            .map(|(id, value)| format!("the state's `{id}` set to {value}"))
            .collect();
        if self.keeps("facing") && !self.reckons() {
            needs.push("odometry, to pass to `drive`".into());
        }
        if self.uses_bumper() {
            needs.push("a bumper, to pass to `drive`".into());
        }
        if self.has_grid() {
            let [width, height] = self.grid_extent.map(|length| length / 1000);
            let side = self.model.evidence_cells;
            let sharing = match self.model.odometry {
                Some(_) => "",
                None => {
                    "; and a radio to pass on teammates' readings and poses, if they share the grid as they do in simulation"
                }
            };
            needs.push(format!(
                "a pose estimate, to feed the {side} x {side} evidence grid ({} bytes, over \
                 {width} x {height} {}) through `observe` before each step{sharing}",
                self.grid_bytes(),
                self.unit
            ));
        }
        needs
    }

    /// The bytes of the state in C and Rust, on a target that aligns to four.
    pub fn state_size(&self) -> usize {
        /// The block to resume at, the steps to hold, and the action.
        const BOOKKEEPING: usize = 8;
        let numbers = self.fields().count() + usize::from(self.variables.uses_random);
        BOOKKEEPING + 4 * numbers + self.module.state_size()
    }

    pub fn grid_bytes(&self) -> usize {
        if self.has_grid() {
            4 * self.model.evidence_cells.pow(2)
        } else {
            0
        }
    }

    /// The templates keep three numbers for each sensor.
    pub fn sensor_table_bytes(&self) -> usize {
        12 * self.sensors.len()
    }

    /// The program's instructions, with the steps of its scores and of its minima.
    pub fn instruction_count(&self) -> usize {
        let score_steps = self.code.scores.iter().map(Vec::len);
        let minima = self
            .variables
            .ranges
            .iter()
            .map(|range| range.sensors.len());
        self.code.instructions.len() + score_steps.chain(minima).sum::<usize>()
    }

    pub fn period_milliseconds(&self) -> i32 {
        thousandths(self.model.period).max(1)
    }

    /// Readings that are older than this stop the robot. One may be missed, but not two.
    pub fn stale_milliseconds(&self) -> i32 {
        thousandths(2.5 * self.model.period).max(100)
    }

    /// Thousandths of the robot's unit in a millimetre, times 65,536.
    pub fn per_millimetre(&self) -> i64 {
        (65536.0 / self.model.unit).round() as i64
    }

    /// The sine of each whole degree up to 91, times 32,768.
    pub fn sines(&self) -> String {
        let sine =
            |degrees: i32| (32768.0 * libm::sin(f64::from(degrees).to_radians())).round() as i32;
        wrapped_list(&(0..=91).map(sine).collect::<Vec<_>>())
    }
}

/// The onboard functions that the templates call.
fn entries(model: &Model, onboard: &Onboard, variables: &Variables) -> Vec<&'static str> {
    let has_intensities = model
        .sensors
        .iter()
        .any(|sensor| sensor.intensity.is_some());
    let reads_heading = variables.given.iter().any(|given| given.id == "heading");
    let optional = [
        ("move_at", onboard.drives),
        ("steer_by_scores", onboard.steers),
        ("wheel_speed", model.wheels().is_some()),
        ("millimetres_from_intensity", has_intensities),
    ];
    let mut entries = vec!["locate", "sense", "finish"];
    entries.extend(optional.iter().filter(|entry| entry.1).map(|entry| entry.0));
    if reads_heading && model.odometry == Some(OdometryKind::Commands) {
        entries.push("dead_reckoning_heading");
    }
    entries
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
