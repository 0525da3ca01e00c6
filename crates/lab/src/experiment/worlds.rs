//! Where an experiment's episodes take place.

use super::Experiment;
use super::layers::BACKSLASH;
use super::settings::{MapEntry, Settings, StartRule, StartSetting, WorldKind, spelling};
use crate::error::{Error, Result};
use crate::seeds::{Purpose, derive, stream};
use crate::{Compiled, Policy, pilot::ProgramController, planners::Frontier};
use evorover_gp::Label;
use evorover_maps::{Options, read_text};
use evorover_sim::{Episode, Outcome, Simulation, StepRecord, mix};
use evorover_sim::{MAX_STEPS, Plan, Pose, Starts, Task, TaskInstance, World, generate};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The extension of the geometry that a run folder keeps.
pub const PLAN_EXTENSION: &str = "plan";

/// A kind of world, or one map.
pub struct Source {
    pub name: String,
    pub origin: Origin,
    /// What the user should know about a map.
    pub notes: Vec<String>,
    /// The files that a map was read from.
    pub files: Vec<PathBuf>,
    /// Laid out once, if every episode has the same walls.
    instance: OnceLock<Result<Arc<TaskInstance>>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Kind(WorldKind),
    Map(Plan),
}

/// Names one episode's world, starts and noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CaseId {
    pub purpose: Purpose,
    pub generation: usize,
    pub index: usize,
    /// A place in [`Experiment::sources`].
    pub source: usize,
}

#[derive(Clone)]
pub struct Case {
    pub instance: Arc<TaskInstance>,
    pub starts: Vec<Pose>,
    pub steps: u32,
    /// Picks the noise, and each robot's `RAND`.
    pub seed: u64,
}

/// What is new in an episode that no search has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// Every episode is the same, so a test repeats the training episode.
    Nothing,
    /// At least one world is the same in every episode. Only the starts or the noise change there.
    StartsAndNoise,
    Worlds,
}

impl Novelty {
    /// Where the score of such episodes is from, in words.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Nothing => "in the very episode that training uses",
            Self::StartsAndNoise => "with fresh starts or noise, in a world that training uses too",
            Self::Worlds => "on unseen test worlds",
        }
    }
}

impl Origin {
    /// Whether every episode has the same walls.
    pub fn is_fixed(&self) -> bool {
        matches!(
            self,
            Self::Map(_) | Self::Kind(WorldKind::Koza | WorldKind::Hall)
        )
    }
}

impl Source {
    pub fn new(name: String, origin: Origin, notes: Vec<String>) -> Self {
        Self {
            name,
            origin,
            notes,
            files: Vec::new(),
            instance: OnceLock::new(),
        }
    }

    pub(super) fn kind(kind: WorldKind) -> Self {
        Self::new(spelling(kind), Origin::Kind(kind), Vec::new())
    }

    pub(super) fn map(entry: &MapEntry) -> Result<Self> {
        let (path, name) = (
            Path::new(&entry.file),
            entry.name.clone().unwrap_or_else(|| entry.file.clone()),
        );
        if entry.file.contains(char::is_control) && !path.exists() {
            return Err(Error::Input(format!(
                "there is no map {:?}; {BACKSLASH}",
                entry.file
            )));
        }
        if path
            .extension()
            .is_some_and(|extension| extension == PLAN_EXTENSION)
        {
            let plan = serde_json::from_str(&read_text(path)?);
            let plan = plan.map_err(|error| {
                Error::Input(format!(
                    "{}: the stored map is damaged: {error}",
                    entry.file
                ))
            })?;
            return Ok(Self {
                files: vec![path.into()],
                ..Self::new(name, Origin::Map(plan), Vec::new())
            });
        }
        let map = evorover_maps::read(
            path,
            Options {
                resolution: entry.resolution,
                start: entry.start.map(Into::into),
            },
        )?;
        Ok(Self {
            files: map.files,
            ..Self::new(name, Origin::Map(map.plan), map.notes)
        })
    }
}

impl Settings {
    /// The least and greatest length of an office, in metres.
    pub fn office_size(&self) -> [f64; 2] {
        // A robot sweeps far less than it sees, and in a large building any straight run would do.
        let usual = if matches!(self.sim_task(), Task::Sweep { .. }) {
            [10.0, 30.0]
        } else {
            [15.0, 55.0]
        };
        self.world
            .office_size
            .unwrap_or(usual.map(|metres| metres * self.world_scale()))
    }

    /// An episode's length. Unset for wall following, it depends on the world, and this is Koza's.
    pub fn usual_steps(&self) -> u64 {
        self.task
            .steps
            .unwrap_or(if matches!(self.sim_task(), Task::WallFollowing { .. }) {
                400
            } else {
                5000
            })
    }

    fn starts(&self) -> Starts {
        match &self.team.starts {
            StartSetting::Rule(StartRule::Usual) => Starts::Usual,
            StartSetting::Rule(StartRule::Random) => Starts::Random,
            StartSetting::Rule(StartRule::Together) => Starts::Together,
            StartSetting::Poses(poses) => Starts::Given(poses.clone()),
        }
    }

