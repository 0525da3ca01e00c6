//! The map that a planning team shares: occupancy, distance from walls, and the cheapest routes.

use super::occupancy_grid::{OccupancyGrid, Weights};
use evorover_sim::{Grid, Vec2, World};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// One hit outweighs several passes, since a thin wall is grazed more often than it is met.
const WEIGHTS: Weights = Weights {
    hit: 8,
    pass: -1,
    least: -3,
    most: 40,
};

/// A step's length along an axis and along a diagonal, in whole numbers.
const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;

/// The cost of a unit of that length, far from any wall.
const OPEN_RATE: u32 = 4;

pub struct RouteMap {
    pub occupancy: OccupancyGrid,
    pub walls_near: Inflation,
    /// For each cell, the latest step in which a robot's tool passed over it, or 0.
    visits: Vec<u32>,
    nodes: Vec<SearchNode>,
    searches: u32,
}

/// For each cell, how many wall cells are next to it, and how many are within two distances of it.
pub struct Inflation {
    grid: Grid,
    /// The distances in cells: that which the body needs, and that which it would rather keep.
    pub needed: f32,
    preferred: f32,
    within_one: Vec<u16>,
    within_needed: Vec<u16>,
    within_preferred: Vec<u16>,
}

/// How the latest search to reach a cell did so.
#[derive(Clone, Copy, Default)]
struct SearchNode {
    search: u32,
    cost: u32,
    parent: u32,
}

/// What a search makes of a cell.
pub enum Verdict {
    Nothing,
    /// The search ends here. The robot's target may be another cell, such as an unseen neighbour.
    Goal {
        target: usize,
    },
    /// The goal, unless a later cell is better.
    BestSoFar {
        target: usize,
    },
    /// No later cell can be better.
    Enough,
}

impl Verdict {
    pub fn goal_if(is_goal: bool, target: usize) -> Self {
        if is_goal {
            Self::Goal { target }
        } else {
            Self::Nothing
        }
    }
}

pub struct Route {
    /// Cell centres, from the last back to the first.
    pub points: Vec<Vec2>,
    pub target: usize,
}

impl Inflation {
    pub fn is_too_tight(&self, cell: usize) -> bool {
        self.within_needed[cell] > 0
    }

    /// Walls are mapped as scattered points. This closes the gaps between them.
    pub fn is_beside_wall(&self, cell: usize) -> bool {
        self.within_one[cell] > 0
    }

    pub fn crowding(&self, cell: usize) -> u16 {
        self.within_preferred[cell]
    }

    /// Counts a cell that has become a wall, with `change` at 1, or stopped being one, with -1.
    fn count(&mut self, wall: usize, change: i16) {
        let grid = self.grid;
        let centre = grid.centre(wall);
        let reach = self.preferred * grid.size;
        grid.each_in_box(centre - reach, centre + reach, |col, row| {
            let cell = grid.cell_at(col, row);
            let distance = grid.centre_at(col, row).distance(centre) * grid.per_unit;
            if distance <= 1.01 {
                self.within_one[cell] = self.within_one[cell].wrapping_add_signed(change);
            }
            if distance <= self.needed + 0.01 {
                self.within_needed[cell] = self.within_needed[cell].wrapping_add_signed(change);
            }
            if distance <= self.preferred {
                self.within_preferred[cell] =
                    self.within_preferred[cell].wrapping_add_signed(change);
            }
        });
    }
}

impl RouteMap {
    /// The target of a route that is taken only to be somewhere else. It is a corner of the border.
    pub const NO_TARGET: usize = 0;

