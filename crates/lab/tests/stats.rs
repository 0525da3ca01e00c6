use evorover_lab::stats::*;
use serde_json::{Value, from_value};

/// Results recorded from SciPy's `mannwhitneyu`, `t.ppf` with `sem`, and `binomtest`.
fn recorded(kind: &str) -> Vec<Value> {
    from_value(serde_json::from_str::<Value>(include_str!("scipy.json")).unwrap()[kind].take()).unwrap()
}

fn numbers(value: &Value) -> Vec<f64> {
    from_value(value.clone()).unwrap()
}

fn assert_close(found: f64, expected: &Value) {
    assert!((found - expected.as_f64().unwrap()).abs() < 1e-8, "{found} is not {expected}");
}

#[test]
fn tests_and_intervals_equal_scipys() {
    for case in recorded("mannwhitneyu") {
        let test = rank_test(&numbers(&case["a"]), &numbers(&case["b"]));
        assert_close(test.u, &case["u"]);
        assert_close(test.p, &case["p"]);
    }
    for case in recorded("t") {
        assert_close(Estimate::of(&numbers(&case["values"])).margin.unwrap(), &case["margin"]);
    }
    for case in recorded("wilson") {
        let ends = wilson(from_value(case["k"].clone()).unwrap(), from_value(case["n"].clone()).unwrap());
        (0..2).for_each(|i| assert_close(ends[i], &case["ends"][i]));
    }
}

#[test]
fn holm_never_lets_a_larger_p_come_out_smaller() {
    assert_eq!(holm(&[0.5, 0.125, 0.140625, 0.0078125]), [0.5, 0.375, 0.375, 0.03125]);
}

#[test]
fn kozas_effort_follows_from_a_fifth_solved_by_generation_27() {
    let solved: Vec<_> = (0..30).map(|run| (run < 6).then_some(27)).collect();
    let least = effort(&performance(2000, 51, &solved)).unwrap();
    assert_eq!((least.generation, least.runs, least.individuals), (27, Some(21.0), Some(1_176_000.0)));
    assert_eq!(least.individuals_interval, [Some(560_000.0), Some(2_632_000.0)]);
    assert_eq!(effort(&performance(2000, 51, &[None; 30])), None);
}
