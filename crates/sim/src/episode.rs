//! The step loop. In each step every robot senses; then each in turn counts its evidence, decides and moves.

use crate::body::{Body, Surroundings};
use crate::controller::{Controller, GroundTruth, Watcher};
use crate::evidence::Evidence;
use crate::index::Crowd;
use crate::inputs::Wiring;
use crate::lanes::LANES;
use crate::noise::{Draw, Noise};
use crate::outcome::{Ground, Outcome};
use crate::row::{Row, for_each};
use crate::sense::{Eyes, Scan};
use crate::task::{Progress, Targets};
use crate::world::{Pose, World};
use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

/// The longest episode.
pub const MAX_STEPS: u32 = 10_000_000;
/// What noise is drawn for.
const SENSING: usize = 0;
const MOTION: usize = 1;

#[derive(Clone, Copy)]
pub struct Episode<'a> {
    pub world: &'a World,
    pub course: &'a Targets,
    pub starts: &'a [Pose],
    pub steps: u32,
    /// Picks the noise.
    pub seed: u64,
    pub measure_overlap: bool,
}

impl Episode<'_> {
    /// The outcome is the same at every `level`, watched or not.
    pub fn run<C: Controller + ?Sized, W: Watcher>(
        &self,
        level: Level,
        controller: &mut C,
        watcher: W,
    ) -> Outcome {
        let around = self.surroundings();
        // The papers' robots have the cheapest steps, and gain most from loops of a known length.
        let on_compass = around.compass.is_some();
        match (
            self.world.robot.model.sensors.len(),
            self.starts.len(),
            matches!(self.course, Targets::Samples(_)),
        ) {
            (5, 3, true) if !W::WATCHES && on_compass => {
                dispatch!(level, simd => self.run_with::<_, _, _, 5, 3, true>(simd, around, controller, watcher))
            }
            (12, 1, false) if !W::WATCHES && on_compass => {
                dispatch!(level, simd => self.run_with::<_, _, _, 12, 1, false>(simd, around, controller, watcher))
            }
            _ => {
                dispatch!(level, simd => self.run_with::<_, _, _, 0, 0, false>(simd, around, controller, watcher))
            }
        }
    }

    /// `N` and `R` are the counts of sensors and robots of a team on the compass, and `MAPS` says whether its task is
    /// mapping. With `N` at 0, the loop takes any team and task.
    #[inline(always)]
    fn run_with<
        S: Simd,
        C: Controller + ?Sized,
        W: Watcher,
        const N: usize,
        const R: usize,
        const MAPS: bool,
    >(
        &self,
        simd: S,
        mut around: Surroundings,
        controller: &mut C,
        mut watcher: W,
    ) -> Outcome {
        let (world, robot) = (self.world, &*self.world.robot);
        let (sensors, robots) = if N > 0 {
            (N, R)
        } else {
            (robot.model.sensors.len(), self.starts.len())
        };
        let (on_compass, chunks) = (
            N > 0 || around.compass.is_some(),
            (robots * sensors).div_ceil(LANES),
        );
        let mut bodies = Row::<_, N>::new(Body::default(), robots);
        let bodies = &mut bodies[..robots];
        bodies
            .iter_mut()
            .zip(self.starts)
            .for_each(|(body, &start)| *body = Body::new(start));
        let mut progress = Progress::new(self.course, world);
        let maps = if N > 0 {
            MAPS
        } else {
            progress.mapper.is_some()
        };
        let mut wiring = Wiring::new(robot, robots, |input| {
            W::WATCHES || controller.reads()[input]
        });
        let reads_evidence = Wiring::new(robot, 0, |input| {
            robot.noise_free && controller.reads()[input]
        })
        .evidence
        .is_some();
        if maps {
            wiring.sensors.fill(true);
        }
        let senses_at_all = wiring.sensors.contains(&true);
        let senses_always = W::WATCHES || maps || wiring.evidence.is_some() || robot.model.lag > 0;
        let mut eyes = Eyes::<N>::new(world, around.compass, robots, &wiring.sensors);
        let mut evidence = wiring.evidence.map(move |at| {
            (
                Evidence::<N>::new(
                    world.extent,
                    robot.model.evidence_cells,
                    robots * sensors,
                    self.steps,
                ),
                at,
            )
        });
        let mut readings = Row::<_, N>::new([0; LANES], chunks);
        let mut seen: Vec<GroundTruth> = self
            .starts
            .iter()
            .filter(|_| W::WATCHES)
            .map(move |&pose| GroundTruth::new(pose, sensors))
            .collect();
        let mut ground = (self.measure_overlap && robots > 1).then(|| Ground::new(world));
        let points_repeat = !maps || robot.model.position_noise == 0.0;
        let mut may_settle = robots == 1 && robot.noise_free && points_repeat && !reads_evidence;
        let (mut at_last_pass, mut settling) = (None, false);
        let (mut last_step, mut skipped_steps, mut last_pass_began) = (self.steps, 0, (0, 0));
        let (mut step, mut robot_steps, mut collisions, mut running) = (0, 0, 0, robots);

        while step < last_step && running > 0 && (maps || !progress.is_done()) {
            if !on_compass && let Some(crowd) = &mut around.crowd {
                crowd.sort();
            }
            let looks = |r: usize| senses_always || !controller.is_holding(r);
            if senses_always
                || (senses_at_all && (0..robots).any(|r| !bodies[r].halted && looks(r)))
            {
                eyes.look(simd, bodies, sensors, around.crowd.as_ref(), looks);
                for_each::<N>(
                    chunks,
                    #[inline(always)]
                    |chunk| {
                        let scan = eyes.scan(
                            simd,
                            chunk,
                            &robot.banks[chunk % sensors],
                            Draw::new(self.seed, step, chunk, SENSING),
                        );
                        readings[chunk] = scan.readings.to_array();
                        if let Some((evidence, _)) = &mut evidence {
                            evidence.mark(simd, &scan);
                        }
                        if maps {
                            progress.record(simd, &scan, step);
                        }
                        if W::WATCHES {
                            note(&mut seen, sensors, &scan);
                        }
                    },
                );
            }
            let mut settled = false;
            for_each::<N>(
                robots,
                #[inline(always)]
                |r| {
                    let body = &mut bodies[r];
                    if body.halted {
                        return;
                    }
                    let inputs = controller.inputs(r);
                    inputs[..sensors]
                        .copy_from_slice(&readings.as_flattened()[r * sensors..][..sensors]);
                    wiring.complete(inputs, sensors, step, r, body, on_compass);
                    if let Some((evidence, at)) = &mut evidence {
                        evidence.count_and_read(r * sensors, &mut inputs[*at..][..sensors]);
                    }
                    if W::WATCHES {
                        seen[r].pose = body.pose(on_compass);
                        controller.reveal(r, &seen[r]);
                    }
                    let decision = controller.decide(r);
                    if may_settle && decision.new_pass {
                        let now = (body.at, body.point, body.facing, body.bumped);
                        let same = at_last_pass == Some(now);
                        if same && controller.repeats(settling) {
                            // Whole passes are counted and not run. A last part of one is run if it may collide.
                            let length = step - last_pass_began.0;
                            let blocked = collisions - last_pass_began.1;
                            let remaining = self.steps - step;
                            let rest = if blocked > 0 { remaining % length } else { 0 };
                            collisions += blocked * u64::from(remaining / length);
                            (last_step, skipped_steps, may_settle) =
                                (step + rest, remaining - rest, false);
                            if rest == 0 {
                                settled = true;
                                return;
                            }
                        }
                        last_pass_began = (step, collisions);
                        (at_last_pass, settling) = (Some(now), same);
                    }
                    if W::WATCHES {
                        watcher.step(step, r, &seen[r], controller.inputs(r), decision);
                    }
                    if let Some(motion) = decision.motion {
                        let from = body.at;
                        if on_compass {
                            around.take_leg(simd, body, motion);
                        } else {
                            around.advance(
                                simd,
                                r,
                                body,
                                motion,
                                Draw::new(self.seed, step, r, MOTION),
                            );
                        }
                        collisions += u64::from(body.bumped);
                        if body.halted {
                            running -= 1;
                            eyes.shut(r * sensors..(r + 1) * sensors);
                        }
                        if !maps {
                            progress.visit(from, body.at, step, r);
                        }
                    }
                    robot_steps += 1;
                },
            );
            if settled {
                break;
            }
            if let Some(ground) = ground.as_mut().filter(|_| step % Ground::PERIOD == 0) {
                bodies
                    .iter()
                    .enumerate()
                    .for_each(|(r, body)| ground.visit(r, body.at));
            }
            step += 1;
        }
        Outcome {
            gains: progress.finish(simd),
            targets: self.course.positions().len(),
            steps: step,
            robot_steps,
            skipped_steps,
            collisions,
            halted: robots - running,
            overlap: ground.map(|ground| ground.overlap()),
            last_poses: bodies.iter().map(|body| body.pose(on_compass)).collect(),
        }
    }

    fn surroundings(&self) -> Surroundings<'_> {
        let (world, radius) = (self.world, self.world.robot.model.radius as f32);
        let crowd = (self.starts.len() > 1 && radius > 0.0).then(|| {
            let mut crowd = Crowd::new(
                radius + world.tolerance / 4.0,
                world.clearance.stride + world.tolerance,
            );
            self.starts.iter().for_each(|pose| crowd.push(pose.at));
            crowd
        });
        let on_compass =
            crowd.is_none() && self.starts.iter().all(|pose| pose.heading % 15.0 == 0.0);
        let compass = world.compass.as_ref().filter(|_| on_compass);
        Surroundings {
            world,
            legs: compass.map_or(&[], |compass| &compass.legs),
            motions: &world.robot.motions,
            compass,
            crowd,
            noise: Noise::tables(),
        }
    }
}

impl GroundTruth {
    fn new(pose: Pose, sensors: usize) -> Self {
        Self {
            pose,
            readings: vec![0; sensors],
            points: vec![Vec2::ZERO; sensors],
            valid: vec![false; sensors],
        }
    }
}

/// Deals a scan out to the robots that it came from.
#[inline(always)]
fn note<S: Simd>(seen: &mut [GroundTruth], sensors: usize, scan: &Scan<S>) {
    let (readings, x, y, valid) = (
        scan.readings.to_array(),
        scan.x.to_array(),
        scan.y.to_array(),
        scan.valid.to_bitmask(),
    );
    for (lane, place) in (scan.first..seen.len() * sensors).take(LANES).enumerate() {
        let (sensed, i) = (&mut seen[place / sensors], place % sensors);
        (sensed.readings[i], sensed.points[i], sensed.valid[i]) = (
            readings[lane],
            Vec2::new(x[lane], y[lane]),
            valid >> lane & 1 != 0,
        );
    }
}
