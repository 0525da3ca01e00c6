//! Buildings as a laser scan shows them: corridors, rooms, halls, racks and furniture, drawn on a grid and then roughened.

use crate::geometry::unit_at;
use crate::occupancy::Occupancy;
use crate::plan::Plan;
use glam::DVec2;
use rand::{Rng, RngExt};

/// Metres in a cell, before scaling.
const CELL: f64 = 0.075;

/// A rectangle by its low and high corners, in metres.
type Area = [DVec2; 2];

struct Canvas<'a, R> {
    cols: usize,
    free: Vec<bool>,
    doors: Vec<Area>,
    /// The side under which an area is not divided further.
    room_size: f64,
    /// Pieces of furniture in a square metre.
    clutter: f64,
    rng: &'a mut R,
}

/// A building whose longer side is `size` metres. `scale` shrinks its doors, rooms and furniture.
pub fn office(size: f64, scale: f64, rng: &mut impl Rng) -> Plan {
    let extent = DVec2::new(1.0, rng.random_range(0.5..0.9)) * size / scale;
    let cells = (extent / CELL + 4.0).floor();
    let (cols, rows) = (cells.x as usize, cells.y as usize);
    let (room_size, clutter) = (rng.random_range(4.0..9.0), rng.random_range(0.02..0.25));
    let mut canvas = Canvas {
        cols,
        free: vec![false; cols * rows],
        doors: Vec::new(),
        room_size,
        clutter,
        rng,
    };
    canvas.divide([DVec2::splat(2.0 * CELL), extent + 2.0 * CELL], 0);
    for door in std::mem::take(&mut canvas.doors) {
        canvas.paint(door, true, |_| true);
    }
    let ragged = canvas.rng.random_range(-0.05..0.2);
    canvas.roughen(ragged);
    let mut grid = Occupancy::new(cols, canvas.free);
    let arena = grid.regions()[0].member;
    grid.trace(arena, CELL * scale, true)
        .expect("offices are limited in size")
}

