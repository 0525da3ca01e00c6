//! The interpreter: runs [`Code`] up to its next action, and resumes there at a later step.

use super::score::{Scores, evaluate};
use super::{Code, END, Instruction, Label, Place, ScoreStep};
use crate::tree::{ONE, Op, Value};

/// What a program tells its robot to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// A whole pass over the tree reached no action.
    Stand,
    /// One of the robot's motions.
    Motion(u16),
    /// A velocity: thousandths of a unit, and of a degree to the left, in a second.
    Drive { speed: Value, turn: Value },
    /// Go the way that is best by this score. [`Machine::score`] evaluates it.
    Steer { score: u16 },
}

impl Decision {
    /// The motion, if it is one.
    pub fn motion(self) -> Option<u16> {
        if let Self::Motion(motion) = self {
            Some(motion)
        } else {
            None
        }
    }
}

/// What a program does in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub decision: Decision,
    /// Whether a pass over the tree began in this step.
    pub new_pass: bool,
}

/// One robot's running program.
#[derive(Clone, Debug)]
pub struct Machine<'a> {
    instructions: &'a [Instruction],
    scores: &'a [Vec<ScoreStep>],
    /// Scratch space for evaluating them.
    score_stack: Vec<Scores>,
    /// Where each pass begins.
    entry: Label,
    /// The value of every slot.
    values: Vec<Value>,
    /// The slot of `LAST`, which is the first after the inputs.
    last_slot: usize,
    /// Where to go on once the latest motion is over. It is [`END`] between passes.
    resume: Label,
    /// For how many more steps the latest motion is held.
    steps_to_hold: u32,
    latest_motion: u16,
    /// Whether the program has a timer or `RAND`, which change at every step.
    needs_tick: bool,
    timer_slots: Vec<usize>,
    random_slot: Option<usize>,
    random_state: u32,
}

impl<'a> Machine<'a> {
    /// A machine at the start of `code`. `seed` starts the stream of `RAND`, and 0 counts as 1.
    pub fn new(code: &'a Code, seed: u32) -> Self {
        let mut timer_slots = Vec::new();
        let mut random_slot = None;
        for (slot, place) in code.own_slots() {
            match place {
                Place::Terminal(Op::Timer(_)) => timer_slots.push(usize::from(slot)),
                Place::Terminal(Op::Random) => random_slot = Some(usize::from(slot)),
                _ => {}
            }
        }

        let inputs = std::iter::repeat_n(0, code.inputs);
        Self {
            instructions: &code.instructions,
            scores: &code.scores,
            score_stack: vec![
                Scores::default();
                code.scores.iter().map(Vec::len).max().unwrap_or(0)
            ],
            entry: code.entry,
            values: inputs.chain(code.initial.iter().copied()).collect(),
            last_slot: code.inputs,
            resume: END,
            steps_to_hold: 0,
            latest_motion: 0,
            needs_tick: !timer_slots.is_empty() || random_slot.is_some(),
            timer_slots,
            random_slot,
            random_state: seed.max(1),
        }
    }

    /// The value of every slot. The inputs come first, and the caller writes them before each step.
    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [Value] {
        &mut self.values
    }

    /// Whether the next step only continues the latest motion, and so reads no input.
    #[inline(always)]
    pub fn is_holding(&self) -> bool {
        self.steps_to_hold > 0
    }

    /// Decides one step. `watch` is called with the label of each instruction that runs.
    #[inline(always)]
    pub fn step(&mut self, watch: impl FnMut(Label)) -> Step {
        if self.needs_tick {
            self.tick();
        }

        if self.is_holding() {
            self.steps_to_hold -= 1;
            return Step {
                decision: Decision::Motion(self.latest_motion),
                new_pass: false,
            };
        }
        self.run_to_action(watch)
    }

    /// Each direction's score, given a row for each direction terminal.
    #[inline(always)]
    pub fn score(&mut self, score: u16, terminals: &[Scores]) -> &Scores {
        let steps = &self.scores[usize::from(score)];
        evaluate(steps, &self.values, terminals, &mut self.score_stack)
    }

