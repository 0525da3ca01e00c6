//! The visit memory: a fine and a coarse grid, indexed by odometry. They wrap round at the edges.
//!
//! A cell holds a *level* of four bits:
//!
//! | Level | Meaning |
//! |---|---|
//! | 0 | Never visited |
//! | 1 to 6 | The robot passed nearby. A pass through here would sweep this many sevenths again |
//! | 7 to 14 | Entered once, twice, and so on |
//! | 15 | The bumper found a wall |
//!
//! A *place* is a position in 256ths of a cell of the grid in hand.

use super::steering::{
    BESIDE, NEW, NEWFAR, UNIT_BITS, VISITS, VISITSFAR, bump_bearing, cosine, sine,
};
use super::{Config, DIRECTIONS, Steering, scale};

pub const VISITED: i32 = 7;
const MOST_VISITED: i32 = 14;
const WALL: i32 = 15;

/// The lowest bit of each grid's level within a byte.
const FINE: i32 = 0;
const COARSE: i32 = 4;

/// The size of a cell in places, as a power of two.
pub const CELL_BITS: i32 = 8;

/// How many cells are looked at along each direction.
pub const SAMPLES: i32 = 6;

/// The sum of their weights, which fall from [`SAMPLES`] to 1.
const TOTAL_WEIGHT: i32 = SAMPLES * (SAMPLES + 1) / 2;

#[inline(always)]
fn place(length: i32, cell_size: i32) -> i32 {
    scale(length, 1 << CELL_BITS, cell_size)
}

#[inline(always)]
fn cell_at(config: &Config, x: i32, y: i32) -> usize {
    let col = (x >> CELL_BITS) & (config.memory_side - 1);
    let row = (y >> CELL_BITS) & (config.memory_side - 1);
    (row * config.memory_side + col) as usize
}

#[inline(always)]
fn level_of(steering: &Steering, grid: i32, cell: usize) -> i32 {
    (steering.cells[cell] as i32 >> grid) & 15
}

/// Raises a cell's level to at least `level`.
#[inline(always)]
fn raise(steering: &mut Steering, grid: i32, cell: usize, level: i32) {
    let rise = (level - level_of(steering, grid, cell)).max(0);
    steering.cells[cell] += (rise << grid) as u8;
}

#[inline(always)]
fn count_visit(steering: &mut Steering, grid: i32, cell: usize) {
    let level = (level_of(steering, grid, cell) + 1).clamp(VISITED, MOST_VISITED);
    raise(steering, grid, cell, level);
}

/// Records that the robot is at a pose by its odometry. `bumper` is as for `survey`.
#[inline(always)]
pub fn remember(
    config: &Config,
    steering: &mut Steering,
    x: i32,
    y: i32,
    heading: i32,
    bumper: i32,
) {
    let coarse_x = place(x, config.coarse_size);
    let coarse_y = place(y, config.coarse_size);
    let coarse_cell = cell_at(config, coarse_x, coarse_y);
    if coarse_cell + 1 != steering.coarse_cell {
        steering.coarse_cell = coarse_cell + 1;
        count_visit(steering, COARSE, coarse_cell);
    }

    let fine_x = place(x, config.fine_size);
    let fine_y = place(y, config.fine_size);
    let fine_cell = cell_at(config, fine_x, fine_y);
    if fine_cell + 1 != steering.fine_cell {
        steering.fine_cell = fine_cell + 1;
        count_visit(steering, FINE, fine_cell);
    }

    mark_swath(config, steering, fine_x, fine_y, heading);
    if config.has_bumper && bumper != 0 {
        let toward = heading + bump_bearing(bumper);
        mark_wall(config, steering, fine_x, fine_y, toward);
    }
}

/// Marks the fine cells to either side, the nearer more deeply.
#[inline(always)]
fn mark_swath(config: &Config, steering: &mut Steering, x: i32, y: i32, heading: i32) {
    let left_x = -sine(config, heading);
    let left_y = cosine(config, heading);
    for mark in 0..config.swath_marks {
        let dx = (left_x * config.swath_offset[mark]) >> UNIT_BITS;
        let dy = (left_y * config.swath_offset[mark]) >> UNIT_BITS;
        let level = config.swath_level[mark];
        raise(steering, FINE, cell_at(config, x + dx, y + dy), level);
        raise(steering, FINE, cell_at(config, x - dx, y - dy), level);
    }
}

/// Marks a patch as wide as the body, just beyond where the body's centre can go.
#[inline(always)]
fn mark_wall(config: &Config, steering: &mut Steering, x: i32, y: i32, toward: i32) {
    let cos = cosine(config, toward);
    let sin = sine(config, toward);
    for row in 0..config.wall_rows {
        for col in 0..2 * config.wall_cols + 1 {
            // Half a cell apart, so that a slanted patch has no holes.
            let ahead = config.wall_distance + (row << (CELL_BITS - 1));
            let left = (col - config.wall_cols) * (1 << (CELL_BITS - 1));
            let dx = (ahead * cos - left * sin) >> UNIT_BITS;
            let dy = (ahead * sin + left * cos) >> UNIT_BITS;
            raise(steering, FINE, cell_at(config, x + dx, y + dy), WALL);
        }
    }
}

