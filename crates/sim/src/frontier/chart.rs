//! The occupancy map that a frontier team shares, and paths on it.

use crate::geometry::Grid;
use glam::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub seen: bool,
    /// A robot's tool has passed over it.
    pub visited: bool,
    /// Above 0 is a wall.
    evidence: i8,
    /// How many wall cells are too near for the body, and how many are near.
    tight: u16,
    pub near: u16,
    /// The latest search that reached it, at what cost and from where.
    search: u32,
    cost: u32,
    parent: u32,
}

impl Cell {
    pub fn is_wall(&self) -> bool {
        self.evidence > 0
    }
}

pub struct Chart {
    pub lattice: Grid,
    pub cells: Vec<Cell>,
    /// How many cells a body keeps from a wall, and would rather keep.
    pub tight: f32,
    near: f32,
    searches: u32,
}

impl Chart {
    pub fn new(extent: Vec2, size: f32, radius: f32, berth: f32) -> Self {
        let border = Vec2::splat(8.0 * size + berth);
        let lattice = Grid::new(-border, extent + border, size, 1 << 22);
        let tight = (radius / lattice.size + 0.5).max(1.0);
        Self {
            cells: vec![Cell::default(); lattice.cells()],
            tight,
            near: (berth / lattice.size).max(tight + 1.0),
            searches: 0,
            lattice,
        }
    }

    /// Positive `weight` says that there is a wall.
    pub fn observe(&mut self, cell: usize, weight: i8) {
        let entry = &mut self.cells[cell];
        let was_wall = entry.is_wall();
        (entry.seen, entry.evidence) = (true, (entry.evidence + weight).clamp(-3, 40));
        if entry.is_wall() != was_wall {
            let (lattice, centre, change) = (
                self.lattice,
                self.lattice.centre(cell),
                if was_wall { -1 } else { 1 },
            );
            lattice.each_in_box(
                centre - self.near * lattice.size,
                centre + self.near * lattice.size,
                |col, row| {
                    let (entry, distance) = (
                        &mut self.cells[row * lattice.cols + col],
                        lattice.centre_at(col, row).distance(centre) * lattice.per_unit,
                    );
                    entry.tight =
                        entry
                            .tight
                            .wrapping_add_signed(if distance <= self.tight + 0.01 {
                                change
                            } else {
                                0
                            });
                    entry.near = entry.near.wrapping_add_signed(if distance <= self.near {
                        change
                    } else {
                        0
                    });
                },
            );
        }
    }

    pub fn clear_along(&mut self, from: Vec2, toward: Vec2, length: f32) {
        for i in 0..(length * self.lattice.per_unit).max(0.0) as usize {
            self.observe(
                self.lattice
                    .cell(from + toward * (i as f32 * self.lattice.size)),
                -1,
            );
        }
    }

    /// Whether a straight line keeps as far from walls as its ends do.
    pub fn is_open(&self, from: Vec2, to: Vec2) -> bool {
        let cell = |at| &self.cells[self.lattice.cell(at)];
        let (count, cramped) = (
            (2.0 * from.distance(to) * self.lattice.per_unit) as usize + 1,
            cell(from).near.max(cell(to).near),
        );
        (2..=count)
            .map(|i| cell(from.lerp(to, i as f32 / count as f32)))
            .all(|on| on.seen && on.tight == 0 && on.near <= cramped)
    }

    /// The cheapest path over seen floor to a cell for which `goal` gives something, last cell first. A goal
    /// that comes with `false` is taken only if there is no other.
    /// `about_turn` points the way the robot faces, and is as many cells long as it could go while turning round.
    pub fn search<T>(
        &mut self,
        from: Vec2,
        about_turn: Vec2,
        mut goal: impl FnMut(&Self, usize) -> Option<(T, bool)>,
    ) -> Option<(Vec<Vec2>, T)> {
        self.searches += 1;
        let (start, cols) = (self.lattice.cell(from), self.lattice.cols as isize);
        self.cells[start] = Cell {
            search: self.searches,
            cost: 0,
            ..self.cells[start]
        };
        let (mut queue, mut fallback) = (Queue::new(start), None);
        let mut found = None;
        while let Some((cost, at)) = queue.pop() {
            let here = self.cells[at];
            if cost > here.cost {
                continue;
            }
            match (here.tight == 0).then(|| goal(self, at)).flatten() {
                Some((goal, true)) => {
                    found = Some((at, goal));
                    break;
                }
                Some((goal, false)) => fallback = fallback.or(Some((at, goal))),
                None => {}
            }
            for (offset, length) in [
                (1, 5),
                (-1, 5),
                (cols, 5),
                (-cols, 5),
                (cols + 1, 7),
                (-cols - 1, 7),
                (cols - 1, 7),
                (1 - cols, 7),
            ] {
                let next = at.wrapping_add_signed(offset);
                let turning = if at == start {
                    5.0 * (about_turn.length()
                        - (self.lattice.centre(next) - self.lattice.centre(at))
                            .normalize()
                            .dot(about_turn))
                } else {
                    0.0
                };
                // A robot that finds itself too near a wall may only move on to where it is no nearer.
                let passable = |cell: &&mut Cell| {
                    cell.seen && !cell.is_wall() && (cell.tight <= here.tight || at == start)
                };
                if let Some(cell) = self.cells.get_mut(next).filter(passable) {
                    let cost = cost
                        + turning as u32
                        + length
                            * (2 + u32::from(cell.near.min(6)) + 10 * u32::from(cell.tight > 0));
                    if cell.search != self.searches || cost < cell.cost {
                        (cell.search, cell.cost, cell.parent) = (self.searches, cost, at as u32);
                        queue.push(cost, next);
                    }
                }
            }
        }
        let (at, goal) = found.or(fallback)?;
        let back = std::iter::successors(Some(at), |&cell| {
            (cell != start).then(|| self.cells[cell].parent as usize)
        });
        Some((back.map(|cell| self.lattice.centre(cell)).collect(), goal))
    }
}

/// Cells by rising cost and then number. Both share one word, which halves the work of the heap.
struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    fn new(start: usize) -> Self {
        Self(BinaryHeap::from([Reverse(start as u64)]))
    }

    fn push(&mut self, cost: u32, cell: usize) {
        self.0.push(Reverse(u64::from(cost) << 32 | cell as u64));
    }

    fn pop(&mut self) -> Option<(u32, usize)> {
        self.0
            .pop()
            .map(|Reverse(key)| ((key >> 32) as u32, key as u32 as usize))
    }
}
