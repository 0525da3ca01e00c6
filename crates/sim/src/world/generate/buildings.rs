//! Offices, homes and open ground as a laser scan shows them, with their furniture.
//!
//! A building is divided again and again by walls and corridors, painted onto a grid of cells,
//! roughened, and then traced as a scanned map would be. Lengths are in metres.

use crate::geometry::unit_at;
use crate::world::{Occupancy, Plan};
use glam::DVec2;
use rand::{Rng, RngExt};

/// The side of a cell, before scaling.
const CELL: f64 = 0.075;

/// A rectangle along the axes.
#[derive(Clone, Copy)]
struct Area {
    low: DVec2,
    high: DVec2,
}

impl Area {
    fn around(centre: DVec2, reach: f64) -> Self {
        Self {
            low: centre - reach,
            high: centre + reach,
        }
    }

    fn size(self) -> DVec2 {
        self.high - self.low
    }

    /// The part that runs from `from` to `to` along one axis.
    fn slice(mut self, axis: usize, from: f64, to: f64) -> Self {
        self.low[axis] = from;
        self.high[axis] = to;
        self
    }
}

/// A building in the making. Every cell starts out solid.
struct Canvas<'a, R> {
    cols: usize,
    is_free: Vec<bool>,
    /// They are opened last, so that no furniture blocks one.
    doors: Vec<Area>,
    /// An area whose sides are under this is not divided further.
    room_size: f64,
    /// Pieces of furniture in a square metre.
    clutter: f64,
    rng: &'a mut R,
}

/// An office whose longer side is `size` metres. `scale` shrinks its doors, rooms and furniture.
pub fn office(size: f64, scale: f64, rng: &mut impl Rng) -> Plan {
    generate(size, scale, rng, |canvas, whole| {
        canvas.room_size = canvas.rng.random_range(4.0..9.0);
        canvas.clutter = canvas.rng.random_range(0.02..0.25);
        canvas.divide(whole, 0);
    })
}

/// A home, which has smaller rooms than an office. Some are bare, and some full of furniture.
pub fn home(size: f64, scale: f64, rng: &mut impl Rng) -> Plan {
    generate(size, scale, rng, |canvas, whole| {
        canvas.room_size = canvas.rng.random_range(3.5..7.0);
        canvas.clutter = canvas.rng.random_range(-0.1..0.45f64).max(0.0);
        // Starting deeper makes corridors and open plans rarer, and the outline less regular.
        canvas.divide(whole, 1);
    })
}

/// Open ground, with things like beds, sheds, trees and fences on it.
pub fn field(size: f64, scale: f64, rng: &mut impl Rng) -> Plan {
    generate(size, scale, rng, |canvas, whole| {
        canvas.clear(whole);
        let square_metres = whole.size().element_product();
        let count = square_metres * canvas.rng.random_range(0.0..0.25);
        for _ in 0..count.round() as usize {
            canvas.add_furniture(whole);
        }
        for _ in 0..canvas.rng.random_range(0..4) {
            canvas.add_fence(whole);
        }
    })
}

/// Makes a solid canvas, lets `lay_out` open it up, and traces the largest free part.
fn generate<R: Rng>(
    size: f64,
    scale: f64,
    rng: &mut R,
    lay_out: impl FnOnce(&mut Canvas<R>, Area),
) -> Plan {
    let extent = DVec2::new(1.0, rng.random_range(0.5..0.9)) * size / scale;
    // Two solid cells lie round it.
    let cells = (extent / CELL + 4.0).floor();
    let cols = cells.x as usize;
    let mut canvas = Canvas {
        cols,
        is_free: vec![false; cols * cells.y as usize],
        doors: Vec::new(),
        room_size: f64::MAX,
        clutter: 0.0,
        rng,
    };

    let whole = Area {
        low: DVec2::splat(2.0 * CELL),
        high: extent + 2.0 * CELL,
    };
    lay_out(&mut canvas, whole);
    for door in std::mem::take(&mut canvas.doors) {
        canvas.clear(door);
    }
    let raggedness = canvas.rng.random_range(-0.05..0.2);
    if raggedness > 0.0 {
        canvas.roughen(raggedness);
    }

    let mut occupancy = Occupancy::new(cols, canvas.is_free);
    let largest = occupancy.regions()[0];
    occupancy
        .trace(largest.member, CELL * scale, true)
        .expect("offices are limited in size")
}

