//! Commands, and the motion that one step of each comes to.

use super::model::{Action, Model};
use crate::geometry::{fast_direction, unit_at, wrap_degrees};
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
    /// Any velocity. It is cut down to the robot's limits, and by its guard. The robot goes
    /// sideways only if one of its actions does.
    Velocity(Velocity),
    /// The same in the whole numbers of [`onboard::drive`](crate::onboard::drive).
    Drive([i32; 3]),
    /// Toward one of the [directions](crate::onboard::DIRECTIONS). It needs a robot with a body.
    Steer(u8),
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

    /// Whether it is neither an action nor standing still.
    #[inline(always)]
    pub fn is_continuous(self) -> bool {
        !matches!(self, Self::Stop | Self::Action(_))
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

    /// One step at a velocity that is within the robot's limits.
    pub(crate) fn of_velocity(model: &Model, velocity: Velocity) -> Self {
        let arc = Vec2::new(velocity.forward, velocity.left).as_dvec2() * model.period;
        let turn = f64::from(velocity.turn) * model.period;
        Self::along(model, arc, turn, model.motion_noise)
    }

    /// A step with no noise, worked out quickly. `arc` is as for [`Self::along`].
    #[inline(always)]
    pub(crate) fn exactly(arc: Vec2, turn: f32) -> Self {
        let half_turn = turn / 2.0;
        let squared = half_turn.to_radians() * half_turn.to_radians();
        let shortening = 1.0 - squared * (1.0 / 6.0) * (1.0 - squared * (1.0 / 20.0));
        Self {
            chord: fast_direction(wrap_degrees(half_turn)).rotate(arc) * shortening,
            turn,
            noise: 0.0,
            drift: 0.0,
            moves: arc != Vec2::ZERO,
        }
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