    fn generate(&self, kind: WorldKind, rng: &mut impl Rng) -> Result<Plan> {
        let scaled = |plan: Plan| Plan {
            unit: plan.unit * self.world_scale(),
            ..plan
        };
        Ok(match kind {
            WorldKind::Koza => scaled(generate::koza_room()),
            WorldKind::Hall => scaled(generate::hall()),
            WorldKind::Maze => scaled(generate::maze(self.world.maze_walls, rng)?),
            WorldKind::Room => scaled(generate::room(self.world.room_obstacles, rng)),
            WorldKind::Irregular => generate::irregular(self.tile(), self.robot.unit, rng),
            WorldKind::Office => {
                let [least, most] = self.office_size();
                generate::office(rng.random_range(least..=most), self.world_scale(), rng)
            }
        })
    }
}

impl Experiment {
    /// `episodes` cases on each source, numbered from `first`, with the sources taking turns.
    pub fn case_ids(
        &self,
        purpose: Purpose,
        generation: usize,
        first: usize,
        episodes: usize,
    ) -> Vec<CaseId> {
        let sources = self.sources.len();
        (first..first + episodes)
            .flat_map(|index| {
                (0..sources).map(move |source| CaseId {
                    purpose,
                    generation,
                    index,
                    source,
                })
            })
            .collect()
    }

    pub fn novelty(&self) -> Novelty {
        if self.usual_episodes() == 1 {
            Novelty::Nothing
        } else if self.sources.iter().any(|source| source.origin.is_fixed()) {
            Novelty::StartsAndNoise
        } else {
            Novelty::Worlds
        }
    }

    /// What the user should know about how the robot suits each map.
    pub fn notes_on_reach(&self) -> Result<Vec<String>> {
        /// A body cannot enter every corner, so a little less than all is usual.
        const ENOUGH: f64 = 0.9;
        let mut notes = Vec::new();
        for id in self.case_ids(Purpose::Training, 0, 0, 1) {
            let source = &self.sources[id.source];
            let Origin::Map(plan) = &source.origin else {
                continue;
            };
            let world = &self.case(id)?.instance.world;
            let share = world.reachable_area() / plan.area();
            if share < ENOUGH {
                let fix = "`evorover map FILE --robot NAME --image OUT.png` shows where";
                notes.push(format!(
                    "{}: the robot can reach only {:.0}% of the arena; {fix}",
                    source.name,
                    100.0 * share
                ));
            }
            notes.extend(
                world
                    .overlong_action()
                    .map(|note| format!("{}: {note}", source.name)),
            );
        }
        Ok(notes)
    }

    fn lay_out(&self, plan: &Plan) -> Result<Arc<TaskInstance>> {
        let world = World::new(plan, self.robot.clone(), self.settings.starts().given())?;
        Ok(Arc::new(TaskInstance::new(&self.task, world)?))
    }

    pub fn case(&self, id: CaseId) -> Result<Case> {
        let (settings, source) = (&self.settings, &self.sources[id.source]);
        // A kind's worlds do not depend on what else is listed beside it.
        let key = match source.origin {
            Origin::Kind(kind) => kind as u64,
            Origin::Map(_) => 0xff,
        };
        let (generation, index) = (id.generation as u64, (id.index as u64) << 8 | key);
        let mut rng = stream(settings.seed, id.purpose, generation, index);
        let instance = match &source.origin {
            Origin::Map(plan) => source.instance.get_or_init(|| self.lay_out(plan)).clone(),
            &Origin::Kind(kind @ (WorldKind::Koza | WorldKind::Hall)) => source
                .instance
                .get_or_init(|| self.lay_out(&settings.generate(kind, &mut rng.clone())?))
                .clone(),
            &Origin::Kind(kind) => settings
                .generate(kind, &mut rng)
                .and_then(|plan| self.lay_out(&plan)),
        };
        let named = |error: Error| Error::Input(format!("{}: {error}", source.name));
        let instance = instance.map_err(named)?;
        let starts = settings
            .starts()
            .place(&instance.world, settings.team.size, &mut rng)
            .map_err(|error| named(error.into()))?;
        Ok(Case {
            steps: self.steps_on(&instance),
            instance,
            starts,
            seed: derive(settings.seed, id.purpose, generation, !index),
        })
    }

    fn steps_on(&self, instance: &TaskInstance) -> u32 {
        /// Koza's 400 steps for 56 tiles of 2.3 ft, at his robot's best pace of 1.33 ft.
        const PATH_PER_TILE_WIDTH: f64 = 400.0 / 56.0 * 1.33 / 2.3;
        let steps = match (self.settings.task.steps, &self.task) {
            (None, Task::WallFollowing { .. }) => {
                PATH_PER_TILE_WIDTH
                    * instance.targets.positions().len() as f64
                    * self.settings.tile()
                    / f64::from(self.robot.pace())
            }
            _ => self.settings.usual_steps() as f64,
        };
        (steps.round() as u32).clamp(1, MAX_STEPS)
    }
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
            Policy::Frontier => {
                let mut planner =
                    Frontier::new(&self.instance.world, &experiment.task, self.starts.len());
                episode.watch(&mut planner, show)
            }
        }
    }

    fn random_seeds(&self) -> impl Iterator<Item = u32> {
        (0..self.starts.len()).map(|robot| self.random_seed(robot))
    }
}
