//! Studies: one experiment under many seeds, each run in its own `seed-N` folder.

use crate::error::{Error, Result};
use crate::experiment::{Experiment, Origin, Request};
use crate::folder::{Folder, Stored, write_file};
use crate::run::{Extension, Run};
use crate::stats::{self, Performance, holm, quantile, rank_test};
use crate::table::Table;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The most runs that one command starts.
pub const MAX_RUNS: usize = 100_000;
const BATCH_FILE: &str = "batch.json";

/// The runs that were asked for, so that those not yet begun are not forgotten.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Batch {
    seeds: Vec<u64>,
    seconds: Option<f64>,
    /// The keys and values that set this study apart from its siblings.
    varied: Vec<(String, String)>,
    /// The folders of the studies of a `--vary`.
    variants: Vec<String>,
}

impl Batch {
    fn read(folder: &Path) -> Result<Self> {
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
    Ok(values.map(|value| (key.trim().to_string(), value.trim().to_string())).collect())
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

/// The finished runs of one study, by seed.
pub struct Study {
    pub path: PathBuf,
    pub varied: Vec<(String, String)>,
    pub runs: Vec<Stored>,
}

/// The first key at which two trees of settings differ.
fn difference(a: &Value, b: &Value) -> Option<String> {
    match a.as_object() {
        Some(table) => table.iter().find_map(|(key, value)| Some(format!(".{key}{}", difference(value, &b[key])?))),
        None => (a != b).then(String::new),
    }
}

impl Study {
    /// The studies at `path`: one, or those of a `--vary`.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let folders = study_folders(path)?;
        if folders.is_empty() {
            return Err(Error::Input(format!(
                "{} is not a study: it has no seed-N folders; make one with `evorover run --seeds`",
                path.display()
            )));
        }
        folders.iter().map(|folder| Self::read(folder)).collect()
    }

    /// Leaving an unfinished run out would bias the study toward the runs that end soonest, so it is an error.
    fn read(path: &Path) -> Result<Self> {
        let mut runs: Vec<Stored> = Vec::new();
        for job in Job::list(path)? {
            let run = Folder::is_run(&job.path())
                .then(|| Stored::read(&job.path()))
                .transpose()?
                .filter(|run| run.checkpoint.finished);
            let unfinished = || {
                Error::Input(format!(
                    "{} has not finished; finish it with `evorover resume {}`",
                    job.path().display(),
                    path.display()
                ))
            };
            let mut run = run.ok_or_else(unfinished)?;
            run.checkpoint.population = Vec::new();
            if run.experiment.settings.seed != job.seed {
                return Err(Error::Input(format!(
                    "{} holds the run of seed {}",
                    run.path.display(),
                    run.experiment.settings.seed
                )));
            }
            if let Some(first) = runs.first() {
                let [a, b] = [first, &run].map(|run| {
                    let mut settings = run.experiment.settings.clone();
                    (settings.seed, settings.search.generations, settings.version) = (0, None, None);
                    settings.world.maps.clear();
                    let maps: Vec<&Origin> = run.experiment.sources.iter().map(|source| &source.origin).collect();
                    let maps = crc32fast::hash(&serde_json::to_vec(&maps).expect("plans are plain data"));
                    json!({"settings": settings, "maps": maps})
                });
                if let Some(key) = difference(&a, &b) {
                    let (key, first) =
                        (key.trim_start_matches(".settings").trim_start_matches('.'), first.path.display());
                    return Err(Error::Input(format!(
                        "{first} and {} are not one study: they differ in `{key}`",
                        run.path.display()
                    )));
                }
                run.experiment.sources = first.experiment.sources.clone();
            }
            runs.push(run);
        }
        Ok(Self { path: path.into(), varied: Batch::read(path)?.varied, runs })
    }

    pub fn name(&self) -> String {
        let varied: Vec<String> = self.varied.iter().map(|(key, value)| format!("{key}={value}")).collect();
        if varied.is_empty() { self.path.to_string_lossy().trim_end_matches('/').into() } else { varied.join(" ") }
    }

    /// One figure of [`MEASURES`] for each run.
    pub fn values(&self, measure: &str) -> Vec<f64> {
        let value = |run: &Stored| match measure {
            "generations" => run.checkpoint.findings.history.len() as f64,
            "size" => run.status().best().map_or(0.0, |best| best.size as f64),
            _ => run.status().best().map_or(0.0, |best| best.score),
        };
        self.runs.iter().map(value).collect()
    }

    /// As [`Self::values`], but a run that was never solved counts as slower than any that was.
    fn ranked(&self, measure: &str) -> Vec<f64> {
        let censored = |(value, run): (f64, &Stored)| {
            if measure == "generations" && run.checkpoint.findings.solved_at.is_none() { f64::INFINITY } else { value }
        };
        self.values(measure).into_iter().zip(&self.runs).map(censored).collect()
    }

    pub fn performance(&self) -> Vec<Performance> {
        let solved: Vec<Option<usize>> = self.runs.iter().map(|run| run.checkpoint.findings.solved_at).collect();
        stats::performance(
            self.runs[0].experiment.settings.search.population,
            quantile(&self.values("generations"), 1.0) as usize,
            &solved,
        )
    }

    pub fn performance_table(&self) -> Table {
        let count = |value: Option<f64>| json!(value.map(|value| value as u64));
        let row = |point: Performance| {
            let ([low, high], [least, most]) = (point.probability_interval, point.individuals_interval);
            vec![
                json!(point.generation),
                json!(point.probability),
                json!(low),
                json!(high),
                count(point.runs),
                count(point.individuals),
                count(least),
                count(most),
            ]
        };
        Table::new(
            ["generation", "p", "p_low", "p_high", "runs_needed", "individuals", "individuals_low", "individuals_high"],
            self.performance().into_iter().map(row),
        )
    }
}

/// What runs can be compared by.
pub const MEASURES: [&str; 3] = ["score", "size", "generations"];

/// A row for each run.
pub fn results_table(studies: &[Study]) -> Table {
    let keys = studies[0].varied.iter().map(|varied| varied.0.as_str());
    let rows = studies.iter().flat_map(|study| {
        study.runs.iter().map(|run| {
            let run = run.status().json();
            let own = [
                &run["seed"],
                &run["best"]["score"],
                &run["best"]["size"],
                &run["solved"],
                &run["generations"],
                &run["evaluations"],
                &run["robot_steps"],
                &run["seconds"],
            ];
            study.varied.iter().map(|varied| json!(varied.1)).chain(own.map(Value::clone)).collect()
        })
    });
    Table::new(
        keys.chain(["seed", "score", "size", "solved", "generations", "evaluations", "robot_steps", "seconds"]),
        rows,
    )
}

/// A row for each study.
pub fn summary_table(studies: &[Study]) -> Table {
    let row = |study: &Study| {
        let (scores, effort) = (study.values("score"), stats::effort(&study.performance()));
        let solved = study.runs.iter().filter(|run| run.checkpoint.findings.solved_at.is_some()).count();
        let mut row = vec![json!(study.name()), json!(scores.len()), json!(solved)];
        row.extend([0.5, 0.25, 0.75].map(|share| json!(quantile(&scores, share))));
        row.extend(["size", "generations"].map(|measure| json!(quantile(&study.values(measure), 0.5).round() as u64)));
        let efforts = effort.map_or([None; 3], |effort| {
            [effort.individuals, effort.individuals_interval[0], effort.individuals_interval[1]]
        });
        row.extend(efforts.map(|count| json!(count.map(|count| count as u64))));
        row
    };
    Table::new(
        ["study", "runs", "solved", "median", "q1", "q3", "size", "generations", "effort", "effort_low", "effort_high"],
        studies.iter().map(row),
    )
}

/// A rank test for each pair of studies. The run is the unit.
pub fn comparison_table(studies: &[Study], measure: &str) -> Table {
    let pairs = (0..studies.len()).flat_map(|a| (a + 1..studies.len()).map(move |b| [&studies[a], &studies[b]]));
    let tests: Vec<_> =
        pairs.map(|pair| (pair, rank_test(&pair[0].ranked(measure), &pair[1].ranked(measure)))).collect();
    let corrected = holm(&tests.iter().map(|test| test.1.p).collect::<Vec<_>>());
    let rows = tests.iter().zip(corrected).map(|(([a, b], test), corrected)| {
        let median = |study: &Study| json!(quantile(&study.ranked(measure), 0.5));
        vec![
            json!(a.name()),
            json!(b.name()),
            json!(measure),
            median(a),
            median(b),
            json!(test.u),
            json!(test.effect),
            json!(test.p),
            json!(corrected),
        ]
    });
    Table::new(["a", "b", "measure", "median_a", "median_b", "u", "effect_a12", "p", "p_holm"], rows)
}

pub fn studies_json(studies: &[Study]) -> Value {
    let runs: Vec<Value> = studies.iter().flat_map(|study| &study.runs).map(|run| run.status().json()).collect();
    let summary = summary_table(studies).json();
    let (effort, performance) = if let [only] = studies {
        (summary[0]["effort"].clone(), only.performance_table().json())
    } else {
        Default::default()
    };
    json!({"runs": runs, "effort": effort, "studies": summary, "performance": performance})
}
