//! Everything that changes in an episode, and the phases of a step that change it.

use super::controller::Controller;
use super::episode::Episode;
use super::movement::Obstacles;
use super::outcome::Outcome;
use super::overlap::Overlap;
use super::rig::{Rig, SteeringNeeds};
use crate::geometry::direction;
use crate::noise::{Draw, Noise, Purpose};
use crate::robot::{Body, Command, Drive};
use crate::sensors::{GroundTruth, Moment, Observation, Sensors, Wiring};
use crate::simd::{TeamShape, TeamVec, for_each};
use crate::spatial::BroadPhase;
use crate::task::{TaskInstance, TaskState};
use fearless_simd::Simd;
use glam::Vec2;

pub struct State<T> {
    bodies: TeamVec<Body, T>,
    robots: usize,
    /// One for each robot, or none if nothing needs them.
    pub rigs: Vec<Rig>,
    /// Present if the robots can see and meet each other.
    teammates: Option<BroadPhase>,
    pub sensors: Sensors<T>,
    pub task: TaskState,
    overlap: Option<Overlap>,
    /// Where each robot that acted in this step began it.
    moved_from: TeamVec<Option<Vec2>, T>,
    noise: &'static Noise,
    seed: u64,
    /// The steps done, and the count at which the episode ends.
    pub step: u32,
    pub step_limit: u32,
    /// The robots that have not crashed.
    running: usize,
    robot_steps: u64,
    pub skipped_steps: u32,
    pub collisions: u64,
}

impl<T: TeamShape> State<T> {
    /// Only what `controller` needs is worked out. `is_watched` keeps every input up to date.
    #[inline(always)]
    pub fn new<C: Controller + ?Sized>(
        episode: &Episode,
        controller: &C,
        is_watched: bool,
    ) -> Self {
        let TaskInstance { world, targets } = &**episode.instance;
        let robots = episode.starts.len();

        let mut bodies = TeamVec::new(Body::default(), robots);
        for (body, &start) in bodies.iter_mut().zip(episode.starts) {
            *body = Body::new(start);
            if world.robot.model.odometry.is_some() {
                body.odometry_heading = 0.0;
            }
        }
        let teammates = episode.robots_meet().then(|| {
            let radius = world.robot.model.radius as f32 + world.tolerance / 4.0;
            let mut teammates = BroadPhase::new(radius, world.clearance.stride + world.tolerance);
            for start in episode.starts {
                teammates.push(start.at);
            }
            teammates
        });

        let robot = &world.robot;
        let has_rigs = !T::IS_FIXED
            && (is_watched || episode.is_realistic() || !controller.uses_only_actions());
        let reads = |input| is_watched || controller.reads(input);
        let wiring = Wiring::new(robot, reads, has_rigs || targets.is_mapping());
        let new_rig = |_| {
            let drive = episode
                .has_dynamics()
                .then(|| Drive::new(&robot.model, episode.mismatch));
            let needs = SteeringNeeds::of(controller, robot);
            Rig::new(
                robot,
                drive,
                needs,
                wiring.first_evidence.is_some(),
                is_watched,
            )
        };
        let lag = robot.model.lag + episode.mismatch.lag;
        Self {
            rigs: (0..if has_rigs { robots } else { 0 })
                .map(new_rig)
                .collect(),
            sensors: Sensors::new(
                world,
                wiring,
                robots,
                episode.steps,
                lag,
                episode.is_discrete(),
            ),
            task: TaskState::new(episode.instance),
            overlap: (episode.measure_overlap && robots > 1).then(|| Overlap::new(world)),
            moved_from: TeamVec::new(None, robots),
            noise: Noise::tables(),
            seed: episode.seed,
            step: 0,
            step_limit: episode.steps,
            running: robots,
            robot_steps: 0,
            skipped_steps: 0,
            collisions: 0,
            bodies,
            robots,
            teammates,
        }
    }

    #[inline(always)]
    pub fn robots(&self) -> usize {
        T::robots(self.robots)
    }

