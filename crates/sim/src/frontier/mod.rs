//! The reference planner: frontier exploration, with a shared map from the robots' own rays and their true poses.

mod chart;

use crate::controller::{Controller, Decision, GroundTruth};
use crate::geometry::direction;
use crate::robot::{Contact, Robot};
use crate::task::Task;
use crate::world::World;
use chart::Chart;
use glam::Vec2;

#[derive(Clone, Default)]
struct Explorer {
    at: Vec2,
    facing: Vec2,
    /// The room that its sensors show in the way of each of [`Frontier::moves`].
    room: Vec<f32>,
    /// The cell that it has claimed, and the way there, last point first.
    goal: Option<usize>,
    path: Vec<Vec2>,
    /// The step at which it gives the goal up, or looks for one again.
    deadline: u32,
    /// Searches in a row that found nothing.
    failures: u32,
    /// Where its latest move began, and which way that went.
    pushed: Option<(Vec2, Vec2)>,
    motion: u16,
    hold: u32,
    step: u32,
}

pub struct Frontier<'a> {
    robot: &'a Robot,
    chart: Chart,
    explorers: Vec<Explorer>,
    /// For a task that is done by passing over the floor: how near, and whether only along walls.
    tool: Option<(f32, bool)>,
    /// Its straight moves and their directions: forward, and any others if it can sidestep.
    moves: Vec<(usize, Vec2)>,
    /// The turns on the spot to the left and right.
    turns: [Option<usize>; 2],
    inputs: Vec<i32>,
    reads: Vec<bool>,
}

impl<'a> Frontier<'a> {
    pub fn new(world: &'a World, task: &Task, robots: usize) -> Self {
        let (robot, radius) = (&*world.robot, world.robot.model.radius as f32);
        let reach = robot.model.reach() as f32;
        let (size, tool) = match *task {
            Task::Mapping { spacing, .. } if radius == 0.0 => (spacing, None),
            Task::Sweep { radius: tool } => (radius.max(robot.pace()), Some((tool, false))),
            Task::WallFollowing { tile } => {
                (radius.max(robot.pace() / 2.0), Some((tile / 3.0, true)))
            }
            _ => (radius.max(robot.pace() * 2.0).min(reach / 3.5), None),
        };
        let best = |score: &dyn Fn(&crate::Action) -> f64| {
            let scores = robot.model.actions.iter().map(score).enumerate();
            scores
                .filter(|scored| scored.1 > 0.0)
                .min_by(|a, b| b.1.total_cmp(&a.1))
                .map(|scored| scored.0)
        };
        let turn = |side: f64| {
            best(&|action| {
                side * action.turn / (1.0 + 1e6 * (action.forward.abs() + action.left.abs()))
            })
        };
        let forward = best(&|action| action.forward / (1.0 + action.turn.abs())).unwrap_or(0);
        let sidesteps = robot.model.actions.iter().any(|action| action.left != 0.0);
        let others = (0..robot.motions.len()).filter(|&i| {
            sidesteps && i != forward && robot.motions[i].moves && robot.motions[i].turn == 0.0
        });
        let moves = [forward]
            .into_iter()
            .chain(others)
            .map(|i| (i, robot.motions[i].chord.normalize_or(Vec2::X)))
            .collect();
        let fragile = robot.model.contact == Contact::Halt;
        Self {
            chart: Chart::new(
                world.extent,
                size,
                if fragile { 2.2 * radius } else { radius },
                if fragile {
                    5.0 * size
                } else {
                    radius + 2.0 * size.max(radius / 2.0)
                }
                .max(2.5 * size),
            ),
            explorers: vec![Explorer::default(); robots],
            moves,
            turns: [turn(1.0), turn(-1.0)],
            inputs: vec![0; robot.inputs.len()],
            reads: vec![true; robot.inputs.len()],
            robot,
            tool,
        }
    }

    fn is_wanted(&self, cell: usize) -> bool {
        let cell = &self.chart.cells[cell];
        !cell.seen || (self.tool.is_some() && !cell.visited)
    }

