//! A robot's body, and how it moves.

use crate::geometry::direction;
use crate::index::{Crowd, POINTS};
use crate::noise::{Draw, Noise};
use crate::robot::{Contact, Motion, Slide};
use crate::world::{Compass, Pose, World};
use fearless_simd::Simd;
use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub at: Vec2,
    pub facing: Vec2,
    /// The heading in compass points if the episode uses them, else `heading` in degrees.
    pub point: usize,
    heading: f32,
    /// The heading that the robot's own commands add up to.
    odometry: f32,
    pub bumped: bool,
    pub halted: bool,
    /// The move that was blocked, while nothing has changed since.
    refused: Vec2,
}

/// What bodies move among.
pub struct Surroundings<'a> {
    pub world: &'a World,
    pub compass: Option<&'a Compass>,
    /// `None` if robots do not meet each other.
    pub crowd: Option<Crowd>,
    pub noise: &'static Noise,
}

fn wrapped(degrees: f32) -> f32 {
    if (0.0..360.0).contains(&degrees) { degrees } else { degrees.rem_euclid(360.0) % 360.0 }
}

impl Body {
    pub fn new(Pose { at, heading }: Pose) -> Self {
        let (facing, point) = (direction(heading.into()), (heading / 15.0) as usize % POINTS);
        Self { at, facing, point, heading, odometry: heading, bumped: false, halted: false, refused: Vec2::ZERO }
    }

    pub fn pose(&self, on_compass: bool) -> Pose {
        Pose { at: self.at, heading: if on_compass { 15.0 * self.point as f32 } else { self.heading } }
    }

    /// In thousandths of a degree, above -180 and up to 180.
    #[inline(always)]
    pub fn believed_heading(&self, on_compass: bool) -> i32 {
        let heading = if on_compass { 15_000 * self.point as i32 } else { (1000.0 * self.odometry + 0.5) as i32 };
        if heading > 180_000 { heading - 360_000 } else { heading }
    }
}

impl Surroundings<'_> {
    /// Takes one step of a motion, and sets `bumped` if something was in the way.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        robot: usize,
        body: &mut Body,
        motion: &Motion,
        draw: impl FnOnce() -> Draw,
    ) {
        let (mut delta, mut turn) = (body.facing.rotate(motion.chord), motion.turn);
        if self.compass.is_none() {
            let &[distance_error, turn_error, drift, ..] = self.noise.normal(draw(), 0);
            delta *= 1.0 + motion.noise * distance_error;
            turn += turn * motion.noise * turn_error + motion.drift * drift;
        }
        body.bumped = motion.moves & (delta == body.refused);
        if motion.moves & !body.bumped {
            let from = body.at;
            match self.obstruction(simd, robot, from, delta) {
                None => (body.at, body.refused) = (from + delta, Vec2::ZERO),
                Some(away) => {
                    (body.bumped, body.halted) = (true, self.world.robot.model.contact == Contact::Halt);
                    if body.halted {
                        return;
                    } else if self.world.robot.model.contact == Contact::Slide {
                        body.at = simd.vectorize(
                            #[inline(always)]
                            || self.slide(simd, robot, from, delta, away),
                        );
                    }
                    body.refused = if body.at == from && self.crowd.is_none() { delta } else { Vec2::ZERO };
                }
            }
            if let Some(crowd) = &mut self.crowd {
                crowd.shift(robot, from, body.at);
            }
        }
        if let Some(compass) = self.compass {
            let point = body.point + motion.points;
            body.point = if point >= POINTS { point - POINTS } else { point };
            body.facing = compass.facing[body.point];
        } else if turn != 0.0 {
            (body.heading, body.odometry) = (wrapped(body.heading + turn), wrapped(body.odometry + motion.turn));
            body.facing = direction(body.heading.into());
        }
    }

    #[inline(always)]
    fn obstruction<S: Simd>(&self, simd: S, robot: usize, from: Vec2, delta: Vec2) -> Option<Vec2> {
        match (self.world.clearance.obstruction(simd, from, delta), &self.crowd) {
            (None, Some(crowd)) => crowd.obstruction(robot, from, delta),
            (wall, _) => wall,
        }
    }

    /// Where a blocked move ends up. `away` points from what blocked it to the robot.
    #[inline(always)]
    fn slide<S: Simd>(&self, simd: S, robot: usize, mut at: Vec2, delta: Vec2, away: Vec2) -> Vec2 {
        let parts = match self.world.robot.model.slide {
            Slide::ByAxes => [Vec2::new(delta.x, 0.0), Vec2::new(0.0, delta.y)],
            Slide::AlongWall => [delta.reject_from_normalized(away.normalize_or_zero()), Vec2::ZERO],
        };
        for part in parts {
            if part != Vec2::ZERO && self.obstruction(simd, robot, at, part).is_none() {
                at += part;
            }
        }
        at
    }
}