    /// Advances the timers, and draws this step's `RAND`.
    #[inline(always)]
    fn tick(&mut self) {
        let values = self.values.as_mut_slice();
        for &slot in &self.timer_slots {
            values[slot] = values[slot].saturating_add(ONE);
        }

        if let Some(slot) = self.random_slot {
            self.random_state = xorshift32(self.random_state);
            // The top 16 bits are a fraction of one.
            let fraction = self.random_state >> 16;
            values[slot] = ((fraction * ONE as u32) >> 16) as Value;
        }
    }

    /// Runs until an action, or until a pass that began in this step ends without one.
    #[inline(always)]
    fn run_to_action(&mut self, mut watch: impl FnMut(Label)) -> Step {
        let instructions = self.instructions;
        let values = self.values.as_mut_slice();
        let mut new_pass = self.resume == END;
        let mut label = if new_pass { self.entry } else { self.resume };

        // Nearly all instructions are branches and actions, so those are tested for first.
        loop {
            watch(label);
            let instruction = &instructions[label as usize];

            if let Instruction::Branch { a, b, to } = instruction {
                label = branch(values[usize::from(*a)], values[usize::from(*b)], to);
            } else if let Instruction::Act {
                motion,
                steps,
                next,
            } = *instruction
            {
                self.resume = next;
                self.latest_motion = motion;
                self.steps_to_hold = steps - 1;
                values[self.last_slot] = (Value::from(motion) + 1) * ONE;
                let decision = Decision::Motion(motion);
                return Step { decision, new_pass };
            } else if let Some(next) = assign(instruction, values) {
                label = next;
            } else if let Some((decision, next)) = drive_or_steer(instruction, values) {
                self.resume = next;
                return Step { decision, new_pass };
            } else if new_pass {
                // A whole pass has ended without an action, which costs the robot a step.
                self.resume = END;
                let decision = Decision::Stand;
                return Step { decision, new_pass };
            } else {
                // An earlier step's pass has ended, and the next begins at once.
                new_pass = true;
                label = self.entry;
            }
        }
    }

    /// Everything besides the inputs that later steps depend on. If it recurs with the same inputs,
    /// the program is repeating itself.
    pub fn state(&self) -> impl Iterator<Item = Value> {
        let memory = self.values[self.last_slot..].iter().copied();
        memory.chain([
            self.resume as Value,
            self.steps_to_hold as Value,
            self.random_state as Value,
        ])
    }
}

/// The label that a `Branch` goes to.
#[inline(always)]
fn branch(a: Value, b: Value, &[then, otherwise]: &[Label; 2]) -> Label {
    if a <= b {
        then
    } else {
        // This keeps a real branch, which the processor can predict. With a conditional move, every
        // later step would have to wait for the sensor readings.
        std::hint::black_box(());
        otherwise
    }
}

/// Runs a `Compute` or a `Copy`, and returns the label after it. Any other gives `None`.
#[inline(always)]
fn assign(instruction: &Instruction, values: &mut [Value]) -> Option<Label> {
    match *instruction {
        Instruction::Compute {
            op,
            into,
            a,
            b,
            next,
        } => {
            values[usize::from(into)] = op.apply(values[usize::from(a)], values[usize::from(b)]);
            Some(next)
        }
        Instruction::Copy { into, from, next } => {
            values[usize::from(into)] = values[usize::from(from)];
            Some(next)
        }
        _ => None,
    }
}

/// The decision of a `Drive` or a `Steer`, and the label after it. Any other gives `None`.
#[inline(always)]
fn drive_or_steer(instruction: &Instruction, values: &[Value]) -> Option<(Decision, Label)> {
    match *instruction {
        Instruction::Drive { speed, turn, next } => {
            let [speed, turn] = [speed, turn].map(|slot| values[usize::from(slot)]);
            Some((Decision::Drive { speed, turn }, next))
        }
        Instruction::Steer { score, next } => Some((Decision::Steer { score }, next)),
        _ => None,
    }
}

/// Marsaglia's generator, which is small enough for every export target. `state` must not be 0.
fn xorshift32(mut state: u32) -> u32 {
    state ^= state << 13;
    state ^= state >> 17;
    state ^ (state << 5)
}
