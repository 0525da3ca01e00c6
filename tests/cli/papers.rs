use crate::*;

#[test]
fn kozas_printed_programs_give_the_nine_values() {
    let desk = Desk::new();
    for (program, preset, expected) in [
        ("koza-gen0", "koza", [(19, 391), (15, 263), (3, 40)]),
        ("koza-best", "koza", [(56, 391), (56, 387), (44, 291)]),
        ("koza-2-best", "koza-2", [(56, 327), (43, 285), (2, 17)]),
    ] {
        let found = ["slide", "stop", "halt"].map(|contact| {
            let episode = &desk.json(&format!(
                "eval {program} --on {preset} --set robot.contact={contact}"
            ))["results"][0]["episodes"][0];
            (
                (56.0 * number(&episode["score"])).round() as i32,
                number(&episode["last_gain"]) as i32,
            )
        });
        assert_eq!(found, expected, "{program}");
    }
}

#[test]
fn the_trace_starts_with_kozas_sonars_and_has_one_pose_more_than_steps() {
    let desk = Desk::new();
    desk.ok("eval koza-best --on koza --trace t.json");
    let trace: Value = serde_json::from_str(&desk.read("t.json")).unwrap();
    let robot = &trace["robots"][0];
    let sonars = [
        14.287, 19.516, 14.287, 7.143, 19.516, 14.287, 14.287, 19.516, 14.287, 14.287, 9.758, 8.887,
    ];
    assert_eq!(robot["ranges"][0], serde_json::json!(sonars));
    assert_eq!(
        (
            list(&robot["poses"]).len(),
            list(&robot["actions"]).len(),
            list(&trace["walls"]).len()
        ),
        (392, 391, 12)
    );
}

#[test]
fn a_pass_that_changes_nothing_ends_the_episode() {
    let desk = Desk::new();
    let steps =
        |program: &str| number(&desk.json(&format!("eval '{program}' --on koza"))["robot_steps"]);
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
        let mean = desk.means(&format!(
            "eval ito-best --on ito --episodes 200 --set world.kinds={kind}"
        ))[0];
        assert!((mean - expected).abs() <= margin, "{kind}: {mean}");
    }
}

#[test]
fn koza_is_solved_from_a_first_generation_that_mostly_scores_nothing() {
    let desk = Desk::new();
    let study = desk.json("run koza --seeds 1..10 --out study");
    assert!(
        list(&study["runs"])
            .iter()
            .filter(|run| run["solved"] == true)
            .count()
            >= 9
    );
    for seed in 1..=10 {
        let zero_share: f64 = desk
            .read(&format!("study/seed-{seed}/generations.csv"))
            .lines()
            .nth(1)
            .unwrap()
            .split(',')
            .nth(7)
            .unwrap()
            .parse()
            .unwrap();
        assert!((0.55..=0.65).contains(&zero_share), "{zero_share}");
    }
    assert_eq!(
        desk.means("eval study/seed-1"),
        [number(&study["runs"][0]["best"]["score"])]
    );
}

#[test]
fn results_are_the_same_at_every_thread_count_and_simd_level() {
    let desk = Desk::new();
    let levels = evorover::sim::simd_levels();
    for (i, experiment) in [
        "koza --set search.population=200",
        "ito --set search.population=20 --set task.steps=1000",
        &format!("explore --robot crazyflie {SMALL}"),
    ]
    .iter()
    .enumerate()
    {
        let settings = [1, 2, 7]
            .map(|threads| (threads, levels[0].0))
            .into_iter()
            .chain(levels[1..].iter().map(|level| (2, level.0)));
        let results: Vec<_> = settings
            .map(|(threads, level)| {
                let out = format!("{i}-{threads}-{level}");
                let line = format!(
                    "run {experiment} --set search.generations=4 --threads {threads} --out {out}"
                );
                assert!(
                    desk.command(&line)
                        .env("EVOROVER_SIMD", level)
                        .output()
                        .unwrap()
                        .status
                        .success()
                );
                desk.results(&out)
            })
            .collect();
        assert!(
            results.iter().all(|result| *result == results[0]),
            "{experiment}"
        );
    }
}

/// The papers' robots have loops of their own, which reuse ranges. A watched episode takes the general one.
#[test]
fn the_papers_own_loops_equal_the_general_one() {
    use evorover::lab::{Compiled, Experiment, Request, load_programs};
    let population = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/ito-population.txt");
    for (preset, programs) in [
        ("ito", population),
        ("ito", "baselines"),
        ("koza", "koza-best"),
        ("koza", "baselines"),
    ] {
        let experiment = Experiment::load(&Request::new(preset).set("task.steps=400")).unwrap();
        for id in experiment.evaluation_cases(Some(1)).unwrap() {
            let case = experiment.case(id).unwrap();
            for program in load_programs(programs, &experiment).unwrap() {
                let quick = case.run(
                    &experiment,
                    &Compiled::new(program.team().unwrap(), &experiment),
                    400,
                    true,
                );
                let watched = case.watch(&experiment, &program.policy, &mut |_| {});
                assert_eq!(quick, watched, "{}", program.name);
            }
        }
    }
}
