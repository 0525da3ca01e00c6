//! Opens the doors that were shut when a vacuum last passed them.
//!
//! A vacuum colours only the rooms that it has been in, so each has a way in. A shut door shows as
//! a thin, short stretch of wall with floor on both sides.

use crate::floor::Floor;
use crate::mask::{Mask, Part};
use std::ops::RangeInclusive;

/// The thickest that a door is drawn, in metres: two of a vacuum's cells.
const THICKEST_DOOR: f64 = 0.1;

/// How wide a door is, in metres. A longer stretch is a wall, whose door could be anywhere.
const DOOR_WIDTH: RangeInclusive<f64> = 0.4..=1.6;

/// The least floor that makes a room, in square metres.
const SMALLEST_ROOM: f64 = 1.0;

/// The most shut doors on the way to any room.
const MAX_IN_A_ROW: usize = 3;

/// Opens one door into each room that is cut off from the largest, and says how many it opened.
pub(super) fn open_shut_doors(floor: &mut Floor) -> usize {
    let mut count = 0;
    for _ in 0..MAX_IN_A_ROW {
        let doors = doors_from_largest_region(floor);
        if doors.is_empty() {
            break;
        }
        count += doors.len();
        let doorways = Mask::of_parts(floor.free.size(), &doors);
        floor.free = floor.free.union(&doorways);
        floor.walls = floor.walls.without(&doorways);
    }
    count
}

fn doors_from_largest_region(floor: &Floor) -> Vec<Part> {
    let Floor { free, walls, scale } = floor;
    let mut rooms = free.regions();
    rooms.retain(|room| room.area() >= scale.square_cells(SMALLEST_ROOM));
    rooms.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let [largest, others @ ..] = rooms.as_slice() else {
        return Vec::new();
    };
    if others.is_empty() {
        return Vec::new();
    }

    let reach = scale.radius(2.0 * THICKEST_DOOR);
    let near = Mask::of_parts(free.size(), [largest]);
    let far = Mask::of_parts(free.size(), others);
    let thick_walls = near.union(&far).inverse().opened(reach / 2 + 1);
    let between = near.dilated(reach).intersection(&far.dilated(reach));
    let mut doors = walls.without(&thick_walls).intersection(&between).regions();

    let beside_near = near.dilated(1);
    doors.retain(|door| {
        let width = door.length() / scale.cells(1.0);
        DOOR_WIDTH.contains(&width) && beside_near.overlaps(door)
    });
    doors.sort_by(|a, b| b.length().total_cmp(&a.length()));

    let widest_into = |room: &Part| doors.iter().find(|door| door.borders(room)).cloned();
    others.iter().filter_map(widest_into).collect()
}
