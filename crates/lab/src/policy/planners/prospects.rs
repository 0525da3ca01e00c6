//! Judges where an explorer should go next.
//!
//! A place is worth what it promises, divided by the travel to it. In mapping it promises the unseen
//! cells in view from it. With a tool, it promises the ground round it that has not been passed
//! over. A place that promises neither is still worth a little, the more the longer it has been
//! left alone, so that a robot never stands idle.

use super::pursuit::Traveller;
use super::route_map::{RouteMap, Verdict};
use evorover_sim::onboard::DIRECTIONS;
use evorover_sim::{Grid, Robot, Vec2, direction};

/// For a task that is done by passing over the floor.
#[derive(Clone, Copy)]
pub struct Tool {
    pub reach: f32,
    pub is_for_walls_only: bool,
}

/// Only one cell in each square of this side is looked out from.
const VIEW_SPACING: usize = 3;
const VIEW_RAYS: usize = 16;

/// The promise of a place that has nothing new, at most.
const STALE_PROMISE: f32 = 0.002;

/// What a teammate's claim nearby leaves of a promise.
const CLAIMED_SHARE: f32 = 0.1;

pub struct Prospects<'a> {
    tool: Option<Tool>,
    /// The teammates' targets.
    claims: &'a [Vec2],
    step: u32,
    rays: [Vec2; VIEW_RAYS],
    /// The cells that a view reaches.
    view_cells: usize,
    /// A cost in cells that is added to every route, so that a near crumb is not always the best.
    overhead: f32,
    best_worth: f32,
}

impl<'a> Prospects<'a> {
    pub fn new(
        robot: &Robot,
        grid: Grid,
        tool: Option<Tool>,
        claims: &'a [Vec2],
        step: u32,
    ) -> Self {
        let view_cells = (robot.model.reach() as f32 / grid.size).clamp(3.0, 16.0);
        Self {
            tool,
            claims,
            step,
            rays: std::array::from_fn(|ray| direction(360.0 * ray as f64 / VIEW_RAYS as f64)),
            view_cells: view_cells as usize,
            overhead: if tool.is_some() { 8.0 } else { view_cells },
            best_worth: 0.0,
        }
    }

    /// `cost` is that of the route to `cell`, in cells. Cells must come in order of rising cost.
    pub fn judge(&mut self, map: &RouteMap, cell: usize, cost: f32) -> Verdict {
        let discount = 1.0 / (cost + self.overhead);
        // No promise is above 1, so nothing farther can do better.
        if discount <= self.best_worth {
            return Verdict::Enough;
        }

        let grid = map.grid();
        let place = grid.centre(cell);
        let is_claimed = self
            .claims
            .iter()
            .any(|claim| claim.distance(place) < 24.0 * grid.size);
        let (promise, target) = self.promise(map, cell, cost);
        let worth = promise * discount * if is_claimed { CLAIMED_SHARE } else { 1.0 };
        if worth <= self.best_worth {
            return Verdict::Nothing;
        }
        self.best_worth = worth;
        Verdict::BestSoFar { target }
    }

    /// A promise from 0 to 1, and the cell that must be seen or passed over to fulfil it.
    fn promise(&self, map: &RouteMap, cell: usize, cost: f32) -> (f32, usize) {
        let is_visited = map.last_visit(cell).is_some();
        let is_by_wall = map.walls_near.crowding(cell) > 0;
        match self.tool {
            Some(tool) if !is_visited && tool.is_for_walls_only && is_by_wall => {
                return (1.0, cell);
            }
            Some(tool) if !is_visited && !tool.is_for_walls_only => {
                return (fresh_share(map, cell), cell);
            }
            _ => {}
        }

        let cols = map.grid().cols;
        let is_viewpoint = (cell % cols).is_multiple_of(VIEW_SPACING)
            && (cell / cols).is_multiple_of(VIEW_SPACING);
        let is_short_sighted = self.view_cells < 2 * VIEW_SPACING || self.tool.is_some();
        if !is_visited
            && (is_viewpoint || is_short_sighted)
            && let Some((share, unseen)) = self.view(map, cell)
        {
            // A robot that sees only a little way finds more wall by keeping to the walls that it knows.
            let is_astray = is_short_sighted && !is_by_wall;
            return (share * if is_astray { 0.1 } else { 1.0 }, unseen);
        }

        // Far places are favoured, since the way there passes more.
        let age = 1.0 - map.last_visit(cell).unwrap_or(0) as f32 / self.step as f32;
        let distance = (cost / (4.0 * self.overhead + 20.0)).min(1.0);
        (
            STALE_PROMISE * age * distance * distance * if is_by_wall { 1.0 } else { 0.5 },
            RouteMap::NO_TARGET,
        )
    }

