//! The statistics, against SciPy, Koza's own figures, and simulation.

use evorover_lab::stats::{Design, Estimate, effort, holm, performance, rank_test, wilson};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::Deserialize;

/// Results recorded from SciPy's `mannwhitneyu`, `t.ppf` with `sem`, and `binomtest`.
#[derive(Deserialize)]
struct SciPy {
    mannwhitneyu: Vec<RankTestCase>,
    t: Vec<MarginCase>,
    wilson: Vec<WilsonCase>,
}

#[derive(Deserialize)]
struct RankTestCase {
    a: Vec<f64>,
    b: Vec<f64>,
    u: f64,
    p: f64,
}

#[derive(Deserialize)]
struct MarginCase {
    values: Vec<f64>,
    margin: f64,
}

#[derive(Deserialize)]
struct WilsonCase {
    k: usize,
    n: usize,
    ends: [f64; 2],
}

fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-8, "{found} is not {expected}");
}

#[test]
fn tests_and_intervals_equal_scipys() {
    let scipy: SciPy = serde_json::from_str(include_str!("scipy.json")).unwrap();

    for case in scipy.mannwhitneyu {
        let test = rank_test(&case.a, &case.b);
        assert_close(test.u, case.u);
        assert_close(test.p, case.p);
    }
    for case in scipy.t {
        assert_close(Estimate::of(&case.values).margin.unwrap(), case.margin);
    }
    for case in scipy.wilson {
        let [low, high] = wilson(case.k, case.n);
        assert_close(low, case.ends[0]);
        assert_close(high, case.ends[1]);
    }
}

#[test]
fn holm_never_lets_a_larger_p_come_out_smaller() {
    assert_eq!(
        holm(&[0.5, 0.125, 0.140625, 0.0078125]),
        [0.5, 0.375, 0.375, 0.03125]
    );
}

#[test]
fn kozas_effort_follows_from_a_fifth_solved_by_generation_27() {
    let solved_at: Vec<_> = (0..30).map(|run| (run < 6).then_some(27)).collect();
    let least = effort(&performance(2000, 51, &solved_at)).unwrap();

    assert_eq!(least.generation, 27);
    assert_eq!(least.runs, Some(21.0));
    assert_eq!(least.individuals, Some(1_176_000.0));
    assert_eq!(
        least.individuals_interval,
        [Some(560_000.0), Some(2_632_000.0)]
    );
    assert_eq!(effort(&performance(2000, 51, &[None; 30])), None);
}

/// A lone robot that scores about [`Self::USUAL_SCORE`] unless it crashes.
#[derive(Debug)]
struct CrashProneRobot {
    /// How far a score without a crash may be from the usual.
    spread: f64,
    score_after_crash: f64,
}

impl CrashProneRobot {
    const USUAL_SCORE: f64 = 0.8;

    /// The scores of 40 episodes.
    fn sample(&self, crash_chance: f64, rng: &mut Xoshiro256PlusPlus) -> Vec<f64> {
        let episode = |_| {
            if rng.random_bool(crash_chance) {
                self.score_after_crash
            } else {
                Self::USUAL_SCORE + rng.random_range(-self.spread..self.spread)
            }
        };
        (0..40).map(episode).collect()
    }
}

#[test]
fn intervals_cover_the_mean_nine_times_in_ten_when_crashes_are_rare() {
    const CRASH_CHANCE: f64 = 0.05;

    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let design = Design {
        sources: 1,
        crash_share: 1.0,
    };
    let covers = |estimate: Estimate, truth: f64| {
        usize::from((estimate.mean - truth).abs() <= estimate.margin.unwrap())
    };

    for (spread, score_after_crash) in [
        (0.001, 0.0),
        (0.02, 0.0),
        (0.02, 0.4),
        (0.1, 0.0),
        (0.2, 0.2),
    ] {
        let robot = CrashProneRobot {
            spread,
            score_after_crash,
        };
        let true_loss = CRASH_CHANCE * (CrashProneRobot::USUAL_SCORE - score_after_crash);
        let true_mean = CrashProneRobot::USUAL_SCORE - true_loss;

        let mut covered_mean = 0;
        let mut covered_loss = 0;
        let mut covered_tie = 0;
        for _ in 0..2000 {
            let crashing = robot.sample(CRASH_CHANCE, &mut rng);
            let rival = robot.sample(CRASH_CHANCE, &mut rng);
            let safe = robot.sample(0.0, &mut rng);
            covered_mean += covers(design.mean(&crashing), true_mean);
            covered_loss += covers(design.paired(&crashing, &safe), -true_loss);
            covered_tie += covers(design.paired(&crashing, &rival), 0.0);
        }

        for covered in [covered_mean, covered_loss, covered_tie] {
            assert!(covered >= 1800, "{robot:?}: {covered} of 2000");
        }
    }
}
