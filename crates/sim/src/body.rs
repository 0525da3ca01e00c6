//! A robot's body, and how it moves.

use crate::geometry::direction;
use crate::index::{Crowd, POINTS};
use crate::noise::{Draw, Noise};
use crate::robot::{Contact, Motion, Slide};
use crate::world::{Compass, Pose, World};
use fearless_simd::Simd;
use glam::Vec2;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub at: Vec2,
    pub facing: Vec2,
    /// The heading in compass points if the episode uses them, else `heading` in degrees.
    pub point: usize,
    pub heading: f32,
    /// The heading that the robot's own commands add up to.
    odometry: f32,
    pub bumped: bool,
    pub halted: bool,
    /// On the compass: the motion and heading of a blocked move, until the body has moved. Else 0.
    refused: u32,
}

/// What bodies move among.
pub struct Surroundings<'a> {
    pub world: &'a World,
    pub motions: &'a [Motion],
    pub compass: Option<&'a Compass>,
    /// `None` if robots do not meet each other.
    pub crowd: Option<Crowd>,
    pub noise: &'static Noise,
}

fn wrapped(degrees: f32) -> f32 {
    if (0.0..360.0).contains(&degrees) { degrees } else { degrees.rem_euclid(360.0) % 360.0 }
}

/// The unit vector at a heading from 0 to 360: a whole degree from a table, turned on by a short series.
#[inline(always)]
fn facing(degrees: f32) -> Vec2 {
    static WHOLE: LazyLock<[Vec2; 360]> = LazyLock::new(|| std::array::from_fn(|i| direction(i as f64)));
    let whole = (degrees as u32).min(359);
    let rest = (degrees - whole as f32).to_radians();
    WHOLE[whole as usize].rotate(Vec2::new(1.0 - 0.5 * rest * rest, rest - rest * rest * rest * (1.0 / 6.0)))
}

impl Body {
    pub fn new(Pose { at, heading }: Pose) -> Self {
        let (facing, point) = (direction(heading.into()), (heading / 15.0) as usize % POINTS);
        Self { at, facing, point, heading, odometry: heading, bumped: false, halted: false, refused: 0 }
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
        motion: u16,
        draw: impl FnOnce() -> Draw,
    ) {
        let (attempt, motion) = (u32::from(motion) << 8 | (body.point as u32 + 1), &self.motions[usize::from(motion)]);
        let (mut stretch, mut turn) = (1.0, motion.turn);
        if self.compass.is_none() {
            let &[distance_error, turn_error, drift, ..] = self.noise.normal(draw(), 0);
            stretch += motion.noise * distance_error;
            turn += turn * motion.noise * turn_error + motion.drift * drift;
        }
        body.bumped = attempt == body.refused;
        if motion.moves & !body.bumped {
            let (from, delta) = (body.at, body.facing.rotate(motion.chord) * stretch);
            if self.is_blocked(simd, robot, from, delta) {
                let contact = self.world.robot.model.contact;
                (body.bumped, body.halted) = (true, contact == Contact::Halt);
                if body.halted {
                    return;
                } else if contact == Contact::Slide {
                    body.at = simd.vectorize(
                        #[inline(always)]
                        || self.slide(simd, robot, from, delta),
                    );
                }
                body.refused = if body.at == from && self.compass.is_some() { attempt } else { 0 };
            } else {
                (body.at, body.refused) = (from + delta, 0);
            }
            if let Some(crowd) = &mut self.crowd {
                crowd.shift(robot, body.at);
            }
        }
        if let Some(compass) = self.compass {
            let point = body.point + motion.points;
            body.point = if point >= POINTS { point - POINTS } else { point };
            body.facing = compass.facing[body.point];
        } else if turn != 0.0 {
            (body.heading, body.odometry) = (wrapped(body.heading + turn), wrapped(body.odometry + motion.turn));
            body.facing = facing(body.heading);
        }
    }

    #[inline(always)]
    fn is_blocked<S: Simd>(&self, simd: S, robot: usize, from: Vec2, delta: Vec2) -> bool {
        self.world.clearance.is_blocked(simd, from, delta)
            || matches!(&self.crowd, Some(crowd) if crowd.obstruction(simd, robot, from, delta).is_some())
    }

    /// Where a blocked move ends up.
    #[inline(always)]
    fn slide<S: Simd>(&self, simd: S, robot: usize, mut at: Vec2, delta: Vec2) -> Vec2 {
        let parts = match self.world.robot.model.slide {
            Slide::ByAxes => [Vec2::new(delta.x, 0.0), Vec2::new(0.0, delta.y)],
            Slide::AlongWall => {
                let wall = self.world.clearance.way_from_blocker(simd, at, delta);
                let away =
                    wall.or_else(|| self.crowd.as_ref()?.obstruction(simd, robot, at, delta)).unwrap_or_default();
                [delta.reject_from_normalized(away.normalize_or_zero()), Vec2::ZERO]
            }
        };
        for part in parts {
            if part != Vec2::ZERO && !self.is_blocked(simd, robot, at, part) {
                at += part;
            }
        }
        at
    }
}
