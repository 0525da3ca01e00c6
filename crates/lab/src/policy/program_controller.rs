//! Where programs meet the simulator.

use crate::experiment::{Case, Experiment};
use crate::policy::Policy;
use evorover_gp::{Code, Label, Machine, Op, Place, Program, Value, compile};
use evorover_sim::{Controller, Decision, Episode, Frontier, Outcome, Watch, mix};

/// A team's trees, compiled.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    pub codes: Vec<Code>,
    /// Whether any tree reads each input.
    reads: Vec<bool>,
    /// Whether nothing but the inputs decides what a pass does.
    forgetful: bool,
}

impl Compiled {
    pub fn new(team: &[Program], experiment: &Experiment) -> Self {
        let codes: Vec<Code> = team
            .iter()
            .map(|tree| compile(tree, &experiment.vocabulary))
            .collect();
        let (mut reads, mut forgetful) = (vec![false; experiment.robot.inputs.len()], true);
        for code in &codes {
            reads
                .iter_mut()
                .zip(&code.is_read)
                .for_each(|(any, this)| *any |= this);
            let remembers = |place| {
                matches!(
                    place,
                    Place::Terminal(Op::Register(_) | Op::Timer(_) | Op::Last | Op::Random)
                )
            };
            forgetful &= !code
                .own_slots()
                .any(|(slot, place)| code.is_read[usize::from(slot)] && remembers(place));
        }
        Self {
            codes,
            reads,
            forgetful,
        }
    }
}

/// Runs one machine for each robot. `trail` is shown each instruction that a robot runs.
struct Pilot<'a, T> {
    compiled: &'a Compiled,
    machines: Vec<Machine<'a>>,
    remembered: Vec<Value>,
    trail: T,
}

impl Case {
    /// What starts one robot's `RAND`.
    pub fn random_seed(&self, robot: usize) -> u32 {
        (mix(self.seed ^ robot as u64) as u32).max(1)
    }

    fn episode(&self, steps: u32, measure_overlap: bool) -> Episode<'_> {
        Episode {
            world: &self.instance.world,
            course: &self.instance.targets,
            starts: &self.starts,
            steps,
            seed: self.seed,
            measure_overlap,
        }
    }

    fn pilot<'a, T>(&self, compiled: &'a Compiled, trail: T) -> Pilot<'a, T> {
        let machine = |robot| {
            Machine::new(
                &compiled.codes[robot % compiled.codes.len()],
                self.random_seed(robot),
            )
        };
        Pilot {
            compiled,
            machines: (0..self.starts.len()).map(machine).collect(),
            remembered: Vec::new(),
            trail,
        }
    }

    /// Runs the first `steps` steps at full speed.
    pub fn run(
        &self,
        experiment: &Experiment,
        compiled: &Compiled,
        steps: u32,
        measure_overlap: bool,
    ) -> Outcome {
        self.episode(steps, measure_overlap).run(
            experiment.level,
            &mut self.pilot(compiled, |_, _| {}),
            (),
        )
    }

    /// Runs the whole episode, showing `watch` every step and `trail` every instruction of each robot before it.
    pub fn watch(
        &self,
        experiment: &Experiment,
        policy: &Policy,
        watch: &mut Watch,
        trail: &mut dyn FnMut(usize, Label),
    ) -> Outcome {
        let mut run = |controller: &mut dyn Controller| {
            self.episode(self.steps, true)
                .run(experiment.level, controller, &mut *watch)
        };
        match policy {
            Policy::Trees(team) => run(&mut self.pilot(&Compiled::new(team, experiment), trail)),
            Policy::Frontier => run(&mut Frontier::new(
                &self.instance.world,
                &experiment.task,
                self.starts.len(),
            )),
        }
    }
}

impl<T: FnMut(usize, Label)> Controller for Pilot<'_, T> {
    fn reads(&self) -> &[bool] {
        &self.compiled.reads
    }

    #[inline(always)]
    fn inputs(&mut self, robot: usize) -> &mut [Value] {
        &mut self.machines[robot].values_mut()[..self.compiled.reads.len()]
    }

    #[inline(always)]
    fn is_holding(&self, robot: usize) -> bool {
        self.machines[robot].is_holding()
    }

    #[inline(always)]
    fn decide(&mut self, robot: usize) -> Decision {
        let step = self.machines[robot].step(|label| (self.trail)(robot, label));
        Decision {
            motion: step.motion,
            new_pass: step.new_pass,
        }
    }

    fn repeats(&mut self, again: bool) -> bool {
        if self.compiled.forgetful
            || (again && self.machines[0].state().eq(self.remembered.iter().copied()))
        {
            return true;
        }
        self.remembered.clear();
        self.remembered.extend(self.machines[0].state());
        false
    }
}