    #[inline(always)]
    pub fn bodies(&self) -> &[Body] {
        &self.bodies[..self.robots()]
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.step >= self.step_limit || self.running == 0 || (!T::IS_MAPPING && self.task.is_done())
    }

    /// The sense phase. A robot that is not `listening` will not look at its ranges in this step.
    #[inline(always)]
    pub fn sense<S: Simd>(
        &mut self,
        simd: S,
        instance: &TaskInstance,
        is_listening: impl Fn(usize) -> bool,
    ) {
        if !T::IS_FIXED
            && let Some(teammates) = &mut self.teammates
        {
            teammates.sort();
        }
        // A caller may look once more after the last step, but that earns nothing.
        let is_scored = T::IS_MAPPING || (!T::IS_FIXED && !self.is_over());
        let step = self.step;
        let robots = self.robots();
        let moment = Moment {
            world: &instance.world,
            teammates: self.teammates.as_ref(),
            seed: self.seed,
            step,
        };
        self.sensors.sense(
            simd,
            moment,
            &mut self.bodies[..robots],
            is_listening,
            #[inline(always)]
            |scan| {
                if is_scored {
                    self.task.record_points(simd, &instance.targets, scan, step);
                }
            },
        );
    }

    /// Runs each robot's onboard code on its fresh readings. It ends the sense phase.
    #[inline(always)]
    pub fn sense_onboard(&mut self, instance: &TaskInstance) {
        if T::IS_FIXED {
            return;
        }
        for (robot, rig) in self.rigs.iter_mut().enumerate() {
            if !self.bodies[robot].halted {
                rig.sense(
                    &instance.world.robot.onboard,
                    &self.bodies[robot],
                    self.sensors.readings_mut(robot),
                );
            }
        }
    }

    /// What one robot's program may see.
    #[inline(always)]
    pub fn observation<'a>(&'a self, instance: &'a TaskInstance, robot: usize) -> Observation<'a> {
        let mut observation = self.sensors.observation(robot);
        if !T::IS_FIXED
            && let Some(rig) = self.rigs.get(robot)
        {
            let config = &instance.world.robot.onboard;
            observation.steering = rig
                .steering
                .as_ref()
                .map(|(_, steering)| (config, steering));
            if let Some(evidence) = &rig.evidence {
                observation.evidence = Some(&evidence.counts_read);
            }
        }
        observation
    }

    /// Passes one robot's command through its limits and its guard. It ends the decide phase.
    #[inline(always)]
    pub fn obey(&mut self, instance: &TaskInstance, robot: usize, command: Command) {
        if !T::IS_FIXED
            && let Some(rig) = self.rigs.get_mut(robot)
        {
            rig.obey(&instance.world.robot, &mut self.bodies[robot], command);
        }
    }

    /// The truth about one robot, between the sense phase and the move phase.
    #[inline(always)]
    pub fn ground_truth<S: Simd>(
        &self,
        simd: S,
        instance: &TaskInstance,
        robot: usize,
        truth: &mut GroundTruth,
    ) {
        let moment = Moment {
            world: &instance.world,
            teammates: None,
            seed: self.seed,
            step: self.step,
        };
        self.sensors
            .ground_truth(simd, moment, robot, &self.bodies[robot], truth);
    }

    /// The move and score phases, which end the step.
    #[inline(always)]
    pub fn move_and_score<S: Simd>(
        &mut self,
        simd: S,
        instance: &TaskInstance,
        commands: &[Command],
    ) {
        let is_velocity = |command: &Command| command.is_continuous();
        if !T::IS_FIXED && self.sensors.ranges.is_discrete() && commands.iter().any(is_velocity) {
            self.leave_discrete_headings(instance);
        }
        self.robot_steps += self.running as u64;
        for_each::<T>(
            self.robots(),
            #[inline(always)]
            |robot| self.move_robot(simd, instance, robot, commands[robot]),
        );
        self.score(instance);
        self.step += 1;
    }

