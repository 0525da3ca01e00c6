//! The training, validation and test cases of a whole run never meet.

use evorover_gp::Individual;
use evorover_lab::{
    CaseId, Evaluator, Experiment, Measures, Observer, Purpose, Request, Result, Run, Status,
    Threads,
};
use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::Instant;

const GENERATIONS: usize = 8;

/// Something that happened in a run.
enum Event {
    /// The evaluator was asked to run these cases.
    Measured(Vec<CaseId>),
    GenerationEnded,
}

/// Evaluates on local threads, and records the course of the run.
#[derive(Default)]
struct Recorder {
    threads: Threads,
    events: Mutex<Vec<Event>>,
}

impl Evaluator for Recorder {
    fn measure(
        &self,
        experiment: &Experiment,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        self.events
            .lock()
            .unwrap()
            .push(Event::Measured(cases.to_vec()));
        self.threads.measure(experiment, teams, cases, length)
    }
}

impl Observer for Recorder {
    fn generation(&self, _: &Status) -> Result<bool> {
        self.events.lock().unwrap().push(Event::GenerationEnded);
        Ok(true)
    }
}

/// The cases of a run, sorted by what the run used them for and not by what they are labelled.
#[derive(Default)]
struct CasesByUse {
    /// Those of the races, with any repeats.
    training: Vec<CaseId>,
    /// Those that scored each generation's winner, and that chose and pruned the champion.
    validation: HashSet<CaseId>,
    /// Those of the last evaluation, which gives the score that is reported.
    test: Vec<CaseId>,
}

/// A small search on two kinds of random world, with a budget that is enough for pruning.
fn experiment() -> Experiment {
    let request = Request::new("explore")
        .set("world.kinds=[maze,room]")
        .set("task.steps=30")
        .set("search.population=60")
        .set("search.validation=1")
        .set(format!("search.generations={GENERATIONS}"));
    Experiment::load(&request).unwrap()
}

fn record_run(experiment: &Experiment) -> CasesByUse {
    let recorder = Recorder::default();
    let run = Run::create(experiment.clone(), None, None).unwrap();
    run.complete(&recorder, &recorder, Instant::now()).unwrap();

    let mut events = recorder.events.into_inner().unwrap();
    let Some(Event::Measured(test)) = events.pop() else {
        panic!("a run ends with its test");
    };
    let mut cases = CasesByUse {
        test,
        ..CasesByUse::default()
    };

    // Each generation begins with the rounds of its race.
    let rounds = experiment.settings.search.rounds.len();
    let mut generation = 0;
    let mut calls_in_generation = 0;
    for event in events {
        match event {
            Event::GenerationEnded => {
                generation += 1;
                calls_in_generation = 0;
            }
            Event::Measured(ids) => {
                if generation < GENERATIONS && calls_in_generation < rounds {
                    cases.training.extend(ids);
                } else {
                    cases.validation.extend(ids);
                }
                calls_in_generation += 1;
            }
        }
    }
    assert_eq!(generation, GENERATIONS);
    cases
}

#[test]
fn training_validation_and_test_share_no_case_world_or_noise() {
    let experiment = experiment();
    let cases = record_run(&experiment);
    let validation = Vec::from_iter(cases.validation);

    let mut case_by_walls = HashMap::new();
    let mut case_by_noise = HashMap::new();
    for (purpose, ids) in [
        (Purpose::Training, cases.training),
        (Purpose::Validation, validation),
        (Purpose::Test, cases.test),
    ] {
        assert!(ids.len() > experiment.sources.len(), "{purpose:?}");
        for id in ids {
            assert_eq!(id.purpose, purpose);

            // Distinct ids are not enough: they must also give distinct episodes.
            let case = experiment.case(id).unwrap();
            let walls = format!("{:?}", case.instance.world.walls);
            assert_eq!(case_by_walls.insert(walls, id), None, "the world of {id:?}");
            assert_eq!(
                case_by_noise.insert(case.seed, id),
                None,
                "the noise of {id:?}"
            );
        }
    }
}
