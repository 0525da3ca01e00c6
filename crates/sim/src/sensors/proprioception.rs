//! Runs the proprioceptive sensors that an episode reads.

use super::wiring::WiredProprioceptor;
use crate::robot::{Body, OwnState, Proprioceptor, Robot};

pub struct Proprioception {
    /// The sensors of the whole team, robot after robot, and their latest values.
    sensors: Vec<Box<dyn Proprioceptor>>,
    values: Vec<i32>,
    per_robot: usize,
}

impl Proprioception {
    pub fn new(robot: &Robot, wired: &[WiredProprioceptor], robots: usize) -> Self {
        let count = robots * wired.len();
        let new_sensor =
            |wired: &WiredProprioceptor| (robot.proprioception[wired.entry].new_sensor)();
        Self {
            sensors: wired.iter().cycle().take(count).map(new_sensor).collect(),
            values: vec![0; count],
            per_robot: wired.len(),
        }
    }

    #[inline(always)]
    pub fn read(&mut self, bodies: &[Body], is_discrete: bool) {
        if self.per_robot == 0 {
            return;
        }
        for (team_index, body) in bodies.iter().enumerate() {
            let state = OwnState {
                bumped: body.bumped,
                bumped_left: body.bumper & 1 != 0,
                bumped_right: body.bumper & 2 != 0,
                is_held: body.is_held,
                heading: body.believed_heading(is_discrete),
                team_index,
            };
            for place in team_index * self.per_robot..(team_index + 1) * self.per_robot {
                self.values[place] = self.sensors[place].read(&state);
            }
        }
    }

    /// One robot's latest values, in the order that they were wired.
    #[inline(always)]
    pub fn values_of(&self, robot: usize) -> &[i32] {
        &self.values[robot * self.per_robot..][..self.per_robot]
    }
}
