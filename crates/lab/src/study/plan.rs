//! Works out the studies that a command asks for, and makes their folders.

use super::batch::{Batch, Job, Recipe, study_folders};
use crate::builtin::{Builtin, PRESETS};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, Request};
use crate::folder::{Folder, Stored};
use std::collections::BTreeSet;
use std::path::Path;

/// The most runs that one command starts.
pub const MAX_RUNS: usize = 10_000;

/// One study, or one for each combination of a `--vary`. Nothing has been written yet.
pub struct StudyPlan {
    studies: Vec<(Experiment, Batch)>,
}

impl StudyPlan {
    pub fn of_seeds(experiment: Experiment, seeds: &[u64], seconds: Option<f64>) -> Result<Self> {
        if !(1..=MAX_RUNS).contains(&seeds.len()) {
            return Err(Error::Input(format!(
                "a study has from 1 to the limit of {MAX_RUNS} seeds"
            )));
        }
        Ok(Self {
            studies: vec![(
                experiment,
                Batch {
                    seeds: seeds.into(),
                    seconds,
                    ..Batch::default()
                },
            )],
        })
    }

    /// Whether a request names a study's folder, which [`Self::new`] then repeats.
    pub fn repeats(request: &Request) -> Result<bool> {
        Ok(Builtin::find(PRESETS, &request.name).is_none()
            && !study_folders(request.name.as_ref())?.is_empty())
    }

    /// Each of `vary` is `KEY=a,b,c`. With no `seeds`, each study has its experiment's own.
    pub fn new(
        request: &Request,
        seeds: &[u64],
        vary: &[String],
        seconds: Option<f64>,
    ) -> Result<Self> {
        let mut bases = vec![(request.clone(), Batch::default())];
        if Self::repeats(request)? {
            bases = studies_to_repeat(request, seconds)?;
        }
        for (_, batch) in &mut bases {
            batch.seconds = seconds.or(batch.seconds);
            if !seeds.is_empty() || request.seed.is_some() {
                batch.seeds = seeds.into();
            }
        }
        for text in vary {
            bases = varied(bases, text)?;
        }

        let mut studies = Vec::new();
        for (request, mut batch) in bases {
            let experiment = Experiment::load(&request)?;
            if batch.seeds.is_empty() {
                batch.seeds.push(experiment.settings.seed);
            }
            studies.push((experiment, batch));
        }
        Ok(Self { studies })
    }

    pub fn runs(&self) -> usize {
        self.studies
            .iter()
            .map(|(_, batch)| batch.seeds.len())
            .sum()
    }

    /// Each study's experiment, with the time that each of its seeds gets.
    pub fn experiments(&mut self) -> impl Iterator<Item = (&mut Experiment, Option<f64>)> {
        self.studies
            .iter_mut()
            .map(|(experiment, batch)| (experiment, batch.seconds))
    }

    /// Makes the folders. A `--vary` first writes one file that describes them all, so a kill loses nothing.
    pub fn write(mut self, out: &Path) -> Result<()> {
        self.studies
            .iter_mut()
            .try_for_each(|(experiment, _)| experiment.rehearse())?;
        let source_files: Vec<_> = self
            .studies
            .iter()
            .flat_map(|(experiment, _)| experiment.source_files())
            .collect();
        let mut folder = Folder::create(out)?;
        folder.record_sources(&source_files)?;

        if let [(experiment, batch)] = &self.studies[..]
            && batch.varied.is_empty()
        {
            return folder.write_experiment(experiment, |folder, _| batch.write(folder));
        }
        let mut parent = Batch::default();
        for (experiment, batch) in self.studies {
            let (settings, worlds) = experiment.to_texts()?;
            let place = parent
                .worlds
                .iter()
                .position(|known| *known == worlds)
                .unwrap_or_else(|| {
                    parent.worlds.push(worlds);
                    parent.worlds.len() - 1
                });
            parent.variants.push(folder_name(&batch, &parent.variants));
            parent.recipes.push(Recipe {
                batch,
                settings,
                worlds: place,
            });
        }
        parent.write(&folder)?;
        parent.make_variants(&folder)
    }
}

