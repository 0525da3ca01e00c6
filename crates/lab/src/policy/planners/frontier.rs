//! Frontier exploration: each robot goes where it expects to see the most for the least travel.
//!
//! The team shares one map, built from the robots' own rays and their true poses.

use super::discrete::ActionChooser;
use super::prospects::{Prospects, Tool, sweeping_scores};
use super::pursuit::{Traveller, clearance, steps_to_turn};
use super::route_map::RouteMap;
use evorover_sim::onboard::DIRECTIONS;
use evorover_sim::{
    Command, Contact, Controller, GroundTruth, Observation, Robot, Task, Vec2, World,
};

/// One robot's state.
#[derive(Clone)]
struct Explorer<'a> {
    traveller: Traveller,
    /// Absent for a real robot, which steers.
    actions: Option<ActionChooser<'a>>,
    /// The steps for which it has yet to turn on the spot.
    looking_steps: u32,
    /// The cell that it has claimed.
    target: Option<usize>,
}

pub struct Frontier<'a> {
    robot: &'a Robot,
    map: RouteMap,
    explorers: Vec<Explorer<'a>>,
    tool: Option<Tool>,
}

impl<'a> Frontier<'a> {
    pub fn new(world: &'a World, task: &Task, robots: usize) -> Self {
        let robot = &*world.robot;
        let model = &robot.model;
        let radius = model.radius as f32;
        let tool = |reach, is_for_walls_only| {
            Some(Tool {
                reach,
                is_for_walls_only,
            })
        };
        let (cell_size, tool) = match *task {
            Task::Mapping { spacing, .. } if radius == 0.0 => (spacing, None),
            Task::Sweep { radius: reach } => ((0.7 * radius).max(robot.pace()), tool(reach, false)),
            Task::WallFollowing { tile } => {
                (radius.max(robot.pace() / 2.0), tool(tile / 3.0, true))
            }
            _ => (
                radius
                    .max(robot.pace() * 2.0)
                    .min(model.reach() as f32 / 3.5)
                    .max(radius / 2.0),
                None,
            ),
        };

        // A robot that a collision would end keeps well clear.
        let is_fragile = model.contact == Contact::Halt;
        let needed = clearance(robot).max(if is_fragile { 2.2 * radius } else { 0.0 });
        let berth = if is_fragile {
            5.0 * cell_size
        } else {
            radius + 2.0 * cell_size.max(radius / 2.0)
        };
        let explorer = Explorer {
            traveller: Traveller::default(),
            actions: (!model.is_real()).then(|| ActionChooser::new(robot)),
            looking_steps: 0,
            target: None,
        };
        Self {
            map: RouteMap::new(world.extent, cell_size, needed, berth.max(2.5 * cell_size)),
            explorers: vec![explorer; robots],
            robot,
            tool,
        }
    }

    /// Claims the best target that no teammate is headed for.
    fn plan(&mut self, robot: usize) {
        let grid = self.map.grid();
        self.explorers[robot].target = None;
        let others = self.explorers.iter().filter(|other| other.target.is_some());
        let claims: Vec<Vec2> = others
            .filter_map(|other| other.traveller.route.first().copied())
            .collect();

        let cells_to_turn_round = if self.robot.model.can_sidestep() {
            2.0
        } else {
            steps_to_turn(self.robot, 180.0) * self.robot.pace() / grid.size
        };
        let explorer = &mut self.explorers[robot];
        let traveller = &mut explorer.traveller;
        let mut prospects = Prospects::new(self.robot, grid, self.tool, &claims, traveller.step);
        let about_turn = traveller.facing * cells_to_turn_round;
        let route = self
            .map
            .search(traveller.position, about_turn, |map, cell, cost| {
                prospects.judge(map, cell, cost)
            });

        explorer.target = route.as_ref().map(|route| route.target);
        let points = route.map(|route| route.points).unwrap_or_default();
        let length = points.len() as f32 * grid.size;
        traveller.set_out(points, length, self.robot);
    }

    /// Plans again if the robot is stuck, cut off or out of time, or if its target has been dealt with.
    fn review_plan(&mut self, robot: usize) {
        let grid = self.map.grid();
        let Explorer {
            traveller,
            actions,
            target,
            looking_steps,
        } = &mut self.explorers[robot];
        let blocked_way = match actions {
            Some(actions) => actions.blocked_way(traveller.position),
            None => traveller.is_stuck(self.robot).then(|| {
                let next = traveller.route.last();
                next.map_or(traveller.facing, |&next| {
                    (next - traveller.position).normalize_or_zero()
                })
            }),
        };
        if let Some(way) = blocked_way {
            self.map
                .add_bump(traveller.position + way * (clearance(self.robot) + grid.size));
        }

        // A robot of named actions first turns to face its target, if it has a real one.
        let needs_no_look = |target| actions.is_none() || target == RouteMap::NO_TARGET;
        let has_arrived = traveller.route.is_empty() && target.is_some_and(needs_no_look);
        // A cone maps a wall only when it faces it squarely, so a robot with time to spare looks round.
        let has_cones = self
            .robot
            .model
            .sensors
            .iter()
            .any(|sensor| sensor.cone > 0.0 && !sensor.lidar);
        if has_arrived && has_cones && actions.is_none() && *target == Some(RouteMap::NO_TARGET) {
            *looking_steps = steps_to_turn(self.robot, 90.0) as u32;
        }
        let is_over = has_arrived || traveller.step >= traveller.deadline;
        let was_done = target.is_some_and(|target| self.map.is_done(target, self.tool.is_some()));
        if (is_over || (blocked_way.is_some() && actions.is_none()))
            && let Some(target) = *target
        {
            self.map.mark_visited(target, traveller.step);
        }
        let mut coming = traveller.route.iter().rev().take(8);
        let is_cut_off = coming.any(|&point| self.map.occupancy.is_wall(grid.cell(point)));
        if blocked_way.is_some() || is_cut_off || is_over || was_done {
            self.plan(robot);
        }
    }

