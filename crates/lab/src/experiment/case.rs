//! Cases: the world, starts and noise of one episode.

use super::Experiment;
use super::source::{Origin, Source};
use crate::config::{Settings, WorldKind};
use crate::error::{Error, Result};
use crate::policy::{Compiled, Policy, ProgramController};
use crate::seeds::{Purpose, derive, stream};
use evorover_gp::Label;
use evorover_sim::{
    Episode, MAX_STEPS, Mismatch, Outcome, Plan, Pose, Simulation, StepRecord, Task, TaskInstance,
    World, generate, mix,
};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Names one case. Together with the experiment's seed, it decides everything random in the case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CaseId {
    pub purpose: Purpose,
    /// The generation of a training case. It is 0 for the other purposes.
    pub generation: usize,
    /// The case's number among those of its purpose, generation and source.
    pub index: usize,
    /// An index into [`Experiment::sources`].
    pub source: usize,
}

/// Everything about an episode except the programs that run in it.
#[derive(Clone)]
pub struct Case {
    /// The world, with the task's targets laid out on it.
    pub instance: Arc<TaskInstance>,
    /// Each robot's first pose.
    pub starts: Vec<Pose>,
    /// The length of the whole episode.
    pub steps: u32,
    /// The seed of the noise, and of each robot's `RAND`.
    pub seed: u64,
    /// How the robots differ from their model. Training cases vary it.
    pub mismatch: Mismatch,
}

impl Case {
    /// What starts one robot's `RAND`.
    pub fn random_seed(&self, robot: usize) -> u32 {
        (mix(self.seed ^ robot as u64) as u32).max(1)
    }

    /// The whole episode, as the simulator takes it.
    pub fn episode(&self, experiment: &Experiment) -> Episode<'_> {
        Episode {
            instance: &self.instance,
            starts: &self.starts,
            steps: self.steps,
            seed: self.seed,
            mismatch: self.mismatch,
            measure_overlap: true,
            level: experiment.level,
        }
    }

    /// The episode at its start, for a caller that steps it.
    pub fn simulation(&self, experiment: &Experiment) -> Simulation {
        Simulation::of(self.episode(experiment))
    }

    /// Runs the first `steps` steps at full speed.
    pub fn run(
        &self,
        experiment: &Experiment,
        compiled: &Compiled,
        steps: u32,
        measure_overlap: bool,
    ) -> Outcome {
        let mut controller = ProgramController::new(compiled, self.random_seeds(), |_, _| {});
        Episode {
            steps,
            measure_overlap,
            ..self.episode(experiment)
        }
        .run(&mut controller)
    }

    /// Runs the whole episode, and shows each robot's every step.
    pub fn watch(
        &self,
        experiment: &Experiment,
        policy: &Policy,
        show: &mut dyn FnMut(StepRecord),
    ) -> Outcome {
        self.watch_with_trail(experiment, policy, show, &mut |_, _| {})
    }

    /// As [`Self::watch`]. Before each step, `trail` is shown each instruction that the robot ran.
    pub fn watch_with_trail(
        &self,
        experiment: &Experiment,
        policy: &Policy,
        show: &mut dyn FnMut(StepRecord),
        trail: &mut dyn FnMut(usize, Label),
    ) -> Outcome {
        let episode = self.episode(experiment);
        match policy {
            Policy::Trees(individual) => {
                let compiled = Compiled::new(individual, experiment);
                episode.watch(
                    &mut ProgramController::new(&compiled, self.random_seeds(), trail),
                    show,
                )
            }
            Policy::Planner(planner) => {
                episode.watch(&mut *planner.start(self, &experiment.task), show)
            }
        }
    }

    fn random_seeds(&self) -> impl Iterator<Item = u32> {
        (0..self.starts.len()).map(|robot| self.random_seed(robot))
    }
}

/// What is new in a test episode, compared with the training episodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// Every episode is the same, so a test repeats the training episode.
    Nothing,
    /// At least one world is the same in every episode. Only the starts or the noise change there.
    StartsAndNoise,
    /// Every episode has a new world.
    Worlds,
}

impl Novelty {
    /// Says where a test score was measured, as the end of a sentence.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Nothing => "in the very episode that training uses",
            Self::StartsAndNoise => "with fresh starts or noise, in a world that training uses too",
            Self::Worlds => "on unseen test worlds",
        }
    }
}

