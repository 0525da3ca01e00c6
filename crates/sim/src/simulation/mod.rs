//! One episode as a value that its caller steps.
//!
//! A step has four phases, always in this order:
//!
//! 1. **Sense.** Every robot takes its readings.
//! 2. **Decide.** The caller, or a [`Controller`], gives each robot a command. The robot's limits
//!    and its guard cut that down.
//! 3. **Move.** The robots move one after another, in the team's order.
//! 4. **Score.** The task credits what the moves reached. Mapping has its points from phase 1.
//!
//! [`Simulation`] lets you own the loop. [`Episode::run`] owns it for you, and is quicker since it
//! can skip what a controller never reads. Both run the same phases, which are in `state`.

mod controller;
mod cycle;
mod episode;
mod movement;
mod outcome;
mod overlap;
mod rig;
mod state;

pub use controller::Controller;
pub use episode::{Episode, StepRecord};
pub use outcome::Outcome;
pub use rig::OnboardRecord;

use crate::geometry::Pose;
use crate::robot::Command;
use crate::sensors::{GroundTruth, Observation};
use crate::simd::AnyTeam;
use crate::task::TaskInstance;
use fearless_simd::{Level, dispatch};
use state::State;
use std::sync::Arc;

/// The longest episode.
pub const MAX_STEPS: u32 = 10_000_000;

/// A team in the middle of an episode.
///
/// Call [`observe`](Self::observe) and [`step`](Self::step) by turns until it
/// [`is_over`](Self::is_over). The front page of the `evorover` crate has an example.
pub struct Simulation {
    instance: Arc<TaskInstance>,
    state: Box<State<AnyTeam>>,
    level: Level,
    /// Whether the sense phase of the coming step has been done.
    has_sensed: bool,
}

impl Simulation {
    /// An episode of at most `steps` steps. `seed` picks its noise.
    pub fn new(instance: &Arc<TaskInstance>, starts: &[Pose], steps: u32, seed: u64) -> Self {
        Self::of(Episode {
            instance,
            starts,
            steps,
            seed,
            mismatch: instance.world.robot.model.mismatch,
            measure_overlap: false,
            level: Level::new(),
        })
    }

    pub fn of(episode: Episode) -> Self {
        // A closure makes no promises, so everything is worked out.
        let any_controller = |_: Observation| Command::Stop;
        Self {
            instance: episode.instance.clone(),
            state: Box::new(State::new(&episode, &any_controller, true)),
            level: episode.level,
            has_sensed: false,
        }
    }

    /// Whether the steps have run out, every robot has crashed, or the task is done.
    pub fn is_over(&self) -> bool {
        self.state.is_over()
    }

    /// The steps taken so far.
    pub fn steps_taken(&self) -> u32 {
        self.state.step
    }

    /// What each robot senses now, in the team's order. It is the same until the next step.
    pub fn observe(&mut self) -> impl ExactSizeIterator<Item = Observation<'_>> {
        self.sense();
        (0..self.state.robots()).map(|robot| self.state.observation(&self.instance, robot))
    }

    /// The truth about one robot now. It is for planners and pictures: no real robot knows it.
    pub fn ground_truth(&mut self, robot: usize) -> GroundTruth {
        self.sense();
        let mut truth = GroundTruth::default();
        dispatch!(self.level, simd => self.state.ground_truth(simd, &self.instance, robot, &mut truth));
        truth
    }

    /// Whether a collision has ended one robot's episode. Its commands are then ignored.
    pub fn has_crashed(&self, robot: usize) -> bool {
        self.state.bodies()[robot].halted
    }

    /// Moves each robot by its command, and scores the moves. It does nothing once the episode is over.
    ///
    /// # Panics
    ///
    /// Unless there is one command for each robot, and each action is one that the robot has.
    pub fn step(&mut self, commands: &[Command]) {
        assert_eq!(
            commands.len(),
            self.state.robots(),
            "there must be one command for each robot"
        );
        if self.is_over() {
            return;
        }
        self.sense();
        for (robot, &command) in commands.iter().enumerate() {
            if !self.has_crashed(robot) {
                self.state.obey(&self.instance, robot, command);
            }
        }
        dispatch!(self.level, simd => self.state.move_and_score(simd, &self.instance, commands));
        self.has_sensed = false;
    }

    /// The share of the task's targets that have been reached so far.
    pub fn score(&mut self) -> f64 {
        dispatch!(self.level, simd => self.state.task.catch_up(simd, &self.instance.targets));
        self.state.task.gains().len() as f64 / self.instance.targets.positions().len() as f64
    }

    /// What the episode came to.
    pub fn outcome(self) -> Outcome {
        dispatch!(self.level, simd => self.state.into_outcome(simd, &self.instance))
    }

    fn sense(&mut self) {
        if !self.has_sensed {
            dispatch!(self.level, simd => self.state.sense(simd, &self.instance, |_| true));
            self.state.sense_onboard(&self.instance);
            self.has_sensed = true;
        }
    }
}