impl<R: Rng> Canvas<'_, R> {
    /// Sets the cells of an area whose centres pass `test`. The border stays solid.
    fn paint(&mut self, area: Area, is_free: bool, test: impl Fn(DVec2) -> bool) {
        let rows = self.is_free.len() / self.cols;
        let limit = DVec2::new(self.cols as f64, rows as f64) - 2.0;
        let [low, high] = [area.low, area.high]
            .map(|corner| (corner / CELL).round().clamp(DVec2::splat(2.0), limit));
        for row in low.y as usize..high.y as usize {
            for col in low.x as usize..high.x as usize {
                if test((DVec2::new(col as f64, row as f64) + 0.5) * CELL) {
                    self.is_free[row * self.cols + col] = is_free;
                }
            }
        }
    }

    fn clear(&mut self, area: Area) {
        self.paint(area, true, |_| true);
    }

    /// Adds a solid rectangle. `turn` is a unit vector.
    fn add_box(&mut self, centre: DVec2, half_size: DVec2, turn: DVec2) {
        let is_inside = |point: DVec2| turn.rotate(point - centre).abs().cmple(half_size).all();
        self.paint(
            Area::around(centre, half_size.length() + CELL),
            false,
            is_inside,
        );
    }

    /// Splits an area across its longer side by a wall or a corridor, or else makes it a room.
    fn divide(&mut self, area: Area, depth: usize) {
        let size = area.size();
        let axis = usize::from(size.y > size.x);
        let is_open_plan = self.rng.random_bool(if depth == 0 { 0.25 } else { 0.15 });
        if size[axis] < self.room_size || is_open_plan {
            return self.furnish(area, depth);
        }

        let has_corridor = size[axis] > 10.0 && depth < 3 && self.rng.random_bool(0.7);
        let corridor_width = if has_corridor {
            self.rng.random_range(1.2..2.4)
        } else {
            0.0
        };
        let middle = area.low[axis] + size[axis] * self.rng.random_range(0.35..0.65);
        let near_side = middle - corridor_width / 2.0;
        let far_side = middle + corridor_width / 2.0;
        let wall = self.rng.random_range(0.08..0.2);

        self.divide(
            area.slice(axis, area.low[axis], near_side - wall),
            depth + 1,
        );
        self.divide(
            area.slice(axis, far_side + wall, area.high[axis]),
            depth + 1,
        );
        self.clear(area.slice(axis, near_side, far_side));
        self.add_doors(area, axis, near_side);
        if has_corridor {
            self.add_doors(area, axis, far_side);
        }
    }

    /// Adds doors to the wall that crosses `axis` at `line`. Several doors in a wall make loops.
    fn add_doors(&mut self, area: Area, axis: usize, line: f64) {
        let along = 1 - axis;
        let length = area.size()[along];
        let count = (length / self.rng.random_range(3.5..7.0)).ceil();
        for number in 0..count as usize {
            let widths = if self.rng.random_bool(0.2) {
                1.2..2.5f64
            } else {
                0.75..1.1
            };
            let width = self.rng.random_range(widths).min(0.8 * length / count);
            let offset = length * number as f64 / count
                + (length / count - width) * self.rng.random::<f64>();
            let start = area.low[along] + offset;
            self.doors
                .push(
                    area.slice(axis, line - 0.6, line + 0.6)
                        .slice(along, start, start + width),
                );
        }
    }

    fn furnish(&mut self, area: Area, depth: usize) {
        let was_shut_during_scan = depth > 2 && self.rng.random_bool(0.1);
        if was_shut_during_scan {
            return;
        }
        self.clear(area);

        let square_metres = area.size().element_product();
        let is_hall = square_metres > 60.0;
        if is_hall && self.rng.random_bool(0.7) {
            self.add_rows(area);
        }
        let sparseness = if is_hall { 0.4 } else { 1.0 };
        let count = square_metres * self.clutter * sparseness * self.rng.random_range(0.0..2.0);
        for _ in 0..count.round() as usize {
            self.add_furniture(area);
        }
    }

    fn add_furniture(&mut self, room: Area) {
        let mut centre = room.low + room.size() * DVec2::new(self.rng.random(), self.rng.random());
        let largest = DVec2::splat(room.size().min_element() / 6.0);
        let half_size = DVec2::new(
            self.rng.random_range(0.2..0.9),
            self.rng.random_range(0.15..0.7),
        )
        .min(largest);
        let turn = unit_at(if self.rng.random_bool(0.3) {
            self.rng.random_range(0.0..3.2)
        } else {
            0.0
        });
        match self.rng.random_range(0..10) {
            // A cupboard against a wall.
            0..3 => {
                let axis = self.rng.random_range(0..2);
                centre[axis] = [room.low, room.high][self.rng.random_range(0..2)][axis];
                self.add_box(centre, half_size, DVec2::X);
            }
            // A desk or a sofa.
            3..5 => self.add_box(centre, half_size, turn),
            // Something round.
            5 => self.paint(Area::around(centre, half_size.y), false, |point| {
                point.distance(centre) < half_size.y
            }),
            // A screen.
            6 => self.add_box(centre, DVec2::new(half_size.x, 0.7 * CELL), turn),
            // The legs of a table.
            7 => {
                for corner in [
                    DVec2::ONE,
                    DVec2::NEG_ONE,
                    DVec2::new(1.0, -1.0),
                    DVec2::new(-1.0, 1.0),
                ] {
                    self.add_box(
                        centre + turn.rotate(half_size * corner),
                        DVec2::splat(0.6 * CELL),
                        DVec2::X,
                    );
                }
            }
            // A bin or a bag.
            _ => self.add_box(centre, half_size / 5.0, turn),
        }
    }

    /// Adds a thin wall, which is too short to cut the ground in two.
    fn add_fence(&mut self, ground: Area) {
        let centre = ground.low + ground.size() * DVec2::new(self.rng.random(), self.rng.random());
        let half_length = ground.size().min_element() * self.rng.random_range(0.1..0.3);
        let turn = unit_at(self.rng.random_range(0.0..3.2));
        self.add_box(centre, DVec2::new(half_length, CELL), turn);
    }

    /// Adds racks, desks or pillars in rows, clear of the walls and with some missing.
    fn add_rows(&mut self, hall: Area) {
        let mut half_size = DVec2::new(
            self.rng.random_range(0.15..1.5),
            self.rng.random_range(0.15..0.8),
        );
        if !self.rng.random_bool(0.5) {
            half_size = half_size.perp().abs();
        }
        let aisles = DVec2::new(
            self.rng.random_range(1.0..4.0),
            self.rng.random_range(1.0..4.0),
        );
        let pitch = 2.0 * half_size + aisles;
        let counts = ((hall.size() - 1.5) / pitch).floor().max(DVec2::ZERO);
        let share_present = self.rng.random_range(0.4..1.0);

        let first = (hall.low + hall.high - (counts - 1.0) * pitch) / 2.0;
        for row in 0..counts.y as usize {
            for col in 0..counts.x as usize {
                if self.rng.random_bool(share_present) {
                    self.add_box(
                        first + DVec2::new(col as f64, row as f64) * pitch,
                        half_size,
                        DVec2::X,
                    );
                }
            }
        }
    }

    /// Grows about `share` of the cells beside walls into short bumps, as a scan has.
    fn roughen(&mut self, share: f64) {
        let cols = self.cols;
        let was_free = self.is_free.clone();
        for cell in (cols..was_free.len() - cols).filter(|&cell| was_free[cell]) {
            let step_along_wall = if !was_free[cell - 1] || !was_free[cell + 1] {
                cols
            } else if !was_free[cell - cols] || !was_free[cell + cols] {
                1
            } else {
                continue;
            };
            // A bump is three cells long on average.
            if self.rng.random_bool(share / 3.0) {
                let length = self.rng.random_range(1..6);
                for bump in (cell..was_free.len()).step_by(step_along_wall).take(length) {
                    self.is_free[bump] = false;
                }
            }
        }
    }
}
