//! Comparisons are fair, and a result is never described as better founded than it is.

use crate::*;
use evorover::lab::Checkpoint;

#[test]
fn equal_experiments_get_equal_baselines_whatever_they_are_called() {
    let desk = Desk::new();
    desk.ok("new copy.toml --from-robot turtlebot3");
    for changes in ["", "--set task.steps=300 --set robot.lag=1"] {
        let shown =
            |options: &str| desk.ok(&format!("show bounce --on explore {changes} {options}"));
        assert_eq!(
            shown("--robot copy.toml --seed 5 --threads 1"),
            shown("--robot turtlebot3")
        );
    }
}

#[test]
fn baselines_use_a_bumper() {
    let desk = Desk::new();
    desk.write(
        "r.toml",
        "radius = 0.17\ncontact = 'stop'\ninputs = ['ranges', 'bump']\n\
         sensors = [{ name = 'SIDE', angle = -90, max_range = 0.4 }]\n\
         actions = [{ name = 'MF', forward = 0.04 }, { name = 'TL', turn = 15 }, \
         { name = 'TR', turn = -15 }]",
    );

    let means = desk.means(
        "eval bounce random-walk wall-follower --on sweep --robot r.toml \
         --set world.outline=[[0,0],[6,0],[6,4],[0,4]] --episodes 5",
    );
    let [bounce, random_walk, wall_follower] = means.try_into().unwrap();
    assert!(bounce > 0.8, "{bounce}");
    assert!(random_walk > 0.8, "{random_walk}");
    assert!(wall_follower > 0.15, "{wall_follower}");
}

#[test]
fn a_run_keeps_its_baselines_on_other_maps_but_not_for_another_robot_or_task() {
    let desk = Desk::new();
    desk.write("a.map", ROOM_MAP);
    desk.ok(&format!(
        "run sweep {SMALL} --set search.generations=1 --set world.kinds=koza --out run"
    ));

    // Two brief tunings may happen to agree on one baseline.
    let shown = |options: &str| {
        ["sgba", "greedy", "random-walk"]
            .map(|name| desk.json(&format!("show {name} {options}"))["program"].take())
    };
    let kept = shown("--on run");
    assert_eq!(shown("--on run --map a.map --set task.steps=900"), kept);
    assert_ne!(shown("--on sweep --map a.map --set task.steps=200"), kept);
    assert_ne!(shown("--on run --set task.kind=mapping"), kept);
    assert_ne!(shown("--on run --set robot.range_noise=0.3"), kept);

    desk.ok("run run --map a.map --out moved");
    assert_eq!(
        shown("--on moved"),
        shown("--on sweep --map a.map --set task.steps=200"),
        "a new search fits its own"
    );
}

#[test]
fn collisions_count_the_steps_that_an_early_ending_skips() {
    let desk = Desk::new();
    let collisions = |program: &str, options: &str| {
        let result = desk.json(&format!(
            "eval '{program}' --on koza --set robot.contact=stop {options}"
        ));
        number(&result["results"][0]["collisions"])
    };
    assert_eq!(collisions("MF", ""), 394.0);

    // A little lag rules the early ending out, and these programs read no range.
    for program in [
        "(PROGN2 MF (PROGN2 TL TR))",
        "(PROGN2 (PROGN2 TL TR) (PROGN2 MF (PROGN2 MF (PROGN2 TR (PROGN2 TL MF)))))",
    ] {
        assert_eq!(
            collisions(program, ""),
            collisions(program, "--set robot.lag=1"),
            "{program}"
        );
    }
}

#[test]
fn collisions_and_crashes_stand_beside_every_score() {
    let desk = Desk::new();
    let reckless = "--set search.seed_programs=[] --set search.terminals=[MF] --set search.functions=[PROGN2] \
        --set robot.guard=false --set search.generations=1";
    let text = desk.ok(&format!(
        "run explore --robot crazyflie --set world.office_size=[4,5] {SMALL} {reckless} --out a"
    ));
    assert_contains(&text, "3.00 collisions and 3.00 crashes");
    assert!(desk.read("a/report.html").contains("3.00 crashes"));

    let run = desk.json("resume a");
    assert_eq!(run["test"][0]["crashes"], 3.0);
    assert_eq!(run["best"]["collisions"], 3.0);

    let eval = desk.json("eval a --episodes 1");
    assert_eq!(eval["results"][0]["episodes"][0]["crashes"], 3);
    assert_contains(&desk.ok("run koza --out b"), "collisions");
}

#[test]
fn unseen_is_said_only_of_worlds_that_nothing_selected_on() {
    let desk = Desk::new();
    let text = desk.ok(&format!(
        "run wall --set world.kinds=koza {SMALL} --set search.generations=1 --out a"
    ));
    desk.ok("run koza --set search.generations=1 --seeds 1..2 --out study");
    for text in [
        text,
        desk.read("a/report.html"),
        desk.read("study/report.html"),
        desk.read("study/seed-1/report.html"),
    ] {
        assert!(!text.contains("unseen"));
        assert!(!text.contains("none of which"));
    }

    let text = desk.ok(&format!("run wall {SMALL} --set search.generations=1"));
    assert_contains(&text, "on unseen test worlds");
}

#[test]
fn compare_and_its_page_agree() {
    let desk = Desk::new();
    let run = "run koza --set search.population=10 --set search.generations=1";
    for (vary, aspect) in [
        ("robot.contact=slide,stop", "robot"),
        ("team.size=1,2", "team"),
        ("task.steps=5,9", "steps"),
    ] {
        desk.ok(&format!("{run} --seeds 1..2 --vary {vary} --out {aspect}"));
        let note = format!("differ in {aspect}.");
        assert!(desk.notes(&format!("compare {aspect}")).contains(&note));
        assert!(desk.read(&format!("{aspect}/report.html")).contains(&note));
    }

    desk.ok(&format!("{run} --vary search.elite=0,1 --out lone"));
    desk.fails("compare lone", 2, "has one run");
    assert!(!desk.read("lone/report.html").contains("Mann-Whitney"));
}

#[test]
fn an_unfinished_or_damaged_run_is_called_so() {
    let desk = Desk::new();
    desk.ok("run koza --set search.generations=2 --out a");
    let mut checkpoint = Checkpoint::decode(desk.read("a/checkpoint").as_bytes()).unwrap();

    desk.write("a/best.lisp", "MF");
    assert_contains(&desk.notes("eval a"), "edited or damaged");

    checkpoint.finished = false;
    desk.write("a/checkpoint", checkpoint.encode());
    assert_contains(&desk.notes("eval a"), "has not finished");

    desk.write("a/checkpoint", "");
    desk.write("a/checkpoint.previous", "");
    assert_contains(&desk.notes("export a --to c --out c"), "is damaged");
}
