//! Where a robot's centre can be, as a raster.

use crate::flood::{flood, regions};
use crate::geometry::{Grid, Segment, WallKind, nearest_to_origin};
use glam::Vec2;

const SOLID: u8 = 0;
/// Free, but too near a wall for the body.
const TIGHT: u8 = 1;
const FITS: u8 = 2;
const CUT_OFF: u8 = 3;
const REACHED: u8 = 4;

pub struct Floor {
    pub grid: Grid,
    cells: Vec<u8>,
    /// How many cells are reached in the rows before each.
    before_row: Vec<usize>,
}

impl Floor {
    /// The robots' part of the floor is that which holds `seeds`, or else the largest.
    pub fn new(walls: &[Segment], extent: Vec2, radius: f32, size: f32, seeds: &[Vec2]) -> Self {
        let grid = Grid::new(Vec2::ZERO, extent, size, 1 << 25);
        let mut cells = inside(walls, &grid);
        // No wall can pass between two neighbours that are both over half a cell from every wall.
        let clear = radius.max(0.51 * grid.size);
        for wall in walls {
            grid.each_near(wall.a, wall.b, clear - 0.49 * grid.size, |col, row| {
                let (cell, centre) = (&mut cells[row * grid.cols + col], grid.centre_at(col, row));
                if *cell == FITS
                    && nearest_to_origin(wall.a - centre, wall.b - centre).length_squared()
                        < clear * clear
                {
                    *cell = TIGHT;
                }
            });
        }
        let mut reached = 0;
        for &seed in seeds {
            let nearest = nearest_fit_in_sight(seed, walls, &grid, &cells);
            reached += nearest.map_or(0, |cell| flood(&mut cells, grid.cols, cell, FITS, REACHED));
        }
        if reached == 0
            && let Some(&(_, cell)) = regions(&mut cells, grid.cols, FITS, CUT_OFF).first()
        {
            flood(&mut cells, grid.cols, cell, CUT_OFF, REACHED);
        }
        let mut before_row = vec![0];
        for row in cells.chunks(grid.cols) {
            before_row.push(
                before_row[before_row.len() - 1]
                    + row.iter().filter(|&&cell| cell == REACHED).count(),
            );
        }
        Self {
            grid,
            cells,
            before_row,
        }
    }

    pub fn reached_cells(&self) -> usize {
        self.before_row[self.grid.rows]
    }

    pub fn nth_reached(&self, n: usize) -> usize {
        let row = self.before_row.partition_point(|&before| before <= n) - 1;
        let mut reached = (row * self.grid.cols..).filter(|&cell| self.is_reached(cell));
        reached
            .nth(n - self.before_row[row])
            .expect("n is less than the count")
    }

    pub fn is_reached(&self, cell: usize) -> bool {
        self.cells[cell] == REACHED
    }

    pub fn reaches(&self, p: Vec2) -> bool {
        self.is_reached(self.grid.cell(p))
    }

    /// The centre of a reached cell within `distance` of `p` that `accept` agrees to.
    pub fn reached_near(
        &self,
        p: Vec2,
        distance: f32,
        mut accept: impl FnMut(Vec2) -> bool,
    ) -> Option<Vec2> {
        let mut found = None;
        self.grid
            .each_in_box(p - distance, p + distance, |col, row| {
                if found.is_none() && self.is_reached(row * self.grid.cols + col) {
                    found = Some(self.grid.centre_at(col, row))
                        .filter(|&centre| centre.distance(p) <= distance && accept(centre));
                }
            });
        found
    }

    /// Whether `p`'s cell has its centre in free space.
    pub fn is_open(&self, p: Vec2) -> bool {
        self.cells[self.grid.cell(p)] != SOLID
    }
}

/// The nearest cell where the body fits that no wall hides from `point`.
fn nearest_fit_in_sight(
    point: Vec2,
    walls: &[Segment],
    grid: &Grid,
    cells: &[u8],
) -> Option<usize> {
    /// The search widens by doubling, up to this many cells.
    const FARTHEST: f32 = 64.0;
    let mut reach = grid.size;
    while reach <= FARTHEST * grid.size {
        let mut candidates = Vec::new();
        grid.each_in_box(point - reach, point + reach, |col, row| {
            let cell = row * grid.cols + col;
            if cells[cell] >= FITS {
                candidates.push((grid.centre_at(col, row).distance(point), cell));
            }
        });
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_near = |wall: &&Segment| {
            nearest_to_origin(wall.a - point, wall.b - point).length() < 3.0 * reach
        };
        let near_walls: Vec<&Segment> = walls.iter().filter(is_near).collect();
        let is_in_sight = |&cell: &usize| {
            !near_walls
                .iter()
                .any(|wall| wall.separates(point, grid.centre(cell)))
        };
        if let Some(cell) = candidates
            .into_iter()
            .map(|(_, cell)| cell)
            .find(is_in_sight)
        {
            return Some(cell);
        }
        reach *= 2.0;
    }
    None
}

/// The x at which a face crosses the line at `y`, and how that changes the winding number east of it.
fn crossing(wall: &Segment, y: f32) -> Option<(f32, i32)> {
    let crosses = wall.kind != WallKind::Loose && (wall.a.y > y) != (wall.b.y > y);
    let x = || wall.a.x + (wall.b.x - wall.a.x) * (y - wall.a.y) / (wall.b.y - wall.a.y);
    crosses.then(|| (x(), if wall.a.y > y { 1 } else { -1 }))
}

/// Whether `p` is in free space, tested against every wall.
pub fn is_inside(walls: &[Segment], p: Vec2) -> bool {
    walls
        .iter()
        .filter_map(|wall| crossing(wall, p.y))
        .filter(|c| c.0 < p.x)
        .map(|c| c.1)
        .sum::<i32>()
        > 0
}

fn inside(walls: &[Segment], grid: &Grid) -> Vec<u8> {
    let mut crossings = Vec::new();
    for wall in walls {
        for row in grid.locate(wall.a.min(wall.b)).1..=grid.locate(wall.a.max(wall.b)).1 {
            let col = |x: f32| ((x * grid.per_unit + 0.5) as usize).min(grid.cols);
            crossings.extend(
                crossing(wall, grid.centre_at(0, row).y)
                    .map(|(x, turn)| (row * grid.cols + col(x), turn)),
            );
        }
    }
    crossings.sort_unstable();
    let (mut cells, mut winding) = (vec![SOLID; grid.cells()], 0);
    for pair in crossings.windows(2) {
        winding += pair[0].1;
        if winding > 0 {
            cells[pair[0].0..pair[1].0].fill(FITS);
        }
    }
    cells
}
