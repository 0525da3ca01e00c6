//! Tables for a robot whose heading is always a multiple of 15°, so that a step needs no trigonometry.

use crate::geometry::Segment;
use crate::robot::Robot;
use crate::simd::LANES;
use crate::spatial::{Aim, HEADING_STEP, HEADINGS, HeadingIndex};
use glam::Vec2;

/// One step of one action, from one heading.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct MotionPrimitive {
    pub delta: Vec2,
    /// The number of the heading after it.
    pub heading: u32,
    pub moves: bool,
}

/// For each sensor, the sensor that looked along the same ray before a turn.
pub type SensorShuffle = [u8; HEADINGS];

pub struct DiscreteHeadings {
    pub index: HeadingIndex,
    /// For each eight of the robot's sensors, their directions at each heading.
    pub aims: Vec<[Aim; HEADINGS]>,
    /// For each action, at each heading.
    pub primitives: Vec<MotionPrimitive>,
    /// For each size of turn after which the sensors lie along the same rays as before.
    pub shuffles: [Option<SensorShuffle>; HEADINGS],
}

impl DiscreteHeadings {
    /// Gives `None` if the robot or the world does not suit the index.
    pub fn new(walls: &[Segment], extent: Vec2, tolerance: f32, robot: &Robot) -> Option<Self> {
        if !robot.has_discrete_headings {
            return None;
        }
        let index = HeadingIndex::new(walls, extent, tolerance)?;
        let bearings: Vec<usize> = robot
            .model
            .sensors
            .iter()
            .map(|sensor| in_steps(sensor.angle))
            .collect();

        // Spare lanes repeat the first sensor.
        let aim = |bearings: &[usize], heading: usize| {
            index.aim(std::array::from_fn(|lane| {
                (heading + bearings.get(lane).unwrap_or(&bearings[0])) % HEADINGS
            }))
        };
        let aims = bearings
            .chunks(LANES)
            .map(|bearings| std::array::from_fn(|heading| aim(bearings, heading)))
            .collect();

        let directions: [Vec2; HEADINGS] = std::array::from_fn(HeadingIndex::direction);
        let mut primitives = Vec::new();
        for motion in &robot.motions {
            let turn = in_steps(motion.turn.into());
            primitives.extend((0..HEADINGS).map(|heading| MotionPrimitive {
                delta: directions[heading].rotate(motion.chord),
                heading: ((heading + turn) % HEADINGS) as u32,
                moves: motion.moves,
            }));
        }

        let shuffles = std::array::from_fn(|turn| shuffle_after(turn, &bearings));
        Some(Self {
            index,
            aims,
            primitives,
            shuffles,
        })
    }
}

/// An angle as a count of 15° steps to the left.
fn in_steps(degrees: f64) -> usize {
    (degrees.rem_euclid(360.0) / f64::from(HEADING_STEP)) as usize
}

fn shuffle_after(turn: usize, bearings: &[usize]) -> Option<SensorShuffle> {
    let mut shuffle = [0; HEADINGS];
    for (sensor, bearing) in bearings.iter().enumerate() {
        let earlier = bearings
            .iter()
            .position(|&other| other % HEADINGS == (bearing + turn) % HEADINGS)?;
        *shuffle.get_mut(sensor)? = earlier as u8;
    }
    Some(shuffle)
}