    /// Routes keep `radius` from walls, and `berth` where they can.
    pub fn new(extent: Vec2, cell_size: f32, radius: f32, berth: f32) -> Self {
        // The border stays unseen, so no search steps off the grid.
        let border = Vec2::splat(8.0 * cell_size + berth);
        let grid = Grid::new(-border, extent + border, cell_size, 1 << 22);
        let needed = (radius / grid.size + 0.5).max(1.0);
        Self {
            occupancy: OccupancyGrid::new(grid, WEIGHTS),
            walls_near: Inflation {
                grid,
                needed,
                preferred: (berth / grid.size).max(needed + 1.0),
                within_one: vec![0; grid.cells()],
                within_needed: vec![0; grid.cells()],
                within_preferred: vec![0; grid.cells()],
            },
            visits: vec![0; grid.cells()],
            nodes: vec![SearchNode::default(); grid.cells()],
            searches: 0,
        }
    }

    pub fn grid(&self) -> Grid {
        self.occupancy.grid
    }

    pub fn add_hit(&mut self, point: Vec2) {
        if let Some(wall) = self.occupancy.add_hit(point) {
            self.walls_near.count(wall, 1);
        }
    }

    /// Records that a body was blocked at `point`, which is surer than any ray.
    pub fn add_bump(&mut self, point: Vec2) {
        let cell = self.grid().cell(point);
        if self.occupancy.add_evidence(cell, 20) {
            self.walls_near.count(cell, 1);
        }
    }

    pub fn add_passage(&mut self, from: Vec2, toward: Vec2, length: f32) {
        self.occupancy.add_passage(from, toward, length, |cleared| {
            self.walls_near.count(cleared, -1)
        });
    }

    /// Fills the map in from the world itself.
    pub fn reveal(&mut self, world: &World) {
        let grid = self.grid();
        for cell in 0..grid.cells() {
            if world.floor.reaches(grid.centre(cell)) {
                self.occupancy.mark_seen(cell);
            }
        }
        for wall in &world.walls {
            let parts = (2.0 * wall.a.distance(wall.b) * grid.per_unit)
                .ceil()
                .max(1.0);
            for part in 0..=parts as usize {
                self.add_hit(wall.a.lerp(wall.b, part as f32 / parts));
            }
        }
    }

    /// `step` counts from 1.
    pub fn mark_visited(&mut self, cell: usize, step: u32) {
        if cell != Self::NO_TARGET {
            self.occupancy.mark_seen(cell);
            self.visits[cell] = step;
        }
    }

    pub fn mark_visited_within(&mut self, position: Vec2, reach: f32, step: u32) {
        let grid = self.grid();
        let reach = reach.max(0.75 * grid.size);
        grid.each_in_box(position - reach, position + reach, |col, row| {
            if grid.centre_at(col, row).distance(position) <= reach {
                self.mark_visited(grid.cell_at(col, row), step);
            }
        });
    }

    pub fn last_visit(&self, cell: usize) -> Option<u32> {
        self.visits.get(cell).copied().filter(|&step| step > 0)
    }

    /// Whether a cell is floor that has been seen, but not passed over.
    pub fn is_fresh(&self, cell: usize) -> bool {
        self.visits.get(cell) == Some(&0)
            && self.occupancy.is_seen(cell)
            && !self.occupancy.is_wall(cell)
    }

    /// Whether a target has been seen, and passed over too if that is needed.
    pub fn is_done(&self, target: usize, needs_visit: bool) -> bool {
        self.occupancy.is_seen(target) && (!needs_visit || self.visits[target] > 0)
    }

    /// Whether a straight line is over seen floor, and keeps as far from walls as its ends do.
    pub fn is_open(&self, from: Vec2, to: Vec2) -> bool {
        let grid = self.grid();
        let crowding_at_ends = self
            .walls_near
            .crowding(grid.cell(from))
            .max(self.walls_near.crowding(grid.cell(to)));
        let count = (2.0 * from.distance(to) * grid.per_unit) as usize + 1;
        (2..=count)
            .map(|step| grid.cell(from.lerp(to, step as f32 / count as f32)))
            .all(|cell| {
                self.occupancy.is_seen(cell)
                    && !self.walls_near.is_too_tight(cell)
                    && self.walls_near.crowding(cell) <= crowding_at_ends
            })
    }

