//! What a search starts from and reports, and the forms in which a program is shown.

use crate::*;
use evorover::lab::{Checkpoint, Experiment, Request};
use serde_json::json;

#[test]
fn a_run_reports_its_champion_beside_the_baselines_and_says_if_it_was_seeded() {
    let desk = Desk::new();
    let run = |options: &str| desk.ok(&format!("run explore {SMALL} {options}"));

    let text = run("--set search.generations=3 --out a");
    assert_contains(&text, "seeded with");
    assert_contains(&text, "wall-follower");
    assert_contains(&text, "Best at each size");
    let summary = desk.json("resume a");
    assert_eq!(summary["seeded"], json!(true));
    assert_eq!(summary["best"]["score"], summary["test"][0]["score"]);

    let only_turns = "--set search.seed_programs=[] --set search.terminals=[TL]";
    let text = run(&format!("{only_turns} --set search.generations=1 --out b"));
    assert_contains(&text, "from nothing");
    assert_contains(&text, "too few");

    let text = run(&format!(
        "{only_turns} --set search.generations=10 --set search.population=200 --out c"
    ));
    assert_contains(&text, "A baseline wins");
}

#[test]
fn a_baseline_wins_only_by_an_interval_clear_of_zero() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run sweep {SMALL} --set search.generations=1 --out a"
    ));
    let experiment = Experiment::load(&Request::new("sweep").set("world.kinds=home")).unwrap();
    let checkpoint = Checkpoint::decode(desk.read("a/checkpoint").as_bytes()).unwrap();

    // The champion scores 0.5 in every episode, and its one rival alternates between two scores.
    let mut champion = checkpoint.champion.unwrap();
    champion.tested.truncate(2);
    champion.tested[0].scores = vec![0.5; 20];
    let mut verdict_against = |rival_scores: [f64; 2]| {
        champion.tested[1].scores = rival_scores.repeat(10);
        champion.verdict(&experiment).unwrap()
    };

    assert_contains(&verdict_against([0.3, 0.72]), "not clearly");
    assert_contains(&verdict_against([0.6, 0.62]), "A baseline wins");
    assert_contains(&verdict_against([0.4, 0.42]), "beats");
}

#[test]
fn a_users_program_seeds_a_run_and_is_kept_in_its_folder() {
    let desk = Desk::new();
    desk.write("mine.lisp", desk.ok("show mataric --on koza"));
    let run = desk.json("run koza --set search.seed_programs=[mine.lisp] --out a");
    assert_eq!(run["generations"], 1);

    std::fs::remove_file(desk.path("mine.lisp")).unwrap();
    desk.ok("run a --out b");
    assert_eq!(desk.results("a"), desk.results("b"));
}

#[test]
fn team_modes_give_a_tree_for_each_robot() {
    let desk = Desk::new();
    for mode in ["per-robot", "coevolved"] {
        desk.ok(&format!(
            "run explore {SMALL} --set search.generations=3 --set team.mode={mode} --out {mode}"
        ));
        assert!(desk.read(&format!("{mode}/best.lisp")).starts_with("(TEAM"));

        let eval = desk.json(&format!("eval {mode} --episodes 1"));
        let episode = &eval["results"][0]["episodes"][0];
        assert_eq!(list(&episode["shares"]).len(), 3);
    }
}

#[test]
fn the_papers_programs_simplify_to_their_authors_sizes_and_score_the_same() {
    let desk = Desk::new();
    for (program, preset, max_size) in [("koza-2-best", "koza-2", 80.0), ("ito-best", "ito", 29.0)]
    {
        let shown = desk.json(&format!("show {program} --on {preset} --simplify"));
        assert!(number(&shown["size"]) <= max_size, "{shown}");

        desk.write("small.lisp", shown["text"].as_str().unwrap());
        let means = desk.means(&format!(
            "eval {program} small.lisp --on {preset} --episodes 2"
        ));
        assert_eq!(means[0], means[1]);
    }
}

#[test]
fn layers_read_back_in_take_the_same_actions() {
    let desk = Desk::new();
    let actions = |program: &str, preset: &str| {
        desk.ok(&format!(
            "eval {program} --on {preset} --episodes 1 --set task.steps=400 --trace t.json"
        ));
        desk.read_json("t.json")["robots"][0]["actions"].take()
    };

    for (program, preset) in [
        ("koza-gen0", "koza"),
        ("koza-best", "koza"),
        ("koza-2-best", "koza-2"),
        ("ito-best", "ito"),
        ("sgba", "ito"),
        ("mataric", "koza"),
    ] {
        let layers = desk.ok(&format!("show {program} --on {preset} --as layers"));
        desk.write("p.layers", &layers);
        let original_actions = actions(program, preset);
        assert_eq!(original_actions, actions("p.layers", preset), "{program}");

        let layers_that_fired = layers
            .lines()
            .filter(|line| line.contains("; fired") && !line.contains("fired 0 "))
            .count();
        if program == "mataric" {
            assert_eq!(layers_that_fired, 4, "{layers}");
        } else {
            assert!(layers_that_fired > 1, "{layers}");
        }
    }

    desk.write("tree.lisp", desk.ok("show mataric --on koza"));
    let derived = desk.ok("show tree.lisp --on koza --as layers");
    assert_eq!(derived.matches("; fired").count(), 4);
}

#[test]
fn rules_name_the_sensors_and_their_units() {
    let program = "(IFLTE FRONT 0.5 TL (IFLTE LEFT RIGHT 0 MF))";
    let line = format!("show '{program}' --on explore --robot crazyflie --as rules");
    let rules = Desk::new().ok(&line);

    let code: Vec<&str> = rules.lines().map(str::trim).take(5).collect();
    assert_eq!(
        code,
        [
            "over and over:",
            "if range(ahead) <= 0.5 m:",
            "TL()",
            "else if range(90° left) > range(90° right):",
            "MF()"
        ]
    );
    assert_contains(&rules, "range(90° left): the sensor LEFT");
    assert_contains(&rules, "MF: forward 0.1 m");
}
