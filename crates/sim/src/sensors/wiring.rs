//! Works out which sensors an episode needs, from the inputs that its controller reads.

use crate::robot::{InputKind, Robot};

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
    /// `records_points` says that a task or a watcher wants every sensor's point in every step.
    pub fn new(robot: &Robot, reads: impl Fn(usize) -> bool, records_points: bool) -> Self {
        let sensor_count = robot.model.sensors.len();
        let mut ranges_wanted = vec![records_points; sensor_count];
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

        Self {
            casts_at_all: ranges_wanted.contains(&true),
            casts_in_every_step: records_points || first_evidence.is_some() || robot.model.lag > 0,
            has_rare_inputs: !minima.is_empty() || !proprioceptive.is_empty(),
            ranges_wanted,
            reads_least,
            minima,
            first_evidence,
            proprioceptive,
        }
    }
}
