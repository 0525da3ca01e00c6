//! What stands between a program and the wheels: the robot's limits, and the guard.
//!
//! The guard cuts the speed to what lets the body stop within the free distance. It leaves the
//! turn alone, so a robot that it holds can always turn away. It needs no odometry.

use super::gaps::{POINTS, mind_gaps};
use super::{Config, DIRECTIONS, scale};

/// The directions along the robot's axes.
pub const AHEAD: usize = 0;
pub const LEFT: usize = 5;
pub const BEHIND: usize = 8;
pub const RIGHT: usize = 11;

/// How many speeds the guard chooses among, beside standing still.
pub const SPEED_LEVELS: usize = 16;

/// What the robot keeps from step to step. It all starts as zeros.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct State {
    /// The latest command, as it went to the wheels: ahead, to the left, and anticlockwise.
    pub speed: i32,
    pub left: i32,
    pub turn: i32,
    /// Whether the guard stopped the latest command from moving the robot.
    pub is_held: bool,
    /// Estimates of how fast the body is going and turning, which trail the commands.
    pub moving: i32,
    pub turning: i32,
    /// How far the body could go in each direction.
    pub free: [i32; DIRECTIONS],
    /// For each sensor, how likely it is that something is in its blind zone.
    pub doubt: Vec<i32>,
    /// For a robot with gaps between its sensors: the readings of the step before, an estimate of
    /// its velocity, and the points that it remembers with the steps that each has left.
    pub earlier_readings: Vec<i32>,
    pub course_x: i32,
    pub course_y: i32,
    pub point_x: [i32; POINTS],
    pub point_y: [i32; POINTS],
    pub point_steps: [i32; POINTS],
    pub next_point: usize,
}

/// Works out how far the body could go in each direction.
#[inline(always)]
pub fn measure_room(config: &Config, state: &mut State, readings: &[i32]) {
    let mut free = [config.far; DIRECTIONS];
    for sensor in 0..config.sensors {
        let reading = readings[sensor];
        let gap = (reading - config.contact[sensor]).max(0);
        for direction in 0..DIRECTIONS {
            let is_in_way = reading < config.in_way_within[sensor][direction];
            let room = if is_in_way { gap } else { config.far };
            free[direction] = free[direction].min(room);
        }
    }
    for direction in 0..DIRECTIONS {
        state.free[direction] = free[direction];
    }
    if config.minds_gaps {
        mind_gaps(config, state, readings);
    }
}

/// Makes a velocity the robot's command, cut down to what is possible and safe.
#[inline(always)]
pub fn drive(config: &Config, state: &mut State, speed: i32, left: i32, turn: i32) {
    state.speed = speed.clamp(-config.top_speed, config.top_speed);
    state.left = left.clamp(-config.top_sideways, config.top_sideways);
    state.turn = turn.clamp(-config.top_turn, config.top_turn);
    keep_within_limits(config, state);

    let was_turning = state.turning;
    state.turning += (state.turn - was_turning).clamp(-config.turn_change, config.turn_change);
    if config.has_guard {
        // The readings are old, so the robot has turned since, and it will turn in this step too.
        let turned = scale(was_turning, config.lag_milliseconds, 1000);
        let to_turn = scale(state.turning, config.step_milliseconds, 1000);
        guard(config, state, turned + to_turn);
    }

    let commanded = state.speed.abs() + state.left.abs();
    let surplus = (state.moving - commanded).max(0);
    state.moving = commanded + scale(surplus, config.momentum, 1000);
}

/// Slows a command that is too fast as a whole, or for the outer wheel. Its curve stays the same.
#[inline(always)]
fn keep_within_limits(config: &Config, state: &mut State) {
    // This is never less than the length of the velocity, and equals it along an axis.
    let greater = state.speed.abs().max(state.left.abs());
    let lesser = state.speed.abs().min(state.left.abs());
    let length = greater + lesser / 2;
    if length > config.top_speed {
        state.speed = scale(state.speed, config.top_speed, length);
        state.left = scale(state.left, config.top_speed, length);
    }

    if config.has_wheels {
        let for_turning = scale(state.turn.abs(), config.top_wheel_speed, config.spin_rate);
        let outer_wheel = state.speed.abs() + for_turning;
        if outer_wheel > config.top_wheel_speed {
            state.speed = scale(state.speed, config.top_wheel_speed, outer_wheel);
            state.turn = scale(state.turn, config.top_wheel_speed, outer_wheel);
        }
    }
}

/// Cuts the command's speed. `swerve` is the angle by which the robot's way may bend.
#[inline(always)]
fn guard(config: &Config, state: &mut State, swerve: i32) {
    let wants_to_move = state.speed != 0 || state.left != 0;
    if state.speed != 0 {
        let way = if state.speed > 0 { AHEAD } else { BEHIND };
        let allowed = safe_speed(config, state, way, swerve);
        state.speed = state.speed.clamp(-allowed, allowed);
    }
    if config.top_sideways > 0 && state.left != 0 {
        let way = if state.left > 0 { LEFT } else { RIGHT };
        let allowed = safe_speed(config, state, way, swerve);
        state.left = state.left.clamp(-allowed, allowed);
    }
    state.is_held = wants_to_move && state.speed == 0 && state.left == 0;
}

/// The greatest speed in the direction `way` from which the body can still stop.
#[inline(always)]
fn safe_speed(config: &Config, state: &State, way: usize, swerve: i32) -> i32 {
    let mut room = config.sight;
    for direction in 0..DIRECTIONS {
        let off_way = within_half_turn(config.angle[direction] - config.angle[way]);
        let slack = config.half_gap[direction];
        let is_crossed = off_way + slack >= swerve.min(0) && off_way - slack <= swerve.max(0);
        let free = if is_crossed {
            state.free[direction]
        } else {
            config.sight
        };
        room = room.min(free);
    }
    room -= scale(state.moving, config.coasting_distance, config.top_speed);

    let mut level = 0;
    for next in 0..SPEED_LEVELS {
        level += if config.stopping_distance[next] <= room {
            1
        } else {
            0
        };
    }
    scale(config.top_speed, level, SPEED_LEVELS as i32)
}

/// The same angle from -180° to 180°. It must be within a turn and a half of 0.
#[inline(always)]
pub fn within_half_turn(angle: i32) -> i32 {
    if angle > 1800 {
        angle - 3600
    } else if angle < -1800 {
        angle + 3600
    } else {
        angle
    }
}
