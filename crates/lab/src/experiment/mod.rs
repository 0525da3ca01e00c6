//! The resolved experiment: everything that a run needs, worked out once from its settings.
//!
//! An [`Experiment`] has one [`Source`] for each kind of world or map. A [`CaseId`] names one
//! episode on a source, and [`Experiment::case`] builds that episode's world, starts and noise.
//! The same seed and id give the same [`Case`] on every machine.
//!
//! All of `Experiment`'s methods are in this file. The longer ones call the modules beside it.

mod adapt;
mod cache;
mod case;
mod conditions;
pub(crate) mod portable;
mod primitives;
mod source;
mod stress;
mod vocabulary;

pub use cache::Cases;
pub use case::{Case, CaseId, Novelty};
pub(crate) use conditions::Conditions;
pub use source::{Origin, Source, note_on_specks};

use crate::analysis::stats::Design;
use crate::config::{self, ConfigLayer, MAX_EPISODES, Request, Settings};
use crate::error::{Error, Result};
use crate::evaluate::Evaluator;
use crate::policy::{self, baselines};
use crate::seeds::Purpose;
use crate::store::{self, Clock, SourceFile};
use evorover_gp::{Individual, Limits, Primitives, Vocabulary};
use evorover_sim::{Action, Contact, Level, ProprioceptiveInput, Robot, Task, simd_levels};
use std::path::PathBuf;
use std::sync::Arc;

/// Checked settings, with the robot, worlds and language that follow from them.
///
/// A clone shares the maps and the robot, so it is cheap.
#[derive(Clone)]
pub struct Experiment {
    pub settings: Settings,
    pub robot: Arc<Robot>,
    /// What the robots are scored on. Replace it to use a task of your own.
    pub task: Task,
    /// The task that the settings name, kept to tell whether `task` has been replaced.
    named_task: Task,
    /// The inputs that [`Self::with_input`] has added to the robot.
    own_inputs: Vec<ProprioceptiveInput>,
    /// The kinds of world and the maps that episodes take place in.
    pub sources: Arc<[Source]>,
    /// The inputs, actions and constants that a program for this robot can name.
    pub vocabulary: Arc<Vocabulary>,
    /// The functions and terminals that a search builds programs from.
    pub primitives: Primitives,
    /// The experiment and robot files that it was read from.
    pub files: Vec<PathBuf>,
    /// The experiment file of the run folder that it builds on, if any.
    pub stored_file: Option<PathBuf>,
    /// What the user should know about its settings.
    setting_notes: Vec<String>,
    /// The baselines that have been fitted to it so far.
    pub(crate) baselines: Arc<baselines::FittedBaselines>,
    /// The SIMD instruction set to simulate with. It changes no result.
    pub level: Level,
}

impl Experiment {
    // Making an experiment.

    /// Reads and checks all the files and maps that a request brings in.
    pub fn load(request: &Request) -> Result<Self> {
        let layer = config::merged_layers(request)?;
        let settings = config::checked_settings(&layer)?;
        let sources = source::read_all(request, &layer, &settings.world)?;
        let mut experiment = Self::assemble(&layer, settings, sources, &[])?;

        // A run's stored baselines may not suit a request that changes the run.
        if let Some(file) = &layer.authorship.stored_file {
            let unchanged_run = Request::new(file.to_string_lossy());
            if *request != unchanged_run {
                experiment.settings.baselines.clear();
                // A run that has lost its maps is still usable on others, with fresh baselines.
                if let Ok(run) = Self::load(&unchanged_run) {
                    experiment.inherit_baselines(run);
                }
            }
        }
        Ok(experiment)
    }

    /// Makes an experiment from complete settings, as [`Settings::to_toml`] writes them, and worlds
    /// that are already in memory. The maps that the settings name are not read.
    pub fn from_parts(toml: &str, sources: Vec<Source>) -> Result<Self> {
        Self::from_toml(toml, sources, &[])
    }

    fn from_toml(
        toml: &str,
        sources: Vec<Source>,
        own_inputs: &[ProprioceptiveInput],
    ) -> Result<Self> {
        let layer = ConfigLayer::parse("the experiment", toml)?;
        Self::assemble(
            &layer,
            config::checked_settings(&layer)?,
            sources,
            own_inputs,
        )
    }

