//! What a team measures in each step. Every sensor owns the state that it keeps between steps.
//!
//! Only what a controller reads is worked out. [`Wiring`] says what that is.

mod evidence;
mod lag;
mod observation;
mod own_evidence;
mod proprioception;
mod range;
mod wiring;

pub use observation::{GroundTruth, Observation};
pub(crate) use own_evidence::OwnEvidence;
pub(crate) use range::Scan;
pub(crate) use wiring::Wiring;

use crate::robot::Body;
use crate::simd::{LANES, SensorLanes, TeamShape, for_each};
use crate::spatial::BroadPhase;
use crate::world::World;
use evidence::EvidenceGrid;
use fearless_simd::prelude::*;
use lag::{Lag, Turns};
use proprioception::Proprioception;
use range::RangeSensors;

/// Where and when a team is sensing.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub world: &'a World,
    pub teammates: Option<&'a BroadPhase>,
    /// The episode's seed, and the step from 0. Together they pick the noise.
    pub seed: u64,
    pub step: u32,
}

/// All the sensors of one team.
pub(crate) struct Sensors<T> {
    pub ranges: RangeSensors<T>,
    /// The ranges as controllers get them, in thousandths.
    readings: SensorLanes<i32, T>,
    turns: Option<Turns>,
    lag: Option<Lag>,
    evidence: Option<EvidenceGrid<T>>,
    proprioception: Proprioception,
    pub wiring: Wiring,
    robots: usize,
    /// Each robot's count of range sensors.
    sensors: usize,
}

impl<T: TeamShape> Sensors<T> {
    pub fn new(
        world: &World,
        wiring: Wiring,
        robots: usize,
        steps: u32,
        lag: usize,
        is_discrete: bool,
    ) -> Self {
        let model = &world.robot.model;
        let sensors = model.sensors.len();
        let team_sensors = robots * sensors;
        Self {
            ranges: RangeSensors::new(world, robots, &wiring.ranges_wanted, is_discrete),
            readings: SensorLanes::new([0; LANES], team_sensors.div_ceil(LANES)),
            turns: model.in_turn.then(|| Turns::new(robots, sensors)),
            lag: (lag > 0).then(|| Lag::new(lag, team_sensors)),
            evidence: (wiring.first_evidence.is_some() && model.odometry.is_none()).then(|| {
                EvidenceGrid::new(world.extent, model.evidence_cells, team_sensors, steps)
            }),
            proprioception: Proprioception::new(&world.robot, &wiring.proprioceptive, robots),
            wiring,
            robots,
            sensors,
        }
    }

    /// Changes to the casting that suits any heading.
    pub fn leave_discrete_headings(&mut self, world: &World) {
        self.ranges
            .use_fans(world, self.robots, &self.wiring.ranges_wanted);
    }

    /// Takes one step's measurements, and shows `record` each chunk of eight map points.
    ///
    /// The ranges of a robot that is not `listening` may be left stale, if nothing else needs them.
    #[inline(always)]
    pub fn sense<S: Simd>(
        &mut self,
        simd: S,
        moment: Moment,
        bodies: &mut [Body],
        is_listening: impl Fn(usize) -> bool,
        record: impl FnMut(&Scan<S>),
    ) {
        let casts_always = T::IS_MAPPING || self.wiring.casts_in_every_step;
        let anyone_listens =
            || (0..bodies.len()).any(|robot| !bodies[robot].halted && is_listening(robot));
        if casts_always || (self.wiring.casts_at_all && anyone_listens()) {
            self.ranges.cast(simd, moment, bodies, |robot| {
                casts_always || is_listening(robot)
            });
            self.read_ranges(simd, moment, record);
        }
        self.proprioception.read(bodies, self.ranges.is_discrete());
    }

    /// Turns exact ranges into readings, and feeds whatever is worked out from those.
    #[inline(always)]
    fn read_ranges<S: Simd>(&mut self, simd: S, moment: Moment, mut record: impl FnMut(&Scan<S>)) {
        let robots = T::robots(self.robots);
        let sensors = T::sensors(self.sensors);
        for_each::<T>(
            (robots * sensors).div_ceil(LANES),
            #[inline(always)]
            |chunk| {
                let scan = self.ranges.scan(simd, moment, chunk);
                self.readings[chunk] = scan.readings.to_array();
                if let Some(evidence) = &mut self.evidence {
                    evidence.locate(simd, &scan);
                }
                record(&scan);
            },
        );
        if let Some(evidence) = &mut self.evidence {
            for_each::<T>(
                robots,
                #[inline(always)]
                |robot| evidence.count_and_read(robot * sensors, sensors),
            );
        }
        if !T::IS_FIXED
            && let Some(turns) = &mut self.turns
        {
            turns.hold(self.readings.as_flattened_mut(), moment.step);
        }
        if let Some(lag) = &mut self.lag {
            lag.delay(
                &mut self.readings.as_flattened_mut()[..robots * sensors],
                moment.step,
            );
        }
    }

    /// One robot's range readings, for its onboard code to mend.
    #[inline(always)]
    pub fn readings_mut(&mut self, robot: usize) -> &mut [i32] {
        &mut self.readings.as_flattened_mut()[robot * self.sensors..][..self.sensors]
    }

    /// What one robot measured in the latest step.
    #[inline(always)]
    pub fn observation(&self, robot: usize) -> Observation<'_> {
        let sensors = T::sensors(self.sensors);
        let own = robot * sensors..(robot + 1) * sensors;
        Observation {
            robot,
            ranges: &self.readings.as_flattened()[own.clone()],
            evidence: self
                .evidence
                .as_ref()
                .map(|evidence| &evidence.counts_read()[own]),
            proprioception: &self.proprioception,
            wiring: &self.wiring,
            steering: None,
        }
    }

    /// The true pose of one robot, and its readings and map points without any lag.
    ///
    /// Noise is a pure function of the step, so the scans are simply made again.
    #[inline(always)]
    pub fn ground_truth<S: Simd>(
        &self,
        simd: S,
        moment: Moment,
        robot: usize,
        body: &Body,
        truth: &mut GroundTruth,
    ) {
        truth.pose = body.pose(self.ranges.is_discrete());
        truth.readings.clear();
        truth.points.clear();
        truth.valid.clear();

        let own = robot * self.sensors..(robot + 1) * self.sensors;
        for chunk in own.start / LANES..own.end.div_ceil(LANES) {
            let scan = self.ranges.scan(simd, moment, chunk);
            let readings = scan.readings.to_array();
            let [x, y] = [scan.x.to_array(), scan.y.to_array()];
            let valid = scan.valid.to_bitmask();
            for lane in (0..LANES).filter(|lane| own.contains(&(scan.first_sensor + lane))) {
                truth.readings.push(readings[lane]);
                truth.points.push(glam::Vec2::new(x[lane], y[lane]));
                truth.valid.push(valid >> lane & 1 != 0);
            }
        }
    }
}
