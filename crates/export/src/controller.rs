//! Everything that the templates say about one controller.

use crate::lower::{Statement, blocks};
use crate::text::{comment, identifiers, python_string};
use evorover_gp::{Code, Op, Place, Program, Slot, compile, simplify, thousandths};
use evorover_lab::{Experiment, Trace};
use evorover_sim::InputKind;

pub struct Sensor {
    pub id: String,
    pub note: String,
    /// The least and greatest reading, and the step between readings, in thousandths.
    pub low: i32,
    pub high: i32,
    pub resolution: i32,
    pub angle: f64,
    pub cone: f64,
    /// Thousandths ahead and to the left of the centre.
    pub offset: [i32; 2],
}

pub struct Action {
    pub id: String,
    pub literal: String,
    pub note: String,
    /// Metres a second ahead and to the left, and radians a second.
    pub velocity: [f64; 3],
}

/// A 32-bit value in the state.
pub struct Field {
    pub id: String,
    pub note: String,
}

/// A range or a least range that the program reads.
pub struct Range {
    pub id: String,
    pub note: String,
    pub sensors: Vec<usize>,
}

/// One recorded step.
pub struct Row {
    pub readings: Vec<i32>,
    /// The values of [`Controller::given`].
    pub given: Vec<i32>,
    /// The action's place from 1, or 0.
    pub action: u16,
}

pub struct Controller {
    pub heading: String,
    pub unit: String,
    pub metres: f64,
    pub period: f64,
    pub sensors: Vec<Sensor>,
    /// Where a scan is taken from, as a sensor's offset.
    pub scanner: [i32; 2],
    pub actions: Vec<Action>,
    pub ranges: Vec<Range>,
    /// What the caller writes before a step, and what the controller keeps for itself.
    pub given: Vec<Field>,
    pub kept: Vec<Field>,
    pub timers: Vec<String>,
    pub random: bool,
    pub last: bool,
    /// For each evidence input: its field and sensor. The grid is exported if there is one.
    pub evidence: Vec<(String, usize)>,
    pub grid_side: usize,
    pub grid_extent: [i32; 2],
    pub seed: u32,
    pub rows: Vec<Row>,
    pub(crate) code: Code,
    pub(crate) blocks: Vec<Vec<Statement>>,
    /// For each slot: its name, whether that is a field, and its note.
    pub(crate) slots: Vec<(String, bool, String)>,
}

impl Controller {
    /// Robot number `robot` of `trace` ran `program`.
    pub fn new(
        name: &str,
        program: &Program,
        experiment: &Experiment,
        trace: &Trace,
        robot: usize,
    ) -> Self {
        let (model, vocabulary) = (&experiment.robot.model, &experiment.vocabulary);
        let code = compile(&simplify(program, vocabulary), vocabulary);
        let ids = identifiers(vocabulary.inputs().iter().map(|input| input.name.as_str()));
        let sensors = model.sensors.iter().enumerate().map(|(i, sensor)| {
            let input = &vocabulary.inputs()[i];
            Sensor {
                id: ids[i].clone(),
                note: comment(&format!("{}: {}", input.name, input.meaning)),
                low: input.bounds.0,
                high: input.bounds.1,
                resolution: sensor.resolution.map_or(1, thousandths),
                angle: sensor.angle,
                cone: sensor.cone,
                offset: sensor.offset.map(thousandths),
            }
        });
        let all_together = model
            .sensors
            .iter()
            .all(|sensor| sensor.offset == model.sensors[0].offset);
        let scanner = model
            .sensors
            .iter()
            .find(|sensor| sensor.lidar || all_together);
        let names = &vocabulary.actions()[..model.actions.len()];
        let actions = identifiers(names.iter().map(|action| action.name.as_str()))
            .into_iter()
            .zip(names)
            .zip(&model.actions)
            .map(|((id, named), action)| {
                let seconds = f64::from(named.steps) * model.period;
                let velocity = [
                    action.forward * model.unit,
                    action.left * model.unit,
                    action.turn.to_radians(),
                ]
                .map(|amount| (amount / seconds * 1e6).round() / 1e6);
                Action {
                    id,
                    literal: python_string(&named.name),
                    note: comment(&format!(
                        "{} in {} s",
                        named.meaning,
                        (seconds * 1e6).round() / 1e6
                    )),
                    velocity,
                }
            });
        let mut controller = Self {
            heading: comment(&format!(
                "The program {name} for the robot {}, exported by evorover {}.",
                model.model,
                env!("CARGO_PKG_VERSION")
            )),
            unit: comment(&model.unit_name),
            metres: model.unit,
            period: model.period,
            sensors: sensors.collect(),
            scanner: scanner.map_or([0; 2], |sensor| sensor.offset.map(thousandths)),
            actions: actions.collect(),
            ranges: Vec::new(),
            given: Vec::new(),
            kept: Vec::new(),
            timers: Vec::new(),
            random: false,
            last: false,
            evidence: Vec::new(),
            grid_side: model.evidence_cells,
            grid_extent: trace
                .case
                .instance
                .world
                .extent
                .to_array()
                .map(|side| thousandths(side.into())),
            seed: trace.case.random_seed(robot),
            rows: Vec::new(),
            blocks: blocks(&code),
            slots: Vec::new(),
            code,
        };
        let given = controller.name_slots(experiment, &ids);
        let row = |moment: &evorover_lab::Moment| Row {
            readings: moment.inputs[..model.sensors.len()].to_vec(),
            given: given.iter().map(|&input| moment.inputs[input]).collect(),
            action: moment.motion.map_or(0, |motion| motion + 1),
        };
        controller.rows = trace.moments[robot].iter().map(row).collect();
        controller
    }

