//! The step loop. In each step every robot senses; then each in turn counts its evidence, decides and moves.

use crate::body::{Body, Surroundings};
use crate::controller::{Controller, Sensed, Watcher};
use crate::evidence::{Evidence, Marks};
use crate::index::Crowd;
use crate::inputs::Wiring;
use crate::lanes::LANES;
use crate::noise::{Draw, Noise};
use crate::outcome::{Ground, Outcome};
use crate::sense::{Eyes, Scan};
use crate::task::{Course, Progress};
use crate::world::{Pose, World};
use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

/// The longest episode.
pub const MAX_STEPS: u32 = 10_000_000;
/// Keeps the noise of moving apart from that of each bank of sensors.
const MOTION: usize = 0xffff;

#[derive(Clone, Copy)]
pub struct Episode<'a> {
    pub world: &'a World,
    pub course: &'a Course,
    pub starts: &'a [Pose],
    pub steps: u32,
    /// Picks the noise.
    pub seed: u64,
    pub measure_overlap: bool,
}

impl Episode<'_> {
    /// The outcome is the same at every `level`, watched or not.
    pub fn run<C: Controller + ?Sized, W: Watcher>(&self, level: Level, controller: &mut C, watcher: W) -> Outcome {
        // A known count of sensors unrolls every loop over them. It is given for the robots whose steps are cheapest.
        match self.world.robot.model.sensors.len() {
            5 if !W::WATCHES => dispatch!(level, simd => self.run_with::<_, _, _, 5>(simd, controller, watcher)),
            12 if !W::WATCHES => dispatch!(level, simd => self.run_with::<_, _, _, 12>(simd, controller, watcher)),
            _ => dispatch!(level, simd => self.run_with::<_, _, _, 0>(simd, controller, watcher)),
        }
    }

    /// `N` is the count of sensors, or 0 for any.
    #[inline(always)]
    fn run_with<S: Simd, C: Controller + ?Sized, W: Watcher, const N: usize>(
        &self,
        simd: S,
        controller: &mut C,
        mut watcher: W,
    ) -> Outcome {
        let (world, robots) = (self.world, self.starts.len());
        let (robot, sensors) = (&*world.robot, if N > 0 { N } else { world.robot.model.sensors.len() });
        let banks = &robot.banks[..sensors.div_ceil(LANES)];
        let mut around = self.surroundings();
        let on_compass = around.compass.is_some();
        let mut bodies: Vec<Body> = self.starts.iter().copied().map(Body::new).collect();
        let mut progress = Progress::new(self.course, world);
        let mut wiring = Wiring::new(robot, robots, |input| W::WATCHES || controller.reads()[input]);
        let reads_evidence =
            Wiring::new(robot, 0, |input| robot.noise_free && controller.reads()[input]).evidence.is_some();
        if progress.mapper.is_some() {
            wiring.sensors.fill(true);
        }
        let senses_at_all = wiring.sensors.contains(&true);
        let senses_always = W::WATCHES || progress.mapper.is_some() || wiring.evidence.is_some() || robot.model.lag > 0;
        let mut eyes = Eyes::new(world, around.compass, robots, &wiring.sensors);
        let mut evidence =
            wiring.evidence.clone().map(|inputs| (Evidence::new(world.extent, robot.model.evidence_cells), inputs));
        let mut marks = vec![Marks::default(); if evidence.is_some() { robots * banks.len() } else { 0 }];
        let mut seen: Vec<Sensed> = self.starts.iter().filter(|_| W::WATCHES).map(|&pose| Sensed::new(pose)).collect();
        let mut ground = (self.measure_overlap && robots > 1).then(|| Ground::new(world));
        let points_repeat = progress.mapper.is_none() || robot.model.position_noise == 0.0;
        let may_settle = robots == 1 && robot.noise_free && points_repeat && !reads_evidence;
        let (mut at_last_pass, mut settling) = (None, false);
        let (mut step, mut robot_steps, mut collisions, mut running) = (0, 0, 0, robots);

        'episode: while step < self.steps && running > 0 && !progress.is_done() {
            let looks = |controller: &C, r: usize| {
                !bodies[r].halted && (senses_always || (senses_at_all && !controller.is_holding(r)))
            };
            if senses_at_all {
                eyes.look::<S, N>(simd, &bodies, around.crowd.as_ref(), |r| looks(controller, r));
            }
            for (r, body) in bodies.iter().enumerate() {
                if !looks(controller, r) {
                    continue;
                }
                let inputs = controller.inputs(r);
                for (b, bank) in banks.iter().enumerate() {
                    let scan = eyes.scan(simd, r * banks.len() + b, bank, Draw::new(self.seed, step, r, b));
                    // Spare lanes spill into later inputs, which are all written after this.
                    match inputs[b * LANES..].first_chunk_mut() {
                        Some(lanes) => scan.readings.store_array(lanes),
                        None => {
                            inputs[b * LANES..][..bank.count].copy_from_slice(&scan.readings.to_array()[..bank.count])
                        }
                    }
                    progress.record::<S, N>(simd, &scan, body.at, step, r);
                    if let Some((evidence, _)) = &evidence {
                        marks[r * banks.len() + b] = evidence.marks(simd, &scan);
                    }
                    if W::WATCHES {
                        seen[r].note(b, body.pose(on_compass), &scan);
                    }
                }
            }
            for (r, body) in bodies.iter_mut().enumerate() {
                if body.halted {
                    continue;
                }
                let inputs = controller.inputs(r);
                wiring.complete(inputs, sensors, step, r, body, on_compass);
                if let Some((evidence, at)) = &mut evidence {
                    evidence
                        .count_and_read(&marks[r * banks.len()..][..banks.len()], &mut inputs[at.start..][..sensors]);
                }
                if W::WATCHES {
                    controller.reveal(r, &seen[r]);
                }
                let decision = controller.decide(r);
                if may_settle && decision.new_pass {
                    let now = (body.at, body.facing, body.bumped);
                    let same = at_last_pass == Some(now);
                    if same && controller.repeats(settling) {
                        break 'episode;
                    }
                    (at_last_pass, settling) = (Some(now), same);
                }
                if W::WATCHES {
                    watcher.step(step, r, &seen[r], controller.inputs(r), decision);
                }
                if let Some(motion) = decision.motion {
                    let from = body.at;
                    around.advance(simd, r, body, &robot.motions[usize::from(motion)], || {
                        Draw::new(self.seed, step, r, MOTION)
                    });
                    collisions += u64::from(body.bumped);
                    running -= usize::from(body.halted);
                    progress.visit(from, body.at, step, r);
                }
                robot_steps += 1;
            }
            if let Some(ground) = ground.as_mut().filter(|_| step % Ground::PERIOD == 0) {
                bodies.iter().enumerate().for_each(|(r, body)| ground.visit(r, body.at));
            }
            step += 1;
        }
        Outcome {
            gains: progress.finish::<S, N>(simd),
            targets: self.course.targets().len(),
            steps: step,
            robot_steps,
            collisions,
            halted: robots - running,
            overlap: ground.map(|ground| ground.overlap()),
            last_poses: bodies.iter().map(|body| body.pose(on_compass)).collect(),
        }
    }

    fn surroundings(&self) -> Surroundings<'_> {
        let (world, radius) = (self.world, self.world.robot.model.radius as f32);
        let crowd = (self.starts.len() > 1 && radius > 0.0).then(|| {
            let mut crowd = Crowd::new(world.extent, self.starts.len(), radius + world.tolerance / 4.0);
            self.starts.iter().enumerate().for_each(|(r, pose)| crowd.insert(r, pose.at));
            crowd
        });
        let on_compass = crowd.is_none() && self.starts.iter().all(|pose| pose.heading % 15.0 == 0.0);
        Surroundings { world, compass: world.compass.as_ref().filter(|_| on_compass), crowd, noise: Noise::tables() }
    }
}

impl Sensed {
    fn new(pose: Pose) -> Self {
        Self { pose, readings: Vec::new(), points: Vec::new(), valid: Vec::new() }
    }

    #[inline(always)]
    fn note<S: Simd>(&mut self, bank: usize, pose: Pose, scan: &Scan<S>) {
        if bank == 0 {
            self.pose = pose;
            self.readings.clear();
            self.points.clear();
            self.valid.clear();
        }
        let (x, y, valid) = (scan.x.to_array(), scan.y.to_array(), scan.valid.to_bitmask());
        self.readings.extend(&scan.readings.to_array()[..scan.count]);
        self.points.extend((0..scan.count).map(|lane| Vec2::new(x[lane], y[lane])));
        self.valid.extend((0..scan.count).map(|lane| valid >> lane & 1 != 0));
    }
}