    /// The share of the cells in view that are unseen, and the first of them along the best ray.
    fn view(&self, map: &RouteMap, cell: usize) -> Option<(f32, usize)> {
        let grid = map.grid();
        let mut total = 0;
        let mut best = None;
        for ray in self.rays {
            let along = (1..=self.view_cells)
                .map(|step| grid.cell(grid.centre(cell) + ray * (step as f32 * grid.size)));
            let in_view = along.take_while(|&next| !map.walls_near.is_beside_wall(next));
            let mut unseen = in_view.filter(|&next| !map.occupancy.is_seen(next));
            if let Some(first) = unseen.next() {
                let count = 1 + unseen.count();
                total += count;
                best = best.max(Some((count, first)));
            }
        }
        // From a frontier, about half of the view is unseen at best.
        let share = 2.0 * total as f32 / (VIEW_RAYS * self.view_cells) as f32;
        best.map(|(_, first)| (share.min(1.0), first))
    }
}

/// How much of the ground round a cell has not been passed over. A sliver counts for little.
fn fresh_share(map: &RouteMap, cell: usize) -> f32 {
    let cols = map.grid().cols as isize;
    let offsets = [-4, -2, 0, 2, 4];
    let around = offsets
        .iter()
        .flat_map(|row| offsets.map(|col| cell.wrapping_add_signed(row * cols + col)));
    let fresh = around.filter(|&other| map.is_fresh(other)).count();
    let share = fresh.max(1) as f32 / 20.0;
    (share * share).min(1.0)
}

/// For a robot that sweeps: scores for its directions, if any leads over enough fresh ground.
///
/// Going on over such ground beats any route, since a route's turns take time.
pub fn sweeping_scores(
    map: &RouteMap,
    traveller: &Traveller,
    robot: &Robot,
    reach: f32,
) -> Option<[i32; DIRECTIONS]> {
    const SAMPLES: u8 = 6;
    /// The least freshness that is worth going on for.
    const ENOUGH: f32 = 0.1;
    /// Ground along the edge of the fresh ground counts this many times, which leaves fewer slivers.
    const EDGE_WEIGHT: f32 = 2.0;

    let config = &robot.onboard;
    let grid = map.grid();
    let freshness: [f32; DIRECTIONS] = std::array::from_fn(|way| {
        let along = traveller
            .facing
            .rotate(direction(f64::from(config.angle[way]) / 10.0));
        let samples = (1..=SAMPLES).map(|sample| {
            (
                sample,
                traveller.position + along * (reach * f32::from(sample)),
            )
        });
        let mut sum = 0.0;
        for (sample, point) in
            samples.take_while(|&(_, point)| !map.walls_near.is_too_tight(grid.cell(point)))
        {
            let across =
                [-0.7, 0.0, 0.7].map(|side| grid.cell(point + along.perp() * (side * reach)));
            let fresh = across
                .into_iter()
                .filter(|&cell| map.is_fresh(cell))
                .count();
            let beside = [-1.5, 1.5].map(|side| grid.cell(point + along.perp() * (side * reach)));
            let is_along_edge = beside.into_iter().any(|cell| !map.is_fresh(cell));
            let weight = if is_along_edge { EDGE_WEIGHT } else { 1.0 };
            sum += fresh as f32 * weight * f32::from(SAMPLES + 1 - sample);
        }
        sum / f32::from(3 * SAMPLES * (SAMPLES + 1) / 2)
    });

    let score = |way: usize| (1000.0 * freshness[way]) as i32 - config.half_turns[way].abs();
    let best = (0..DIRECTIONS).max_by_key(|&way| score(way))?;
    (freshness[best] >= ENOUGH).then(|| std::array::from_fn(score))
}
