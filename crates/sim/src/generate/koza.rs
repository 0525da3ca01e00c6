//! Koza's room, and others like it.

use crate::geometry::WallKind;
use crate::occupancy::Occupancy;
use crate::plan::Plan;
use glam::DVec2;
use rand::{Rng, RngExt};

/// A reconstruction: the places and widths of the two protrusions are fitted.
pub fn koza_room() -> Plan {
    let corners = [
        (0, 0),
        (4, 0),
        (4, 3),
        (6, 3),
        (6, 0),
        (12, 0),
        (12, 7),
        (9, 7),
        (9, 9),
        (12, 9),
        (12, 12),
        (0, 12),
    ];
    let mut plan = Plan {
        home: Some((DVec2::splat(13.8), 270.0)),
        ..Plan::new(0.3048)
    };
    plan.add_ring(&corners.map(|(x, y)| DVec2::new(x.into(), y.into()) * 2.3));
    plan
}

/// A room of 10 to 13 tiles a side, with 2 to 4 bays or protrusions. `tile` is in units of `unit` metres.
pub fn irregular(tile: f64, unit: f64, rng: &mut impl Rng) -> Plan {
    const BAY: i32 = 3;
    let size = [rng.random_range(10..=13), rng.random_range(10..=13)];
    let (count, mut features) = (rng.random_range(2..=4), Vec::<([i32; 2], [i32; 2])>::new());
    while features.len() < count {
        let (along, width, depth) = (
            rng.random_range(0..2),
            rng.random_range(2..=4),
            rng.random_range(2..=3),
        );
        let (start, inward) = (
            rng.random_range(2..=size[along] - 2 - width),
            rng.random_bool(0.6),
        );
        let (mut low, mut high) = ([start; 2], [start + width; 2]);
        let far_side = rng.random();
        let base = if far_side { size[1 - along] } else { 0 };
        (low[1 - along], high[1 - along]) = if inward == far_side {
            (base - depth, base)
        } else {
            (base, base + depth)
        };
        let apart = |other: &([i32; 2], [i32; 2])| {
            (0..2).any(|axis| low[axis] >= other.1[axis] + 2 || other.0[axis] >= high[axis] + 2)
        };
        if features.iter().all(apart) {
            features.push((low, high));
        } else if rng.random_bool(0.02) {
            features.clear();
        }
    }
    let within = |cell: [i32; 2], (low, high): ([i32; 2], [i32; 2])| {
        (0..2).all(|axis| (low[axis]..high[axis]).contains(&cell[axis]))
    };
    let cells = (-BAY..size[1] + BAY).flat_map(|y| (-BAY..size[0] + BAY).map(move |x| [x, y]));
    let free = cells.map(|cell| {
        within(cell, ([0; 2], size)) != features.iter().any(|&feature| within(cell, feature))
    });
    let mut grid = Occupancy::new((size[0] + 2 * BAY) as usize, free);
    let mut plan = grid
        .trace((BAY as usize, BAY as usize), tile, false)
        .expect("a room has few walls");
    plan.walls
        .iter_mut()
        .for_each(|wall| wall.2 = WallKind::Face);
    Plan { unit, ..plan }
}
