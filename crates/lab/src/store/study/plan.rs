//! Works out the studies that a command asks for, and makes their folders.

use super::batch::Batch;
use super::job::{Job, study_folders};
use super::vary::Variation;
use crate::config::{Builtin, PRESETS, Request};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::store::provenance::record_sources;
use crate::store::run::own_fitness_error;
use crate::store::{Folder, Stored};
use std::path::Path;

/// The most runs that one command starts.
pub const MAX_RUNS: usize = 10_000;

/// One study, or one for each combination of a `--vary`. Nothing has been written yet.
pub struct StudyPlan {
    studies: Vec<PlannedStudy>,
}

struct PlannedStudy {
    experiment: Experiment,
    batch: Batch,
}

/// A study whose experiment has not been loaded yet.
#[derive(Clone)]
struct RequestedStudy {
    request: Request,
    batch: Batch,
}

impl StudyPlan {
    /// Plans the studies of a command line, with an optional time limit for each run.
    ///
    /// Each of `vary` is `KEY=a,b,c`. With no `seeds`, each study has its experiment's own seed. If
    /// the request names a study's folder, the plan repeats that study.
    pub fn new(
        request: &Request,
        seeds: &[u64],
        vary: &[String],
        seconds: Option<f64>,
    ) -> Result<Self> {
        let mut requested = if Self::repeats(request)? {
            studies_to_repeat(request, seconds)?
        } else {
            vec![RequestedStudy {
                request: request.clone(),
                batch: Batch::default(),
            }]
        };

        let replaces_seeds = !seeds.is_empty() || request.seed.is_some();
        for study in &mut requested {
            study.batch.seconds = seconds.or(study.batch.seconds);
            if replaces_seeds {
                study.batch.seeds = seeds.into();
            }
        }
        for text in vary {
            requested = apply_variation(&requested, &Variation::parse(text)?)?;
        }

        let mut studies = Vec::new();
        for RequestedStudy { request, mut batch } in requested {
            let experiment = Experiment::load(&request)?;
            if batch.seeds.is_empty() {
                batch.seeds.push(experiment.settings.seed);
            }
            studies.push(PlannedStudy { experiment, batch });
        }
        Ok(Self { studies })
    }

    /// Plans one study of an experiment that is already loaded.
    pub fn of_seeds(experiment: Experiment, seeds: &[u64], seconds: Option<f64>) -> Result<Self> {
        if !(1..=MAX_RUNS).contains(&seeds.len()) {
            return Err(Error::Input(format!(
                "a study has from 1 to the limit of {MAX_RUNS} seeds"
            )));
        }
        let batch = Batch {
            seeds: seeds.into(),
            seconds,
            ..Batch::default()
        };
        Ok(Self {
            studies: vec![PlannedStudy { experiment, batch }],
        })
    }

    /// Whether a request names a study's folder, which [`Self::new`] then repeats.
    pub fn repeats(request: &Request) -> Result<bool> {
        let is_preset = Builtin::find(PRESETS, &request.name).is_some();
        Ok(!is_preset && !study_folders(request.name.as_ref())?.is_empty())
    }

    /// The number of runs in all the studies.
    pub fn runs(&self) -> usize {
        self.studies
            .iter()
            .map(|study| study.batch.seeds.len())
            .sum()
    }

    /// Each study's experiment, with the time limit of each of its runs.
    pub fn experiments(&mut self) -> impl Iterator<Item = (&mut Experiment, Option<f64>)> {
        self.studies
            .iter_mut()
            .map(|study| (&mut study.experiment, study.batch.seconds))
    }

    /// Makes the studies' folders in `out`. No run is begun.
    pub fn write(mut self, out: &Path) -> Result<()> {
        let mut source_files = Vec::new();
        for study in &mut self.studies {
            study.experiment.rehearse()?;
            source_files.extend(study.experiment.source_files());
        }
        let mut folder = Folder::create(out)?;
        record_sources(&folder, &source_files)?;

        if let [study] = self.studies.as_slice()
            && study.batch.varied.is_empty()
        {
            return folder
                .write_experiment(&study.experiment, |folder, _| study.batch.write(folder));
        }

        // One file describes all the variants before any is made, so a kill loses none of them.
        let mut parent = Batch::default();
        for study in self.studies {
            parent.add_variant(&study.experiment, study.batch)?;
        }
        parent.write(&folder)?;
        parent.make_variants(&folder)
    }
}

/// The studies in the folder that a request names, each with its seeds.
///
/// Unless the request sets another limit, each run is to have as many generations as it had there.
/// So even a study that was limited by time is repeated exactly.
fn studies_to_repeat(request: &Request, seconds: Option<f64>) -> Result<Vec<RequestedStudy>> {
    let sets_generations = |assignment: &String| {
        assignment
            .trim()
            .to_lowercase()
            .starts_with("search.generations")
    };
    let keeps_lengths = seconds.is_none() && !request.set.iter().any(sets_generations);

    let mut studies = Vec::new();
    for folder in study_folders(request.name.as_ref())? {
        let mut batch = Batch::read(&folder)?;
        batch.seeds.clear();
        batch.generations.clear();

        for job in Job::list(&folder)? {
            batch.seeds.push(job.seed);
            let Ok(run) = Stored::read(&job.path()) else {
                continue;
            };
            if run.checkpoint.own_fitness {
                return Err(own_fitness_error(&run.path));
            }
            if keeps_lengths
                && run.checkpoint.finished
                && let Some(generations) = run.experiment.settings.search.generations
            {
                batch.generations.insert(job.seed, generations);
            }
        }

        let request = Request {
            name: folder.to_string_lossy().into(),
            ..request.clone()
        };
        studies.push(RequestedStudy { request, batch });
    }
    Ok(studies)
}

/// A copy of each study for each value of the variation.
fn apply_variation(
    studies: &[RequestedStudy],
    variation: &Variation,
) -> Result<Vec<RequestedStudy>> {
    let Variation { key, values } = variation;
    let mut variants = Vec::new();
    let mut runs = 0;
    for study in studies {
        let is_varied_already = study
            .batch
            .varied
            .iter()
            .any(|(earlier, _)| earlier.eq_ignore_ascii_case(key));
        if is_varied_already {
            return Err(Error::Input(format!(
                "--vary {key} is given twice; list all its values in one"
            )));
        }
        runs += values.len() * study.batch.seeds.len().max(1);
        if runs > MAX_RUNS {
            return Err(Error::Input(format!(
                "the study is past the limit of {MAX_RUNS} runs"
            )));
        }

        for value in values {
            let mut variant = study.clone();
            variant.request.set.push(format!("{key}={value}"));
            variant
                .batch
                .varied
                .push((key.to_string(), value.to_string()));
            if key.eq_ignore_ascii_case("search.generations") {
                variant.batch.generations.clear();
            }
            variants.push(variant);
        }
    }
    Ok(variants)
}