    /// Claims the nearest frontier that no teammate is headed for, or failing that any.
    fn plan(&mut self, robot: usize) {
        let (lattice, tool, at) = (self.chart.lattice, self.tool, self.explorers[robot].at);
        let apart = 12.0 * lattice.size;
        let others = self
            .explorers
            .iter()
            .enumerate()
            .filter(|other| other.0 != robot);
        let claims: Vec<Vec2> = others
            .filter_map(|other| other.1.goal)
            .map(|goal| lattice.centre(goal))
            .collect();
        let turn = self
            .turns
            .iter()
            .flatten()
            .map(|&i| self.robot.motions[i].turn.abs())
            .fold(1.0, f32::max);
        let cells = if self.moves.len() > 1 {
            2.0
        } else {
            180.0 / turn * self.robot.pace() / lattice.size
        };
        let about_turn = self.explorers[robot].facing * cells;
        let mut plan = |by_wall: bool| {
            self.chart.search(at, about_turn, |chart, cell| {
                let mut unseen = None;
                'ways: for offset in [1, -1, lattice.cols as isize, -(lattice.cols as isize)] {
                    for next in
                        (1..chart.tight as isize + 2).map(|i| cell.wrapping_add_signed(i * offset))
                    {
                        match chart.cells.get(next).filter(|next| !next.is_wall()) {
                            Some(open) if open.seen => {}
                            Some(_) => {
                                unseen = Some(next);
                                break 'ways;
                            }
                            None => break,
                        }
                    }
                }
                let here = &chart.cells[cell];
                let unvisited = tool.is_some_and(|(_, along_walls)| {
                    !here.visited && (!along_walls || here.near > 0)
                });
                let goal = if unvisited {
                    Some(cell)
                } else {
                    unseen.filter(|_| tool.is_none_or(|tool| tool.1) && (!by_wall || here.near > 0))
                };
                let goal = goal?;
                let is_free = claims
                    .iter()
                    .all(|claim| claim.distance(lattice.centre(goal)) > apart);
                (is_free || !by_wall).then_some((goal, is_free))
            })
        };
        // A robot that sees only a little way finds more wall by keeping to the walls it knows.
        let short_sighted = self
            .robot
            .model
            .sensors
            .iter()
            .all(|sensor| sensor.reach() < 6.0 * f64::from(lattice.size));
        let found = short_sighted
            .then(|| plan(true))
            .flatten()
            .or_else(|| plan(false));
        let explorer = &mut self.explorers[robot];
        (explorer.path, explorer.goal) =
            found.map_or((Vec::new(), None), |(path, goal)| (path, Some(goal)));
        let travel = 3.0 * explorer.path.len() as f32 * lattice.size / self.robot.pace();
        // A search that fails has covered the whole map, so each waits longer than the last.
        explorer.failures = if explorer.goal.is_some() {
            0
        } else {
            explorer.failures + 1
        };
        explorer.deadline =
            explorer.step + (travel + 400.0 / turn) as u32 * explorer.failures.clamp(1, 32);
    }

    fn give_up(&mut self, robot: usize) {
        if let Some(goal) = self.explorers[robot].goal.take() {
            (self.chart.cells[goal].seen, self.chart.cells[goal].visited) = (true, true);
        }
    }

    fn choose(&mut self, robot: usize) -> Option<usize> {
        let (lattice, radius) = (self.chart.lattice, self.robot.model.radius as f32);
        let Explorer {
            at,
            facing,
            goal,
            step,
            deadline,
            pushed,
            ..
        } = self.explorers[robot];
        let stuck = pushed
            .filter(|push| push.0.distance(at) < 0.3 * self.robot.pace())
            .map(|push| push.1);
        if let Some(toward) = stuck {
            self.chart
                .observe(lattice.cell(at + toward * (radius + lattice.size)), 20);
        }
        if step >= deadline {
            self.give_up(robot);
        }
        let cut_off = self.explorers[robot]
            .path
            .iter()
            .rev()
            .take(8)
            .any(|&point| self.chart.cells[lattice.cell(point)].is_wall());
        if stuck.is_some()
            || cut_off
            || step >= deadline
            || goal.is_some_and(|goal| !self.is_wanted(goal))
        {
            self.plan(robot);
        }
        let explorer = &mut self.explorers[robot];
        let Some(goal) = explorer.goal else {
            return self.turns[0].or(self.turns[1]);
        };
        let path = &mut explorer.path;
        let skip = (1..path.len().min(10))
            .rev()
            .find(|&ahead| self.chart.is_open(at, path[path.len() - 1 - ahead]));
        path.truncate(path.len() - skip.unwrap_or(0));
        while path
            .last()
            .is_some_and(|next| next.distance(at) < 0.8 * lattice.size.max(self.robot.pace()))
        {
            path.pop();
        }
        let (arrived, toward) = (
            path.is_empty(),
            path.last().copied().unwrap_or(lattice.centre(goal)) - at,
        );
        let bearings = self.moves.iter().map(|way| facing.rotate(way.1));
        let bearings = bearings
            .map(|way| libm::atan2f(way.perp_dot(toward), way.dot(toward)).to_degrees())
            .enumerate();
        let (way, bearing) = bearings.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        let (motion, free_to_zigzag) = (self.moves[way].0, self.moves.len() > 2 && !arrived);
        let turn = self.turns[usize::from(bearing < 0.0)]
            .or(self.turns[0])
            .or(self.turns[1]);
        let needs_turn = |&i: &usize| {
            !free_to_zigzag
                && bearing.abs()
                    > if arrived { 0.55 } else { 0.8 }
                        * self.robot.model.actions[i].turn.abs() as f32
        };
        let margin = if self.robot.model.contact == Contact::Halt {
            2.0 * radius
        } else {
            0.0
        };
        if let Some(turn) = turn.filter(needs_turn) {
            return Some(turn);
        }
        if arrived
            || explorer.room[way]
                < margin
                    + self.robot.motions[motion].chord.length()
                        * self.robot.model.steps_of(&self.robot.model.actions[motion]) as f32
        {
            explorer.deadline = if arrived {
                step
            } else {
                explorer.deadline.saturating_sub(10)
            };
            return turn;
        }
        Some(motion)
    }
}

