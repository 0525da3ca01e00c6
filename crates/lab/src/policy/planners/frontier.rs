//! Frontier exploration: each robot goes to the nearest edge of what the team has seen.
//!
//! The team shares one map, built from the robots' own rays and their true poses.

use super::route_map::{RouteMap, Verdict};
use evorover_sim::{
    Command, Contact, Controller, GroundTruth, Observation, Robot, Side, Task, Vec2, World,
    direction,
};

/// For a task that is done by passing over the floor.
#[derive(Clone, Copy)]
struct Tool {
    reach: f32,
    is_for_walls_only: bool,
}

/// An action that moves in a straight line, and its direction in the robot's own frame.
#[derive(Clone, Copy)]
struct Move {
    action: usize,
    way: Vec2,
}

/// One robot's state.
#[derive(Clone, Default)]
struct Explorer {
    position: Vec2,
    facing: Vec2,
    /// The room that its sensors show in the way of each of [`Frontier::moves`].
    room: Vec<f32>,
    /// The cell that it has claimed, and the way there from the last point back.
    target: Option<usize>,
    route: Vec<Vec2>,
    /// The step at which it gives the target up, or looks for one again.
    deadline: u32,
    /// Searches in a row that found nothing.
    failures: u32,
    /// Where its latest straight move began, and which way that went.
    latest_push: Option<(Vec2, Vec2)>,
    action: u16,
    steps_to_hold: u32,
    step: u32,
}

pub struct Frontier<'a> {
    robot: &'a Robot,
    map: RouteMap,
    explorers: Vec<Explorer>,
    tool: Option<Tool>,
    /// Forward, and every other straight move if the robot can sidestep.
    moves: Vec<Move>,
    turn_left: Option<usize>,
    turn_right: Option<usize>,
}

impl<'a> Frontier<'a> {
    pub fn new(world: &'a World, task: &Task, robots: usize) -> Self {
        let robot = &*world.robot;
        let model = &robot.model;
        let radius = model.radius as f32;
        let (cell_size, tool) = match *task {
            Task::Mapping { spacing, .. } if radius == 0.0 => (spacing, None),
            Task::Sweep { radius: reach } => (
                radius.max(robot.pace()),
                Some(Tool {
                    reach,
                    is_for_walls_only: false,
                }),
            ),
            Task::WallFollowing { tile } => (
                radius.max(robot.pace() / 2.0),
                Some(Tool {
                    reach: tile / 3.0,
                    is_for_walls_only: true,
                }),
            ),
            _ => (
                radius
                    .max(robot.pace() * 2.0)
                    .min(model.reach() as f32 / 3.5),
                None,
            ),
        };

        // A robot that a collision would end keeps well clear.
        let is_fragile = model.contact == Contact::Halt;
        let clearance = if is_fragile { 2.2 * radius } else { radius };
        let berth = if is_fragile {
            5.0 * cell_size
        } else {
            radius + 2.0 * cell_size.max(radius / 2.0)
        };
        Self {
            map: RouteMap::new(
                world.extent,
                cell_size,
                clearance,
                berth.max(2.5 * cell_size),
            ),
            explorers: vec![Explorer::default(); robots],
            moves: straight_moves(robot),
            turn_left: model.turn_action(Side::Left),
            turn_right: model.turn_action(Side::Right),
            robot,
            tool,
        }
    }

    /// Claims the nearest frontier that no teammate is headed for, or failing that any.
    fn plan(&mut self, robot: usize) {
        let grid = self.map.grid();
        let others = self
            .explorers
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != robot);
        let claims: Vec<Vec2> = others
            .filter_map(|(_, other)| Some(grid.centre(other.target?)))
            .collect();

        let turns = [self.turn_left, self.turn_right].into_iter().flatten();
        let degrees_a_step = turns
            .map(|action| self.robot.motions[action].turn.abs())
            .fold(1.0, f32::max);
        let cells_to_turn_round = if self.moves.len() > 1 {
            2.0
        } else {
            180.0 / degrees_a_step * self.robot.pace() / grid.size
        };

        let explorer = &mut self.explorers[robot];
        let mut search = |must_be_by_wall: bool| {
            let judge =
                |map: &RouteMap, cell| judge(map, cell, self.tool, &claims, must_be_by_wall);
            self.map.search(
                explorer.position,
                explorer.facing * cells_to_turn_round,
                judge,
            )
        };
        // A robot that sees only a little way finds more wall by keeping to the walls that it knows.
        let is_short_sighted = self.robot.model.reach() < 6.0 * f64::from(grid.size);
        let route = is_short_sighted
            .then(|| search(true))
            .flatten()
            .or_else(|| search(false));