    fn assemble(
        layer: &ConfigLayer,
        mut settings: Settings,
        sources: Vec<Source>,
        own_inputs: &[ProprioceptiveInput],
    ) -> Result<Self> {
        let robot = Arc::new(Robot::with_inputs(settings.fitted_robot(), own_inputs));
        let vocabulary = vocabulary::of_robot(&robot, layer)?;

        let mut setting_notes = adapt::to_new_robot(layer, &mut settings.search, &vocabulary);
        setting_notes.extend(config::notes_on_unused_settings(layer, &settings));

        setting_notes.extend(notes_on_scaled_actions(&robot));

        let has_typed_functions = layer.authorship.typed_keys.contains("search.functions");
        let primitives = primitives::for_search(
            &settings,
            has_typed_functions,
            own_inputs,
            &robot,
            &vocabulary,
        )
        .map_err(|invalid| invalid.locate(layer))?;
        let task = settings.named_task();
        Ok(Self {
            settings,
            robot,
            own_inputs: own_inputs.to_vec(),
            named_task: task.clone(),
            task,
            sources: sources.into(),
            vocabulary: Arc::new(vocabulary),
            primitives,
            files: layer.files.clone(),
            stored_file: layer.authorship.stored_file.clone(),
            setting_notes,
            baselines: Arc::default(),
            level: simd_level()?,
        })
    }

    /// The experiment with its maps, as text that needs no file. The first line is the release.
    pub fn pack(&self) -> Result<String> {
        portable::pack(self)
    }

    /// Reads the text that [`Self::pack`] writes.
    pub fn unpack(text: &str) -> Result<Self> {
        portable::unpack(text)
    }

    // Variations of an experiment.

    /// The same experiment under another seed. Maps are shared, not read again.
    pub fn with_seed(&self, seed: u64) -> Self {
        let mut copy = self.clone();
        copy.settings.seed = seed;
        copy
    }

    /// The same worlds under changed settings.
    pub fn vary(&self, change: impl FnOnce(&mut Settings)) -> Result<Self> {
        let mut settings = self.settings.clone();
        change(&mut settings);

        let sources = self.sources.iter().map(Source::bare_copy).collect();
        self.rebuild(settings, sources)
    }

    /// The same experiment, whose robot has one more input. A search may use it.
    pub fn with_input(&self, input: ProprioceptiveInput) -> Result<Self> {
        let mut extended = self.clone();
        extended.own_inputs.push(input);
        extended.vary(|_| {})
    }

    /// Makes an experiment from other settings, and keeps a task or inputs of the caller's own.
    fn rebuild(&self, mut settings: Settings, sources: Vec<Source>) -> Result<Self> {
        settings.baselines.clear();
        let mut rebuilt = Self::from_toml(&settings.to_toml(), sources, &self.own_inputs)?;
        if self.has_replaced_task() {
            rebuilt.task = self.task.clone();
        }
        Ok(rebuilt)
    }

    /// The same settings on other worlds.
    pub fn on_worlds(&self, sources: Vec<Source>) -> Result<Self> {
        let mut moved = self.rebuild(self.settings.clone(), sources)?;
        moved.setting_notes.clone_from(&self.setting_notes);
        if self.stored_file.is_some() {
            moved.inherit_baselines(self.clone());
        }
        Ok(moved)
    }

    /// Harder forms of the experiment on the same worlds, each with its name.
    pub fn stresses(&self) -> Result<Vec<(String, Self)>> {
        stress::harder_forms(self)
    }

    // Facts about an experiment.