    /// Dijkstra's search over seen floor, for the cheapest route to a cell that `judge` accepts.
    /// `judge` is told each cell's cost, in cells of open floor.
    ///
    /// `about_turn` points the way that the robot faces. Its length is the cells that the robot could
    /// cover in the time that it takes to turn round.
    pub fn search(
        &mut self,
        from: Vec2,
        about_turn: Vec2,
        mut judge: impl FnMut(&Self, usize, f32) -> Verdict,
    ) -> Option<Route> {
        self.searches += 1;
        let start = self.grid().cell(from);
        self.nodes[start] = SearchNode {
            search: self.searches,
            cost: 0,
            parent: 0,
        };
        let mut queue = Queue::default();
        queue.push(0, start);

        let mut best = None;
        while let Some((cost, cell)) = queue.pop() {
            if cost > self.nodes[cell].cost {
                continue;
            }
            if !self.walls_near.is_too_tight(cell) {
                match judge(self, cell, cost as f32 / (STRAIGHT * OPEN_RATE) as f32) {
                    Verdict::Goal { target } => return Some(self.route(start, cell, target)),
                    Verdict::BestSoFar { target } => best = Some((cell, target)),
                    Verdict::Enough => break,
                    Verdict::Nothing => {}
                }
            }
            self.expand(cell, (cell == start).then_some(about_turn), &mut queue);
        }
        best.map(|(end, target)| self.route(start, end, target))
    }

    /// Queues the neighbours of a cell. `about_turn` is given for the robot's own cell.
    fn expand(&mut self, cell: usize, about_turn: Option<Vec2>, queue: &mut Queue) {
        let grid = self.grid();
        let cols = grid.cols as isize;
        let straight = [1, -1, cols, -cols].map(|offset| (offset, STRAIGHT));
        let diagonal = [cols + 1, -cols - 1, cols - 1, 1 - cols].map(|offset| (offset, DIAGONAL));
        let tightness = &self.walls_near.within_needed;

        for (offset, length) in straight.into_iter().chain(diagonal) {
            let next = cell.wrapping_add_signed(offset);
            let is_floor = next < grid.cells()
                && self.occupancy.is_seen(next)
                && !self.occupancy.is_wall(next);
            // A route that starts too near a wall may only go on to where it is no nearer.
            if !is_floor || (tightness[next] > tightness[cell] && about_turn.is_none()) {
                continue;
            }
            let turning = about_turn.map_or(0.0, |about_turn| {
                let way = (grid.centre(next) - grid.centre(cell)).normalize();
                (STRAIGHT * OPEN_RATE / 2) as f32 * (about_turn.length() - way.dot(about_turn))
            });
            let rate = OPEN_RATE
                + u32::from(self.walls_near.crowding(next).min(6))
                + 10 * u32::from(tightness[next] > 0);
            let cost = self.nodes[cell].cost + turning as u32 + length * rate;

            let node = &mut self.nodes[next];
            if node.search != self.searches || cost < node.cost {
                *node = SearchNode {
                    search: self.searches,
                    cost,
                    parent: cell as u32,
                };
                queue.push(cost, next);
            }
        }
    }

    fn route(&self, start: usize, end: usize, target: usize) -> Route {
        let parent = |&cell: &usize| (cell != start).then(|| self.nodes[cell].parent as usize);
        let points = std::iter::successors(Some(end), parent).map(|cell| self.grid().centre(cell));
        Route {
            points: points.collect(),
            target,
        }
    }
}

/// Cells by rising cost and then number. The two share one word, which halves the heap's work.
#[derive(Default)]
struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    fn push(&mut self, cost: u32, cell: usize) {
        self.0.push(Reverse(u64::from(cost) << 32 | cell as u64));
    }

    fn pop(&mut self) -> Option<(u32, usize)> {
        self.0
            .pop()
            .map(|Reverse(key)| ((key >> 32) as u32, key as u32 as usize))
    }
}
