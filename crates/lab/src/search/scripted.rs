//! For tests: an evaluator that takes its scores from a function, and records what it is asked.

use super::Work;
use super::scorer::Scorer;
use crate::{CaseId, Evaluator, Experiment, Measures, Request, Result};
use evorover_gp::{Individual, parse, print};
use std::sync::Mutex;

/// One call of [`Evaluator::measure`].
#[derive(Clone)]
pub struct Call {
    pub programs: Vec<String>,
    pub cases: Vec<CaseId>,
    pub length: f64,
}

/// Koza's experiment, in which fitness equals score, with no simulator behind it.
pub struct Scripted {
    pub experiment: Experiment,
    /// The score of a program's text on a case.
    score: fn(&str, CaseId) -> f64,
    calls: Mutex<Vec<Call>>,
}

impl Scripted {
    pub const STEPS_PER_EPISODE: u64 = 10;

    /// `settings` are `KEY=VALUE` changes to the experiment.
    pub fn new(settings: &[&str], score: fn(&str, CaseId) -> f64) -> Self {
        let request = settings
            .iter()
            .copied()
            .fold(Request::new("koza"), Request::set);
        Self {
            experiment: Experiment::load(&request).unwrap(),
            score,
            calls: Mutex::default(),
        }
    }

    pub fn scorer(&self) -> Scorer<'_> {
        Scorer {
            experiment: &self.experiment,
            evaluator: self,
            work: Work::default(),
        }
    }

    pub fn parse(&self, program: &str) -> Individual {
        parse(program, &self.experiment.vocabulary).unwrap()
    }

    pub fn parse_all(&self, programs: &[&str]) -> Vec<Individual> {
        programs.iter().map(|program| self.parse(program)).collect()
    }

    pub fn print(&self, individual: &Individual) -> String {
        print(individual, &self.experiment.vocabulary)
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }
}

impl Evaluator for Scripted {
    fn measure(
        &self,
        _: &Experiment,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        let programs: Vec<String> = teams.iter().map(|team| self.print(team)).collect();

        let mut measures = Vec::new();
        for program in &programs {
            for &case in cases {
                measures.push(Measures {
                    score: (self.score)(program, case),
                    steps: Self::STEPS_PER_EPISODE as u32,
                    robot_steps: Self::STEPS_PER_EPISODE,
                    ..Measures::default()
                });
            }
        }

        self.calls.lock().unwrap().push(Call {
            programs,
            cases: cases.to_vec(),
            length,
        });
        Ok(measures)
    }
}
