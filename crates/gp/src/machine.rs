//! The interpreter: runs [`Code`] up to its next action, and resumes there.

use crate::code::{Code, END, Instruction, Label, Place};
use crate::op::{ONE, Op, Value};

/// What a program does in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// `None` when a whole pass reached no action.
    pub motion: Option<u16>,
    /// Whether a pass over the tree began in this step.
    pub new_pass: bool,
}

/// One robot's running program.
#[derive(Clone, Debug)]
pub struct Machine<'a> {
    instructions: &'a [Instruction],
    entry: Label,
    values: Vec<Value>,
    last_slot: usize,
    resume: Label,
    /// Steps for which the latest motion is still to be held.
    hold: u32,
    motion: u16,
    ticks: bool,
    timers: Vec<usize>,
    random_slot: Option<usize>,
    random: u32,
}

/// Marsaglia's xorshift32, which is small enough for every export target. `state` must not be 0.
fn next_random(mut state: u32) -> u32 {
    state ^= state << 13;
    state ^= state >> 17;
    state ^ (state << 5)
}

impl<'a> Machine<'a> {
    /// `seed` starts the stream of `RAND`; 0 counts as 1.
    pub fn new(code: &'a Code, seed: u32) -> Self {
        let slots_of = |wanted: fn(Op) -> bool| {
            code.own_slots()
                .filter(move |s| matches!(s.1, Place::Terminal(op) if wanted(op)))
                .map(|s| usize::from(s.0))
        };
        let timers: Vec<usize> = slots_of(|op| matches!(op, Op::Timer(_))).collect();
        let random_slot = slots_of(|op| op == Op::Random).next();
        Self {
            instructions: &code.instructions,
            entry: code.entry,
            values: std::iter::repeat_n(0, code.inputs)
                .chain(code.initial.iter().copied())
                .collect(),
            last_slot: code.inputs,
            resume: END,
            hold: 0,
            motion: 0,
            ticks: !timers.is_empty() || random_slot.is_some(),
            timers,
            random_slot,
            random: seed.max(1),
        }
    }

    /// Every slot. The inputs come first, and are the caller's to write before each step.
    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [Value] {
        &mut self.values
    }

    /// Whether the next step only goes on with the latest motion, and so reads no input.
    #[inline(always)]
    pub fn is_holding(&self) -> bool {
        self.hold > 0
    }

    /// A step that shows `watch` each instruction that it runs.
    #[inline(always)]
    pub fn step(&mut self, mut watch: impl FnMut(Label)) -> Step {
        let (instructions, values) = (self.instructions, self.values.as_mut_slice());
        if self.ticks {
            for &timer in &self.timers {
                values[timer] = values[timer].saturating_add(ONE);
            }
            if let Some(slot) = self.random_slot {
                self.random = next_random(self.random);
                values[slot] = (((self.random >> 16) * ONE as u32) >> 16) as Value;
            }
        }
        if self.hold > 0 {
            self.hold -= 1;
            return Step {
                motion: Some(self.motion),
                new_pass: false,
            };
        }
        let mut new_pass = self.resume == END;
        let mut at = if new_pass { self.entry } else { self.resume };
        loop {
            watch(at);
            let instruction = &instructions[at as usize];
            if let &Instruction::Branch {
                a,
                b,
                to: [then, otherwise],
            } = instruction
            {
                if values[usize::from(a)] <= values[usize::from(b)] {
                    at = then;
                } else {
                    // This keeps a real branch. With a conditional move, every later step would wait for the readings.
                    std::hint::black_box(());
                    at = otherwise;
                }
                continue;
            }
            if let &Instruction::Act {
                motion,
                steps,
                next,
            } = instruction
            {
                (self.resume, self.motion, self.hold) = (next, motion, steps - 1);
                values[self.last_slot] = (Value::from(motion) + 1) * ONE;
                return Step {
                    motion: Some(motion),
                    new_pass,
                };
            }
            at = match *instruction {
                Instruction::Compute {
                    op,
                    into,
                    a,
                    b,
                    next,
                } => {
                    values[usize::from(into)] =
                        op.apply(values[usize::from(a)], values[usize::from(b)]);
                    next
                }
                Instruction::Copy { into, from, next } => {
                    values[usize::from(into)] = values[usize::from(from)];
                    next
                }
                _ if new_pass => {
                    self.resume = END;
                    return Step {
                        motion: None,
                        new_pass,
                    };
                }
                _ => {
                    new_pass = true;
                    self.entry
                }
            };
        }
    }

    /// Everything besides the inputs that later steps depend on, to tell when a program repeats itself.
    pub fn state(&self) -> impl Iterator<Item = Value> {
        self.values[self.last_slot..].iter().copied().chain([
            self.resume as Value,
            self.hold as Value,
            self.random as Value,
        ])
    }
}
