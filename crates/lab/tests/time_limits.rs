//! Time limits, under a clock that only episodes advance.

use evorover_gp::Individual;
use evorover_lab::study::{Job, StudyPlan};
use evorover_lab::{
    CaseId, Clock, Evaluator, Experiment, Extension, Measures, Observer, Request, Result, Run,
    Threads, check_time,
};
use std::sync::Mutex;

/// A clock that is also the evaluator that advances it, and an observer that keeps notes.
#[derive(Default)]
struct FakeClock {
    seconds: Mutex<f64>,
    notes: Mutex<Vec<String>>,
    threads: Threads,
}

impl FakeClock {
    const SECONDS_PER_EPISODE: f64 = 0.01;

    fn notes(&self) -> Vec<String> {
        self.notes.lock().unwrap().clone()
    }
}

impl Clock for FakeClock {
    fn seconds(&self) -> f64 {
        *self.seconds.lock().unwrap()
    }
}

impl Evaluator for FakeClock {
    fn measure(
        &self,
        experiment: &Experiment,
        teams: &[&Individual],
        cases: &[CaseId],
        length: f64,
    ) -> Result<Vec<Measures>> {
        let episodes = (teams.len() * cases.len()) as f64;
        *self.seconds.lock().unwrap() += Self::SECONDS_PER_EPISODE * episodes * length;
        self.threads.measure(experiment, teams, cases, length)
    }
}

impl Observer for FakeClock {
    fn note(&self, message: &str) {
        self.notes.lock().unwrap().push(message.into());
    }
}

/// An experiment whose episodes take almost no real time.
fn experiment(population: usize) -> Experiment {
    let request = Request::new("sweep")
        .set("task.steps=20")
        .set("world.kinds=koza")
        .set(format!("search.population={population}"));
    Experiment::load(&request).unwrap()
}

/// Completes a run, and returns the seconds that it has taken since it was created.
fn seconds_when_complete(run: Run) -> f64 {
    let clock = FakeClock::default();
    let stored = run.complete(&clock, &(), &clock).unwrap();
    stored.checkpoint.seconds
}

fn more_time(seconds: f64) -> Extension {
    Extension {
        seconds: Some(seconds),
        generations: None,
    }
}

#[test]
fn a_time_too_short_for_one_generation_is_known_almost_at_once() {
    let clock = FakeClock::default();
    let needed = experiment(2000).least_seconds(&clock, &clock).unwrap();
    assert!(clock.seconds() < 0.5);

    let taken = seconds_when_complete(Run::create(experiment(2000), None, Some(1.0)).unwrap());
    assert!(
        taken <= needed && needed < 3.0 * taken,
        "{needed} against {taken}"
    );

    let refusal = check_time(needed, 1.0, &clock).unwrap_err();
    assert!(refusal.to_string().contains("does not fit"));

    check_time(needed, 1.1 * needed, &clock).unwrap();
    assert!(clock.notes().is_empty());

    check_time(needed, 0.8 * needed, &clock).unwrap();
    assert!(clock.notes()[0].contains("will overrun"));
}

#[test]
fn a_run_keeps_to_its_time_and_knows_what_an_extension_needs() {
    let folder = tempfile::tempdir().unwrap();
    let run = Run::create(experiment(20), Some(folder.path()), Some(60.0)).unwrap();
    let at_first = seconds_when_complete(run);
    assert!((50.0..=62.0).contains(&at_first), "{at_first}");

    let run = Run::open(folder.path(), more_time(0.5)).unwrap();
    let needed = run.stored.least_seconds_to_extend();
    let taken = seconds_when_complete(run) - at_first;
    assert!(needed > 3.0, "{needed}");
    assert!(
        (0.5..2.0).contains(&(needed / taken)),
        "{needed} against {taken}"
    );
}

#[test]
fn an_extension_gives_a_seed_that_had_not_begun_as_much_as_the_others() {
    for (seconds, generations) in [(Some(30.0), None), (None, Some(40))] {
        let folder = tempfile::tempdir().unwrap();
        let mut experiment = experiment(20);
        experiment.settings.search.generations = generations;
        let plan = StudyPlan::of_seeds(experiment, &[1, 2], seconds).unwrap();
        plan.write(folder.path()).unwrap();

        let jobs = Job::list(folder.path()).unwrap();
        seconds_when_complete(jobs[0].open(Extension::default()).unwrap());

        let extended = seconds_when_complete(jobs[0].open(more_time(20.0)).unwrap());
        let fresh = seconds_when_complete(jobs[1].open(more_time(20.0)).unwrap());
        assert!((extended - fresh).abs() < 4.0, "{extended} against {fresh}");
    }
}
