//! Works out which sensors an episode needs, from the inputs that its controller reads.

use crate::robot::{InputGroup, InputKind, Robot};

/// The inputs that must be filled in, and the sensors that they come from.
pub struct Wiring {
    /// For each range sensor, whether anything depends on it.
    pub ranges_wanted: Vec<bool>,
    pub casts_at_all: bool,
    /// Whether ranges matter even in steps when no controller reads them.
    pub casts_in_every_step: bool,
    /// Whether `SS` is read. It comes straight after the ranges.
    pub reads_least: bool,
    /// The other minima that are read.
    pub minima: Vec<WiredMinimum>,
    /// The place of the first evidence input, if any is read.
    pub first_evidence: Option<usize>,
    /// The proprioceptive inputs that are read.
    pub proprioceptive: Vec<WiredProprioceptor>,
    /// Whether it matters which side a bump was on.
    pub reads_bumper: bool,
    /// Whether any input but the ranges, `SS` and the evidence is read.
    pub has_rare_inputs: bool,
}

pub struct WiredMinimum {
    pub input: usize,
    pub sensors: Vec<usize>,
}

pub struct WiredProprioceptor {
    pub input: usize,
    /// Its place in the robot's table.
    pub entry: usize,
}

impl Wiring {
    /// `needs_all` says that a task, a watcher or the onboard code wants every range in every step.
    pub fn new(robot: &Robot, reads: impl Fn(usize) -> bool, needs_all: bool) -> Self {
        let sensor_count = robot.model.sensors.len();
        let mut ranges_wanted = vec![needs_all; sensor_count];
        let mut reads_least = false;
        let mut minima = Vec::new();
        let mut first_evidence = None;
        let mut proprioceptive = Vec::new();

        for (input, kind) in robot
            .inputs
            .iter()
            .enumerate()
            .filter(|&(input, _)| reads(input))
        {
            match *kind {
                InputKind::Range { sensor } => ranges_wanted[sensor] = true,
                InputKind::Minimum { .. } if input == sensor_count => {
                    ranges_wanted.fill(true);
                    reads_least = true;
                }
                InputKind::Minimum { ref sensors, .. } => {
                    for &sensor in sensors {
                        ranges_wanted[sensor] = true;
                    }
                    minima.push(WiredMinimum {
                        input,
                        sensors: sensors.clone(),
                    });
                }
                InputKind::Evidence { sensor } => {
                    // Every sensor's points count in the grid.
                    ranges_wanted.fill(true);
                    first_evidence = Some(input - sensor);
                }
                InputKind::Proprioceptive(entry) => {
                    proprioceptive.push(WiredProprioceptor { input, entry })
                }
            }
        }

        let is_bumper = |wired: &WiredProprioceptor| {
            robot.proprioception[wired.entry].group == Some(InputGroup::BumpSides)
        };
        Self {
            reads_bumper: robot.onboard.has_bumper || proprioceptive.iter().any(is_bumper),
            casts_at_all: ranges_wanted.contains(&true),
            casts_in_every_step: needs_all || first_evidence.is_some() || robot.model.lag > 0,
            has_rare_inputs: !minima.is_empty() || !proprioceptive.is_empty(),
            ranges_wanted,
            reads_least,
            minima,
            first_evidence,
            proprioceptive,
        }
    }
}
