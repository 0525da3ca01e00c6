//! Writes programs as C, Rust, Python and ROS 2 packages that decide exactly as the simulator does.
//!
//! A program is compiled as for the interpreter. `lower` turns that code into blocks of nested
//! if/else, `syntax` spells those in each language, and `targets` puts them into the files under
//! `templates/`. Every export comes with a self-test that replays a recorded episode.

mod controller;
mod lower;
mod slots;
mod syntax;
mod targets;
mod text;

pub use targets::{TARGETS, Target};

use controller::Controller;
use evorover_lab::{Detail, Error, Experiment, NamedProgram, Result, Staged, Trace};
use std::path::{Path, PathBuf};

/// The steps that a self-test holds unless told otherwise. They fit an ATmega328P's flash.
pub const TEST_STEPS: u32 = 500;

/// The files of an export, not yet written.
pub struct Export {
    /// Each file's path within the export's folder, and its text.
    pub files: Vec<(PathBuf, String)>,
    /// The bytes of each controller's state.
    pub state_sizes: Vec<usize>,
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

        let mut export = Self {
            files: Vec::new(),
            state_sizes: Vec::new(),
            needs: Vec::new(),
        };
        for (robot, tree) in trees.iter().enumerate() {
            let controller = Controller::new(&program.name, tree, experiment, &trace, robot);
            let folder = if trees.len() > 1 {
                PathBuf::from(format!("robot-{}", robot + 1))
            } else {
                PathBuf::new()
            };
            for (name, text) in (target.files)(&controller) {
                export.files.push((folder.join(name), text));
            }
            export.state_sizes.push(controller.state_size());
            export.needs.extend(controller.needs_in_words());
        }
        export.needs.sort();
        export.needs.dedup();
        Ok(export)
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
