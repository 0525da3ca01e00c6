//! Ends an episode early once its robot is sure to repeat itself.
//!
//! With no noise and no teammate, a robot that begins a pass over its program exactly as it began
//! the last one will do so for ever. It can reach nothing new, so the rest need not be simulated.
//! This spares Koza's search about a fifth of its steps.

use super::controller::Controller;
use super::episode::Episode;
use super::state::State;
use crate::robot::InputKind;
use crate::simd::TeamShape;
use glam::Vec2;

/// All that a deterministic robot's inputs and moves depend on.
#[derive(Clone, Copy, PartialEq)]
struct Situation {
    position: Vec2,
    heading_number: u32,
    facing: Vec2,
    bumped: bool,
    bumper: u8,
}

/// How the latest pass began.
#[derive(Clone, Copy)]
struct PassStart {
    situation: Situation,
    /// Whether the pass before it began in the same situation.
    is_repeat: bool,
    step: u32,
    collisions: u64,
}

pub struct CycleDetector {
    is_active: bool,
    latest: Option<PassStart>,
}

impl CycleDetector {
    #[inline(always)]
    pub fn new<C: Controller + ?Sized>(episode: &Episode, controller: &C) -> Self {
        let reads = |input| controller.reads(input);
        let robot = &episode.instance.world.robot;
        let has_memory = |(input, kind): (usize, &InputKind)| match *kind {
            InputKind::Evidence { .. } => reads(input),
            InputKind::Proprioceptive(entry) => {
                robot.proprioception[entry].has_memory && reads(input)
            }
            InputKind::Range { .. } | InputKind::Minimum { .. } => false,
        };
        // Noisy map points go on reaching new samples, even from the same place.
        let points_repeat =
            !episode.instance.targets.is_mapping() || robot.model.position_noise == 0.0;
        let is_active = episode.starts.len() == 1
            && robot.is_deterministic
            && !episode.is_realistic()
            && controller.uses_only_actions()
            && points_repeat
            && !robot.inputs.iter().enumerate().any(has_memory);
        Self {
            is_active,
            latest: None,
        }
    }

    /// Shortens the episode if the robot has entered a cycle. Call it after each decision.
    #[inline(always)]
    pub fn skip_repeats<T: TeamShape, C: Controller + ?Sized>(
        &mut self,
        state: &mut State<T>,
        controller: &mut C,
    ) {
        if !self.is_active || !controller.began_pass() {
            return;
        }
        let body = &state.bodies()[0];
        let situation = Situation {
            position: body.position,
            heading_number: body.heading_number,
            facing: body.facing,
            bumped: body.bumped,
            bumper: body.bumper,
        };
        let repeated = self.latest.filter(|latest| latest.situation == situation);
        self.latest = Some(PassStart {
            situation,
            is_repeat: repeated.is_some(),
            step: state.step,
            collisions: state.collisions,
        });

        if let Some(previous) = repeated
            && controller.will_repeat(previous.is_repeat)
        {
            self.is_active = false;
            skip_whole_passes(state, previous);
        }
    }
}

/// Counts the collisions of the passes that remain, without running them.
///
/// If a pass has collisions, the last part of one is still run, to tell how many fall within it.
#[inline(always)]
fn skip_whole_passes<T: TeamShape>(state: &mut State<T>, previous: PassStart) {
    let pass_length = state.step - previous.step;
    let pass_collisions = state.collisions - previous.collisions;
    let remaining = state.step_limit - state.step;
    let still_to_run = if pass_collisions > 0 {
        remaining % pass_length
    } else {
        0
    };

    state.collisions += pass_collisions * u64::from(remaining / pass_length);
    state.skipped_steps = remaining - still_to_run;
    state.step_limit = state.step + still_to_run;
}
