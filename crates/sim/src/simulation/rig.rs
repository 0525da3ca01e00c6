//! What lies between one robot's program and its body: its onboard code, its drive and its odometry.
//!
//! The papers' robots have none of these, so their episodes have no rigs unless they are watched.

use super::controller::Controller;
use super::movement::Obstacles;
use crate::geometry::wrap_degrees;
use crate::onboard::{self, Config, DIRECTION_TERMINALS, Recall, Steering};
use crate::robot::{
    Body, Command, Contact, Drive, Momentum, Odometry, OdometryKind, Robot, StepMotion, Velocity,
};
use crate::sensors::OwnEvidence;
use crate::simd::Lanes;
use fearless_simd::Simd;
use glam::Vec2;

/// The parts of steering that a controller needs.
#[derive(Clone, Copy)]
pub struct SteeringNeeds {
    fine: bool,
    coarse: bool,
    beside: bool,
}

impl SteeringNeeds {
    pub fn of<C: Controller + ?Sized>(controller: &C, robot: &Robot) -> Option<Self> {
        let needs = |recall| {
            let mut terminals = DIRECTION_TERMINALS.iter().enumerate();
            terminals.any(|(row, terminal)| {
                terminal.recall == Some(recall) && controller.reads_direction(row)
            })
        };
        (robot.model.radius > 0.0 && controller.steers()).then(|| Self {
            fine: needs(Recall::Fine),
            coarse: needs(Recall::Coarse),
            beside: needs(Recall::Beside),
        })
    }

    fn has_memory(self) -> bool {
        self.fine || self.coarse || self.beside
    }
}

/// What went into the [onboard] code in one step, and what came out, in its units.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OnboardRecord {
    /// The ranges before any blind zone was filled.
    pub readings: Vec<i32>,
    /// x, y and the heading.
    pub odometry: [i32; 3],
    /// 1 for its left half, and 2 for its right.
    pub bumper: i32,
    /// The speed ahead, the speed to the left and the turn rate, after the guard.
    pub command: [i32; 3],
    /// After a `STEER`, each direction terminal's value in the direction that was chosen.
    pub chosen: Vec<i32>,
}

pub struct Rig {
    onboard: onboard::State,
    pub steering: Option<(SteeringNeeds, Steering)>,
    pub evidence: Option<OwnEvidence>,
    /// Absent for a body that carries out each command at once.
    drive: Option<Drive>,
    momentum: Momentum,
    odometry: Odometry,
    /// Kept only in a watched episode.
    pub record: Option<OnboardRecord>,
    /// The sums of the changes in the commanded speed, and in the turn rate.
    speed_changes: u64,
    turn_changes: u64,
}

impl Rig {
    pub fn new(
        robot: &Robot,
        drive: Option<Drive>,
        needs: Option<SteeringNeeds>,
        reads_evidence: bool,
        is_watched: bool,
    ) -> Self {
        let has_own_evidence = reads_evidence && robot.model.odometry.is_some();
        Self {
            onboard: robot.onboard.new_state(),
            steering: needs.map(|needs| (needs, robot.onboard.new_steering(needs.has_memory()))),
            evidence: has_own_evidence.then(|| OwnEvidence::new(robot)),
            drive,
            momentum: Momentum::default(),
            odometry: Odometry::default(),
            record: is_watched.then(OnboardRecord::default),
            speed_changes: 0,
            turn_changes: 0,
        }
    }

    /// Runs the onboard code that comes before the program.
    #[inline(always)]
    pub fn sense(&mut self, config: &Config, body: &Body, readings: &mut [i32]) {
        let [x, y, heading] = self.odometry.reading();
        let bumper = if config.has_bumper {
            body.bumper.into()
        } else {
            0
        };
        if let Some(record) = &mut self.record {
            record.readings = readings.to_vec();
            record.odometry = [x, y, heading];
            record.bumper = bumper;
        }

        onboard::fill_blind_zones(config, &mut self.onboard, readings);
        if config.has_guard || self.steering.is_some() {
            onboard::measure_room(config, &mut self.onboard, readings);
        }
        if let Some(evidence) = &mut self.evidence {
            evidence.observe(&self.odometry, readings, &config.farthest);
        }
        let Some((needs, steering)) = &mut self.steering else {
            return;
        };
        if needs.has_memory() {
            onboard::remember(config, steering, x, y, heading, bumper);
        }
        onboard::survey(config, &self.onboard, steering, readings, heading, bumper);
        if needs.fine {
            onboard::recall_fine(config, steering, x, y);
        }
        if needs.coarse {
            onboard::recall_coarse(config, steering, x, y);
        }
        if needs.beside {
            onboard::recall_beside(config, steering, x, y);
        }
    }