    /// For a real robot that sweeps, scores that keep it on fresh ground while there is some near.
    fn scores_over_fresh_ground(&mut self, robot: usize) -> Option<[i32; DIRECTIONS]> {
        let tool = self
            .tool
            .filter(|tool| !tool.is_for_walls_only && self.robot.model.is_real())?;
        let Explorer {
            traveller, target, ..
        } = &mut self.explorers[robot];
        let scores = sweeping_scores(&self.map, traveller, self.robot, tool.reach)?;
        if traveller.is_stuck(self.robot) {
            self.map
                .mark_visited_within(traveller.position, 4.0 * tool.reach, traveller.step);
        }
        // It will need a new plan when the fresh ground runs out.
        *target = None;
        traveller.deadline = traveller.step;
        Some(scores)
    }

    /// Adds one sensor's reading to the map.
    fn map_reading(&mut self, robot: usize, number: usize, truth: &GroundTruth) {
        let model = &self.robot.model;
        let sensor = &model.sensors[number];
        let traveller = &self.explorers[robot].traveller;
        let cell_size = self.map.grid().size;
        let range = truth.readings[number] as f32 / 1000.0;
        let offset = Vec2::from(sensor.offset.map(|part| part as f32));

        // Far readings are too blurred to place a wall by.
        let noise = sensor.noise.unwrap_or(model.range_noise) as f32;
        let spread = if sensor.lidar {
            0.0
        } else {
            (sensor.cone as f32).to_radians() / 16.0
        };
        let allowed_error = if model.radius > 0.0 { 0.8 } else { 0.5 } * cell_size;
        let trusted_range = (allowed_error / (noise + spread)).min(60.0 * cell_size);

        let may_be_blind = sensor.blind_zone && !truth.valid[number];
        let from = traveller.position + traveller.facing.rotate(offset);
        let surely_free = (range * (1.0 - 2.0 * noise) - cell_size).min(trusted_range);
        for &ray in self.robot.rays_of(number).filter(|_| !may_be_blind) {
            self.map
                .add_passage(from, traveller.facing.rotate(ray), surely_free);
        }
        if truth.valid[number] && range <= trusted_range {
            self.map.add_hit(truth.points[number]);
        }
    }
}

impl Controller for Frontier<'_> {
    fn steers(&self) -> bool {
        self.robot.model.is_real()
    }

    fn reads_direction(&self, _terminal: usize) -> bool {
        false
    }

    fn needs_ground_truth(&self) -> bool {
        true
    }

    fn reveal(&mut self, robot: usize, truth: &GroundTruth) {
        let explorer = &mut self.explorers[robot];
        explorer.traveller.locate(truth);
        if let Some(actions) = &mut explorer.actions {
            actions.measure_room(truth);
        }
        let step = explorer.traveller.step;
        for sensor in 0..truth.readings.len() {
            self.map_reading(robot, sensor, truth);
        }

        let body = self.robot.model.radius as f32;
        let reach = self.tool.map_or(body, |tool| tool.reach);
        self.map.mark_visited_within(truth.pose.at, reach, step);
    }

    fn decide(&mut self, observation: Observation) -> Command {
        let robot = observation.robot();
        if let Some(held) = self.explorers[robot]
            .actions
            .as_mut()
            .and_then(ActionChooser::held_command)
        {
            return held;
        }
        if let Some(fewer) = self.explorers[robot].looking_steps.checked_sub(1) {
            self.explorers[robot].looking_steps = fewer;
            return Command::Drive([0, 0, self.robot.onboard.top_turn]);
        }
        if let Some(scores) = self.scores_over_fresh_ground(robot) {
            return observation.steer_by(&scores);
        }
        self.review_plan(robot);

        let grid = self.map.grid();
        let Explorer {
            traveller,
            actions,
            target,
            ..
        } = &mut self.explorers[robot];
        let near = 0.8 * grid.size.max(self.robot.pace());
        let goes_all_the_way = actions.is_some() || *target == Some(RouteMap::NO_TARGET);
        let near = if goes_all_the_way {
            near
        } else {
            near.max(clearance(self.robot))
        };
        let waypoint = traveller.next_waypoint(&self.map, near).or(target
            .filter(|&target| target != RouteMap::NO_TARGET)
            .map(|target| grid.centre(target)));
        match actions {
            Some(actions) => actions.begin(traveller, waypoint),
            // With nowhere to go, it goes on as straight as it can.
            None => traveller.steer_toward(
                waypoint.unwrap_or(traveller.position + traveller.facing),
                self.robot,
                observation,
            ),
        }
    }
}
