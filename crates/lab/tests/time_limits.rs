//! Time limits, under a clock that only episodes advance.

use evorover_gp::Individual;
use evorover_lab::study::{Job, StudyPlan};
use evorover_lab::*;
use std::sync::Mutex;

/// Each whole episode takes a hundredth of a second.
#[derive(Default)]
struct FakeClock {
    seconds: Mutex<f64>,
    notes: Mutex<Vec<String>>,
    threads: Threads,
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
        *self.seconds.lock().unwrap() += 0.01 * (teams.len() * cases.len()) as f64 * length;
        self.threads.measure(experiment, teams, cases, length)
    }
}

impl Observer for FakeClock {
    fn note(&self, message: &str) {
        self.notes.lock().unwrap().push(message.into());
    }
}

fn experiment(population: usize) -> Experiment {
    let request = Request::new("sweep")
        .set("task.steps=20")
        .set("world.kinds=koza");
    Experiment::load(&request.set(format!("search.population={population}"))).unwrap()
}

fn complete(run: Run) -> Stored {
    let clock = FakeClock::default();
    run.complete(&clock, &(), &clock).unwrap()
}

#[test]
fn a_time_too_short_for_one_generation_is_known_almost_at_once() {
    let clock = FakeClock::default();
    let needed = experiment(2000).least_seconds(&clock, &clock).unwrap();
    assert!(clock.seconds() < 0.5);
    let taken = complete(Run::create(experiment(2000), None, Some(1.0)).unwrap())
        .checkpoint
        .seconds;
    assert!(
        taken <= needed && needed < 3.0 * taken,
        "{needed} against {taken}"
    );

    assert!(
        check_time(needed, 1.0, &clock)
            .unwrap_err()
            .to_string()
            .contains("does not fit")
    );
    check_time(needed, 1.1 * needed, &clock).unwrap();
    assert!(clock.notes.lock().unwrap().is_empty());
    check_time(needed, 0.8 * needed, &clock).unwrap();
    assert!(clock.notes.lock().unwrap()[0].contains("will overrun"));
}

#[test]
fn a_run_keeps_to_its_time_and_knows_what_an_extension_needs() {
    let folder = tempfile::tempdir().unwrap();
    let first = complete(Run::create(experiment(20), Some(folder.path()), Some(60.0)).unwrap());
    assert!(
        (50.0..=62.0).contains(&first.checkpoint.seconds),
        "{}",
        first.checkpoint.seconds
    );

    let run = Run::open(
        folder.path(),
        Extension {
            seconds: Some(0.5),
            generations: None,
        },
    )
    .unwrap();
    let needed = run.stored.least_seconds_to_extend();
    let taken = complete(run).checkpoint.seconds - first.checkpoint.seconds;
    assert!(
        needed > 3.0 && (0.5..2.0).contains(&(needed / taken)),
        "{needed} against {taken}"
    );
}

#[test]
fn an_extension_gives_a_seed_that_had_not_begun_as_much_as_the_others() {
    for (seconds, generations) in [(Some(30.0), None), (None, Some(40))] {
        let folder = tempfile::tempdir().unwrap();
        let mut experiment = experiment(20);
        experiment.settings.search.generations = generations;
        StudyPlan::of_seeds(experiment, &[1, 2], seconds)
            .unwrap()
            .write(folder.path())
            .unwrap();
        let jobs = Job::list(folder.path()).unwrap();
        complete(jobs[0].open(Extension::default()).unwrap());

        let more = Extension {
            seconds: Some(20.0),
            generations: None,
        };
        let [extended, fresh] =
            [0, 1].map(|i| complete(jobs[i].open(more).unwrap()).checkpoint.seconds);
        assert!((extended - fresh).abs() < 4.0, "{extended} against {fresh}");
    }
}