    /// Runs the onboard code that comes after the program.
    #[inline(always)]
    pub fn obey(&mut self, robot: &Robot, body: &mut Body, command: Command) {
        let config = &robot.onboard;
        let [speed, left, turn] = self.command();
        if let Command::Steer(direction) = command {
            let (_, steering) = self
                .steering
                .as_mut()
                .expect("only a robot with a body can steer");
            onboard::steer(config, &mut self.onboard, steering, direction.into());
        } else {
            let [speed, left, turn] = match command {
                Command::Action(action) => robot.action_commands[usize::from(action)],
                Command::Velocity(Velocity {
                    forward,
                    left,
                    turn,
                }) => Config::command([forward, left, turn].map(f64::from)),
                Command::Drive(velocity) => velocity,
                Command::Stop | Command::Steer(_) => [0; 3],
            };
            onboard::drive(config, &mut self.onboard, speed, left, turn);
        }
        body.is_held = self.onboard.is_held;

        let now = self.command();
        if self.moves_body(command) {
            self.speed_changes += u64::from(now[0].abs_diff(speed) + now[1].abs_diff(left));
            self.turn_changes += u64::from(now[2].abs_diff(turn));
        }
        if let Some(record) = &mut self.record {
            record.command = now;
            record.chosen.clear();
            if let (Command::Steer(direction), Some((_, steering))) = (command, &self.steering) {
                let rows = steering.terminals.iter();
                record
                    .chosen
                    .extend(rows.map(|row| row[usize::from(direction)]));
            }
        }
    }

    #[inline(always)]
    fn command(&self) -> [i32; 3] {
        [self.onboard.speed, self.onboard.left, self.onboard.turn]
    }

    /// Whether this command goes through [`Self::move_body`], and is not a motion known beforehand.
    #[inline(always)]
    pub fn moves_body(&self, command: Command) -> bool {
        self.drive.is_some() || command.is_continuous()
    }

    /// Moves the body for one step by the latest command. `errors` are standard normal values.
    #[inline(always)]
    pub fn move_body<S: Simd>(
        &mut self,
        simd: S,
        obstacles: Obstacles,
        body: &mut Body,
        errors: &Lanes,
    ) {
        let model = &obstacles.world.robot.model;
        let [forward, left, turn] = self.command().map(|part| part as f32);
        let velocity = Velocity {
            forward: forward / 1000.0,
            left: left / 1000.0,
            turn: turn / 10.0,
        };
        let (motion, grip) = match &self.drive {
            Some(drive) => {
                let travel = drive.step(&mut self.momentum, velocity, errors);
                (travel.motion, travel.grip)
            }
            None => (StepMotion::of_velocity(model, velocity), 1.0),
        };

        let before = *body;
        obstacles.take_motion(simd, body, &motion, errors);
        let Some(drive) = &self.drive else {
            return self.track(&motion, body);
        };
        if body.bumped && model.contact != Contact::Slide {
            self.momentum.arc = Vec2::ZERO;
        }

        let (chord, turn) = if model.odometry == Some(OdometryKind::Measured) {
            let moved = body.position - before.position;
            let chord = Vec2::new(before.facing.dot(moved), before.facing.perp_dot(moved)) / grip;
            (
                chord,
                motion.turn + drive.odometry_drift * chord.length().sqrt() * errors[2],
            )
        } else {
            let period = model.period as f32;
            let arc = Vec2::new(velocity.forward, velocity.left) * period;
            let commanded = StepMotion::exactly(arc, velocity.turn * period);
            (commanded.chord, commanded.turn)
        };
        self.odometry.advance(chord, turn);
        body.odometry_heading = wrap_degrees(before.odometry_heading + turn);
    }

    /// Adds a motion that was carried out at once to the odometry, which misses its noise.
    #[inline(always)]
    pub fn track(&mut self, motion: &StepMotion, body: &Body) {
        let chord = if body.bumped {
            Vec2::ZERO
        } else {
            motion.chord
        };
        self.odometry.advance(chord, motion.turn);
    }

    /// This robot's part of [`Outcome::jerk`](super::Outcome::jerk).
    pub fn jerk(&self, config: &Config) -> f64 {
        self.speed_changes as f64 / f64::from(config.top_speed)
            + self.turn_changes as f64 / f64::from(config.top_turn)
    }
}
