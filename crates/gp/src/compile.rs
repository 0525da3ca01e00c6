//! Trees into [`Code`]. Each function takes the label to continue at and returns the label to start at, so code is
//! laid down backwards, no jumps are needed, and a value that nothing uses is never computed.

use crate::arithmetic::Arithmetic;
use crate::code::{Code, END, Instruction, Label, Place, Slot};
use crate::op::Op;
use crate::program::Program;
use crate::vocabulary::Vocabulary;
use std::collections::HashMap;

struct Compiler<'a> {
    program: &'a Program,
    vocabulary: &'a Vocabulary,
    /// How many of the nodes before each position have an effect.
    effects_before: Vec<u32>,
    /// The slots of constants and the like, once they are too many to search.
    index: HashMap<Place, Slot>,
    code: Code,
}

const ZERO: Place = Place::Terminal(Op::Constant(0));
const SEARCHED_PLACES: usize = 32;

pub fn compile(program: &Program, vocabulary: &Vocabulary) -> Code {
    let mut effects_before = Vec::with_capacity(program.size() + 1);
    let mut count = 0;
    effects_before.push(0);
    effects_before.extend(program.nodes().iter().map(|node| {
        count += u32::from(node.op.has_effect());
        count
    }));
    let code = Code {
        instructions: Vec::with_capacity(program.size() / 2 + 2),
        origins: Vec::with_capacity(program.size() / 2 + 2),
        entry: END,
        inputs: vocabulary.inputs().len(),
        places: Vec::with_capacity(8),
        initial: Vec::with_capacity(8),
        is_read: Vec::with_capacity(vocabulary.inputs().len() + 8),
    };
    let mut compiler = Compiler {
        program,
        vocabulary,
        effects_before,
        index: HashMap::new(),
        code,
    };
    compiler.code.is_read.resize(compiler.code.inputs, false);
    compiler.emit(0, Instruction::End);
    compiler.slot(Place::Terminal(Op::Last));
    compiler.code.entry = compiler.effects(0, 0, END);
    compiler.code
}

