//! Follows a route by named actions alone, for a robot like those of the papers.

use super::pursuit::Traveller;
use evorover_sim::{Command, Contact, GroundTruth, Robot, Side, Vec2, direction};

/// An action that moves in a straight line, and its direction in the robot's own frame.
#[derive(Clone, Copy)]
struct Move {
    action: usize,
    way: Vec2,
}

/// Chooses one robot's actions.
#[derive(Clone)]
pub struct ActionChooser<'a> {
    robot: &'a Robot,
    /// Forward, and every other straight move if the robot can sidestep.
    moves: Vec<Move>,
    /// The room that its sensors show in the way of each of those.
    room: Vec<f32>,
    /// Where its latest straight move began, and which way that went.
    latest_push: Option<(Vec2, Vec2)>,
    action: usize,
    steps_to_hold: u32,
}

impl<'a> ActionChooser<'a> {
    pub fn new(robot: &'a Robot) -> Self {
        let moves = straight_moves(robot);
        Self {
            robot,
            room: vec![f32::MAX; moves.len()],
            moves,
            latest_push: None,
            action: 0,
            steps_to_hold: 0,
        }
    }

    pub fn measure_room(&mut self, truth: &GroundTruth) {
        let model = &self.robot.model;
        self.room.fill(f32::MAX);
        for (sensor, &reading) in model.sensors.iter().zip(&truth.readings) {
            let offset = Vec2::from(sensor.offset.map(|part| part as f32));
            for (room, straight) in self.room.iter_mut().zip(&self.moves) {
                let looks_that_way = straight.way.dot(direction(sensor.angle)) > 0.94;
                if looks_that_way {
                    *room = room.min(
                        reading as f32 / 1000.0 + offset.dot(straight.way) - model.radius as f32,
                    );
                }
            }
        }
    }

    /// The next step of an action that is not over yet.
    pub fn held_command(&mut self) -> Option<Command> {
        self.steps_to_hold = self.steps_to_hold.checked_sub(1)?;
        Some(Command::Action(self.action as u16))
    }

    /// The way that the latest straight move went, if it was blocked.
    pub fn blocked_way(&self, position: Vec2) -> Option<Vec2> {
        let (from, way) = self.latest_push?;
        (from.distance(position) < 0.3 * self.robot.pace()).then_some(way)
    }

    /// Begins the action that best leads to `waypoint`. With none, the robot looks round.
    pub fn begin(&mut self, traveller: &mut Traveller, waypoint: Option<Vec2>) -> Command {
        let model = &self.robot.model;
        let action = match waypoint {
            Some(waypoint) => self.choose(traveller, waypoint),
            None => model.turn_action(Side::Left),
        };
        self.action = action.unwrap_or(self.moves[0].action);
        self.steps_to_hold = model.steps_of(&model.actions[self.action]) - 1;

        let straight = self
            .moves
            .iter()
            .find(|straight| straight.action == self.action);
        self.latest_push =
            straight.map(|straight| (traveller.position, traveller.facing.rotate(straight.way)));
        Command::Action(self.action as u16)
    }

    fn choose(&self, traveller: &mut Traveller, waypoint: Vec2) -> Option<usize> {
        let has_arrived = traveller.route.is_empty();
        let toward = waypoint - traveller.position;
        let error_of = |straight: &Move| {
            let way = traveller.facing.rotate(straight.way);
            libm::atan2f(way.perp_dot(toward), way.dot(toward)).to_degrees()
        };
        let errors = self.moves.iter().map(error_of).enumerate();
        let (best, error) = errors.min_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs()))?;

        let model = &self.robot.model;
        let turn = model.turn_action(if error < 0.0 { Side::Right } else { Side::Left });
        let can_zigzag = self.moves.len() > 2 && !has_arrived;
        let tolerance = if has_arrived { 0.55 } else { 0.8 };
        let helps = |turn: usize| error.abs() > tolerance * model.actions[turn].turn.abs() as f32;
        if !can_zigzag && turn.is_some_and(helps) {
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
        if has_arrived {
            traveller.deadline = traveller.step;
        } else if self.room[best] < margin + length {
            traveller.deadline = traveller.deadline.saturating_sub(10);
        } else {
            return Some(action);
        }
        turn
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
