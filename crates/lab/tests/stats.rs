use evorover_lab::stats::*;
use serde_json::{Value, from_value};

/// Results recorded from SciPy's `mannwhitneyu`, `t.ppf` with `sem`, and `binomtest`.
fn recorded(kind: &str) -> Vec<Value> {
    from_value(serde_json::from_str::<Value>(include_str!("scipy.json")).unwrap()[kind].take())
        .unwrap()
}

fn numbers(value: &Value) -> Vec<f64> {
    from_value(value.clone()).unwrap()
}

fn assert_close(found: f64, expected: &Value) {
    assert!(
        (found - expected.as_f64().unwrap()).abs() < 1e-8,
        "{found} is not {expected}"
    );
}

#[test]
fn tests_and_intervals_equal_scipys() {
    for case in recorded("mannwhitneyu") {
        let test = rank_test(&numbers(&case["a"]), &numbers(&case["b"]));
        assert_close(test.u, &case["u"]);
        assert_close(test.p, &case["p"]);
    }
    for case in recorded("t") {
        assert_close(
            Estimate::of(&numbers(&case["values"])).margin.unwrap(),
            &case["margin"],
        );
    }
    for case in recorded("wilson") {
        let ends = wilson(
            from_value(case["k"].clone()).unwrap(),
            from_value(case["n"].clone()).unwrap(),
        );
        (0..2).for_each(|i| assert_close(ends[i], &case["ends"][i]));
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
    let solved: Vec<_> = (0..30).map(|run| (run < 6).then_some(27)).collect();
    let least = effort(&performance(2000, 51, &solved)).unwrap();
    assert_eq!(
        (least.generation, least.runs, least.individuals),
        (27, Some(21.0), Some(1_176_000.0))
    );
    assert_eq!(
        least.individuals_interval,
        [Some(560_000.0), Some(2_632_000.0)]
    );
    assert_eq!(effort(&performance(2000, 51, &[None; 30])), None);
}

#[test]
fn intervals_cover_the_mean_nine_times_in_ten_when_crashes_are_rare() {
    use rand::{RngExt, SeedableRng};
    const CRASH_CHANCE: f64 = 0.05;
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let design = Design {
        sources: 1,
        crash_share: 1.0,
    };
    for (spread, after_crash) in [
        (0.001, 0.0),
        (0.02, 0.0),
        (0.02, 0.4),
        (0.1, 0.0),
        (0.2, 0.2),
    ] {
        let mut sample = |chance: f64| -> Vec<f64> {
            let mut episode = |_| {
                if rng.random_bool(chance) {
                    after_crash
                } else {
                    0.8 + rng.random_range(-spread..spread)
                }
            };
            (0..40).map(&mut episode).collect()
        };
        let loss = CRASH_CHANCE * (0.8 - after_crash);
        let covers = |estimate: Estimate, truth: f64| {
            usize::from((estimate.mean - truth).abs() <= estimate.margin.unwrap())
        };
        let mut covered = [0; 3];
        for _ in 0..2000 {
            let [crashing, rival, safe] = [CRASH_CHANCE, CRASH_CHANCE, 0.0].map(&mut sample);
            covered[0] += covers(design.mean(&crashing), 0.8 - loss);
            covered[1] += covers(design.paired(&crashing, &safe), -loss);
            covered[2] += covers(design.paired(&crashing, &rival), 0.0);
        }
        assert!(
            covered.iter().all(|&count| count >= 1800),
            "{spread} {after_crash}: {covered:?}"
        );
    }
}
