//! Sweeps in back-and-forth lanes, planned on the known map and driven by the true pose.
//!
//! Lanes run along the commonest direction of the walls. Each robot takes the lane whose end is
//! nearest, again and again. When none is left it goes over whatever ground was missed.

use super::pursuit::{Traveller, clearance};
use super::route_map::{RouteMap, Verdict};
use evorover_sim::{Command, Controller, GroundTruth, Observation, Robot, Vec2, World, direction};
use std::collections::BTreeMap;

/// The distance between lanes, as a share of the tool's width.
const SPACING: f32 = 0.95;

/// A straight run from the first point to the second.
type Lane = [Vec2; 2];

#[derive(Clone, Default)]
struct Sweeper {
    traveller: Traveller,
    /// The lane that it runs once its route is done.
    lane: Option<Lane>,
    target: Option<usize>,
}

pub struct Lanes<'a> {
    robot: &'a Robot,
    map: RouteMap,
    /// The lanes that nobody has taken, each in both directions, by the cell where it starts.
    open: BTreeMap<usize, Lane>,
    sweepers: Vec<Sweeper>,
    /// The tool's radius.
    reach: f32,
}

impl<'a> Lanes<'a> {
    pub fn new(world: &'a World, reach: f32, robots: usize) -> Self {
        let robot = &*world.robot;
        let needed = clearance(robot);
        let cell_size = 0.5 * needed.min(2.0 * reach);
        let mut map = RouteMap::new(world.extent, cell_size, needed, needed + 2.0 * cell_size);
        map.reveal(world);

        let grid = map.grid();
        let mut open = BTreeMap::new();
        for [start, end] in lay_lanes(world, &map, 2.0 * reach * SPACING) {
            open.insert(grid.cell(start), [start, end]);
            open.insert(grid.cell(end), [end, start]);
        }
        Self {
            robot,
            map,
            open,
            sweepers: vec![Sweeper::default(); robots],
            reach,
        }
    }

    /// Takes the nearest lane, or else heads for the nearest ground that was missed.
    fn plan(&mut self, robot: usize) {
        let grid = self.map.grid();
        let sweeper = &mut self.sweepers[robot];
        let traveller = &mut sweeper.traveller;
        let about_turn = traveller.facing * 4.0;

        let starts_lane =
            |_: &RouteMap, cell, _| Verdict::goal_if(self.open.contains_key(&cell), cell);
        let mut route = None;
        if !self.open.is_empty() {
            route = self.map.search(traveller.position, about_turn, starts_lane);
        }
        sweeper.lane = route
            .as_ref()
            .and_then(|route| self.open.remove(&route.target));
        match sweeper.lane {
            Some([_, end]) => drop(self.open.remove(&grid.cell(end))),
            None => {
                // Whatever lanes are left cannot be reached.
                self.open.clear();
                let is_missed = |map: &RouteMap, cell, _| {
                    Verdict::goal_if(map.last_visit(cell).is_none(), cell)
                };
                route = self.map.search(traveller.position, about_turn, is_missed);
            }
        }

        sweeper.target = route.as_ref().map(|route| route.target);
        let points = route.map(|route| route.points).unwrap_or_default();
        let lane_length = sweeper.lane.map_or(0.0, |[start, end]| start.distance(end));
        let length = points.len() as f32 * grid.size + lane_length;
        traveller.set_out(points, length, self.robot);
    }

    /// The point to steer for, or `None` if the robot needs a new plan.
    fn waypoint(&mut self, robot: usize) -> Option<Vec2> {
        let Sweeper {
            traveller,
            lane,
            target,
        } = &mut self.sweepers[robot];
        let near = clearance(self.robot);
        if traveller.step >= traveller.deadline || traveller.is_stuck(self.robot) {
            self.map
                .mark_visited_within(self.map.grid().centre((*target)?), near, traveller.step);
            return None;
        }
        let Some([start, end]) = *lane else {
            let Some(target) = *target else {
                return Some(traveller.position + traveller.facing);
            };
            let next = traveller.next_waypoint(&self.map, near);
            return (!self.map.is_done(target, true))
                .then(|| next.unwrap_or(self.map.grid().centre(target)));
        };
        if let Some(next) = traveller.next_waypoint(&self.map, near) {
            return Some(next);
        }

        // Aiming a little way along the lane pulls the robot onto it.
        let (along, length) = (end - start).normalize_and_length();
        let done = (traveller.position - start).dot(along);
        (done < length - 0.5 * near).then(|| start + along * (done.max(0.0) + 2.0 * near))
    }
}

/// The direction, within a quarter turn, along which the most wall runs.
fn main_direction(world: &World) -> Vec2 {
    // Four times an angle is the same for walls that are parallel or at right angles.
    let mut sum = Vec2::ZERO;
    for wall in &world.walls {
        let (unit, length) = (wall.b - wall.a).normalize_and_length();
        let doubled = unit.rotate(unit);
        sum += doubled.rotate(doubled) * length;
    }
    direction(f64::from(libm::atan2f(sum.y, sum.x).to_degrees()) / 4.0)
}

/// Lanes in whichever of the two main directions needs fewer.
fn lay_lanes(world: &World, map: &RouteMap, spacing: f32) -> Vec<Lane> {
    let main = main_direction(world);
    let [first, second] = [main, main.perp()].map(|along| lanes_along(world, map, along, spacing));
    if first.len() <= second.len() {
        first
    } else {
        second
    }
}

fn lanes_along(world: &World, map: &RouteMap, along: Vec2, spacing: f32) -> Vec<Lane> {
    let grid = map.grid();
    let half_span = world.extent.length() / 2.0;
    let fits = |point: &Vec2| {
        map.occupancy.is_seen(grid.cell(*point)) && !map.walls_near.is_too_tight(grid.cell(*point))
    };

    let mut lanes = Vec::new();
    for line in 0..(2.0 * half_span / spacing) as usize {
        let start = world.extent / 2.0 + along.perp() * (line as f32 * spacing - half_span)
            - along * half_span;
        let steps = 0..(2.0 * half_span / grid.size) as usize;
        let points: Vec<Vec2> = steps
            .map(|step| start + along * (step as f32 * grid.size))
            .collect();
        for run in points.split(|point| !fits(point)) {
            if run.len() as f32 * grid.size > spacing {
                lanes.push([run[0], run[run.len() - 1]]);
            }
        }
    }
    lanes
}

impl Controller for Lanes<'_> {
    fn reads_direction(&self, _terminal: usize) -> bool {
        false
    }

    fn needs_ground_truth(&self) -> bool {
        true
    }

    fn reveal(&mut self, robot: usize, truth: &GroundTruth) {
        let traveller = &mut self.sweepers[robot].traveller;
        traveller.locate(truth);
        self.map
            .mark_visited_within(truth.pose.at, self.reach, traveller.step);
    }

    fn decide(&mut self, observation: Observation) -> Command {
        let robot = observation.robot();
        let waypoint = self.waypoint(robot).or_else(|| {
            self.plan(robot);
            self.waypoint(robot)
        });
        match waypoint {
            Some(point) => {
                self.sweepers[robot]
                    .traveller
                    .steer_toward(point, self.robot, observation)
            }
            None => Command::Stop,
        }
    }
}
