//! Direction scoring: describes the directions round the robot, and drives toward the best.

use super::guard::{AHEAD, BEHIND, within_half_turn};
use super::{Config, State, drive};

/// How many directions a `STEER` scores.
pub const DIRECTIONS: usize = 16;

/// The length of a unit vector, as a power of two.
pub const UNIT_BITS: i32 = 10;

// The rows of `Steering::terminals`.
pub const RANGE: usize = 0;
pub const FREE: usize = 1;
pub const ANGLE: usize = 2;
pub const TURN: usize = 3;
pub const KEEP: usize = 4;
pub const NEW: usize = 5;
pub const NEWFAR: usize = 6;
pub const VISITS: usize = 7;
pub const VISITSFAR: usize = 8;
pub const BESIDE: usize = 9;
pub const ABEAM: usize = 10;
pub const TERMINALS: usize = 11;

/// What a robot that steers keeps from step to step. It all starts as zeros.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Steering {
    /// Each direction terminal's value in each direction, in thousandths.
    pub terminals: [[i32; DIRECTIONS]; TERMINALS],
    /// How far the robot's centre could go before the range sensor of each direction is blocked.
    pub reach: [i32; DIRECTIONS],
    /// Each direction as a unit vector in the frame of the odometry.
    pub way_x: [i32; DIRECTIONS],
    pub way_y: [i32; DIRECTIONS],
    /// The heading by odometry now, and that of the direction that was chosen last.
    pub heading: i32,
    pub chosen_heading: i32,
    /// 1 or -1 during a sharp turn to the left or right, and otherwise 0.
    pub spin: i32,
    /// For a robot that goes sideways: the axis that it goes along, and the steps that it has.
    pub axis: usize,
    pub axis_steps: i32,
    /// The heading toward the latest bump, and the steps of travel for which that way stays shut.
    pub bump_heading: i32,
    pub bump_steps: i32,
    /// The cell of each grid that the robot is in, plus 1.
    pub fine_cell: usize,
    pub coarse_cell: usize,
    /// The visit memory, row by row. A byte has a fine cell in its low half, and a coarse one above.
    pub cells: Vec<u8>,
}

/// The sine of any angle from -360° up, as a part of a unit vector.
#[inline(always)]
pub fn sine(config: &Config, angle: i32) -> i32 {
    let degrees = (angle + 3605) / 10 % 360;
    let in_half_turn = degrees % 180;
    let size = config.sines[in_half_turn.min(180 - in_half_turn) as usize];
    if degrees < 180 { size } else { -size }
}

#[inline(always)]
pub fn cosine(config: &Config, angle: i32) -> i32 {
    sine(config, angle + 900)
}

/// Works out the terminals that need no visit memory.
///
/// `heading` is by odometry, from -180° to 180°. `bumper` has 1 for its left half and 2 for its right.
#[inline(always)]
pub fn survey(
    config: &Config,
    state: &State,
    steering: &mut Steering,
    readings: &[i32],
    heading: i32,
    bumper: i32,
) {
    orient(config, steering, heading);
    read_ranges(config, state, steering, readings);
    if config.has_bumper {
        shun_bump(config, state, steering, bumper);
    }

    let chosen_x = cosine(config, steering.chosen_heading);
    let chosen_y = sine(config, steering.chosen_heading);
    for direction in 0..DIRECTIONS {
        let along = steering.way_x[direction] * chosen_x + steering.way_y[direction] * chosen_y;
        steering.terminals[KEEP][direction] = ((along >> UNIT_BITS) * 1000) >> UNIT_BITS;
        steering.terminals[ANGLE][direction] = config.half_turns[direction];
        steering.terminals[TURN][direction] = config.half_turns[direction].abs();
    }
}

#[inline(always)]
fn orient(config: &Config, steering: &mut Steering, heading: i32) {
    let cos = cosine(config, heading);
    let sin = sine(config, heading);
    steering.heading = heading;
    for direction in 0..DIRECTIONS {
        let ahead = config.unit_x[direction];
        let left = config.unit_y[direction];
        steering.way_x[direction] = (ahead * cos - left * sin) >> UNIT_BITS;
        steering.way_y[direction] = (ahead * sin + left * cos) >> UNIT_BITS;
    }
}

