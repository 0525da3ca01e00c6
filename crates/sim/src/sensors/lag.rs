//! Makes a team's range readings late: all by some steps, or each until its turn comes round.

pub struct Lag {
    steps: usize,
    /// The readings of the latest steps. Step n's are in part n modulo `steps`.
    ring: Vec<i32>,
}

impl Lag {
    pub fn new(steps: usize, team_sensors: usize) -> Self {
        Self {
            steps,
            ring: vec![0; steps * team_sensors],
        }
    }

    /// Swaps this step's readings for those that are now due. The first stand in until any are.
    #[inline]
    pub fn delay(&mut self, readings: &mut [i32], step: u32) {
        if step == 0 {
            for part in self.ring.chunks_mut(readings.len()) {
                part.copy_from_slice(readings);
            }
        }
        let start = step as usize % self.steps * readings.len();
        self.ring[start..][..readings.len()].swap_with_slice(readings);
    }
}

/// The latest reading of each of a team's sensors, where a robot reads only one in each step.
pub struct Turns {
    held: Vec<i32>,
    per_robot: usize,
}

impl Turns {
    pub fn new(robots: usize, per_robot: usize) -> Self {
        Self {
            held: vec![0; robots * per_robot],
            per_robot,
        }
    }

    /// Replaces all but one of each robot's readings by older ones. All are read before the start.
    pub fn hold(&mut self, readings: &mut [i32], step: u32) {
        for (sensor, (reading, held)) in readings.iter_mut().zip(&mut self.held).enumerate() {
            if step == 0 || sensor % self.per_robot == step as usize % self.per_robot {
                *held = *reading;
            }
            *reading = *held;
        }
    }
}