impl Controller for Frontier<'_> {
    fn reads(&self) -> &[bool] {
        &self.reads
    }

    fn inputs(&mut self, _: usize) -> &mut [i32] {
        &mut self.inputs
    }

    fn is_holding(&self, _: usize) -> bool {
        false
    }

    fn repeats(&mut self, _: bool) -> bool {
        false
    }

    fn reveal(&mut self, robot: usize, sensed: &GroundTruth) {
        let (model, size, at) = (&self.robot.model, self.chart.lattice.size, sensed.pose.at);
        let explorer = &mut self.explorers[robot];
        (explorer.at, explorer.facing) = (at, direction(sensed.pose.heading.into()));
        explorer.room.clear();
        explorer.room.resize(self.moves.len(), f32::MAX);
        for (i, sensor) in model.sensors.iter().enumerate() {
            let (range, offset) = (
                sensed.readings[i] as f32 / 1000.0,
                Vec2::new(sensor.offset[0] as f32, sensor.offset[1] as f32),
            );
            // Far readings are too blurred to place a wall by.
            let noise = sensor.noise.unwrap_or(model.range_noise) as f32;
            let blur = noise
                + if sensor.lidar {
                    0.0
                } else {
                    (sensor.cone as f32).to_radians() / 16.0
                };
            let trusted =
                (if model.radius > 0.0 { 0.8 } else { 0.5 } * size / blur).min(60.0 * size);
            let sheaves = self.robot.sheaves.iter().filter(|sheaf| sheaf.sensor == i);
            for &ray in sheaves.flat_map(|sheaf| &self.robot.rays[sheaf.rays.clone()]) {
                self.chart.clear_along(
                    at + explorer.facing.rotate(offset),
                    explorer.facing.rotate(ray),
                    (range * (1.0 - 2.0 * noise) - size).min(trusted),
                );
            }
            if sensed.valid[i] && range <= trusted {
                self.chart
                    .observe(self.chart.lattice.cell(sensed.points[i]), 8);
            }
            let axis = direction(sensor.angle);
            for (room, way) in explorer
                .room
                .iter_mut()
                .zip(&self.moves)
                .filter(|(_, way)| way.1.dot(axis) > 0.94)
            {
                *room = room.min(range + offset.dot(way.1) - model.radius as f32);
            }
        }
        let (lattice, reach) = (
            self.chart.lattice,
            self.tool.map_or(0.0, |tool| tool.0).max(0.75 * size),
        );
        lattice.each_in_box(at - reach, at + reach, |col, row| {
            if lattice.centre_at(col, row).distance(at) <= reach {
                let cell = &mut self.chart.cells[row * lattice.cols + col];
                (cell.seen, cell.visited) = (true, true);
            }
        });
    }

    fn decide(&mut self, robot: usize) -> Decision {
        self.explorers[robot].step += 1;
        if self.explorers[robot].hold == 0 {
            let (motion, explorer) = (
                self.choose(robot).unwrap_or(self.moves[0].0),
                &mut self.explorers[robot],
            );
            (explorer.motion, explorer.hold) = (
                motion as u16,
                self.robot.model.steps_of(&self.robot.model.actions[motion]),
            );
            explorer.pushed = self
                .moves
                .iter()
                .find(|way| way.0 == motion)
                .map(|way| (explorer.at, explorer.facing.rotate(way.1)));
        }
        self.explorers[robot].hold -= 1;
        Decision {
            motion: Some(self.explorers[robot].motion),
            new_pass: false,
        }
    }
}
