//! A robot's body, and how it moves.

use crate::geometry::direction;
use crate::index::{Crowd, POINTS};
use crate::noise::{Draw, Noise};
use crate::robot::{Contact, Motion, Slide};
use crate::world::{Compass, Leg, Pose, World};
use fearless_simd::Simd;
use glam::Vec2;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub at: Vec2,
    /// The heading in compass points if the episode uses them. Else it is `facing`, and `heading` in degrees.
    pub point: u32,
    pub facing: Vec2,
    pub heading: f32,
    /// The heading that the robot's own commands add up to.
    odometry: f32,
    pub bumped: bool,
    pub halted: bool,
    /// On the compass, until the body moves: the leg that was blocked, and a bit for each heading at which its ranges
    /// are kept.
    refused: u32,
    pub seen: u32,
}

/// What bodies move among.
pub struct Surroundings<'a> {
    pub world: &'a World,
    pub motions: &'a [Motion],
    /// Empty off the compass.
    pub legs: &'a [Leg],
    pub compass: Option<&'a Compass>,
    /// `None` if robots do not meet each other.
    pub crowd: Option<Crowd>,
    pub noise: &'static Noise,
}

const NONE: u32 = u32::MAX;

fn wrapped(degrees: f32) -> f32 {
    if (0.0..360.0).contains(&degrees) {
        degrees
    } else {
        degrees.rem_euclid(360.0) % 360.0
    }
}

/// The unit vector at a heading from 0 to 360: a whole degree from a table, turned on by a short series.
#[inline(always)]
fn facing(degrees: f32) -> Vec2 {
    static WHOLE: LazyLock<[Vec2; 360]> =
        LazyLock::new(|| std::array::from_fn(|i| direction(i as f64)));
    let whole = (degrees as u32).min(359);
    let rest = (degrees - whole as f32).to_radians();
    WHOLE[whole as usize].rotate(Vec2::new(
        1.0 - 0.5 * rest * rest,
        rest - rest * rest * rest * (1.0 / 6.0),
    ))
}

impl Body {
    pub fn new(Pose { at, heading }: Pose) -> Self {
        let (facing, point) = (
            direction(heading.into()),
            (heading / 15.0) as u32 % POINTS as u32,
        );
        Self {
            at,
            facing,
            point,
            heading,
            odometry: heading,
            bumped: false,
            halted: false,
            refused: NONE,
            seen: 0,
        }
    }

    pub fn pose(&self, on_compass: bool) -> Pose {
        Pose {
            at: self.at,
            heading: if on_compass {
                15.0 * self.point as f32
            } else {
                self.heading
            },
        }
    }

    /// In thousandths of a degree, above -180 and up to 180.
    #[inline(always)]
    pub fn believed_heading(&self, on_compass: bool) -> i32 {
        let heading = if on_compass {
            15_000 * self.point as i32
        } else {
            (1000.0 * self.odometry + 0.5) as i32
        };
        if heading > 180_000 {
            heading - 360_000
        } else {
            heading
        }
    }
}

impl Surroundings<'_> {
    /// Takes one step of a motion on the compass.
    #[inline(always)]
    pub fn take_leg<S: Simd>(&self, simd: S, body: &mut Body, motion: u16) {
        let (attempt, from) = (u32::from(motion) * POINTS as u32 + body.point, body.at);
        let leg = &self.legs[attempt as usize];
        body.bumped = attempt == body.refused;
        if leg.moves & !body.bumped {
            Obstacles {
                world: self.world,
                crowd: None,
                robot: 0,
            }
            .travel(simd, body, leg.delta);
            if body.halted {
                return;
            }
            if !body.bumped || body.at != from {
                (body.refused, body.seen) = (NONE, 0);
            } else {
                body.refused = attempt;
            }
        }
        body.point = leg.point;
    }

    /// Takes one step of a motion off the compass.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        robot: usize,
        body: &mut Body,
        motion: u16,
        draw: Draw,
    ) {
        let motion = &self.motions[usize::from(motion)];
        let &[distance_error, turn_error, drift, ..] = self.noise.normal(draw, 0);
        let stretch = 1.0 + motion.noise * distance_error;
        let turn = motion.turn + (motion.turn * motion.noise * turn_error + motion.drift * drift);
        body.bumped = false;
        if motion.moves {
            let delta = body.facing.rotate(motion.chord) * stretch;
            Obstacles {
                world: self.world,
                crowd: self.crowd.as_ref(),
                robot,
            }
            .travel(simd, body, delta);
            if body.halted {
                return;
            }
            if let Some(crowd) = &mut self.crowd {
                crowd.shift(robot, body.at);
            }
        }
        if turn != 0.0 {
            (body.heading, body.odometry) = (
                wrapped(body.heading + turn),
                wrapped(body.odometry + motion.turn),
            );
            body.facing = facing(body.heading);
        }
    }
}

/// What may be in one robot's way.
#[derive(Clone, Copy)]
struct Obstacles<'a> {
    world: &'a World,
    crowd: Option<&'a Crowd>,
    robot: usize,
}

impl Obstacles<'_> {
    /// Moves a body by `delta`, or sets `bumped` and follows its rule of contact.
    #[inline(always)]
    fn travel<S: Simd>(self, simd: S, body: &mut Body, delta: Vec2) {
        let from = body.at;
        if !self.block(simd, from, delta) {
            body.at = from + delta;
            return;
        }
        let contact = self.world.robot.model.contact;
        (body.bumped, body.halted) = (true, contact == Contact::Halt);
        if contact == Contact::Slide {
            body.at = simd.vectorize(
                #[inline(always)]
                move || self.slide(simd, from, delta),
            );
        }
    }

    #[inline(always)]
    fn block<S: Simd>(self, simd: S, from: Vec2, delta: Vec2) -> bool {
        self.world.clearance.is_blocked(simd, from, delta)
            || matches!(self.crowd, Some(crowd) if crowd.obstruction(simd, self.robot, from, delta).is_some())
    }

    /// Where a blocked move ends up.
    #[inline(always)]
    fn slide<S: Simd>(self, simd: S, mut at: Vec2, delta: Vec2) -> Vec2 {
        let parts = match self.world.robot.model.slide {
            Slide::ByAxes => [Vec2::new(delta.x, 0.0), Vec2::new(0.0, delta.y)],
            Slide::AlongWall => {
                let wall = self.world.clearance.way_from_blocker(simd, at, delta);
                let away = wall
                    .or_else(|| self.crowd?.obstruction(simd, self.robot, at, delta))
                    .unwrap_or_default();
                [
                    delta.reject_from_normalized(away.normalize_or_zero()),
                    Vec2::ZERO,
                ]
            }
        };
        for part in parts {
            if part != Vec2::ZERO && !self.block(simd, at, part) {
                at += part;
            }
        }
        at
    }
}
