//! Writes programs as source code that drives a robot exactly as the simulator does.
//!
//! A program is compiled as for the interpreter, and `lower` turns that code into blocks of nested
//! if/else. `translate` reads the code that runs round it, such as the guard, from the simulator's
//! own source. `print` spells both in each language, and `targets` puts them into the files under
//! `templates/`. Every export comes with a self-test that replays a recorded episode.

mod aseba;
mod controller;
mod lower;
mod onboard;
mod print;
mod recording;
mod size;
mod slots;
mod targets;
mod text;
mod translate;

pub use size::Size;
pub use targets::{TARGETS, Target};

use controller::Controller;
use evorover_lab::{Detail, Error, Experiment, NamedProgram, Result, Staged, Trace};
use std::path::{Path, PathBuf};

/// The steps that a self-test holds unless told otherwise.
pub const TEST_STEPS: u32 = 500;

/// The files of an export, not yet written.
#[derive(Default)]
pub struct Export {
    /// Each file's path within the export's folder, and its text.
    pub files: Vec<(PathBuf, String)>,
    /// The bytes of each controller's state.
    pub state_sizes: Vec<usize>,
    /// What each controller takes of the target's flash and RAM.
    pub sizes: Vec<Size>,
    /// What the robot must supply beside its range readings.
    pub needs: Vec<String>,
}

impl Export {
    /// An individual of several trees gets a folder `robot-N` for each.
    pub fn new(
        program: &NamedProgram,
        experiment: &Experiment,
        target: &str,
        test_steps: u32,
    ) -> Result<Self> {
        let target = Target::named(target)?;
        let trees = program
            .team()
            .map_err(|cause| Error::Input(format!("this cannot be exported, because {cause}")))?;

        let mut case = experiment.case(experiment.evaluation_cases(Some(1))?[0])?;
        case.steps = case.steps.min(test_steps.max(1));
        let trace = Trace::record(
            experiment,
            case,
            &program.policy,
            Detail {
                every: 1,
                robots: trees.len(),
            },
        );

        let mut export = Self::default();
        for robot in 0..trees.len() {
            let controller = Controller::new(&program.name, trees, robot, experiment, &trace)?;
            export.add(target, &controller)?;
        }
        export.needs.sort();
        export.needs.dedup();
        Ok(export)
    }

    fn add(&mut self, target: &Target, controller: &Controller) -> Result<()> {
        let package = (target.package)(controller).map_err(|cause| {
            Error::Input(format!(
                "this cannot be exported to {}, because {cause}",
                target.name
            ))
        })?;
        let folder = controller.number.map(|number| format!("robot-{number}"));
        let folder = PathBuf::from(folder.unwrap_or_default());
        for (name, text) in package.files {
            self.files.push((folder.join(name), text));
        }
        self.state_sizes.push(controller.state_size());
        self.sizes.push(package.size);
        self.needs.extend(controller.needs_in_words());
        Ok(())
    }

    /// Writes all of the files or none. None may exist already.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut paths = self.files.iter().map(|(name, _)| folder.join(name));
        if let Some(path) = paths.find(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::Input(format!(
                "{} already exists and is never overwritten; choose another --out",
                path.display()
            )));
        }
        let mut staged = Staged::default();
        for (name, text) in &self.files {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))
                .map_err(|error| Error::writing(&path, error))?;
            staged.add(&path, text)?;
        }
        staged.commit()
    }
}
