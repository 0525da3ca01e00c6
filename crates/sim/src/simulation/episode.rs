//! Runs a whole episode under a [`Controller`].

use super::controller::Controller;
use super::cycle::CycleDetector;
use super::outcome::Outcome;
use super::rig::OnboardRecord;
use super::state::State;
use crate::geometry::Pose;
use crate::robot::{Command, InputGroup, Mismatch};
use crate::sensors::GroundTruth;
use crate::simd::{AnyTeam, ItoTeam, KozaRobot, TeamShape, TeamVec, for_each};
use crate::spatial::HEADING_STEP;
use crate::task::TaskInstance;
use fearless_simd::{Level, Simd, dispatch};
use std::sync::Arc;

/// Everything that decides an episode, apart from what drives the robots.
#[derive(Clone, Copy)]
pub struct Episode<'a> {
    pub instance: &'a Arc<TaskInstance>,
    /// A pose for each robot.
    pub starts: &'a [Pose],
    /// The most steps.
    pub steps: u32,
    /// Picks the noise.
    pub seed: u64,
    /// How the robots differ from their model. Its speed must be within the model's own mismatch
    /// and variation.
    pub mismatch: Mismatch,
    /// Whether to work out [`Outcome::overlap`].
    pub measure_overlap: bool,
    /// The instruction set. It changes no result.
    pub level: Level,
}

/// One robot in one step of a watched episode, once it has decided and before it moves.
pub struct StepRecord<'a> {
    /// Counted from 0.
    pub step: u32,
    pub robot: usize,
    pub truth: &'a GroundTruth,
    /// All its inputs, as its controller saw them.
    pub inputs: &'a [i32],
    pub command: Command,
    pub onboard: &'a OnboardRecord,
}

/// A function that is shown each step, with scratch space for what it is shown.
struct Watcher<'a> {
    show: &'a mut dyn FnMut(StepRecord),
    truth: GroundTruth,
    inputs: Vec<i32>,
}

impl Episode<'_> {
    /// Runs the episode as quickly as can be.
    pub fn run<C: Controller>(&self, controller: &mut C) -> Outcome {
        if controller.needs_ground_truth() {
            return self.watch(controller, &mut |_| {});
        }
        let is_plain = self.is_plain(controller);
        if is_plain && self.has_shape::<ItoTeam>() {
            dispatch!(self.level, simd => self.run_loop::<_, ItoTeam, C>(simd, controller, None))
        } else if is_plain && self.has_shape::<KozaRobot>() {
            dispatch!(self.level, simd => self.run_loop::<_, KozaRobot, C>(simd, controller, None))
        } else {
            dispatch!(self.level, simd => self.run_loop::<_, AnyTeam, C>(simd, controller, None))
        }
    }

    /// Runs the episode, and shows each robot's every step. The outcome is that of [`Self::run`].
    pub fn watch(
        &self,
        controller: &mut dyn Controller,
        show: &mut dyn FnMut(StepRecord),
    ) -> Outcome {
        let inputs = vec![0; self.instance.world.robot.inputs.len()];
        let watcher = Watcher {
            show,
            truth: GroundTruth::default(),
            inputs,
        };
        dispatch!(self.level, simd => self.run_loop::<_, AnyTeam, _>(simd, controller, Some(watcher)))
    }

    /// The step loop. With `None` for the watcher, all that serves one compiles away.
    #[inline(always)]
    fn run_loop<S: Simd, T: TeamShape, C: Controller + ?Sized>(
        &self,
        simd: S,
        controller: &mut C,
        mut watcher: Option<Watcher>,
    ) -> Outcome {
        let instance = &**self.instance;
        let is_watched = watcher.is_some();
        let mut state = State::<T>::new(self, controller, is_watched);
        let mut cycles = CycleDetector::new(self, controller);
        let robots = state.robots();
        let mut commands = TeamVec::<Command, T>::new(Command::Stop, robots);

        while !state.is_over() {
            state.sense(simd, instance, |robot| !controller.is_holding(robot));
            state.sense_onboard(instance);

            for_each::<T>(
                robots,
                #[inline(always)]
                |robot| {
                    if state.bodies()[robot].halted {
                        return;
                    }
                    if let Some(watcher) = &mut watcher {
                        state.ground_truth(simd, instance, robot, &mut watcher.truth);
                        controller.reveal(robot, &watcher.truth);
                    }
                    commands[robot] = controller.decide(state.observation(instance, robot));
                    state.obey(instance, robot, commands[robot]);
                    if robots == 1 {
                        cycles.skip_repeats(&mut state, controller);
                    }
                    if let Some(watcher) = &mut watcher
                        && !state.is_over()
                    {
                        watcher.show(&state, instance, robot, commands[robot]);
                    }
                },
            );

            // Skipping repeats may have ended the episode.
            if robots == 1 && state.is_over() {
                break;
            }
            state.move_and_score(simd, instance, &commands[..robots]);
        }
        state.into_outcome(simd, instance)
    }

    /// Whether the bodies do anything but carry out each command at once.
    pub(super) fn has_dynamics(&self) -> bool {
        self.instance.world.robot.model.has_dynamics() || self.mismatch != Mismatch::default()
    }

    pub(super) fn is_realistic(&self) -> bool {
        self.has_dynamics() || self.instance.world.robot.is_realistic()
    }

    /// Whether neither the robot nor its controller needs more than the papers' did.
    fn is_plain(&self, controller: &impl Controller) -> bool {
        let robot = &self.instance.world.robot;
        let first = robot.inputs.len() - robot.proprioception.len();
        let mut own_inputs = (first..).zip(&robot.proprioception);
        let reads_bumper = own_inputs.any(|(place, input)| {
            input.group == Some(InputGroup::BumpSides) && controller.reads(place)
        });
        controller.uses_only_actions() && !self.is_realistic() && !reads_bumper
    }

    fn has_shape<T: TeamShape>(&self) -> bool {
        self.is_discrete()
            && self.starts.len() == T::ROBOTS
            && self.instance.world.robot.model.sensors.len() == T::SENSORS
            && self.instance.targets.is_mapping() == T::IS_MAPPING
    }

    /// Whether the robots have bodies that the others can see and be blocked by.
    pub(super) fn robots_meet(&self) -> bool {
        self.starts.len() > 1 && self.instance.world.robot.model.radius > 0.0
    }

    /// Whether the episode starts on discrete headings. That index knows only of walls.
    pub(super) fn is_discrete(&self) -> bool {
        self.instance.world.discrete_headings.is_some()
            && !self.robots_meet()
            && !self.has_dynamics()
            && self
                .starts
                .iter()
                .all(|pose| pose.heading % HEADING_STEP == 0.0)
    }
}

impl Watcher<'_> {
    fn show<T: TeamShape>(
        &mut self,
        state: &State<T>,
        instance: &TaskInstance,
        robot: usize,
        command: Command,
    ) {
        state
            .observation(instance, robot)
            .write_inputs(&mut self.inputs);
        (self.show)(StepRecord {
            step: state.step,
            robot,
            truth: &self.truth,
            inputs: &self.inputs,
            onboard: state.rigs[robot]
                .record
                .as_ref()
                .expect("the episode is watched"),
            command,
        });
    }
}
