//! The meaning of a tree, as a plain recursive interpreter. The compiler is checked against it, so
//! it shares no code with the compiler.

use crate::fixtures::{RAND_SEED, Reading, vocabulary};
use evorover_gp::{ONE, Op, Program, Tree, Value, Vocabulary};

/// The motion that `program` takes at each of the readings.
pub fn motions(program: &Program, readings: &[Reading]) -> Vec<Option<u16>> {
    let mut interpreter = Interpreter {
        vocabulary: vocabulary(),
        readings,
        motions: Vec::new(),
        registers: [0; 2],
        timer_reset_step: -1,
        last: 0,
        random_state: RAND_SEED,
    };
    interpreter.draw_random();

    while interpreter.pass(program).is_some() {}
    interpreter.motions
}

/// Its methods return `None` once the readings have run out.
struct Interpreter<'a> {
    vocabulary: Vocabulary,
    readings: &'a [Reading],
    /// One for each step so far.
    motions: Vec<Option<u16>>,
    registers: [Value; 2],
    /// The step at which the one timer reads 0.
    timer_reset_step: i32,
    last: Value,
    random_state: u32,
}

impl Interpreter<'_> {
    /// The index of the current step.
    fn now(&self) -> usize {
        self.motions.len()
    }

    fn draw_random(&mut self) {
        self.random_state ^= self.random_state << 13;
        self.random_state ^= self.random_state >> 17;
        self.random_state ^= self.random_state << 5;
    }

    fn spend_step(&mut self, motion: Option<u16>) -> Option<()> {
        self.motions.push(motion);
        self.draw_random();
        (self.now() < self.readings.len()).then_some(())
    }

    /// Evaluates the whole tree once. That costs a step even if it reaches no action.
    fn pass(&mut self, program: &Program) -> Option<()> {
        let start = self.now();
        self.evaluate(program.root())?;
        if self.now() == start {
            self.spend_step(None)?;
        }
        Some(())
    }

    fn evaluate(&mut self, tree: Tree) -> Option<Value> {
        let args: Vec<Tree> = tree.args().collect();
        let value = match tree.op() {
            Op::IfLte => {
                let holds = self.evaluate(args[0])? <= self.evaluate(args[1])?;
                self.evaluate(if holds { args[2] } else { args[3] })?
            }
            Op::Sequence => {
                self.evaluate(args[0])?;
                self.evaluate(args[1])?
            }
            Op::Arithmetic(function) => {
                function.apply(self.evaluate(args[0])?, self.evaluate(args[1])?)
            }
            Op::Set(register) => {
                let value = self.evaluate(args[0])?;
                self.registers[usize::from(register)] = value;
                value
            }
            Op::Action(index) => self.act(index)?,
            Op::Reset(_) => {
                self.timer_reset_step = self.now() as i32;
                0
            }
            Op::Input(input) => self.read(input),
            Op::Register(register) => self.registers[usize::from(register)],
            Op::Timer(_) => (self.now() as i32 - self.timer_reset_step) * ONE,
            Op::Last => self.last,
            Op::Random => ((self.random_state >> 16) * 1000 / 65536) as Value,
            constant => self.vocabulary.constant(constant).unwrap(),
        };
        Some(value)
    }

    fn act(&mut self, index: u16) -> Option<Value> {
        let action = self.vocabulary.actions()[usize::from(index)].clone();
        for _ in 0..action.steps {
            self.spend_step(Some(action.motion))?;
        }

        self.last = (Value::from(action.motion) + 1) * ONE;
        Some(action.returns.map_or(0, |input| self.read(input)))
    }

    fn read(&self, input: u16) -> Value {
        self.readings[self.now()][usize::from(input)]
    }
}
