//! Options that several commands share.

use evorover_lab::study::study_folders;
use evorover_lab::{EXPERIMENT_FILE, Error, Experiment, Folder, Request, Result};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Changing the experiment")]
pub struct Changes {
    /// Set a key, such as search.population=500. The value is TOML or a bare word
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Use a built-in robot, or a robot file
    #[arg(long, value_name = "NAME")]
    pub robot: Option<String>,
    /// Use this floor plan in place of the experiment's worlds; repeat it for several
    #[arg(long, value_name = "FILE")]
    pub map: Vec<PathBuf>,
    /// Metres in one pixel or cell of a map that does not state its scale
    #[arg(long, value_name = "M", requires = "map", allow_hyphen_values = true)]
    pub resolution: Option<f64>,
    /// A point in the region of the map to use, in metres
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub start: Option<[f64; 2]>,
    /// Picks the worlds, noise and breeding [default: the experiment's, usually 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl Changes {
    pub fn request(&self, name: &str) -> Request {
        let Self {
            set,
            robot,
            map,
            resolution,
            start,
            seed,
        } = self.clone();
        Request {
            name: name.into(),
            set,
            robot,
            maps: map,
            resolution,
            start,
            seed,
        }
    }

    pub fn load(&self, name: &str) -> Result<Experiment> {
        let experiment = Experiment::load(&self.request(name))?;
        experiment.notes().iter().for_each(|note| super::note(note));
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
    pub fn load(&self, programs: &[String]) -> Result<Experiment> {
        if let Some(study) = programs
            .iter()
            .find(|program| study_folders(Path::new(program)).is_ok_and(|found| !found.is_empty()))
        {
            return Err(Error::Input(format!(
                "{study} is a study; name one of the seed-N folders in it"
            )));
        }
        // By its file, since the folder may be named like a preset.
        let run = programs
            .iter()
            .map(Path::new)
            .find(|program| Folder::is_run(program));
        let run = run.map(|folder| folder.join(EXPERIMENT_FILE).to_string_lossy().into_owned());
        let missing = || {
            Error::Input(
                "say which experiment the program is for, such as --on koza or --on ito".into(),
            )
        };
        let mut experiment = self
            .changes
            .load(self.on.as_ref().or(run.as_ref()).ok_or_else(missing)?)?;
        if let Some(run) = run.filter(|_| self.on.is_some())
            && let Ok(run) = Experiment::load(&Request::new(run))
        {
            experiment.inherit_baselines(run);
        }
        Ok(experiment)
    }
}

pub fn point(text: &str) -> std::result::Result<[f64; 2], String> {
    let numbers: Option<Vec<f64>> = text
        .split(',')
        .map(|part| {
            part.trim()
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite())
        })
        .collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| "expected two numbers, such as 2.5,-1".into())
}

/// `90`, `1.5s`, `5m` or `1h 30m`, in seconds.
pub fn seconds(text: &str) -> std::result::Result<f64, String> {
    let seconds = text.trim().parse().ok().or_else(|| {
        humantime::parse_duration(&text.to_lowercase())
            .ok()
            .map(|time| time.as_secs_f64())
    });
    seconds
        .filter(|seconds| *seconds > 0.0 && seconds.is_finite())
        .ok_or_else(|| "expected a time, such as 60s, 5m or 2h".into())
}
