//! Studies of several seeds, and comparisons between studies and between programs.

use crate::*;

/// A short run whose result still depends on its seed.
const QUICK: &str = "koza --set search.population=100 --set search.generations=6";

#[test]
fn a_seed_in_a_batch_equals_that_seed_alone_and_batches_merge() {
    let desk = Desk::new();
    desk.ok(&format!("run {QUICK} --seeds 6..7 --out here"));
    desk.ok(&format!("run {QUICK} --seed 7 --out alone"));
    assert_eq!(desk.results("here/seed-7"), desk.results("alone"));

    desk.ok(&format!("run {QUICK} --seeds 1,2 --out there"));
    for seed in ["seed-1", "seed-2"] {
        std::fs::rename(desk.path("there").join(seed), desk.path("here").join(seed)).unwrap();
    }
    let merged = desk.json("resume here");
    let runs = list(&merged["runs"]);
    let seeds: Vec<f64> = runs.iter().map(|run| number(&run["seed"])).collect();
    assert_eq!(seeds, [1.0, 2.0, 6.0, 7.0]);

    desk.ok(&format!(
        "run {QUICK} --set robot.contact=halt --seed 3 --out here/seed-3"
    ));
    desk.fails("resume here", 2, "differ in `robot.contact`");
}

#[test]
fn a_study_resumes_the_seeds_that_it_never_began() {
    let desk = Desk::new();
    desk.ok(&format!("run {QUICK} --seeds 1..3 --out a"));
    let expected = desk.results("a/seed-3");
    std::fs::remove_dir_all(desk.path("a/seed-3")).unwrap();
    desk.fails("compare a a", 2, "has not finished");
    desk.ok("resume a");
    assert_eq!(desk.results("a/seed-3"), expected);
}

#[test]
fn vary_makes_one_tidy_table_that_compare_tests_run_by_run() {
    let desk = Desk::new();
    let vary = "--vary 'search.terminals=[ranges,actions],[TL,TR],[MF,SS]'";
    desk.ok(&format!("run {QUICK} --seeds 1..5 {vary} --out v"));
    let table = desk.read("v/results.csv");
    let headings = "search.terminals,seed,score,size,solved,";
    assert!(table.starts_with(headings), "{table}");
    assert_eq!(table.lines().count(), 16, "{table}");

    let compared = desk.json("compare v");
    let comparisons = list(&compared["comparisons"]);
    assert_eq!(comparisons.len(), 3);
    let first = &comparisons[0];
    assert_eq!(number(&first["u"]), 25.0);
    assert_eq!(number(&first["effect_a12"]), 1.0);
    assert!(number(&first["p"]) < number(&first["p_holm"]));
    assert!(number(&first["p_holm"]) < 0.05);

    let effort = &compared["studies"][1]["effort"];
    assert!(effort.is_null(), "no run succeeded");
    assert!(desk.ok("compare v --csv").starts_with("a,b,measure,"));
}

#[test]
fn eval_is_paired_and_stress_makes_it_harder() {
    let desk = Desk::new();
    desk.write("=twin.lisp", desk.ok("show bounce --on ito"));
    let line = "eval bounce =twin.lisp --on ito --episodes 3 --set task.steps=2000";
    let eval = desk.json(&format!("{line} --stress"));

    let original = &eval["results"][0];
    let twin = &eval["results"][1];
    assert_eq!(original["episodes"], twin["episodes"]);
    assert_eq!(number(&twin["vs_first"]), 0.0);

    assert_eq!(list(&eval["stress"]).len(), 3);
    let stressed = &eval["stress"][2]["results"][0];
    assert!(number(&stressed["mean"]) < number(&original["mean"]));

    // The quote keeps a spreadsheet from reading the name as a formula.
    assert_contains(&desk.ok(&format!("{line} --csv")), "\n'=twin.lisp,");
}

#[test]
fn runs_that_were_never_solved_are_not_faster_for_stopping_sooner() {
    let desk = Desk::new();
    desk.ok(
        "run koza --set search.population=10 --seeds 1..4 --vary search.generations=2,5 --out g",
    );
    let compared = desk.json("compare g --by generations");
    assert_eq!(compared["comparisons"][0]["p"], 1.0);

    // Nor slower: a run that is cut off might have been solved in the very next generation.
    desk.ok("run koza --seeds 1..4 --vary search.generations=2,12 --out h");
    let compared = desk.json("compare h --by generations");
    assert!(number(&compared["studies"][1]["solved"]) > 0.0);
    assert_eq!(compared["comparisons"][0]["p"], 1.0);
}
