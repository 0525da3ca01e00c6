//! Moves one body for one step, among walls and other robots.

use crate::robot::{Body, Contact, Slide, StepMotion};
use crate::simd::Lanes;
use crate::spatial::{BroadPhase, HEADINGS};
use crate::world::World;
use fearless_simd::Simd;
use glam::Vec2;

/// What may be in one robot's way.
#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    pub world: &'a World,
    pub teammates: Option<&'a BroadPhase>,
    pub robot: usize,
}

impl Obstacles<'_> {
    /// Takes one step of an action on discrete headings, where there is no noise.
    #[inline(always)]
    pub fn take_primitive<S: Simd>(self, simd: S, body: &mut Body, action: u16) {
        let tables = self
            .world
            .discrete_headings
            .as_ref()
            .expect("the episode is on discrete headings");
        let number = u32::from(action) * HEADINGS as u32 + body.heading_number;
        let primitive = &tables.primitives[number as usize];

        // A move that was blocked here before is blocked again, and needs no test.
        body.bumped = number == body.at_this_position.blocked_primitive;
        if primitive.moves & !body.bumped {
            let from = body.position;
            self.travel(simd, body, primitive.delta);
            if body.halted {
                return;
            }
            if body.bumped && body.position == from {
                body.at_this_position.blocked_primitive = number;
            } else {
                body.at_this_position = Default::default();
            }
        }
        body.heading_number = primitive.heading;
    }

    /// Takes one step of any motion. `errors` are standard normal values.
    #[inline(always)]
    pub fn take_motion<S: Simd>(
        self,
        simd: S,
        body: &mut Body,
        motion: &StepMotion,
        errors: &Lanes,
    ) {
        let &[distance_error, turn_error, drift_error, ..] = errors;
        body.bumped = false;
        if motion.moves {
            let stretch = 1.0 + motion.noise * distance_error;
            self.travel(simd, body, body.facing.rotate(motion.chord) * stretch);
            if body.halted {
                return;
            }
        }
        let turn =
            motion.turn + (motion.turn * motion.noise * turn_error + motion.drift * drift_error);
        if turn != 0.0 {
            body.turn(turn, motion.turn);
        }
    }

    /// Moves a body by `delta`. If that is blocked, it sets `bumped` and follows the contact rule.
    #[inline(always)]
    fn travel<S: Simd>(self, simd: S, body: &mut Body, delta: Vec2) {
        let from = body.position;
        if !self.block(simd, from, delta) {
            body.position = from + delta;
            return;
        }
        let contact = self.world.robot.model.contact;
        body.bumped = true;
        body.blocked_move = delta;
        body.halted = contact == Contact::Halt;
        if contact == Contact::Slide {
            // This makes a function of its own, which keeps rare code out of the step loop.
            body.position = simd.vectorize(
                #[inline(always)]
                move || self.slide(simd, from, delta),
            );
        }
    }

    #[inline(always)]
    fn block<S: Simd>(self, simd: S, from: Vec2, delta: Vec2) -> bool {
        self.world.clearance.is_blocked(simd, from, delta)
            || self.way_from_teammate(simd, from, delta).is_some()
    }

    #[inline(always)]
    fn way_from_teammate<S: Simd>(self, simd: S, from: Vec2, delta: Vec2) -> Option<Vec2> {
        self.teammates?
            .way_from_blocker(simd, self.robot, from, delta)
    }

    /// The way to the body from what blocks a move.
    #[inline(always)]
    fn way_from_blocker<S: Simd>(self, simd: S, from: Vec2, delta: Vec2) -> Vec2 {
        match self.world.clearance.way_from_blocker(simd, from, delta) {
            Some(from_wall) => from_wall,
            None => self
                .way_from_teammate(simd, from, delta)
                .unwrap_or_default(),
        }
    }

    /// The halves of the bumper that a blocked move pressed, as [`Body::bumper`] has them.
    ///
    /// A bumper covers the front half of the body. A bump that is nearly head on presses both.
    #[inline(always)]
    pub fn bumper<S: Simd>(self, simd: S, from: Vec2, delta: Vec2, facing: Vec2) -> u8 {
        /// The sine of 20°.
        const HEAD_ON: f32 = 0.342;
        let toward = -self.way_from_blocker(simd, from, delta).normalize_or_zero();
        let leftward = facing.perp_dot(toward);
        if facing.dot(toward) < -HEAD_ON {
            return 0;
        }
        u8::from(leftward > -HEAD_ON) | u8::from(leftward < HEAD_ON) << 1
    }

    /// Where a blocked move ends up. The move is cut into parts, and each is made if it is clear.
    #[inline(always)]
    fn slide<S: Simd>(self, simd: S, from: Vec2, delta: Vec2) -> Vec2 {
        let parts = match self.world.robot.model.slide {
            Slide::ByAxes => [Vec2::new(delta.x, 0.0), Vec2::new(0.0, delta.y)],
            Slide::AlongWall => {
                let normal = self.way_from_blocker(simd, from, delta);
                [
                    delta.reject_from_normalized(normal.normalize_or_zero()),
                    Vec2::ZERO,
                ]
            }
        };
        let mut position = from;
        for part in parts {
            if part != Vec2::ZERO && !self.block(simd, position, part) {
                position += part;
            }
        }
        position
    }
}