    /// What the user should know about its settings and maps.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.setting_notes.clone();
        for source in self.sources.iter() {
            for note in &source.notes {
                notes.push(format!("{}: {note}", source.name));
            }
        }
        notes
    }

    /// What the user should know about how the robot suits each map.
    pub fn notes_on_reach(&self) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for id in self.first_training_cases() {
            let source = &self.sources[id.source];
            if let Origin::Map(plan) = &source.origin {
                let case = self.case(id)?;
                for note in source::notes_on_reach(plan, &case.instance.world) {
                    notes.push(format!("{}: {note}", source.name));
                }
            }
        }
        Ok(notes)
    }

    /// The limits on a tree's depth and size.
    pub fn limits(&self) -> Limits {
        Limits {
            depth: self.settings.search.max_depth,
            size: self.settings.search.max_size,
        }
    }

    /// Whether two experiments have the same robot, whatever they call it.
    pub fn has_robot_of(&self, other: &Self) -> bool {
        Conditions::of(self).robot == Conditions::of(other).robot
    }

    /// Whether `task` has been replaced, so that the settings no longer describe it.
    pub(crate) fn has_replaced_task(&self) -> bool {
        self.task != self.named_task
    }

    /// Where the worlds of each source come from.
    pub(crate) fn origins(&self) -> Vec<&Origin> {
        self.sources.iter().map(|source| &source.origin).collect()
    }

    /// The experiment, robot, map and program files that it was read from, and those of any run
    /// that it builds on.
    pub fn source_files(&self) -> Vec<SourceFile> {
        store::source_files(self)
    }

    // Cases.

    /// Builds the world, starts and noise of one episode.
    pub fn case(&self, id: CaseId) -> Result<Case> {
        case::build(self, id)
    }

    /// The ids of `episodes` cases on each source, numbered from `first`. The sources take turns.
    pub fn case_ids(
        &self,
        purpose: Purpose,
        generation: usize,
        first: usize,
        episodes: usize,
    ) -> Vec<CaseId> {
        let mut ids = Vec::with_capacity(episodes * self.sources.len());
        for index in first..first + episodes {
            for source in 0..self.sources.len() {
                ids.push(CaseId {
                    purpose,
                    generation,
                    index,
                    source,
                });
            }
        }
        ids
    }

    /// The first case that a search meets on each source.
    pub(crate) fn first_training_cases(&self) -> Vec<CaseId> {
        self.case_ids(Purpose::Training, 0, 0, 1)
    }

    /// The first `episodes` validation cases on each source. Every generation meets the same ones.
    pub(crate) fn validation_cases(&self, episodes: usize) -> Vec<CaseId> {
        self.case_ids(Purpose::Validation, 0, 0, episodes)
    }

    /// The cases of an `eval`, with `episodes` on each source or else [`Self::usual_episodes`].
    /// No search draws the same worlds, starts or noise, where those are random at all.
    pub fn evaluation_cases(&self, episodes: Option<usize>) -> Result<Vec<CaseId>> {
        let episodes = episodes.unwrap_or(self.usual_episodes());
        if !(1..=MAX_EPISODES).contains(&episodes) {
            return Err(Error::Input(format!(
                "the episodes must be from 1 to the limit of {MAX_EPISODES}, not {episodes}"
            )));
        }
        Ok(self.case_ids(Purpose::Evaluation, 0, 0, episodes))
    }

    /// Whether nothing is random, so that all the episodes on a source are the same.
    pub(crate) fn is_deterministic(&self) -> bool {
        let has_noisy_points =
            matches!(self.task, Task::Mapping { .. }) && self.robot.model.position_noise > 0.0;
        let has_fixed_setup = |source: &Source| source.origin.has_fixed_setup(&self.settings.team);
        self.robot.is_deterministic && !has_noisy_points && self.sources.iter().all(has_fixed_setup)
    }

    /// The episodes on each source that an `eval` runs by default: one if they would all be the
    /// same, and otherwise enough for a confidence interval.
    pub fn usual_episodes(&self) -> usize {
        if self.is_deterministic() { 1 } else { 20 }
    }

    /// How a test episode differs from the training episodes.
    pub fn novelty(&self) -> Novelty {
        if self.is_deterministic() {
            Novelty::Nothing
        } else if self.sources.iter().any(|source| source.origin.is_fixed()) {
            Novelty::StartsAndNoise
        } else {
            Novelty::Worlds
        }
    }

    /// What a confidence interval on the mean of its episodes must allow for.
    pub fn design(&self) -> Design {
        let may_crash_by_chance =
            self.robot.model.contact == Contact::Halt && !self.is_deterministic();
        let crash_share = if may_crash_by_chance {
            1.0 / self.settings.team.size as f64
        } else {
            0.0
        };
        Design {
            sources: self.sources.len(),
            crash_share,
        }
    }

    // Preparing for a run.

    /// The programs that `search.seed_programs` names.
    pub fn seed_programs(&self) -> Result<Vec<Individual>> {
        policy::seed_programs(self)
    }

    /// Uses the baselines of `run`, if it has the same robot and task. They were then fitted to the
    /// same worlds as that run's champion, so a comparison between them is fair.
    pub fn inherit_baselines(&mut self, run: Self) {
        if self.task == run.task && self.has_robot_of(&run) {
            self.settings.baselines.clear();
            self.baselines = Arc::new(baselines::FittedBaselines::inherited_from(run));
        }
    }

    /// Finds the errors that would stop a run, before the run makes a folder. Also fits the
    /// baselines, and keeps their text in the settings.
    pub fn rehearse(&mut self) -> Result<()> {
        for id in self.first_training_cases() {
            self.case(id)?;
        }
        baselines::store_in_settings(self)?;
        self.seed_programs()?;
        Ok(())
    }

    /// Estimates the seconds that the shortest run takes: one generation, and the ending.
    pub fn least_seconds(&self, evaluator: &dyn Evaluator, clock: &dyn Clock) -> Result<f64> {
        store::time_shortest_run(self, evaluator, clock)
    }
}

fn notes_on_scaled_actions(robot: &Robot) -> Vec<String> {
    let note = |(action, share): (&Action, f64)| {
        format!(
            "the action `{}` is too fast for the wheels, so it is scaled to {:.0}% of its speed and turn",
            action.name,
            100.0 * share
        )
    };
    robot.model.scaled_actions().into_iter().map(note).collect()
}

/// The instruction set that `EVOROVER_SIMD` names, or else the best that this machine has.
fn simd_level() -> Result<Level> {
    let wanted = std::env::var("EVOROVER_SIMD").ok();
    let mut names = Vec::new();
    for (name, level) in simd_levels() {
        if wanted.as_deref().is_none_or(|wanted| wanted == name) {
            return Ok(level);
        }
        names.push(name);
    }
    Err(Error::Input(format!(
        "EVOROVER_SIMD must be one of {} on this machine",
        names.join(", ")
    )))
}
