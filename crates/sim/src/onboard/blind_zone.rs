//! Nearer than its least range, a sensor reports the same as when nothing is in range.
//!
//! So each sensor has a *doubt*, which is full while it reads something near. If it then reads
//! nothing, the thing is taken to be still there, until the robot has moved enough for the doubt
//! to fade. Doubt also spreads to the neighbouring sensors, since the robot may be turning.

use super::{Config, State, scale};

const FULL_DOUBT: i32 = 1000;

/// What doubt loses as it spreads to a neighbour.
const SPREADING_LOSS: i32 = 300;

/// Replaces each "nothing in range" that may mean "too near" by the sensor's least range.
#[inline(always)]
pub fn fill_blind_zones(config: &Config, state: &mut State, readings: &mut [i32]) {
    if !config.has_blind_zones {
        return;
    }
    let by_travel = scale(state.moving, config.fade_by_travel, config.top_speed);
    let by_turning = scale(state.turning.abs(), config.fade_by_turning, config.top_turn);

    for sensor in 0..config.sensors {
        if readings[sensor] >= config.farthest[sensor] {
            state.doubt[sensor] = (state.doubt[sensor] - by_travel - by_turning).max(0);
        } else if readings[sensor] < config.near[sensor] {
            state.doubt[sensor] = FULL_DOUBT;
        } else {
            state.doubt[sensor] = 0;
        }
    }

    for sensor in 0..config.sensors {
        if readings[sensor] >= config.farthest[sensor] {
            let on_left = state.doubt[config.left_neighbour[sensor]];
            let on_right = state.doubt[config.right_neighbour[sensor]];
            let spread = on_left.max(on_right) - SPREADING_LOSS;
            state.doubt[sensor] = state.doubt[sensor].max(spread);
            if state.doubt[sensor] > 0 {
                readings[sensor] = config.nearest[sensor];
            }
        }
    }
}