impl<R: Rng> Canvas<'_, R> {
    /// Sets the cells of an area whose centres pass `test`, leaving the border solid.
    fn paint(&mut self, [low, high]: Area, free: bool, test: impl Fn(DVec2) -> bool) {
        let limit = DVec2::new(self.cols as f64, (self.free.len() / self.cols) as f64) - 2.0;
        let [low, high] =
            [low, high].map(|corner| (corner / CELL).round().clamp(DVec2::splat(2.0), limit));
        for row in low.y as usize..high.y as usize {
            for col in low.x as usize..high.x as usize {
                if test((DVec2::new(col as f64, row as f64) + 0.5) * CELL) {
                    self.free[row * self.cols + col] = free;
                }
            }
        }
    }

    /// Splits an area by a wall or a corridor. Each side gets doors, often several, which make loops.
    fn divide(&mut self, area: Area, depth: usize) {
        let size = area[1] - area[0];
        let axis = usize::from(size.y > size.x);
        let open_plan = self.rng.random_bool(if depth == 0 { 0.25 } else { 0.15 });
        if size[axis] < self.room_size || open_plan {
            return self.furnish(area, depth);
        }
        let corridor = if size[axis] > 10.0 && depth < 3 && self.rng.random_bool(0.7) {
            self.rng.random_range(1.2..2.4)
        } else {
            0.0
        };
        let at = area[0][axis] + size[axis] * self.rng.random_range(0.35..0.65);
        let slice = |from: f64, to: f64| {
            let mut part = area;
            (part[0][axis], part[1][axis]) = (from, to);
            part
        };
        let (near, far, wall) = (
            at - corridor / 2.0,
            at + corridor / 2.0,
            self.rng.random_range(0.08..0.2),
        );
        self.divide(slice(area[0][axis], near - wall), depth + 1);
        self.divide(slice(far + wall, area[1][axis]), depth + 1);
        self.paint(slice(near, far), true, |_| true);
        for line in if corridor > 0.0 {
            vec![near, far]
        } else {
            vec![at]
        } {
            let length = size[1 - axis];
            let count = (length / self.rng.random_range(3.5..7.0)).ceil();
            for i in 0..count as usize {
                let wide = self.rng.random_bool(0.2);
                let width = if wide {
                    self.rng.random_range(1.2..2.5f64)
                } else {
                    self.rng.random_range(0.75..1.1)
                }
                .min(0.8 * length / count);
                let mut door = slice(line - 0.6, line + 0.6);
                door[0][1 - axis] +=
                    length * i as f64 / count + (length / count - width) * self.rng.random::<f64>();
                door[1][1 - axis] = door[0][1 - axis] + width;
                self.doors.push(door);
            }
        }
    }

    fn furnish(&mut self, area: Area, depth: usize) {
        let size = area[1] - area[0];
        if depth > 2 && self.rng.random_bool(0.1) {
            return; // A room that was shut when the scan was made.
        }
        self.paint(area, true, |_| true);
        let is_hall = size.element_product() > 60.0;
        if is_hall && self.rng.random_bool(0.7) {
            self.stack(area);
        }
        let sparse = if is_hall { 0.4 } else { 1.0 };
        let count =
            size.element_product() * self.clutter * sparse * self.rng.random_range(0.0..2.0);
        for _ in 0..count.round() as usize {
            let mut centre = area[0] + size * DVec2::new(self.rng.random(), self.rng.random());
            let most = size.min_element() / 6.0;
            let half = DVec2::new(
                self.rng.random_range(0.2..0.9),
                self.rng.random_range(0.15..0.7),
            )
            .min(DVec2::splat(most));
            let turn = unit_at(if self.rng.random_bool(0.3) {
                self.rng.random_range(0.0..3.2)
            } else {
                0.0
            });
            match self.rng.random_range(0..10) {
                0..3 => {
                    let axis = self.rng.random_range(0..2);
                    centre[axis] = area[self.rng.random_range(0..2)][axis];
                    self.block(centre, half, DVec2::X);
                }
                3..5 => self.block(centre, half, turn),
                5 => self.paint([centre - half.y, centre + half.y], false, |p| {
                    p.distance(centre) < half.y
                }),
                6 => self.block(centre, DVec2::new(half.x, 0.7 * CELL), turn),
                7 => {
                    for corner in [
                        DVec2::ONE,
                        DVec2::NEG_ONE,
                        DVec2::new(1.0, -1.0),
                        DVec2::new(-1.0, 1.0),
                    ] {
                        self.block(
                            centre + turn.rotate(half * corner),
                            DVec2::splat(0.6 * CELL),
                            DVec2::X,
                        );
                    }
                }
                _ => self.block(centre, half / 5.0, turn),
            }
        }
    }

    /// Racks, desks or pillars in rows, clear of the walls and with some missing.
    fn stack(&mut self, [low, high]: Area) {
        let half = DVec2::new(
            self.rng.random_range(0.15..1.5),
            self.rng.random_range(0.15..0.8),
        );
        let half = if self.rng.random_bool(0.5) {
            half
        } else {
            half.perp().abs()
        };
        let pitch = 2.0 * half
            + DVec2::new(
                self.rng.random_range(1.0..4.0),
                self.rng.random_range(1.0..4.0),
            );
        let (counts, filled) = (
            ((high - low - 1.5) / pitch).floor().max(DVec2::ZERO),
            self.rng.random_range(0.4..1.0),
        );
        let first = (low + high - (counts - 1.0) * pitch) / 2.0;
        for i in 0..counts.element_product() as usize {
            if self.rng.random_bool(filled) {
                let place = DVec2::new(
                    (i % counts.x as usize) as f64,
                    (i / counts.x as usize) as f64,
                );
                self.block(first + place * pitch, half, DVec2::X);
            }
        }
    }

    fn block(&mut self, centre: DVec2, half: DVec2, turn: DVec2) {
        let reach = half.length() + CELL;
        self.paint([centre - reach, centre + reach], false, |p| {
            turn.rotate(p - centre).abs().cmple(half).all()
        });
    }

    /// Grows a share of the cells beside walls into short bumps.
    fn roughen(&mut self, share: f64) {
        let (cols, before) = (self.cols, self.free.clone());
        for at in (cols..before.len() - cols).filter(|&at| share > 0.0 && before[at]) {
            let along = if !before[at - 1] || !before[at + 1] {
                cols
            } else {
                usize::from(!before[at - cols] || !before[at + cols])
            };
            if along > 0 && self.rng.random_bool(share / 3.0) {
                let run = (at..before.len())
                    .step_by(along)
                    .take(self.rng.random_range(1..6));
                run.for_each(|cell| self.free[cell] = false);
            }
        }
    }
}