/// Builds the case that `id` names. An error starts with the name of the case's source.
pub(super) fn build(experiment: &Experiment, id: CaseId) -> Result<Case> {
    let settings = &experiment.settings;
    let source = &experiment.sources[id.source];
    let on_source = |error: Error| Error::Input(format!("{}: {error}", source.name));

    let generation = id.generation as u64;
    let stream_index = stream_index(id, &source.origin);
    let mut rng = stream(settings.seed, id.purpose, generation, stream_index);

    let instance = task_instance(experiment, source, &mut rng).map_err(on_source)?;
    let starts = settings
        .team
        .starts
        .to_starts()
        .place(&instance.world, settings.team.size, &mut rng)
        .map_err(|error| on_source(error.into()))?;
    let robot = &settings.robot;
    let mismatch = match id.purpose {
        Purpose::Training if robot.variation > 0.0 => {
            robot.mismatch.varied(robot.variation, &mut rng)
        }
        _ => robot.mismatch,
    };
    Ok(Case {
        mismatch,
        steps: episode_steps(experiment, &instance),
        instance,
        starts,
        // The complement keeps the noise independent of the stream that drew the world.
        seed: derive(settings.seed, id.purpose, generation, !stream_index),
    })
}

/// Combines a case's index with its kind of world. The source's position is left out, so that a
/// kind's worlds do not depend on what else is listed beside it.
fn stream_index(id: CaseId, origin: &Origin) -> u64 {
    let kind = match origin {
        Origin::Kind(kind) => *kind as u64,
        Origin::Map(_) => 0xff,
    };
    (id.index as u64) << 8 | kind
}

/// The world of one case, with the task laid out on it. A fixed world draws nothing from `rng`.
fn task_instance(
    experiment: &Experiment,
    source: &Source,
    rng: &mut impl Rng,
) -> Result<Arc<TaskInstance>> {
    let mut build = || match &source.origin {
        Origin::Map(plan) => lay_out(experiment, plan),
        Origin::Kind(kind) => lay_out(
            experiment,
            &generate_plan(&experiment.settings, *kind, rng)?,
        ),
    };
    if source.origin.is_fixed() {
        source.instance.get_or_lay_out(experiment, build)
    } else {
        build()
    }
}

fn generate_plan(settings: &Settings, kind: WorldKind, rng: &mut impl Rng) -> Result<Plan> {
    let scale = settings.world_scale();
    let scaled = |plan: Plan| Plan {
        unit: plan.unit * scale,
        ..plan
    };
    Ok(match kind {
        WorldKind::Koza => scaled(generate::koza_room()),
        WorldKind::Hall => scaled(generate::hall()),
        WorldKind::Maze => scaled(generate::maze(settings.world.maze_walls, rng)?),
        WorldKind::Room => scaled(generate::room(settings.world.room_obstacles, rng)),
        WorldKind::Irregular => generate::irregular(settings.tile(), settings.robot.unit, rng),
        WorldKind::Office => building(settings, settings.office_size(), generate::office, rng),
        WorldKind::Home => building(settings, [7.0 * scale, 20.0 * scale], generate::home, rng),
        WorldKind::Field => building(settings, [4.0 * scale, 15.0 * scale], generate::field, rng),
    })
}

/// A world whose longer side, in metres, is between two lengths.
fn building<R: Rng>(
    settings: &Settings,
    [shortest, longest]: [f64; 2],
    generate: fn(f64, f64, &mut R) -> Plan,
    rng: &mut R,
) -> Plan {
    let length = rng.random_range(shortest..=longest);
    let plan = generate(length, settings.world_scale(), rng);
    if settings.world.turned {
        plan.turned(rng.random_range(0.0..360.0))
    } else {
        plan
    }
}

fn lay_out(experiment: &Experiment, plan: &Plan) -> Result<Arc<TaskInstance>> {
    let starts = experiment.settings.team.starts.to_starts();
    let world = World::new(plan, experiment.robot.clone(), starts.given())?;
    Ok(Arc::new(TaskInstance::new(&experiment.task, world)?))
}

/// The length of an episode. Without `task.steps`, wall following gets as much time for each tile
/// as Koza's robot had. With `task.time_factor`, sweeping gets that many times the least time.
fn episode_steps(experiment: &Experiment, instance: &TaskInstance) -> u32 {
    /// Koza gave 400 steps for 56 tiles of 2.3 ft, and his robot went at most 1.33 ft a step.
    const PATH_PER_TILE_WIDTH: f64 = 400.0 / 56.0 * 1.33 / 2.3;

    let settings = &experiment.settings;
    let is_wall_following = matches!(experiment.task, Task::WallFollowing { .. });
    let steps = if is_wall_following && settings.task.steps.is_none() {
        let tiles = instance.targets.positions().len() as f64;
        let path_length = PATH_PER_TILE_WIDTH * tiles * settings.tile();
        path_length / f64::from(experiment.robot.pace())
    } else if let (Task::Sweep { radius }, Some(factor)) =
        (&experiment.task, settings.task.time_factor)
    {
        factor * instance.least_sweeping_steps(*radius) / settings.team.size as f64
    } else {
        settings.usual_steps() as f64
    };
    (steps.round() as u32).clamp(1, MAX_STEPS)
}
