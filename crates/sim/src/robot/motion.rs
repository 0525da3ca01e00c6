//! Commands, and the motion that one step of each comes to.

use super::model::{Action, Model};
use crate::geometry::unit_at;
use crate::noise::MOST_DEVIATIONS;
use glam::{DVec2, Vec2};

/// A velocity in the robot's own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// The robot's units a second, ahead and to the left.
    pub forward: f32,
    pub left: f32,
    /// Degrees a second, anticlockwise.
    pub turn: f32,
}

/// What a robot is told to do for one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Command {
    /// Stand still.
    #[default]
    Stop,
    /// The velocity of one of the model's actions, by its place in their list. Its motion was
    /// worked out beforehand, so this is quicker than the same velocity spelled out.
    Action(u16),
    /// Any velocity. The robot goes no faster than its fastest action, and sideways only if one
    /// of its actions does.
    Velocity(Velocity),
}

impl Command {
    /// Goes `speed` units a second while turning `turn_rate` degrees a second to the left.
    pub fn drive(speed: f32, turn_rate: f32) -> Self {
        Self::Velocity(Velocity {
            forward: speed,
            left: 0.0,
            turn: turn_rate,
        })
    }

    /// The action's place in the model's list, if it is one.
    pub fn action(self) -> Option<u16> {
        if let Self::Action(action) = self {
            Some(action)
        } else {
            None
        }
    }
}

/// One step at a constant velocity, which is an arc.
#[derive(Clone, Copy, Debug)]
pub struct StepMotion {
    /// The straight way from the arc's start to its end, ahead and to the left.
    pub chord: Vec2,
    /// Degrees to the left.
    pub turn: f32,
    /// The deviation of the distance and of the turn, as a share of them.
    pub noise: f32,
    /// The deviation that the step adds to the heading, in degrees.
    pub drift: f32,
    /// Whether the centre moves.
    pub moves: bool,
}

impl StepMotion {
    pub(super) fn of_action(model: &Model, action: &Action) -> Self {
        let steps = f64::from(model.steps_of(action));
        let arc = DVec2::new(action.forward, action.left) / steps;
        Self::along(
            model,
            arc,
            action.turn / steps,
            action.noise.unwrap_or(model.motion_noise),
        )
    }

    /// `pace` is the longest arc allowed. A part of the velocity that is no number counts as 0.
    pub(super) fn of_velocity(model: &Model, velocity: Velocity, pace: f32) -> Self {
        let in_one_step = |rate: f32| {
            if rate.is_finite() {
                f64::from(rate) * model.period
            } else {
                0.0
            }
        };
        let left = if model.can_sidestep() {
            velocity.left
        } else {
            0.0
        };
        let arc = DVec2::new(in_one_step(velocity.forward), in_one_step(left))
            .clamp_length_max(pace.into());
        let most_turn = model
            .max_turn_rate
            .map_or(180.0, |rate| rate * model.period);
        Self::along(
            model,
            arc,
            in_one_step(velocity.turn).clamp(-most_turn, most_turn),
            model.motion_noise,
        )
    }

    /// `arc` is the way that the robot would go if it did not turn.
    fn along(model: &Model, arc: DVec2, turn: f64, noise: f64) -> Self {
        // A chord points half way through the turn, and is shorter than its arc by sin(h) / h.
        let half_turn = turn.to_radians() / 2.0;
        let chord = if half_turn == 0.0 {
            arc
        } else {
            unit_at(half_turn).rotate(arc) * libm::sin(half_turn) / half_turn
        };
        Self {
            chord: chord.as_vec2(),
            turn: turn as f32,
            noise: noise as f32,
            // Drift is a random walk, so it grows with the root of the distance.
            drift: (model.drift * arc.length().sqrt()) as f32,
            moves: arc != DVec2::ZERO,
        }
    }

    /// The farthest that noise can take it, or take a velocity of the same speed.
    pub(super) fn longest_move(&self, model: &Model) -> f32 {
        let noise = self.noise.max(model.motion_noise as f32);
        self.chord.length() * (1.0 + MOST_DEVIATIONS * noise)
    }
}
