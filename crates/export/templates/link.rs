//! Links a program to the simulator's onboard code, in the order of the simulator's own step.
//!
//! It is translated with that code into every export. `src/onboard.rs` adds its settings.

pub struct Link {
    /// This step's readings, and a `STEER`'s score for each direction.
    readings: Vec<i32>,
    scores: [i32; DIRECTIONS],
    /// Whether a `DRIVE` or a `STEER` has given this step's command.
    is_commanded: bool,
    /// The pose by odometry. `facing` is in thousandths of a degree, from 0 up to a whole turn.
    pose_x: i32,
    pose_y: i32,
    facing: i32,
    /// What dead reckoning has not yet added to the position, as parts of a unit vector.
    rest_x: i32,
    rest_y: i32,
}

const WHOLE_TURN: i32 = 360_000;

/// Takes the pose from the robot's own odometry.
pub fn locate(link: &mut Link, x: i32, y: i32, heading: i32) {
    link.pose_x = x;
    link.pose_y = y;
    link.facing = (heading % 3600 + 3600) % 3600 * 100;
}

/// The heading by odometry, from -180° to 180°.
fn heading_now(link: &Link) -> i32 {
    within_half_turn((link.facing + 50) / 100)
}

/// The same as `HEADING` has it, for a robot that has only its commands to go by.
pub fn dead_reckoning_heading(link: &Link) -> i32 {
    if link.facing > WHOLE_TURN / 2 {
        link.facing - WHOLE_TURN
    } else {
        link.facing
    }
}

/// Does all that comes before the program.
pub fn sense(
    config: &Config,
    state: &mut State,
    steering: &mut Steering,
    link: &Link,
    readings: &mut [i32],
    bumper: i32,
) {
    fill_blind_zones(config, state, readings);
    measure_room(config, state, readings);
    if config.steers {
        let heading = heading_now(link);
        remember(config, steering, link.pose_x, link.pose_y, heading, bumper);
        survey(config, state, steering, readings, heading, bumper);
        if config.recalls_fine {
            recall_fine(config, steering, link.pose_x, link.pose_y);
        }
        if config.recalls_coarse {
            recall_coarse(config, steering, link.pose_x, link.pose_y);
        }
        if config.recalls_beside {
            recall_beside(config, steering, link.pose_x, link.pose_y);
        }
    }
}

/// Carries out a `DRIVE` whose turn rate is in thousandths of a degree, as programs have it.
pub fn move_at(config: &Config, state: &mut State, link: &mut Link, speed: i32, turn: i32) {
    command(config, state, link, speed, turn / 100);
}

/// Makes a speed and a turn rate this step's command.
pub fn command(config: &Config, state: &mut State, link: &mut Link, speed: i32, turn: i32) {
    drive(config, state, speed, 0, turn);
    link.is_commanded = true;
}

/// Carries out a `STEER` whose scores have been worked out.
pub fn steer_by_scores(
    config: &Config,
    state: &mut State,
    steering: &mut Steering,
    link: &mut Link,
    scores: &[i32],
) {
    let direction = best_direction(config, steering, scores);
    steer(config, state, steering, direction);
    link.is_commanded = true;
}

/// Ends the step. `action` is the place of a named action from 1, or 0 for none.
pub fn finish(config: &Config, state: &mut State, link: &mut Link, action: usize) {
    if config.uses_only_actions || !link.is_commanded {
        let speed = config.action_speed[action];
        let left = config.action_left[action];
        drive(config, state, speed, left, config.action_turn[action]);
    }
    link.is_commanded = false;
    reckon(config, state, link);
}

/// Adds the command to the pose, in case the next step brings no odometry.
fn reckon(config: &Config, state: &State, link: &mut Link) {
    let turned = scale(state.turn, config.step_milliseconds, 10);
    let midway = (link.facing + turned / 2) % WHOLE_TURN / 100;
    link.facing = ((link.facing + turned) % WHOLE_TURN + WHOLE_TURN) % WHOLE_TURN;

    let cos = cosine(config, midway) * config.step_milliseconds;
    let sin = sine(config, midway) * config.step_milliseconds;
    link.rest_x += scale(state.speed, cos, 1000) - scale(state.left, sin, 1000);
    link.rest_y += scale(state.speed, sin, 1000) + scale(state.left, cos, 1000);
    link.pose_x += link.rest_x >> UNIT_BITS;
    link.pose_y += link.rest_y >> UNIT_BITS;
    link.rest_x &= (1 << UNIT_BITS) - 1;
    link.rest_y &= (1 << UNIT_BITS) - 1;
}

/// The speed of one wheel. `side` is -1 for the left, and 1 for the right.
pub fn wheel_speed(config: &Config, state: &State, side: i32) -> i32 {
    state.speed + side * scale(state.turn, config.top_wheel_speed, config.spin_rate)
}

/// The range at which a sensor gives this intensity, or 0 if it is too faint to mean anything.
pub fn millimetres_from_intensity(config: &Config, sensor: usize, intensity: i32) -> i32 {
    if intensity < config.faintest[sensor] {
        return 0;
    }
    let dimming = (config.brightest[sensor] - intensity).max(0);
    let square = scale(config.falloff[sensor], dimming, intensity);
    config.brightest_at[sensor] + square_root(square)
}

/// The same as a reading, for a robot whose unit is the metre.
pub fn reading_from_intensity(config: &Config, sensor: usize, intensity: i32) -> i32 {
    let millimetres = millimetres_from_intensity(config, sensor, intensity);
    if millimetres == 0 {
        return config.farthest[sensor];
    }
    millimetres.clamp(config.nearest[sensor], config.farthest[sensor])
}

/// The square root, rounded down.
fn square_root(square: i32) -> i32 {
    let mut root = 0;
    for bit in 0..15 {
        let greater = root + (16384 >> bit);
        if greater * greater <= square {
            root = greater;
        }
    }
    root
}