        explorer.target = route.as_ref().map(|route| route.target);
        explorer.route = route.map(|route| route.points).unwrap_or_default();
        // A search that fails has covered the whole map, so each one waits longer than the last.
        explorer.failures = if explorer.target.is_some() {
            0
        } else {
            explorer.failures + 1
        };
        let steps_to_travel = 3.0 * explorer.route.len() as f32 * grid.size / self.robot.pace();
        let patience = (steps_to_travel + 400.0 / degrees_a_step) as u32;
        explorer.deadline = explorer.step + patience * explorer.failures.clamp(1, 32);
    }

    /// Plans again if the robot is stuck, cut off or out of time, or if its target has been seen.
    fn review_plan(&mut self, robot: usize) {
        let grid = self.map.grid();
        let explorer = &mut self.explorers[robot];
        let blocked_push = explorer
            .latest_push
            .filter(|(from, _)| from.distance(explorer.position) < 0.3 * self.robot.pace());
        if let Some((_, way)) = blocked_push {
            self.map
                .add_bump(explorer.position + way * (self.robot.model.radius as f32 + grid.size));
        }

        let is_overdue = explorer.step >= explorer.deadline;
        if is_overdue && let Some(target) = explorer.target.take() {
            self.map.mark_visited(target);
        }
        let is_cut_off = explorer
            .route
            .iter()
            .rev()
            .take(8)
            .any(|&point| self.map.occupancy.is_wall(grid.cell(point)));
        let is_done = |target| {
            self.map.occupancy.is_seen(target)
                && (self.tool.is_none() || self.map.is_visited[target])
        };
        if blocked_push.is_some()
            || is_cut_off
            || is_overdue
            || explorer.target.is_some_and(is_done)
        {
            self.plan(robot);
        }
    }

    /// Drops the points of a route that the robot has reached or can skip. Gives the next, if any.
    fn next_waypoint(&mut self, robot: usize) -> Option<Vec2> {
        let Explorer {
            route, position, ..
        } = &mut self.explorers[robot];
        let is_open = |&ahead: &usize| self.map.is_open(*position, route[route.len() - 1 - ahead]);
        let skipped = (1..route.len().min(10)).rev().find(is_open).unwrap_or(0);
        route.truncate(route.len() - skipped);

        let near_enough = 0.8 * self.map.grid().size.max(self.robot.pace());
        while route
            .pop_if(|next| next.distance(*position) < near_enough)
            .is_some()
        {}
        route.last().copied()
    }

    /// The action that best follows the robot's route.
    fn choose_action(&mut self, robot: usize) -> Option<usize> {
        self.review_plan(robot);
        let Some(target) = self.explorers[robot].target else {
            return self.turn_left;
        };
        let waypoint = self.next_waypoint(robot);
        let has_arrived = waypoint.is_none();
        let explorer = &mut self.explorers[robot];
        let toward = waypoint.unwrap_or(self.map.grid().centre(target)) - explorer.position;

        let error_of = |straight: &Move| {
            let way = explorer.facing.rotate(straight.way);
            libm::atan2f(way.perp_dot(toward), way.dot(toward)).to_degrees()
        };
        let errors = self.moves.iter().map(error_of).enumerate();
        let (best, error) = errors.min_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs()))?;

        let model = &self.robot.model;
        let turn = if error < 0.0 {
            self.turn_right
        } else {
            self.turn_left
        };
        let can_zigzag = self.moves.len() > 2 && !has_arrived;
        let tolerance = if has_arrived { 0.55 } else { 0.8 };
        if !can_zigzag
            && turn
                .is_some_and(|turn| error.abs() > tolerance * model.actions[turn].turn.abs() as f32)
        {
            return turn;
        }

        let action = self.moves[best].action;
        let margin = if model.contact == Contact::Halt {
            2.0 * model.radius as f32
        } else {
            0.0
        };
        let length = self.robot.motions[action].chord.length()
            * model.steps_of(&model.actions[action]) as f32;
        if has_arrived || explorer.room[best] < margin + length {
            explorer.deadline = if has_arrived {
                explorer.step
            } else {
                explorer.deadline.saturating_sub(10)
            };
            return turn;
        }
        Some(action)
    }

    /// Adds one sensor's reading to the map.
    fn map_reading(&mut self, robot: usize, number: usize, truth: &GroundTruth) {
        let model = &self.robot.model;
        let sensor = &model.sensors[number];
        let explorer = &mut self.explorers[robot];
        let cell_size = self.map.grid().size;
        let range = truth.readings[number] as f32 / 1000.0;
        let offset = Vec2::from(sensor.offset.map(|part| part as f32));

        // Far readings are too blurred to place a wall by.
        let noise = sensor.noise.unwrap_or(model.range_noise) as f32;
        let blur = noise
            + if sensor.lidar {
                0.0
            } else {
                (sensor.cone as f32).to_radians() / 16.0
            };
        let allowed_error = if model.radius > 0.0 { 0.8 } else { 0.5 } * cell_size;
        let trusted_range = (allowed_error / blur).min(60.0 * cell_size);

        let from = explorer.position + explorer.facing.rotate(offset);
        let surely_free = (range * (1.0 - 2.0 * noise) - cell_size).min(trusted_range);
        for &ray in self.robot.rays_of(number) {
            self.map
                .add_passage(from, explorer.facing.rotate(ray), surely_free);
        }
        if truth.valid[number] && range <= trusted_range {
            self.map.add_hit(truth.points[number]);
        }

        let axis = direction(sensor.angle);
        for (room, straight) in explorer.room.iter_mut().zip(&self.moves) {
            let looks_that_way = straight.way.dot(axis) > 0.94;
            if looks_that_way {
                *room = room.min(range + offset.dot(straight.way) - model.radius as f32);
            }
        }
    }
}

