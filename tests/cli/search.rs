use crate::*;

#[test]
fn a_run_reports_its_champion_beside_the_baselines_and_says_if_it_was_seeded() {
    let desk = Desk::new();
    let text = desk.ok(&format!(
        "run explore {SMALL} --set search.generations=3 --out a"
    ));
    assert!(
        text.contains("seeded with")
            && text.contains("wall-follower")
            && text.contains("Best at each size"),
        "{text}"
    );
    let run = desk.json("resume a");
    assert_eq!(
        (&run["seeded"], &run["best"]["score"]),
        (&true.into(), &run["test"][0]["score"])
    );

    let stuck =
        "--set search.seed_programs=[] --set search.terminals=[TL] --set search.generations=";
    let text = desk.ok(&format!("run explore {SMALL} {stuck}1 --out b"));
    assert!(
        text.contains("from nothing") && text.contains("too few"),
        "{text}"
    );
    let text = desk.ok(&format!(
        "run explore {SMALL} {stuck}10 --set search.population=200 --out c"
    ));
    assert!(text.contains("A baseline wins"), "{text}");
}

#[test]
fn a_baseline_wins_only_by_an_interval_clear_of_zero() {
    use evorover::lab::{Checkpoint, Experiment, Request};
    let desk = Desk::new();
    desk.ok(&format!(
        "run sweep {SMALL} --set search.generations=1 --out a"
    ));
    let mut champion = Checkpoint::decode(desk.read("a/checkpoint").as_bytes())
        .unwrap()
        .champion
        .unwrap();
    champion.tested.truncate(2);
    champion.tested[0].scores = vec![0.5; 20];
    let mut verdict = |rival: [f64; 2]| {
        champion.tested[1].scores = rival.repeat(10);
        champion
            .verdict(&Experiment::load(&Request::new("sweep")).unwrap())
            .unwrap()
    };
    assert!(verdict([0.3, 0.72]).contains("not clearly"));
    assert!(verdict([0.6, 0.62]).contains("A baseline wins"));
    assert!(verdict([0.4, 0.42]).contains("beats"));
}

#[test]
fn a_users_program_seeds_a_run_and_is_kept_in_its_folder() {
    let desk = Desk::new();
    desk.write("mine.lisp", desk.ok("show mataric --on koza"));
    assert_eq!(
        desk.json("run koza --set search.seed_programs=[mine.lisp] --out a")["generations"],
        1
    );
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
        assert_eq!(
            list(&desk.json(&format!("eval {mode} --episodes 1"))["results"][0]["episodes"][0]["shares"]).len(),
            3
        );
    }
}

#[test]
fn the_papers_programs_simplify_to_their_authors_sizes_and_score_the_same() {
    let desk = Desk::new();
    for (program, preset, most) in [("koza-2-best", "koza-2", 80.0), ("ito-best", "ito", 29.0)] {
        let shown = desk.json(&format!("show {program} --on {preset} --simplify"));
        assert!(number(&shown["size"]) <= most, "{shown}");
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
        let [original, copy] = [program, "p.layers"].map(|program| {
            desk.ok(&format!(
                "eval {program} --on {preset} --episodes 1 --set task.steps=400 --trace t.json"
            ));
            serde_json::from_str::<Value>(&desk.read("t.json")).unwrap()["robots"][0]["actions"]
                .take()
        });
        assert_eq!(original, copy, "{program}");
        let fired = layers
            .lines()
            .filter(|line| line.contains("; fired") && !line.contains("fired 0 "))
            .count();
        assert!(
            if program == "mataric" {
                fired == 4
            } else {
                fired > 1
            },
            "{layers}"
        );
    }
    desk.write("tree.lisp", desk.ok("show mataric --on koza"));
    assert_eq!(
        desk.ok("show tree.lisp --on koza --as layers")
            .matches("; fired")
            .count(),
        4
    );
}

#[test]
fn rules_name_the_sensors_and_their_units() {
    let rules =
        Desk::new().ok("show '(IFLTE FRONT 0.5 TL (IFLTE LEFT RIGHT 0 MF))' --on explore --robot crazyflie --as rules");
    let code: Vec<&str> = rules
        .lines()
        .map(|line| line.split('#').next().unwrap().trim())
        .collect();
    assert_eq!(
        code,
        [
            "over and over:",
            "if FRONT <= 0.5 m:",
            "TL()",
            "else if LEFT > RIGHT:",
            "MF()"
        ]
    );
    assert!(rules.contains("LEFT: range 90° left") && rules.contains("MF: forward 0.1 m"));
}