/// A direction that no sensor faces is taken to be open.
#[inline(always)]
fn read_ranges(config: &Config, state: &State, steering: &mut Steering, readings: &[i32]) {
    for direction in 0..DIRECTIONS {
        let mut range = config.far;
        let mut reach = config.horizon;
        let sensor = config.sensor_toward[direction];
        if sensor < config.sensors {
            range = readings[sensor];
            if range < config.farthest[sensor] {
                reach = (range - config.contact[sensor]).max(0);
            }
        }
        steering.reach[direction] = reach;
        steering.terminals[RANGE][direction] = range;
        steering.terminals[FREE][direction] = state.free[direction].min(reach);

        let abeam = config.sensor_abeam[direction];
        steering.terminals[ABEAM][direction] = if abeam < config.sensors {
            readings[abeam]
        } else {
            config.far
        };
    }
}

/// Shuts the directions that lead into what the robot has just bumped.
#[inline(always)]
fn shun_bump(config: &Config, state: &State, steering: &mut Steering, bumper: i32) {
    if bumper != 0 {
        steering.bump_heading = within_half_turn(steering.heading + bump_bearing(bumper));
        steering.bump_steps = config.bump_steps;
    } else if steering.bump_steps > 0 && state.speed != 0 {
        steering.bump_steps -= 1;
    }
    if steering.bump_steps == 0 {
        return;
    }

    let bump_x = cosine(config, steering.bump_heading);
    let bump_y = sine(config, steering.bump_heading);
    for direction in 0..DIRECTIONS {
        if steering.way_x[direction] * bump_x + steering.way_y[direction] * bump_y > 0 {
            steering.reach[direction] = 0;
            steering.terminals[RANGE][direction] = 0;
            steering.terminals[FREE][direction] = 0;
        }
    }
}

/// Roughly where on the body a bump was.
#[inline(always)]
pub fn bump_bearing(bumper: i32) -> i32 {
    if bumper == 1 {
        500
    } else if bumper == 2 {
        -500
    } else {
        0
    }
}

/// The direction with the highest score among those that the body can take. Ties go to the least
/// turn. If it can take none, the answer is to turn round.
#[inline(always)]
pub fn best_direction(config: &Config, steering: &Steering, scores: &[i32]) -> usize {
    let mut best = BEHIND;
    let mut best_score = 0;
    let mut is_found = false;
    // A robot that zigzagged between its axes would go where none of its sensors has looked.
    let keeps_axis = config.minds_gaps
        && steering.axis_steps < config.least_axis_steps
        && steering.terminals[FREE][steering.axis] >= config.least_free;
    for rank in 0..DIRECTIONS {
        let direction = config.by_turn[rank];
        // Without this, a robot in a corner would turn to and fro for ever.
        let undoes_spin = direction != BEHIND && config.spin[direction] * steering.spin < 0;
        let leaves_axis = keeps_axis && config.axis[direction] != steering.axis;
        let way = if config.minds_gaps {
            config.axis[direction]
        } else {
            direction
        };
        let has_room = steering.terminals[FREE][way] >= config.least_free;
        let is_open = has_room && !undoes_spin && !leaves_axis;
        if is_open && (!is_found || scores[direction] > best_score) {
            best = direction;
            best_score = scores[direction];
            is_found = true;
        }
    }
    best
}

/// Drives for one step toward a direction.
#[inline(always)]
pub fn steer(config: &Config, state: &mut State, steering: &mut Steering, direction: usize) {
    let mut turn = config.steer_turn[direction];
    let mut spin = config.spin[direction];
    // Either way round leads straight back.
    if direction == BEHIND && spin * steering.spin < 0 {
        turn = -turn;
        spin = -spin;
    }
    steering.spin = spin;
    steering.chosen_heading = within_half_turn(steering.heading + config.angle[direction]);

    if config.minds_gaps {
        let is_same_axis = config.axis[direction] == steering.axis;
        let steps = (steering.axis_steps + 1).min(config.least_axis_steps);
        steering.axis_steps = if is_same_axis { steps } else { 0 };
        steering.axis = config.axis[direction];
        if steering.terminals[FREE][steering.axis] < config.least_free {
            turn = config.top_turn;
        }
    }

    let mut speed = config.steer_speed[direction];
    // With no guard to stop it, a robot would go on into what is ahead while it turned away.
    if !config.has_guard && steering.terminals[FREE][AHEAD] < config.least_free {
        speed = speed.min(0);
    }
    drive(config, state, speed, config.steer_left[direction], turn);
}