    /// Declares what the code uses, and gives the inputs that the caller must write.
    fn name_slots(&mut self, experiment: &Experiment, ids: &[String]) -> Vec<usize> {
        let (vocabulary, mut used, mut given) = (
            &experiment.vocabulary,
            vec![false; self.code.inputs + self.code.places.len()],
            Vec::new(),
        );
        let mut pending: Vec<&Statement> = self.blocks.iter().flatten().collect();
        while let Some(statement) = pending.pop() {
            match statement {
                Statement::If { a, b, branches } => {
                    [a, b]
                        .into_iter()
                        .for_each(|&slot| used[usize::from(slot)] = true);
                    pending.extend(branches.iter().flatten());
                }
                Statement::Assign(instruction) => instruction
                    .reads()
                    .chain(instruction.writes())
                    .for_each(|slot| used[usize::from(slot)] = true),
                _ => {}
            }
        }
        for (slot, used) in used.into_iter().enumerate() {
            let place = self.code.place(slot as Slot);
            let (id, note) = match place {
                Place::Temporary(i) => (
                    format!("held{i}"),
                    "a value in the middle of an expression".into(),
                ),
                Place::Terminal(Op::Input(_)) => (
                    ids[slot].to_lowercase(),
                    comment(&vocabulary.inputs()[slot].meaning),
                ),
                Place::Terminal(op) => (
                    vocabulary.name(op).to_lowercase(),
                    comment(&vocabulary.meaning(op).unwrap_or("a register".into())),
                ),
            };
            let constant = if let Place::Terminal(op) = place {
                vocabulary.constant(op)
            } else {
                None
            };
            let field = Field {
                id: id.clone(),
                note: note.clone(),
            };
            let mut range = |sensors: Vec<usize>| {
                self.ranges.push(Range {
                    id: format!("range_{id}"),
                    note: note.clone(),
                    sensors,
                });
                (format!("range_{id}"), false, note.clone())
            };
            let entry = match (constant, experiment.robot.inputs.get(slot)) {
                _ if !used => Default::default(),
                (Some(value), _) => (value.to_string(), false, evorover_gp::decimal(value)),
                (_, Some(&InputKind::Range { sensor })) => range(vec![sensor]),
                (_, Some(InputKind::Minimum { sensors, .. })) => range(sensors.clone()),
                (_, Some(kind)) => {
                    let id = vocabulary.inputs()[slot].name.to_lowercase();
                    if let &InputKind::Evidence { sensor } = kind {
                        self.evidence.push((id.clone(), sensor));
                    }
                    self.given.push(Field {
                        id: id.clone(),
                        ..field
                    });
                    given.push(slot);
                    (id, true, note)
                }
                _ => {
                    self.timers
                        .extend(matches!(place, Place::Terminal(Op::Timer(_))).then(|| id.clone()));
                    self.random |= place == Place::Terminal(Op::Random);
                    self.last |= place == Place::Terminal(Op::Last);
                    self.kept.push(field);
                    (id.clone(), true, id.to_uppercase())
                }
            };
            self.slots.push(entry);
        }
        given
    }

    /// The bytes of the state in C and Rust, on a target that aligns to four.
    pub fn state_size(&self) -> usize {
        8 + 4 * (self.given.len() + self.kept.len() + usize::from(self.random))
    }

    pub fn needs(&self, field: &str) -> bool {
        self.given.iter().any(|given| given.id == field)
    }

    pub fn has_grid(&self) -> bool {
        !self.evidence.is_empty()
    }

    /// Thousandths of the robot's unit in a millimetre, times 65,536.
    pub fn per_millimetre(&self) -> i64 {
        (65536.0 / self.metres).round() as i64
    }

    /// The sine of each whole degree to 91, times 32,768.
    pub fn sines(&self) -> String {
        list((0..=91).map(|degrees| (32768.0 * libm::sin(f64::from(degrees).to_radians())).round()))
    }

    /// Whether recorded readings fit 16 bits, which halves the flash that the self-test needs.
    pub fn narrow(&self) -> bool {
        self.rows
            .iter()
            .flat_map(|row| &row.readings)
            .all(|&reading| reading < 65536)
    }

    /// One line a step: the readings, the given values and the action.
    pub fn recording(&self) -> String {
        self.rows
            .iter()
            .map(|row| {
                list(
                    row.readings
                        .iter()
                        .chain(&row.given)
                        .chain([&row.action.into()]),
                )
                .replace(' ', "")
                    + "\n"
            })
            .collect()
    }
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}
