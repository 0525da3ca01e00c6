//! Does the runs, studies and assessments of a reproduction.

use crate::Workshop;
use evorover_lab::study::{Study, StudyPlan};
use evorover_lab::{Assessment, Experiment, Extension, NamedProgram, Request, Result, Run, Stored};
use std::path::Path;
use std::time::Instant;

/// Runs presets with the paper's `settings`, and the user's changes on top. Each is `KEY=VALUE`.
pub struct Runner<'a> {
    pub workshop: &'a Workshop<'a>,
    /// The folder in which each run or study gets a folder of its own.
    pub out: &'a Path,
    pub changes: &'a [String],
}

impl Runner<'_> {
    pub fn experiment(&self, preset: &str, settings: &[&str]) -> Result<Experiment> {
        Experiment::load(&self.request(preset, settings))
    }

    /// Does one run.
    pub fn run(&self, folder: &str, preset: &str, settings: &[&str]) -> Result<Stored> {
        let experiment = self.experiment(preset, settings)?;
        let run = Run::create(experiment, Some(&self.out.join(folder)), None)?;
        self.workshop.complete(run, Instant::now())
    }

    /// Does a study of seeds 1 to `seed_count` for each value in `vary`, which is `KEY=A,B,C`.
    pub fn studies(
        &self,
        folder: &str,
        preset: &str,
        settings: &[&str],
        seed_count: u64,
        vary: &str,
    ) -> Result<Vec<Study>> {
        let request = self.request(preset, settings);
        let seeds: Vec<u64> = (1..=seed_count).collect();
        let plan = StudyPlan::new(&request, &seeds, &[vary.into()], None)?;

        let path = self.out.join(folder);
        self.workshop.begin_studies(plan, &path)?;
        self.workshop.complete_studies(&path, Extension::default())
    }

    /// Scores programs on so many `episodes` of each kind of world.
    pub fn assess(
        &self,
        experiment: &Experiment,
        programs: Vec<NamedProgram>,
        episodes: usize,
    ) -> Result<Assessment> {
        let cases = experiment.evaluation_cases(Some(episodes))?;
        self.workshop
            .install(|threads| Assessment::new(experiment, programs, cases, threads))
    }

    fn request(&self, preset: &str, settings: &[&str]) -> Request {
        let mut request = Request::new(preset);
        request.set.extend(settings.iter().map(ToString::to_string));
        request.set.extend_from_slice(self.changes);
        request
    }
}
