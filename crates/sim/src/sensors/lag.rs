//! Makes a team's range readings late by some steps.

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