    #[inline(always)]
    fn move_robot<S: Simd>(
        &mut self,
        simd: S,
        instance: &TaskInstance,
        robot: usize,
        command: Command,
    ) {
        let world = &instance.world;
        let body = &mut self.bodies[robot];
        let mut rig = self.rigs.get_mut(robot).filter(|_| !T::IS_FIXED);
        let is_by_rig = rig.as_ref().is_some_and(|rig| rig.moves_body(command));
        let acts = !body.halted && (is_by_rig || command != Command::Stop);
        let from = body.position;
        if !T::IS_MAPPING {
            self.moved_from[robot] = acts.then_some(from);
        }
        if !acts {
            return;
        }

        let is_discrete = self.sensors.ranges.is_discrete();
        let teammates = self.teammates.as_ref().filter(|_| !is_discrete);
        let obstacles = Obstacles {
            world,
            teammates,
            robot,
        };
        let errors = || {
            self.noise
                .normal(Draw::new(self.seed, self.step, robot, Purpose::Motion), 0)
        };
        if is_by_rig && let Some(rig) = &mut rig {
            rig.move_body(simd, obstacles, body, errors());
        } else {
            let action = command
                .action()
                .expect("this controller promised to use only actions");
            let motion = || &world.robot.motions[usize::from(action)];
            if is_discrete {
                obstacles.take_primitive(simd, body, action);
            } else {
                obstacles.take_motion(simd, body, motion(), errors());
            }
            if let Some(rig) = rig {
                rig.track(motion(), body);
            }
        }

        if !T::IS_FIXED && self.sensors.wiring.reads_bumper {
            body.bumper = 0;
            if body.bumped {
                let facing = direction(body.pose(is_discrete).heading.into());
                body.bumper = obstacles.bumper(simd, from, body.blocked_move, facing);
            }
        }
        if !is_discrete && let Some(teammates) = &mut self.teammates {
            teammates.move_to(robot, body.position);
        }

        self.collisions += u64::from(body.bumped);
        if body.halted {
            self.running -= 1;
            self.sensors.ranges.switch_off(robot);
        }
    }

    #[inline(always)]
    fn score(&mut self, instance: &TaskInstance) {
        if !T::IS_MAPPING {
            for_each::<T>(
                self.robots(),
                #[inline(always)]
                |robot| {
                    if let Some(from) = self.moved_from[robot] {
                        self.task.record_move(
                            instance,
                            from,
                            self.bodies[robot].position,
                            self.step,
                            robot,
                        );
                    }
                },
            );
        }
        if self.step.is_multiple_of(Overlap::PERIOD)
            && let Some(overlap) = &mut self.overlap
        {
            for robot in 0..T::robots(self.robots) {
                overlap.visit(robot, self.bodies[robot].position);
            }
        }
    }

    /// A velocity of the caller's own may turn a robot by any angle, so the index no longer serves.
    #[cold]
    fn leave_discrete_headings(&mut self, instance: &TaskInstance) {
        for body in self.bodies.iter_mut() {
            body.leave_discrete_headings();
        }
        self.sensors.leave_discrete_headings(&instance.world);
    }

    #[inline(always)]
    pub fn into_outcome<S: Simd>(mut self, simd: S, instance: &TaskInstance) -> Outcome {
        self.task.catch_up(simd, &instance.targets);
        let is_discrete = self.sensors.ranges.is_discrete();
        Outcome {
            last_poses: self
                .bodies()
                .iter()
                .map(|body| body.pose(is_discrete))
                .collect(),
            gains: self.task.into_gains(),
            targets: instance.targets.positions().len(),
            steps: self.step,
            robot_steps: self.robot_steps,
            skipped_steps: self.skipped_steps,
            collisions: self.collisions,
            halted: self.robots - self.running,
            jerk: self.rigs.iter().fold(0.0, |sum, rig| {
                sum + rig.jerk(&instance.world.robot.onboard)
            }),
            overlap: self.overlap.map(|overlap| overlap.share()),
        }
    }
}