fn straight_moves(robot: &Robot) -> Vec<Move> {
    let forward = robot.model.forward_action().unwrap_or(0);
    let mut actions = vec![forward];
    if robot.model.can_sidestep() {
        let is_straight =
            |&action: &usize| robot.motions[action].moves && robot.motions[action].turn == 0.0;
        actions.extend(
            (0..robot.motions.len())
                .filter(is_straight)
                .filter(|&action| action != forward),
        );
    }
    actions
        .into_iter()
        .map(|action| Move {
            action,
            way: robot.motions[action].chord.normalize_or(Vec2::X),
        })
        .collect()
}

/// Whether a cell is worth going to. `claims` are the teammates' targets.
fn judge(
    map: &RouteMap,
    cell: usize,
    tool: Option<Tool>,
    claims: &[Vec2],
    must_be_by_wall: bool,
) -> Verdict {
    let is_by_wall = map.walls_near.crowding(cell) > 0;
    let needs_tool =
        tool.is_some_and(|tool| !map.is_visited[cell] && (is_by_wall || !tool.is_for_walls_only));
    let explores =
        tool.is_none_or(|tool| tool.is_for_walls_only) && (is_by_wall || !must_be_by_wall);
    let target = if needs_tool {
        Some(cell)
    } else if explores {
        unseen_neighbour(map, cell)
    } else {
        None
    };
    let Some(target) = target else {
        return Verdict::Nothing;
    };

    let grid = map.grid();
    if claims
        .iter()
        .all(|claim| claim.distance(grid.centre(target)) > 12.0 * grid.size)
    {
        Verdict::Goal { target }
    } else if must_be_by_wall {
        Verdict::Nothing
    } else {
        Verdict::Fallback { target }
    }
}

/// An unseen cell just beyond the body's clearance along an axis, with no wall before it.
fn unseen_neighbour(map: &RouteMap, cell: usize) -> Option<usize> {
    let grid = map.grid();
    let cols = grid.cols as isize;
    [1, -1, cols, -cols].into_iter().find_map(|offset| {
        let line = (1..map.walls_near.needed as isize + 2)
            .map(|steps| cell.wrapping_add_signed(steps * offset));
        line.take_while(|&next| next < grid.cells() && !map.occupancy.is_wall(next))
            .find(|&next| !map.occupancy.is_seen(next))
    })
}

impl Controller for Frontier<'_> {
    fn needs_ground_truth(&self) -> bool {
        true
    }

    fn reveal(&mut self, robot: usize, truth: &GroundTruth) {
        let position = truth.pose.at;
        let explorer = &mut self.explorers[robot];
        explorer.position = position;
        explorer.facing = direction(truth.pose.heading.into());
        explorer.room.clear();
        explorer.room.resize(self.moves.len(), f32::MAX);
        for sensor in 0..truth.readings.len() {
            self.map_reading(robot, sensor, truth);
        }

        let grid = self.map.grid();
        let reach = self
            .tool
            .map_or(0.0, |tool| tool.reach)
            .max(0.75 * grid.size);
        grid.each_in_box(position - reach, position + reach, |col, row| {
            if grid.centre_at(col, row).distance(position) <= reach {
                self.map.mark_visited(grid.cell_at(col, row));
            }
        });
    }

    fn decide(&mut self, observation: Observation) -> Command {
        let robot = observation.robot();
        self.explorers[robot].step += 1;
        if self.explorers[robot].steps_to_hold == 0 {
            let action = self.choose_action(robot).unwrap_or(self.moves[0].action);
            let straight = self.moves.iter().find(|straight| straight.action == action);
            let explorer = &mut self.explorers[robot];
            explorer.action = action as u16;
            explorer.steps_to_hold = self.robot.model.steps_of(&self.robot.model.actions[action]);
            explorer.latest_push =
                straight.map(|straight| (explorer.position, explorer.facing.rotate(straight.way)));
        }
        let explorer = &mut self.explorers[robot];
        explorer.steps_to_hold -= 1;
        Command::Action(explorer.action)
    }
}
