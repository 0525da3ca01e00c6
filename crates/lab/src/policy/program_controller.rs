//! Lets compiled programs drive the simulator's robots.

use crate::experiment::Experiment;
use evorover_gp::{Code, Decision, Label, Machine, Op, Place, Program, Value, compile};
use evorover_sim::{Command, Controller, Observation};

/// An individual's trees, compiled for one experiment's robot.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    /// One for all the robots, or one for each.
    pub codes: Vec<Code>,
    /// Whether any tree reads each input.
    reads: Vec<bool>,
    /// Whether anything but the inputs decides what a pass does.
    has_memory: bool,
    uses_only_actions: bool,
}

impl Compiled {
    pub fn new(individual: &[Program], experiment: &Experiment) -> Self {
        let codes: Vec<Code> = individual
            .iter()
            .map(|tree| compile(tree, &experiment.vocabulary))
            .collect();
        let is_read = |input: usize| codes.iter().any(|code| code.is_read[input]);
        Self {
            reads: (0..experiment.robot.inputs.len()).map(is_read).collect(),
            has_memory: codes.iter().any(reads_memory),
            uses_only_actions: codes.iter().all(Code::uses_only_actions),
            codes,
        }
    }

    /// The code that one robot runs.
    pub fn code_of(&self, robot: usize) -> &Code {
        &self.codes[robot % self.codes.len()]
    }
}

fn reads_memory(code: &Code) -> bool {
    code.own_slots().any(|(slot, place)| {
        let is_memory = matches!(
            place,
            Place::Terminal(Op::Register(_) | Op::Timer(_) | Op::Last | Op::Random)
        );
        is_memory && code.is_read[usize::from(slot)]
    })
}

/// Runs one interpreter for each robot.
pub struct ProgramController<'a, Trail> {
    compiled: &'a Compiled,
    machines: Vec<Machine<'a>>,
    began_pass: bool,
    /// The first machine's state at the start of an earlier pass, to tell when it repeats.
    earlier_state: Vec<Value>,
    /// Is shown a robot's number and each instruction that it runs.
    trail: Trail,
}

impl<'a, Trail: FnMut(usize, Label)> ProgramController<'a, Trail> {
    /// `seeds` start each robot's `RAND`.
    pub fn new(compiled: &'a Compiled, seeds: impl Iterator<Item = u32>, trail: Trail) -> Self {
        let machines = seeds
            .enumerate()
            .map(|(robot, seed)| Machine::new(compiled.code_of(robot), seed));
        Self {
            compiled,
            machines: machines.collect(),
            began_pass: false,
            earlier_state: Vec::new(),
            trail,
        }
    }
}

impl<Trail: FnMut(usize, Label)> Controller for ProgramController<'_, Trail> {
    #[inline(always)]
    fn decide(&mut self, observation: Observation) -> Command {
        let robot = observation.robot();
        let machine = &mut self.machines[robot];
        observation.write_inputs(machine.values_mut());
        let step = machine.step(|label| (self.trail)(robot, label));
        self.began_pass = step.new_pass;
        match step.decision {
            Decision::Stand => Command::Stop,
            Decision::Motion(action) => Command::Action(action),
            Decision::Drive { speed, turn } => Command::Drive([speed, 0, turn / 100]),
            Decision::Steer { score } => {
                observation.steer_by(machine.score(score, observation.directions()))
            }
        }
    }

    fn reads(&self, input: usize) -> bool {
        self.compiled.reads[input]
    }

    fn steers(&self) -> bool {
        self.compiled
            .codes
            .iter()
            .any(|code| !code.scores.is_empty())
    }

    fn reads_direction(&self, terminal: usize) -> bool {
        self.compiled
            .codes
            .iter()
            .any(|code| code.reads_direction(terminal as u8))
    }

    fn uses_only_actions(&self) -> bool {
        self.compiled.uses_only_actions
    }

    #[inline(always)]
    fn is_holding(&self, robot: usize) -> bool {
        self.machines[robot].is_holding()
    }

    #[inline(always)]
    fn began_pass(&self) -> bool {
        self.began_pass
    }

    fn will_repeat(&mut self, asked_last_pass: bool) -> bool {
        let machine = &self.machines[0];
        let is_as_before =
            || asked_last_pass && machine.state().eq(self.earlier_state.iter().copied());
        if !self.compiled.has_memory || is_as_before() {
            return true;
        }
        self.earlier_state.clear();
        self.earlier_state.extend(machine.state());
        false
    }
}