/// The studies in the folder that a request names, each with its seeds and the generations that they came to.
fn studies_to_repeat(request: &Request, seconds: Option<f64>) -> Result<Vec<(Request, Batch)>> {
    let sets_generations =
        |text: &String| text.trim().to_lowercase().starts_with("search.generations");
    let keeps_lengths = seconds.is_none() && !request.set.iter().any(sets_generations);
    let mut studies = Vec::new();
    for folder in study_folders(request.name.as_ref())? {
        let mut batch = Batch {
            seeds: Vec::new(),
            generations: Default::default(),
            ..Batch::read(&folder)?
        };
        for job in Job::list(&folder)? {
            batch.seeds.push(job.seed);
            let Ok(run) = Stored::read(&job.path()) else {
                continue;
            };
            if run.checkpoint.own_fitness {
                return Err(crate::run::own_fitness_error(&run.path));
            }
            if keeps_lengths && run.checkpoint.finished {
                batch.generations.extend(
                    run.experiment
                        .settings
                        .search
                        .generations
                        .map(|count| (job.seed, count)),
                );
            }
        }
        studies.push((
            Request {
                name: folder.to_string_lossy().into(),
                ..request.clone()
            },
            batch,
        ));
    }
    Ok(studies)
}

/// Each study once for each value of `KEY=a,b,c`.
fn varied(studies: Vec<(Request, Batch)>, text: &str) -> Result<Vec<(Request, Batch)>> {
    let (key, values) = alternatives(text)?;
    let mut varied = Vec::new();
    let mut runs = 0;
    for (request, batch) in studies {
        if batch
            .varied
            .iter()
            .any(|(earlier, _)| earlier.eq_ignore_ascii_case(key))
        {
            return Err(Error::Input(format!(
                "--vary {key} is given twice; list all its values in one"
            )));
        }
        runs += values.len() * batch.seeds.len().max(1);
        if runs > MAX_RUNS {
            return Err(Error::Input(format!(
                "the study is past the limit of {MAX_RUNS} runs"
            )));
        }
        for value in &values {
            let mut batch = batch.clone();
            batch.varied.push((key.into(), value.to_string()));
            if key.eq_ignore_ascii_case("search.generations") {
                batch.generations.clear();
            }
            varied.push((request.clone().set(format!("{key}={value}")), batch));
        }
    }
    Ok(varied)
}

/// The key and the values of `KEY=a,b,c`. Commas inside brackets, braces or quotes do not separate.
fn alternatives(text: &str) -> Result<(&str, Vec<&str>)> {
    let fault = |cause: &str| Error::Input(format!("--vary {text}: {cause}"));
    let (key, values) = text
        .split_once('=')
        .ok_or_else(|| fault("expected KEY=a,b,c"))?;
    if key.trim().eq_ignore_ascii_case("seed") {
        return Err(fault("use --seeds to vary the seed"));
    }
    let mut depth = 0;
    let mut is_quoted = false;
    let separates = |character: char| {
        match character {
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0 && !is_quoted
    };
    let values: Vec<&str> = values.split(separates).map(str::trim).collect();
    let mut seen = BTreeSet::new();
    match values.iter().find(|&value| !seen.insert(value)) {
        Some(twice) => Err(fault(&format!("`{twice}` is given twice"))),
        None => Ok((key.trim(), values)),
    }
}

/// A name for a variant's folder that is safe, and differs from those `taken` in more than letter case.
fn folder_name(batch: &Batch, taken: &[String]) -> String {
    let assignments: Vec<String> = batch
        .varied
        .iter()
        .map(|(key, value)| format!("{key}={value}"))
        .collect();
    let safe = |character: char| {
        if character.is_alphanumeric() || "=,.-".contains(character) {
            character
        } else {
            '_'
        }
    };
    let name: String = assignments.join(",").chars().map(safe).take(80).collect();
    if taken.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
        format!("{name}-{}", taken.len() + 1)
    } else {
        name
    }
}
