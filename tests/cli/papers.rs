//! The papers' programs score as they should, and results do not depend on how they are computed.

use crate::*;
use evorover::lab::{Compiled, Experiment, Request, load_programs};
use serde_json::json;

#[test]
fn kozas_printed_programs_give_the_nine_values() {
    const TILES: f64 = 56.0;

    let desk = Desk::new();
    // For each contact rule: the tiles touched, and the step at which the last one was.
    for (program, preset, expected) in [
        ("koza-gen0", "koza", [(19, 391), (15, 263), (3, 40)]),
        ("koza-best", "koza", [(56, 391), (56, 387), (44, 291)]),
        ("koza-2-best", "koza-2", [(56, 327), (43, 285), (2, 17)]),
    ] {
        let found = ["slide", "stop", "halt"].map(|contact| {
            let line = format!("eval {program} --on {preset} --set robot.contact={contact}");
            let episode = &desk.json(&line)["results"][0]["episodes"][0];
            let hits = (TILES * number(&episode["score"])).round() as i32;
            (hits, number(&episode["last_gain"]) as i32)
        });
        assert_eq!(found, expected, "{program}");
    }
}

#[test]
fn the_trace_starts_with_kozas_sonars_and_has_one_pose_more_than_steps() {
    let desk = Desk::new();
    desk.ok("eval koza-best --on koza --trace t.json");
    let trace = desk.read_json("t.json");
    let robot = &trace["robots"][0];

    let sonars = [
        14.287, 19.516, 14.287, 7.143, 19.516, 14.287, 14.287, 19.516, 14.287, 14.287, 9.758, 8.887,
    ];
    assert_eq!(robot["ranges"][0], json!(sonars));
    assert_eq!(list(&robot["poses"]).len(), 392);
    assert_eq!(list(&robot["actions"]).len(), 391);
    assert_eq!(list(&trace["walls"]).len(), 12);
}

#[test]
fn a_pass_that_changes_nothing_ends_the_episode() {
    let desk = Desk::new();
    let steps = |program: &str| {
        let eval = desk.json(&format!("eval '{program}' --on koza"));
        number(&eval["robot_steps"])
    };

    assert_eq!(steps("(PROGN2 TL TR)"), 2.0);
    assert_eq!(
        steps("(IFLTE (SET0 (PROG2 M0 1)) 30 0 TL)"),
        400.0,
        "memory is part of the state"
    );
    assert!(steps("(SET0 (MIN (PROG2 M0 1) 5))") < 400.0);
}

#[test]
fn itos_winner_scores_as_expected_on_200_worlds_of_each_kind() {
    let desk = Desk::new();
    for (kind, expected, margin) in [("maze", 0.495, 0.04), ("room", 0.82, 0.02)] {
        let line = format!("eval ito-best --on ito --episodes 200 --set world.kinds={kind}");
        let mean = desk.means(&line)[0];
        assert!((mean - expected).abs() <= margin, "{kind}: {mean}");
    }
}

#[test]
fn koza_is_solved_from_a_first_generation_that_mostly_scores_nothing() {
    let desk = Desk::new();
    let study = desk.json("run koza --seeds 1..10 --out study");
    let runs = list(&study["runs"]);
    let solved = runs.iter().filter(|run| run["solved"] == true).count();
    assert!(solved >= 9);

    for seed in 1..=10 {
        let history = desk.read(&format!("study/seed-{seed}/generations.csv"));
        let zero_share: f64 = csv_column(&history, "zero_share")[0].parse().unwrap();
        assert!((0.55..=0.65).contains(&zero_share), "{zero_share}");
    }

    let first_score = number(&runs[0]["best"]["score"]);
    assert_eq!(desk.means("eval study/seed-1"), [first_score]);
}

#[test]
fn results_are_the_same_at_every_thread_count_and_simd_level() {
    let levels = evorover::sim::simd_levels();
    let levels: Vec<&str> = levels.iter().map(|&(name, _)| name).collect();

    for experiment in [
        "koza --set search.population=200",
        "ito --set search.population=20 --set task.steps=1000",
        &format!("explore --robot crazyflie {SMALL}"),
    ] {
        let results_with = |threads: usize, level: &str| {
            let desk = Desk::new();
            let mut command = desk.command(&format!(
                "run {experiment} --set search.generations=4 --threads {threads} --out run"
            ));
            let output = command.env("EVOROVER_SIMD", level).output().unwrap();
            assert!(output.status.success(), "{}", stderr(&output));
            desk.results("run")
        };

        let expected = results_with(1, levels[0]);
        for threads in [2, 7] {
            assert_eq!(results_with(threads, levels[0]), expected, "{experiment}");
        }
        for level in &levels[1..] {
            assert_eq!(results_with(2, level), expected, "{experiment}");
        }
    }
}

/// The papers' robots have fast paths that reuse ranges. A watched episode takes the general path.
#[test]
fn the_papers_own_loops_equal_the_general_one() {
    let population = format!("{REPOSITORY}/benches/ito-population.txt");
    for (preset, programs) in [
        ("ito", population.as_str()),
        ("ito", "baselines"),
        ("koza", "koza-best"),
        ("koza", "baselines"),
    ] {
        let experiment = Experiment::load(&Request::new(preset).set("task.steps=400")).unwrap();
        for id in experiment.evaluation_cases(Some(1)).unwrap() {
            let case = experiment.case(id).unwrap();
            for program in load_programs(programs, &experiment).unwrap() {
                let compiled = Compiled::new(program.team().unwrap(), &experiment);
                let fast = case.run(&experiment, &compiled, 400, true);
                let watched = case.watch(&experiment, &program.policy, &mut |_| {});
                assert_eq!(fast, watched, "{}", program.name);
            }
        }
    }
}
