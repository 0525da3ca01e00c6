//! Setting studies up, and finding the runs that they still need.

use crate::error::{Error, Result};
use crate::experiment::{Experiment, Request};
use crate::folder::{Folder, write_file};
use crate::run::{Extension, Run};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The most runs that one command starts.
pub const MAX_RUNS: usize = 100_000;
const BATCH_FILE: &str = "batch.json";

/// The runs that were asked for, so that those not yet begun are not forgotten.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Batch {
    seeds: Vec<u64>,
    seconds: Option<f64>,
    /// The keys and values that set this study apart from its siblings.
    pub varied: Vec<(String, String)>,
    /// The folders of the studies of a `--vary`.
    variants: Vec<String>,
}

impl Batch {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(BATCH_FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        serde_json::from_str(&evorover_maps::read_text(&path)?)
            .map_err(|error| Error::Input(format!("{} is damaged: {error}", path.display())))
    }

    fn begin(&self, experiment: &Experiment, folder: &Path) -> Result<()> {
        Folder::create(folder)?.write_experiment(experiment, |_, _| Ok(()))?;
        self.write(folder)
    }

    fn write(&self, folder: &Path) -> Result<()> {
        write_file(&folder.join(BATCH_FILE), serde_json::to_string(self).expect("a batch is plain data"))
    }
}

/// `KEY=a,b,c` as assignments. Commas inside brackets, braces or quotes do not separate.
fn alternatives(text: &str) -> Result<Vec<(String, String)>> {
    let (key, values) =
        text.split_once('=').ok_or_else(|| Error::Input(format!("--vary {text}: expected KEY=a,b,c")))?;
    if key.trim().eq_ignore_ascii_case("seed") {
        return Err(Error::Input(format!("--vary {text}: use --seeds to vary the seed")));
    }
    let (mut depth, mut quoted) = (0, false);
    let values = values.split(|c| {
        quoted ^= c == '"';
        depth += if quoted { 0 } else { i32::from("[{".contains(c)) - i32::from("]}".contains(c)) };
        c == ',' && depth == 0 && !quoted
    });
    let (values, mut seen) = (values.map(str::trim).collect::<Vec<_>>(), BTreeSet::new());
    if let Some(twice) = values.iter().find(|&value| !seen.insert(value)) {
        return Err(Error::Input(format!("--vary {text}: `{twice}` is given twice")));
    }
    Ok(values.into_iter().map(|value| (key.trim().to_string(), value.to_string())).collect())
}

/// Sets up the folder of one study. Nothing is run yet.
pub fn plan_study(experiment: &Experiment, seeds: &[u64], seconds: Option<f64>, out: &Path) -> Result<()> {
    if !(1..=MAX_RUNS).contains(&seeds.len()) {
        return Err(Error::Input(format!("a study has from 1 to the limit of {MAX_RUNS} seeds")));
    }
    experiment.rehearse()?;
    Batch { seeds: seeds.into(), seconds, ..Batch::default() }.begin(experiment, out)
}

/// Sets up the folders of a study, or of one study for each combination of `vary`. Nothing is run yet.
pub fn plan_studies(request: &Request, seeds: &[u64], vary: &[String], seconds: Option<f64>, out: &Path) -> Result<()> {
    let mut combinations: Vec<Vec<(String, String)>> = vec![Vec::new()];
    for options in vary.iter().map(|text| alternatives(text)).collect::<Result<Vec<_>>>()? {
        let key = &options[0].0;
        if combinations[0].iter().any(|earlier| earlier.0.eq_ignore_ascii_case(key)) {
            return Err(Error::Input(format!("--vary {key} is given twice; list all its values in one")));
        }
        if combinations.len() * options.len() * seeds.len().max(1) > MAX_RUNS {
            return Err(Error::Input(format!("the study is past the limit of {MAX_RUNS} runs")));
        }
        combinations = combinations
            .iter()
            .flat_map(|so_far| options.iter().map(|option| [so_far.clone(), vec![option.clone()]].concat()))
            .collect();
    }
    let (mut planned, mut names) = (Vec::new(), Vec::<String>::new());
    for varied in combinations {
        let assignments: Vec<String> = varied.iter().map(|(key, value)| format!("{key}={value}")).collect();
        let experiment = Experiment::load(&assignments.iter().fold(request.clone(), Request::set))?;
        experiment.rehearse()?;
        let name: String = assignments
            .join(",")
            .chars()
            .map(|c| if c.is_alphanumeric() || "=,.-".contains(c) { c } else { '_' })
            .take(80)
            .collect();
        names.push(if names.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
            format!("{name}-{}", names.len() + 1)
        } else {
            name
        });
        let seeds = if seeds.is_empty() { vec![experiment.settings.seed] } else { seeds.to_vec() };
        planned.push((experiment, Batch { seeds, seconds, varied, variants: Vec::new() }));
    }
    let parent = (!vary.is_empty()).then(|| Folder::create(out)).transpose()?;
    for ((experiment, batch), name) in planned.iter().zip(&names) {
        batch.begin(experiment, &out.join(name))?;
    }
    parent.map_or(Ok(()), |_| Batch { variants: names, ..Batch::default() }.write(out))
}

fn seed_folders(path: &Path) -> BTreeSet<u64> {
    let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| {
            entry.file_name().to_str()?.strip_prefix("seed-")?.parse().ok().filter(|_| Folder::is_run(&entry.path()))
        })
        .collect()
}

/// The study that `path` is, or the studies of its `--vary`. Empty if it is neither.
pub fn study_folders(path: &Path) -> Result<Vec<PathBuf>> {
    let batch = Batch::read(path)?;
    let own = (!batch.seeds.is_empty() || !seed_folders(path).is_empty()).then(|| path.to_path_buf());
    Ok(batch.variants.iter().map(|name| path.join(name)).chain(own).collect())
}

/// One run of a study, begun or not.
#[derive(Clone, Debug)]
pub struct Job {
    pub study: PathBuf,
    pub seed: u64,
    pub seconds: Option<f64>,
}

impl Job {
    /// Every run of the studies at `path`.
    pub fn list(path: &Path) -> Result<Vec<Self>> {
        let mut jobs = Vec::new();
        for study in study_folders(path)? {
            let (Batch { seeds, seconds, .. }, mut all) = (Batch::read(&study)?, seed_folders(&study));
            all.extend(seeds);
            jobs.extend(all.into_iter().map(|seed| Self { study: study.clone(), seed, seconds }));
        }
        Ok(jobs)
    }

    pub fn path(&self) -> PathBuf {
        self.study.join(format!("seed-{}", self.seed))
    }

    pub fn open(&self, more: Extension) -> Result<Run> {
        if Folder::is_run(&self.path()) {
            return Run::open(&self.path(), more);
        }
        let mut experiment = Experiment::load(&Request {
            seed: Some(self.seed),
            ..Request::new(self.study.join(crate::EXPERIMENT_FILE).to_string_lossy())
        })?;
        let generations = &mut experiment.settings.search.generations;
        *generations = more.generations.or(*generations);
        Run::create(experiment, Some(&self.path()), more.seconds.or(self.seconds))
    }
}
