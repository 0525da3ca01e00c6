//! Decides what each slot of compiled code becomes in the exported source.

use crate::lower::Statement;
use crate::text::{comment, identifiers};
use evorover_gp::{Code, Op, Place, ScoreStep, Slot, Value, Vocabulary};
use evorover_lab::Experiment;
use evorover_sim::{InputGroup, InputKind, Robot};

/// How the exported code refers to one slot.
pub enum Operand {
    Unused,
    Constant(Value),
    /// A local variable, worked out from the readings.
    Range {
        id: String,
        note: String,
    },
    /// A field of the state. A temporary has no `note`, since it means nothing by itself.
    Field {
        id: String,
        note: Option<String>,
    },
}

/// A 32-bit field of the state.
pub struct Field {
    pub id: String,
    pub note: String,
}

/// A range that the program reads, or the least of several.
pub struct Range {
    pub id: String,
    pub note: String,
    pub sensors: Vec<usize>,
}

/// The variables that one program needs.
#[derive(Default)]
pub struct Variables {
    /// One for each slot.
    pub operands: Vec<Operand>,
    pub ranges: Vec<Range>,
    /// The fields that the caller writes before each step, and their places among the inputs.
    pub given: Vec<Field>,
    pub given_inputs: Vec<usize>,
    /// Those that come from the robot's own sensors, each with its value in words.
    pub to_supply: Vec<(String, &'static str)>,
    /// The fields that the controller keeps for itself.
    pub kept: Vec<Field>,
    pub timers: Vec<String>,
    pub uses_random: bool,
    pub uses_last: bool,
    /// The field of `HELD`, which the export works out itself.
    pub held: Option<String>,
    /// The field and the sensor of each evidence input.
    pub evidence: Vec<(String, usize)>,
}

impl Variables {
    pub fn new(code: &Code, blocks: &[Vec<Statement>], experiment: &Experiment) -> Self {
        let mut is_used = vec![false; code.inputs + code.places.len()];
        for block in blocks {
            mark_used(block, &mut is_used);
        }

        let vocabulary = &experiment.vocabulary;
        let input_ids = identifiers(vocabulary.inputs().iter().map(|input| input.name.as_str()));
        let mut variables = Self::default();
        for (slot, is_used) in is_used.into_iter().enumerate() {
            let operand = match code.place(slot as Slot) {
                _ if !is_used => Operand::Unused,
                Place::Terminal(Op::Input(_)) => {
                    let note = comment(&vocabulary.inputs()[slot].meaning);
                    variables.add_input(
                        slot,
                        input_ids[slot].to_lowercase(),
                        note,
                        &experiment.robot,
                    )
                }
                Place::Terminal(op) => variables.add_terminal(op, vocabulary),
                Place::Temporary(number) => variables.add_temporary(number),
            };
            variables.operands.push(operand);
        }
        variables
    }

    fn add_input(&mut self, input: usize, id: String, note: String, robot: &Robot) -> Operand {
        match &robot.inputs[input] {
            InputKind::Range { sensor } => return self.add_range(&id, note, vec![*sensor]),
            InputKind::Minimum { sensors, .. } => {
                return self.add_range(&id, note, sensors.clone());
            }
            InputKind::Evidence { sensor } => self.evidence.push((id.clone(), *sensor)),
            InputKind::Proprioceptive(entry)
                if robot.proprioception[*entry].group == Some(InputGroup::Guard) =>
            {
                self.held = Some(id.clone());
                self.kept.push(Field {
                    id: id.clone(),
                    note: note.clone(),
                });
                return Operand::Field {
                    id,
                    note: Some(note),
                };
            }
            InputKind::Proprioceptive(entry) => {
                self.to_supply
                    .push((id.clone(), robot.proprioception[*entry].to_supply));
            }
        }
        self.given.push(Field {
            id: id.clone(),
            note: note.clone(),
        });
        self.given_inputs.push(input);
        Operand::Field {
            id,
            note: Some(note),
        }
    }

    fn add_range(&mut self, id: &str, note: String, sensors: Vec<usize>) -> Operand {
        let id = format!("range_{id}");
        self.ranges.push(Range {
            id: id.clone(),
            note: note.clone(),
            sensors,
        });
        Operand::Range { id, note }
    }

    fn add_terminal(&mut self, op: Op, vocabulary: &Vocabulary) -> Operand {
        if let Some(value) = vocabulary.constant(op) {
            return Operand::Constant(value);
        }
        let name = vocabulary.name(op);
        let id = name.to_lowercase();
        match op {
            Op::Timer(_) => self.timers.push(id.clone()),
            Op::Random => self.uses_random = true,
            Op::Last => self.uses_last = true,
            _ => {}
        }
        let note = comment(&vocabulary.meaning(op).unwrap_or("a register".into()));
        self.kept.push(Field {
            id: id.clone(),
            note,
        });
        Operand::Field {
            id,
            note: Some(name),
        }
    }

    fn add_temporary(&mut self, number: u16) -> Operand {
        let id = format!("temporary_{number}");
        self.kept.push(Field {
            id: id.clone(),
            note: "a value in the middle of an expression".into(),
        });
        Operand::Field { id, note: None }
    }
}

fn mark_used(statements: &[Statement], is_used: &mut [bool]) {
    for statement in statements {
        match statement {
            Statement::If { a, b, branches } => {
                is_used[usize::from(*a)] = true;
                is_used[usize::from(*b)] = true;
                for branch in branches {
                    mark_used(branch, is_used);
                }
            }
            Statement::Assign(instruction) => {
                for slot in instruction.reads().chain(instruction.writes()) {
                    is_used[usize::from(slot)] = true;
                }
            }
            Statement::Drive { speed, turn, .. } => {
                is_used[usize::from(*speed)] = true;
                is_used[usize::from(*turn)] = true;
            }
            Statement::Steer { score, .. } => {
                for step in score {
                    if let ScoreStep::Slot(slot) = step {
                        is_used[usize::from(*slot)] = true;
                    }
                }
            }
            Statement::Act { .. } | Statement::Go(_) => {}
        }
    }
}