/// In these functions `at` is a node, and temporaries from `free` up may be overwritten.
impl Compiler<'_> {
    fn op(&self, at: usize) -> Op {
        self.program.nodes()[at].op
    }

    fn after(&self, at: usize) -> usize {
        at + self.program.nodes()[at].len as usize
    }

    fn args<const N: usize>(&self, at: usize) -> [usize; N] {
        let mut args = [at + 1; N];
        for i in 1..N {
            args[i] = self.after(args[i - 1]);
        }
        args
    }

    fn is_pure(&self, at: usize) -> bool {
        self.effects_before[self.after(at)] == self.effects_before[at]
    }

    fn emit(&mut self, at: usize, instruction: Instruction) -> Label {
        self.code.instructions.push(instruction);
        self.code.origins.push(at as u32);
        self.code.instructions.len() as Label - 1
    }

    fn slot(&mut self, place: Place) -> Slot {
        if let Place::Terminal(Op::Input(i)) = place {
            return i;
        }
        let (inputs, places) = (self.code.inputs, &self.code.places);
        if let Some(i) = places
            .iter()
            .take(SEARCHED_PLACES)
            .position(|&known| known == place)
        {
            return (inputs + i) as Slot;
        }
        let new = (inputs + places.len()) as Slot;
        let slot = if places.len() < SEARCHED_PLACES {
            new
        } else {
            *self.index.entry(place).or_insert(new)
        };
        if slot == new {
            self.code.places.push(place);
            self.code.is_read.push(false);
            self.code.initial.push(self.constant(place).unwrap_or(0));
        }
        slot
    }

    fn read(&mut self, place: Place) -> Slot {
        let slot = self.slot(place);
        self.code.is_read[usize::from(slot)] = true;
        slot
    }

    fn constant(&self, place: Place) -> Option<i32> {
        match place {
            Place::Terminal(op) => self.vocabulary.constant(op),
            Place::Temporary(_) => None,
        }
    }

    /// Where the node's value already is once its effects have run, if it needs no computing.
    fn resting_place(&self, mut at: usize) -> Option<Place> {
        while self.op(at) == Op::Sequence {
            at = self.after(at + 1);
        }
        match self.op(at) {
            // Most actions return 0, so sums with one are common.
            Op::Arithmetic(Arithmetic::Add) => {
                let [a, b] = self.args(at);
                match (self.resting_place(a)?, self.resting_place(b)?) {
                    (ZERO, place) => Some(place),
                    (place, ZERO) if self.is_pure(b) || self.constant(place).is_some() => {
                        Some(place)
                    }
                    _ => None,
                }
            }
            Op::IfLte | Op::Arithmetic(_) => None,
            Op::Set(register) => Some(Place::Terminal(Op::Register(register))),
            Op::Reset(_) => Some(ZERO),
            Op::Action(i) => Some(
                self.vocabulary.actions()[usize::from(i)]
                    .returns
                    .map_or(ZERO, |i| Place::Terminal(Op::Input(i))),
            ),
            op => Some(Place::Terminal(op)),
        }
    }

    /// Runs the node for its effects alone.
    fn effects(&mut self, at: usize, free: u16, next: Label) -> Label {
        if self.is_pure(at) {
            return next;
        }
        match self.op(at) {
            Op::Action(i) => {
                let action = &self.vocabulary.actions()[usize::from(i)];
                self.emit(
                    at,
                    Instruction::Act {
                        motion: action.motion,
                        steps: action.steps,
                        next,
                    },
                )
            }
            Op::Reset(timer) => self.copy(at, Place::Terminal(Op::Timer(timer)), ZERO, next),
            Op::Set(register) => {
                self.value(at + 1, Place::Terminal(Op::Register(register)), free, next)
            }
            Op::IfLte => self.choose(at, free, |compiler, branch| {
                compiler.effects(branch, free, next)
            }),
            _ => self.both_effects(self.args(at), free, next),
        }
    }

    fn both_effects(&mut self, [a, b]: [usize; 2], free: u16, next: Label) -> Label {
        let second = self.effects(b, free, next);
        self.effects(a, free, second)
    }

    fn copy(&mut self, at: usize, into: Place, from: Place, next: Label) -> Label {
        if into == from {
            return next;
        }
        let (into, from) = (self.slot(into), self.read(from));
        self.emit(at, Instruction::Copy { into, from, next })
    }

    /// Runs the node, and leaves its value in `into`. A register is written as the very last thing.
    fn value(&mut self, at: usize, into: Place, free: u16, next: Label) -> Label {
        if let Some(from) = self.resting_place(at) {
            let copy = self.copy(at, into, from, next);
            return self.effects(at, free, copy);
        }
        let (op, [a, b]) = (self.op(at), self.args(at));
        let adds_nothing =
            |node| op == Op::Arithmetic(Arithmetic::Add) && self.resting_place(node) == Some(ZERO);
        match (op, into) {
            (Op::IfLte, _) => self.choose(at, free, |compiler, branch| {
                compiler.value(branch, into, free, next)
            }),
            (_, Place::Temporary(held)) if adds_nothing(b) => {
                let second = self.effects(b, free.max(held + 1), next);
                self.value(a, into, free, second)
            }
            (Op::Arithmetic(op), _) if !adds_nothing(a) => {
                let into = self.slot(into);
                self.with_operands(at, [a, b], free, |a, b| Instruction::Compute {
                    op,
                    into,
                    a,
                    b,
                    next,
                })
            }
            _ => {
                let second = self.value(b, into, free, next);
                self.effects(a, free, second)
            }
        }
    }

    /// An `IFLTE` whose branches `branch` compiles.
    fn choose(
        &mut self,
        at: usize,
        free: u16,
        mut branch: impl FnMut(&mut Self, usize) -> Label,
    ) -> Label {
        let [a, b, then, otherwise] = self.args(at);
        match self.outcome(a, b) {
            Some(holds) => {
                let taken = branch(self, if holds { then } else { otherwise });
                self.both_effects([a, b], free, taken)
            }
            None => {
                let (otherwise, then) = (branch(self, otherwise), branch(self, then));
                self.compare(at, [a, b], free, [then, otherwise])
            }
        }
    }

    /// Whether a <= b, where that is the same whatever the robot senses.
    fn outcome(&self, a: usize, b: usize) -> Option<bool> {
        let (Place::Terminal(x), Place::Terminal(y)) =
            (self.resting_place(a)?, self.resting_place(b)?)
        else {
            return None;
        };
        let ((x_low, x_high), (y_low, y_high)) =
            (self.vocabulary.bounds(x), self.vocabulary.bounds(y));
        if x_high <= y_low || (x == y && self.is_pure(b)) {
            Some(true)
        } else {
            (x_low > y_high).then_some(false)
        }
    }

    fn compare(&mut self, at: usize, [a, b]: [usize; 2], free: u16, to: [Label; 2]) -> Label {
        if to[0] == to[1] {
            return self.both_effects([a, b], free, to[0]);
        }
        // Comparing inside each branch of a nested `IFLTE` saves storing its value.
        let is_plain_leaf = |node| self.op(node).arity() == 0 && self.is_pure(node);
        if self.op(a) == Op::IfLte && is_plain_leaf(b) {
            return self.choose(a, free, |compiler, branch| {
                compiler.compare(at, [branch, b], free, to)
            });
        }
        if self.op(b) == Op::IfLte && is_plain_leaf(a) && self.is_pure(b) {
            return self.choose(b, free, |compiler, branch| {
                compiler.compare(at, [a, branch], free, to)
            });
        }
        self.with_operands(at, [a, b], free, |a, b| Instruction::Branch { a, b, to })
    }

    /// Evaluates two nodes in order, then runs one instruction on their values.
    fn with_operands(
        &mut self,
        at: usize,
        [a, b]: [usize; 2],
        free: u16,
        make: impl FnOnce(Slot, Slot) -> Instruction,
    ) -> Label {
        // A reading that is held across an action keeps its old value, so it must be copied.
        let rests_a = self
            .resting_place(a)
            .filter(|&place| self.is_pure(b) || self.constant(place).is_some());
        let rests_b = self.resting_place(b);
        let free_b = free + u16::from(rests_a.is_none());
        let (place_a, place_b) = (
            rests_a.unwrap_or(Place::Temporary(free)),
            rests_b.unwrap_or(Place::Temporary(free_b)),
        );
        let instruction = make(self.read(place_a), self.read(place_b));
        let last = self.emit(at, instruction);
        let second = if rests_b.is_some() {
            self.effects(b, free_b, last)
        } else {
            self.value(b, place_b, free_b, last)
        };
        if rests_a.is_some() {
            self.effects(a, free, second)
        } else {
            self.value(a, place_a, free, second)
        }
    }
}
