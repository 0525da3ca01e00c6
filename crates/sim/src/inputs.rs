//! The inputs that are worked out from a robot's readings and state.

use crate::body::Body;
use crate::gauge::{GAUGES, Own};
use crate::robot::{InputKind, Robot};

/// Which sensors must be cast and which inputs written, for one controller.
pub struct Wiring<'a> {
    pub sensors: Vec<bool>,
    /// Whether `SS` is read, and the other minima that are.
    least: bool,
    minima: Vec<(usize, &'a [usize])>,
    /// Where the evidence inputs start, if any is read.
    pub evidence: Option<usize>,
    /// Where the gauges start, if any is read.
    own: Option<usize>,
    lag: usize,
    /// Whether there is nothing to do but copy the ranges.
    is_plain: bool,
    /// The readings of each robot's latest `lag` steps.
    late: Vec<i32>,
}

impl<'a> Wiring<'a> {
    pub fn new(robot: &'a Robot, robots: usize, reads: impl Fn(usize) -> bool) -> Self {
        let (count, lag) = (robot.model.sensors.len(), robot.model.lag);
        let late = vec![0; robots * lag * count];
        let mut wiring = Self {
            sensors: vec![false; count],
            least: false,
            minima: Vec::new(),
            evidence: None,
            own: None,
            lag,
            is_plain: false,
            late,
        };
        for (i, kind) in robot.inputs.iter().enumerate().filter(|&(i, _)| reads(i)) {
            match kind {
                &InputKind::Range { sensor } => wiring.sensors[sensor] = true,
                InputKind::Minimum { sensors, .. } => {
                    sensors
                        .iter()
                        .for_each(|&sensor| wiring.sensors[sensor] = true);
                    if i == count {
                        wiring.least = true;
                    } else {
                        wiring.minima.push((i, sensors));
                    }
                }
                &InputKind::Evidence { sensor } => {
                    wiring.sensors.fill(true);
                    wiring.evidence = Some(i - sensor);
                }
                InputKind::Gauge(gauge) => wiring.own = Some(i - gauge),
            }
        }
        wiring.is_plain =
            lag == 0 && !wiring.least && wiring.minima.is_empty() && wiring.own.is_none();
        wiring
    }

    /// Fills in all but the evidence, once the ranges are there.
    #[inline(always)]
    pub fn complete(
        &mut self,
        inputs: &mut [i32],
        count: usize,
        step: u32,
        robot: usize,
        body: &Body,
        on_compass: bool,
    ) {
        if self.is_plain {
            return;
        }
        if self.lag > 0 {
            self.delay(inputs, step, robot);
        }
        if self.least {
            inputs[count] = inputs[..count]
                .iter()
                .fold(i32::MAX, |least, &range| least.min(range));
        }
        for &(input, sensors) in &self.minima {
            inputs[input] = sensors
                .iter()
                .fold(i32::MAX, |least, &sensor| least.min(inputs[sensor]));
        }
        if let Some(at) = self.own {
            let own = Own {
                bumped: body.bumped,
                heading: body.believed_heading(on_compass),
                place: robot,
            };
            for (input, gauge) in inputs[at..][..GAUGES.len()].iter_mut().zip(GAUGES) {
                *input = (gauge.read)(own);
            }
        }
    }

    /// Until the first reading is due, it is given early.
    fn delay(&mut self, inputs: &mut [i32], step: u32, robot: usize) {
        let count = self.sensors.len();
        let (ranges, ring) = (
            &mut inputs[..count],
            &mut self.late[robot * self.lag * count..][..self.lag * count],
        );
        if step == 0 {
            ring.chunks_mut(count)
                .for_each(|slot| slot.copy_from_slice(ranges));
        }
        ring[step as usize % self.lag * count..][..count].swap_with_slice(ranges);
    }
}
