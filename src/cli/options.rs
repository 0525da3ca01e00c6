//! Options that several commands share.

use super::map::MapHints;
use super::messages::print_notes;
use super::parse;
use evorover_lab::study::study_folders;
use evorover_lab::{EXPERIMENT_FILE, Error, Experiment, Folder, Request, Result};
use std::path::{Path, PathBuf};

/// Changes to the experiment that a command names.
#[derive(clap::Args)]
#[command(next_help_heading = "Changing the experiment")]
#[command(group = clap::ArgGroup::new("hints").args(MapHints::NAMES).multiple(true).requires("map"))]
pub struct Changes {
    /// Set a key, such as search.population=500. The value is TOML or a bare word
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Use a built-in robot, or a robot file
    #[arg(long, value_name = "NAME")]
    robot: Option<String>,
    /// Use this floor plan in place of the experiment's worlds; repeat it for several
    #[arg(long, value_name = "FILE")]
    map: Vec<PathBuf>,
    /// Metres in one pixel, cell or drawing unit of a map that does not state its scale
    #[arg(long, value_name = "M", requires = "map", allow_hyphen_values = true)]
    resolution: Option<f64>,
    #[command(flatten)]
    hints: MapHints,
    /// A point in the region of the map to use, in metres
    #[arg(long, value_name = "X,Y", value_parser = parse::point, allow_hyphen_values = true)]
    start: Option<[f64; 2]>,
    /// Picks the worlds, noise and breeding [default: the experiment's, usually 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Changes {
    /// A request for the experiment `name` with these changes.
    pub fn request(&self, name: &str) -> Request {
        Request {
            name: name.into(),
            set: self.set.clone(),
            robot: self.robot.clone(),
            maps: self.map.clone(),
            resolution: self.resolution,
            read_as: self.hints.read_as,
            layers: self.hints.layers.clone(),
            height: self.hints.height,
            despeckle: self.hints.despeckle,
            start: self.start,
            seed: self.seed,
        }
    }

    /// Loads the experiment `name` with these changes, and prints the notes on it.
    pub fn load(&self, name: &str) -> Result<Experiment> {
        let experiment = Experiment::load(&self.request(name))?;
        print_notes(&experiment.notes());
        Ok(experiment)
    }
}

/// The experiment that programs are read and run under.
#[derive(clap::Args)]
pub struct On {
    /// A preset, an experiment file or a run folder [default: the run that a program comes from]
    #[arg(long, value_name = "EXPERIMENT")]
    on: Option<String>,
    #[command(flatten)]
    changes: Changes,
}

impl On {
    /// Loads the experiment that `--on` names, or else that of the first run among `programs`.
    pub fn load(&self, programs: &[String]) -> Result<Experiment> {
        if let Some(study) = programs.iter().find(|program| is_study(program)) {
            return Err(Error::Input(format!(
                "{study} is a study; name one of the seed-N folders in it"
            )));
        }

        match (&self.on, first_runs_experiment_file(programs)) {
            (Some(name), None) => self.changes.load(name),
            (None, Some(file)) => self.changes.load(&file),
            (Some(name), Some(file)) => {
                let mut experiment = self.changes.load(name)?;
                if let Ok(runs_experiment) = Experiment::load(&Request::new(file)) {
                    experiment.inherit_baselines(runs_experiment);
                }
                Ok(experiment)
            }
            (None, None) => Err(Error::Input(
                "say which experiment the program is for, such as --on koza or --on ito".into(),
            )),
        }
    }
}

fn is_study(name: &str) -> bool {
    study_folders(Path::new(name)).is_ok_and(|studies| !studies.is_empty())
}

/// This names the file and not the run's folder, because a folder may be named like a preset.
fn first_runs_experiment_file(programs: &[String]) -> Option<String> {
    let mut paths = programs.iter().map(Path::new);
    let run = paths.find(|path| Folder::is_run(path))?;
    Some(run.join(EXPERIMENT_FILE).to_string_lossy().into_owned())
}

/// The default for `--out`: the first of `runs/NAME-1`, `runs/NAME-2` and so on that is free.
pub fn fresh_folder(name: &str) -> PathBuf {
    let stem = Path::new(name).file_stem().unwrap_or("run".as_ref());
    (1..)
        .map(|number| Path::new("runs").join(format!("{}-{number}", stem.display())))
        .find(|path| !path.exists())
        .expect("some number is free")
}