/// Works out `NEW` and `VISITS`, for a robot at a position by its odometry.
#[inline(always)]
pub fn recall_fine(config: &Config, steering: &mut Steering, x: i32, y: i32) {
    let fine_x = place(x, config.fine_size);
    let fine_y = place(y, config.fine_size);
    look_along(config, steering, FINE, fine_x, fine_y);
}

/// Works out `NEWFAR` and `VISITSFAR`.
#[inline(always)]
pub fn recall_coarse(config: &Config, steering: &mut Steering, x: i32, y: i32) {
    let coarse_x = place(x, config.coarse_size);
    let coarse_y = place(y, config.coarse_size);
    look_along(config, steering, COARSE, coarse_x, coarse_y);
}

/// Samples one grid along every direction from a place, as far as the wall.
#[inline(always)]
fn look_along(config: &Config, steering: &mut Steering, grid: i32, x: i32, y: i32) {
    let is_fine = grid == FINE;
    let stride = if is_fine {
        config.fine_stride
    } else {
        config.coarse_stride
    };
    let per_length = if is_fine {
        config.fine_per_length
    } else {
        config.coarse_per_length
    };

    let mut reach = [0; DIRECTIONS];
    for direction in 0..DIRECTIONS {
        let length = steering.reach[direction].min(config.horizon) >> config.length_bits;
        reach[direction] = (length * per_length) >> UNIT_BITS;
    }

    let mut cells = [0; DIRECTIONS];
    let mut levels = [0; DIRECTIONS];
    let mut newness = [0; DIRECTIONS];
    let mut visits = [0; DIRECTIONS];
    let mut counts = [0; DIRECTIONS];
    for sample in 0..SAMPLES {
        for direction in 0..DIRECTIONS {
            let distance = reach[direction].min((sample + 1) * stride);
            let dx = (steering.way_x[direction] * distance) >> UNIT_BITS;
            let dy = (steering.way_y[direction] * distance) >> UNIT_BITS;
            cells[direction] = cell_at(config, x + dx, y + dy) as i32;
        }
        for direction in 0..DIRECTIONS {
            levels[direction] = level_of(steering, grid, cells[direction] as usize);
        }
        for direction in 0..DIRECTIONS {
            let level = levels[direction];
            let is_before_wall = reach[direction] >= sample * stride + stride / 2;
            let weight = if is_before_wall { SAMPLES - sample } else { 0 };
            newness[direction] += weight * (VISITED - level).max(0);

            let count = if is_before_wall || sample == 0 { 1 } else { 0 };
            visits[direction] += count * root_of_visits(level);
            counts[direction] += count;

            let beyond = if level == WALL { 0 } else { reach[direction] };
            reach[direction] = beyond;
        }
    }

    let new_row = if is_fine { NEW } else { NEWFAR };
    let visits_row = if is_fine { VISITS } else { VISITSFAR };
    for direction in 0..DIRECTIONS {
        steering.terminals[new_row][direction] =
            newness[direction] * 1000 / (VISITED * TOTAL_WEIGHT);
        steering.terminals[visits_row][direction] = visits[direction] / counts[direction];
    }
}

/// The root of the number of visits at a level, in thousandths. Three lines come within 3% of it.
#[inline(always)]
fn root_of_visits(level: i32) -> i32 {
    let again = level - VISITED;
    let part_of_one = level * 143;
    let several = (1000 + 375 * again).min(1350 + 215 * again);
    if again < 0 { part_of_one } else { several }
}

/// Works out `BESIDE`: how far the ground to either side of the first sample has been visited.
#[inline(always)]
pub fn recall_beside(config: &Config, steering: &mut Steering, x: i32, y: i32) {
    let fine_x = place(x, config.fine_size);
    let fine_y = place(y, config.fine_size);
    for direction in 0..DIRECTIONS {
        let way_x = steering.way_x[direction];
        let way_y = steering.way_y[direction];
        let ahead_x = fine_x + ((way_x * config.fine_stride) >> UNIT_BITS);
        let ahead_y = fine_y + ((way_y * config.fine_stride) >> UNIT_BITS);
        let dx = (-way_y * config.beside_offset) >> UNIT_BITS;
        let dy = (way_x * config.beside_offset) >> UNIT_BITS;

        let on_left = level_of(steering, FINE, cell_at(config, ahead_x + dx, ahead_y + dy));
        let on_right = level_of(steering, FINE, cell_at(config, ahead_x - dx, ahead_y - dy));
        let levels = on_left.min(VISITED) + on_right.min(VISITED);
        steering.terminals[BESIDE][direction] = levels * 1000 / (2 * VISITED);
    }
}
