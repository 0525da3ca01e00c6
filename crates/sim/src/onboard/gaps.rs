//! A robot that goes sideways can hit what lies in the gaps between its sensors' cones.
//!
//! Whatever is there has passed through a cone before, and its reading jumped as it left. So each
//! jump is remembered as a point on either edge of that cone. The points are carried along by an
//! estimate of the robot's own motion, and shorten the free distances as readings do.

use super::steering::UNIT_BITS;
use super::{Config, DIRECTIONS, State, scale};

/// How many points are remembered. A new one replaces the oldest.
pub const POINTS: usize = 24;

/// A radian, in tenths of a degree.
const RADIAN: i32 = 573;

/// Shortens the free distances by what has been seen lately and is now out of sight.
#[inline(always)]
pub fn mind_gaps(config: &Config, state: &mut State, readings: &[i32]) {
    for sensor in 0..config.sensors {
        let before = state.earlier_readings[sensor];
        let has_jumped = readings[sensor] - before > config.least_jump;
        if has_jumped && before > 0 && before < config.farthest_point {
            let range = (before - config.point_shortfall).max(config.point_radius);
            add_point(config, state, 2 * sensor, range);
            add_point(config, state, 2 * sensor + 1, range);
        }
        state.earlier_readings[sensor] = readings[sensor];
    }

    state.course_x += scale(state.speed - state.course_x, config.response, 1000);
    state.course_y += scale(state.left - state.course_y, config.response, 1000);
    let ahead = scale(state.course_x, config.step_milliseconds, 1000);
    let left = scale(state.course_y, config.step_milliseconds, 1000);
    let turn = scale(state.turning, config.step_milliseconds, 1000);
    for point in 0..POINTS {
        if state.point_steps[point] > 0 {
            let x = state.point_x[point] - ahead;
            let y = state.point_y[point] - left;
            state.point_x[point] = x + scale(y, turn, RADIAN);
            state.point_y[point] = y - scale(x, turn, RADIAN);
            state.point_steps[point] -= 1;
            if x.abs().max(y.abs()) > config.farthest_point {
                state.point_steps[point] = 0;
            } else {
                avoid(config, state, x, y);
            }
        }
    }
}

/// Remembers a point at a range along one edge of a cone.
#[inline(always)]
fn add_point(config: &Config, state: &mut State, edge: usize, range: i32) {
    let point = state.next_point;
    state.point_x[point] = (config.edge_x[edge] * range) >> UNIT_BITS;
    state.point_y[point] = (config.edge_y[edge] * range) >> UNIT_BITS;
    state.point_steps[point] = config.point_lifetime;
    state.next_point = (point + 1) % POINTS;
}

/// Shortens the free distance in each direction whose path holds a point.
#[inline(always)]
fn avoid(config: &Config, state: &mut State, x: i32, y: i32) {
    for direction in 0..DIRECTIONS {
        let along = (x * config.unit_x[direction] + y * config.unit_y[direction]) >> UNIT_BITS;
        let across = (y * config.unit_x[direction] - x * config.unit_y[direction]) >> UNIT_BITS;
        let is_in_way = along > 0 && across.abs() < config.point_radius;
        let gap = (along - config.point_radius).max(0);
        let room = if is_in_way { gap } else { config.far };
        state.free[direction] = state.free[direction].min(room);
    }
}
