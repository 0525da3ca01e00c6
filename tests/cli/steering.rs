//! `STEER`, its memory, the references that it is judged against, and its rules.

use crate::real_robots::{column, trace_in_room};
use crate::{Desk, SMALL, assert_contains, number};

#[test]
fn steer_turns_toward_the_best_direction_that_the_body_can_take() {
    let first_command = |score: &str, x: f64| {
        let trace = trace_in_room(&format!("(STEER {score})"), [x, 2.0, 0.0], "", "");
        [0, 1].map(|part| column(&trace, "commands", part)[0])
    };
    assert_eq!(first_command("(SUB 0 TURN)", 3.0), [0.211, 0.0]);
    assert!(first_command("(MIN ANGLE 0.1)", 3.0)[1] > 0.0);
    assert!(first_command("(MIN (SUB 0 ANGLE) 0.1)", 3.0)[1] < 0.0);
    assert_ne!(first_command("(SUB 0 TURN)", 5.85)[1], 0.0);
}

#[test]
fn memory_sweeps_far_more_than_the_same_steering_without() {
    let desk = Desk::new();
    let programs = "'(STEER (SUB NEW (MUL 0.5 TURN)))' '(STEER (SUB 0 TURN))'";
    let means = desk.means(&format!("eval {programs} --on mow --episodes 6"));
    assert!(means[0] > 0.75 && means[0] > means[1] + 0.15, "{means:?}");
}

#[test]
fn the_planners_beat_bouncing() {
    let desk = Desk::new();
    let means = desk.means("eval bounce frontier lanes --on mow --episodes 3");
    assert!(
        means[1] > means[0] + 0.1 && means[2] > means[0] + 0.1,
        "{means:?}"
    );
    desk.fails("eval lanes --on explore", 2, "needs the task `sweep`");

    desk.write("room.toml", "extends = 'explore'\n[team]\nsize = 1\n[world]\noutline = [[0, 0], [7, 0], [7, 4], [0, 4]]");
    assert!(desk.means("eval frontier --on room.toml --robot crazyflie --episodes 4")[0] > 0.97);
}

#[test]
fn a_sweep_lasts_in_proportion_to_its_floor_unless_steps_are_given() {
    let desk = Desk::new();
    desk.write(
        "room.toml",
        "extends = 'sweep'\n[world]\noutline = [[0, 0], [10, 0], [10, 5], [0, 5]]",
    );
    let episode = |options: &str| {
        let mut eval = desk.json(&format!("eval MF --on room.toml --episodes 1 {options}"));
        eval["results"][0]["episodes"][0].take()
    };
    let least = 50.0 / (0.34 * 0.211 * 0.2);
    assert!((number(&episode("")["steps"]) / least - 1.5).abs() < 0.05);
    assert!((number(&episode("")["least_time_to_90"]) / least - 0.9).abs() < 0.03);
    assert_eq!(episode("--set task.steps=77")["steps"], 77);
}

#[test]
fn a_champions_rules_read_back_to_the_same_score() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run mow --out run --set search.generations=4 {SMALL}"
    ));
    let rules = desk.ok("show run --as rules");
    assert_contains(&rules, "head where");
    desk.write("edited.txt", rules);
    let means = desk.means("eval run edited.txt --episodes 3");
    assert_eq!(means[0], means[1]);
}
