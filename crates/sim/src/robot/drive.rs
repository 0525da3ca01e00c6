//! The physics of a drive: how a body's velocity follows its commands.
//!
//! Errors are put into the velocity that the motors aim for, before any limit. So whatever the
//! noise, the poses keep within the robot's speeds and accelerations.

use super::{Mismatch, Model, OdometryKind, StepMotion, Velocity};
use crate::geometry::{fast_direction, wrap_degrees};
use crate::simd::Lanes;
use glam::Vec2;

/// A drive's limits in one episode, as amounts in one step. Angles are in degrees.
#[derive(Clone, Copy)]
pub struct Drive {
    /// What a commanded rate comes to in a step.
    per_command: f32,
    top_arc: f32,
    top_turn: f32,
    /// The farthest that a wheel can roll, and how far a degree of turn rolls it.
    top_wheel_arc: f32,
    arc_per_degree: f32,
    /// The most that each can change from one step to the next.
    arc_change: f32,
    turn_change: f32,
    /// The share of the way to its target that the velocity would go in a step.
    response: f32,
    noise: f32,
    slip: f32,
    /// The deviation of the true heading after one unit of travel, and of the odometry's.
    veer: f32,
    pub odometry_drift: f32,
    slides_through_turns: bool,
}

/// A body's velocity, as what it would do in one step.
#[derive(Clone, Copy, Default)]
pub struct Momentum {
    /// Ahead and to the left.
    pub arc: Vec2,
    turn: f32,
}

/// What one step comes to.
pub struct Travel {
    pub motion: StepMotion,
    /// The share of the wheels' travel that moved the body.
    pub grip: f32,
}

impl Drive {
    pub fn new(model: &Model, mismatch: Mismatch) -> Self {
        let period = model.period;
        let in_step = |rate: f64| (rate * period * mismatch.speed) as f32;
        let change =
            |limit: Option<f64>| limit.map_or(f32::MAX, |limit| (limit * period * period) as f32);
        let drift = (model.drift * mismatch.drift) as f32;
        let is_measured = model.odometry == Some(OdometryKind::Measured);
        let wheels = model.wheels();
        Self {
            per_command: in_step(1.0),
            top_arc: in_step(model.top_speed()),
            top_turn: in_step(model.top_turn_rate()),
            top_wheel_arc: wheels.map_or(f32::MAX, |wheels| in_step(wheels.top_speed)),
            arc_per_degree: wheels.map_or(0.0, |wheels| wheels.outer_speed(0.0, 1.0) as f32),
            arc_change: change(model.max_acceleration),
            turn_change: change(model.max_turn_acceleration),
            response: model.response() as f32,
            noise: model.motion_noise as f32,
            slip: mismatch.slip as f32,
            veer: if is_measured { 0.0 } else { drift },
            odometry_drift: if is_measured { drift } else { 0.0 },
            slides_through_turns: model.can_sidestep(),
        }
    }

    /// Follows a command for one step. `errors` are standard normal values.
    #[inline(always)]
    pub fn step(&self, momentum: &mut Momentum, command: Velocity, errors: &Lanes) -> Travel {
        let before = *momentum;
        let target = self.target(command, errors);
        let (after, ramp_time) = self.accelerate(before, target);

        // The velocity ramps for part of the step, and is steady for the rest.
        let share_before = ramp_time / 2.0;
        let arc = after.arc + (before.arc - after.arc) * share_before;
        let turn = after.turn + (before.turn - after.turn) * share_before;

        *momentum = after;
        if self.slides_through_turns {
            // A flying body keeps its course as it turns. Wheels take the course round with them.
            momentum.arc = fast_direction(wrap_degrees(-turn)).rotate(after.arc);
        }
        let grip = 1.0 - self.slip * (1.0 + 0.25 * errors[3]);
        Travel {
            motion: StepMotion::exactly(arc * grip, turn * grip),
            grip,
        }
    }

    /// What the motors aim for: the command with their errors, within their top speeds.
    #[inline(always)]
    fn target(&self, command: Velocity, errors: &Lanes) -> Momentum {
        let &[distance_error, turn_error, veer_error, ..] = errors;
        let arc = Vec2::new(command.forward, command.left) * self.per_command;
        let length = arc.length();
        let turn = command.turn * self.per_command * (1.0 + self.noise * turn_error)
            + self.veer * length.sqrt() * veer_error;
        let turn = turn.clamp(-self.top_turn, self.top_turn);

        let noisy_length = (length * (1.0 + self.noise * distance_error)).clamp(0.0, self.top_arc);
        let outer_wheel = noisy_length + turn.abs() * self.arc_per_degree;
        let possible = self.top_wheel_arc / outer_wheel.max(self.top_wheel_arc);
        Momentum {
            arc: arc * (possible * noisy_length / length.max(f32::MIN_POSITIVE)),
            turn: turn * possible,
        }
    }

    /// The velocity after a step, and the share of the step for which it was changing.
    #[inline(always)]
    fn accelerate(&self, before: Momentum, target: Momentum) -> (Momentum, f32) {
        let arc_gap = (target.arc - before.arc) * self.response;
        let turn_gap = (target.turn - before.turn) * self.response;
        let arc_time = arc_gap.length() / self.arc_change;
        let turn_time = turn_gap.abs() / self.turn_change;
        let mut arc = before.arc + arc_gap / arc_time.max(1.0);
        let mut turn = before.turn + turn_gap / turn_time.max(1.0);

        // Speed and turn ramp at their own rates, so one may rise before the other has made room.
        let for_turning = turn.abs() * self.arc_per_degree;
        if arc.x.abs() + for_turning > self.top_wheel_arc {
            let most_arc = (self.top_wheel_arc - for_turning).max(before.arc.x.abs());
            arc.x = arc.x.clamp(-most_arc, most_arc);
            let most_turn = (self.top_wheel_arc - arc.x.abs()).max(0.0) / self.arc_per_degree;
            turn = turn.clamp(-most_turn, most_turn);
        }

        let ramp_time = if self.response < 1.0 {
            1.0
        } else {
            arc_time.max(turn_time).min(1.0)
        };
        (Momentum { arc, turn }, ramp_time)
    }
}
