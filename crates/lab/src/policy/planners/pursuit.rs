//! Follows a route from the true pose, through the same steering and guard that programs use.

use super::route_map::RouteMap;
use evorover_sim::{Command, GroundTruth, Observation, Robot, Vec2, direction};

/// One robot on its way somewhere.
#[derive(Clone, Default)]
pub struct Traveller {
    pub position: Vec2,
    pub facing: Vec2,
    /// The points still to pass, from the last back.
    pub route: Vec<Vec2>,
    /// The steps so far, and the step at which it gives the route up.
    pub step: u32,
    pub deadline: u32,
    /// Where and when it was last seen to be getting on.
    landmark: Vec2,
    landmark_step: u32,
}

impl Traveller {
    /// Call this once in each step.
    pub fn locate(&mut self, truth: &GroundTruth) {
        self.position = truth.pose.at;
        self.facing = direction(truth.pose.heading.into());
        self.step += 1;
    }

    /// Takes a new route, with ample time for it.
    pub fn set_out(&mut self, route: Vec<Vec2>, length: f32, robot: &Robot) {
        self.route = route;
        self.deadline =
            self.step + (3.0 * length / robot.pace() + steps_to_turn(robot, 400.0)) as u32;
    }

    /// Whether it has got nowhere for longer than a whole turn takes. Each delay is reported once.
    pub fn is_stuck(&mut self, robot: &Robot) -> bool {
        let is_late = (self.step - self.landmark_step) as f32 > 10.0 + steps_to_turn(robot, 360.0);
        let has_moved = self.position.distance(self.landmark) > robot.model.radius as f32;
        if has_moved || is_late {
            self.landmark = self.position;
            self.landmark_step = self.step;
        }
        is_late && !has_moved
    }

    /// Drops the points of the route that it is within `near` of, or can skip. Gives the next.
    pub fn next_waypoint(&mut self, map: &RouteMap, near: f32) -> Option<Vec2> {
        let route = &mut self.route;
        let is_open = |&ahead: &usize| map.is_open(self.position, route[route.len() - 1 - ahead]);
        let skipped = (1..route.len().min(10)).rev().find(is_open).unwrap_or(0);
        route.truncate(route.len() - skipped);

        while route
            .pop_if(|next| next.distance(self.position) < near)
            .is_some()
        {}
        route.last().copied()
    }

    /// Steers in the direction nearest to a point, of those that the body can take.
    pub fn steer_toward(&self, point: Vec2, robot: &Robot, observation: Observation) -> Command {
        let toward = (point - self.position).normalize_or_zero();
        let ahead = self.facing.dot(toward);
        let left = self.facing.perp_dot(toward);
        let config = &robot.onboard;
        let likeness =
            |way: usize| ahead * config.unit_x[way] as f32 + left * config.unit_y[way] as f32;
        observation.steer_by(&std::array::from_fn(|way| (100.0 * likeness(way)) as i32))
    }
}

pub fn steps_to_turn(robot: &Robot, degrees: f32) -> f32 {
    let model = &robot.model;
    let by_actions = robot
        .motions
        .iter()
        .map(|motion| motion.turn.abs())
        .fold(1.0, f32::max);
    degrees
        / if model.is_real() {
            (model.top_turn_rate() * model.period) as f32
        } else {
            by_actions
        }
}

/// The room that a route must leave round a robot's centre.
pub fn clearance(robot: &Robot) -> f32 {
    let model = &robot.model;
    (model.radius + model.guard_margin.unwrap_or(0.0)) as f32
}
