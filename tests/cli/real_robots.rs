//! Real robots obey physics: their limits, their guard, their odometry and their sensors' faults.

use crate::{Desk, assert_contains, list, number};
use evorover_gp::{Limits, Method};
use evorover_lab::{Detail, Experiment, Policy, ROBOTS, Request, Trace};
use evorover_sim::{Model, Pose, direction};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::Value;
use std::path::PathBuf;

/// Traces of random programs, which mix named actions, `DRIVE` and `STEER`.
fn random_traces(request: Request, count: usize) -> (Model, Vec<Trace>) {
    let experiment = Experiment::load(&request.set("team.size=1").set("task.steps=600")).unwrap();
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut traces = Vec::new();
    for id in experiment.evaluation_cases(Some(count)).unwrap() {
        let tree = experiment
            .primitives
            .tree(Method::Grow, Limits { depth: 5, size: 60 }, rng);
        let case = experiment.case(id).unwrap();
        traces.push(Trace::record(
            &experiment,
            case,
            &Policy::Trees(vec![tree]),
            Detail::ALL,
        ));
    }
    (experiment.settings.robot, traces)
}

/// The speed along the arc between two poses, and the turn rate. Backward is negative on wheels.
fn velocity(model: &Model, [from, to]: [Pose; 2]) -> [f64; 2] {
    let turn = f64::from(to.heading - from.heading + 540.0) % 360.0 - 180.0;
    let half = (turn / 2.0).to_radians();
    let chord = to.at - from.at;
    let arc = f64::from(chord.length())
        * if half.abs() < 1e-6 {
            1.0
        } else {
            half / f64::from(direction(turn / 2.0).y)
        };
    let is_backward = !model.can_sidestep() && chord.dot(direction(from.heading.into())) < 0.0;
    [if is_backward { -arc } else { arc }, turn].map(|amount| amount / model.period)
}

#[test]
fn no_real_model_passes_its_limits_under_random_programs() {
    // Poses are in single precision.
    const SLACK: f64 = 1.01;
    for robot in ROBOTS
        .iter()
        .filter(|robot| !["koza", "ito"].contains(&robot.name))
    {
        let request = Request {
            robot: Some(robot.name.into()),
            ..Request::new("sweep")
        };
        let (model, traces) = random_traces(request, 20);
        let mut fastest: f64 = 0.0;
        for trace in traces {
            let poses = trace.poses[0].array_windows();
            let velocities: Vec<[f64; 2]> = poses.map(|&pair| velocity(&model, pair)).collect();
            for &[[last_speed, last_turn], [speed, turn]] in velocities.array_windows() {
                let within = |value: f64, limit: Option<f64>| {
                    value.abs() <= SLACK * limit.unwrap_or(f64::MAX)
                };
                let outer_wheel = model
                    .wheels()
                    .map_or(0.0, |wheels| wheels.outer_speed(speed, turn));
                let was_blocked = trace.outcome.collisions > 0 && speed == 0.0;
                assert!(
                    within(speed, model.max_speed)
                        && within(turn, model.max_turn_rate)
                        && within(outer_wheel, model.max_wheel_speed)
                        && (was_blocked
                            || within((speed - last_speed) / model.period, model.max_acceleration))
                        && within(
                            (turn - last_turn) / model.period,
                            model.max_turn_acceleration
                        ),
                    "{}: from {last_speed}, {last_turn} to {speed}, {turn}",
                    robot.name
                );
                fastest = fastest.max(speed);
            }
        }
        assert!(fastest > 0.95 * model.top_speed(), "{}", robot.name);
    }
}

fn blocked_share(request: Request) -> f64 {
    let (_, traces) = random_traces(request, 100);
    let collisions: u64 = traces.iter().map(|trace| trace.outcome.collisions).sum();
    collisions as f64 / (600.0 * traces.len() as f64)
}

#[test]
fn the_guard_keeps_random_programs_off_the_walls() {
    let homes = Request::new("sweep").set("world.kinds=home");
    assert!(blocked_share(homes.clone()) < 0.001);
    assert!(blocked_share(homes.set("robot.guard=false")) > 0.02);
}

#[test]
#[ignore = "needs EVOROVER_MAPS"]
fn the_guard_keeps_random_programs_off_the_walls_of_a_real_house() {
    let folder = PathBuf::from(std::env::var_os("EVOROVER_MAPS").unwrap());
    let maps = vec![folder.join("aws/small_house/map.yaml")];
    let share = blocked_share(Request {
        maps,
        ..Request::new("sweep")
    });
    println!("blocked in {:.4}% of steps", 100.0 * share);
    assert!(share < 0.001);
}

/// One robot's trace in a 6 x 4 m room. `more` is added to the experiment's `[world]`.
pub fn trace_in_room(program: &str, start: [f64; 3], more: &str, options: &str) -> Value {
    let desk = Desk::new();
    desk.write(
        "room.toml",
        format!(
            "extends = 'sweep'\n[task]\nsteps = 150\n[team]\nstarts = [{start:?}]\n\
             [world]\noutline = [[0, 0], [6, 0], [6, 4], [0, 4]]\n{more}"
        ),
    );
    desk.ok(&format!(
        "eval '{program}' --on room.toml --episodes 1 --trace t.json {options}"
    ));
    desk.read_json("t.json")["robots"][0].take()
}

/// One part of each step's entry in a trace.
pub fn column(trace: &Value, key: &str, part: usize) -> Vec<f64> {
    list(&trace[key])
        .iter()
        .map(|entry| number(&entry[part]))
        .collect()
}

#[test]
fn a_guarded_turtlebot_passes_a_narrow_door_and_stops_short_of_the_wall() {
    let jambs = "obstacles = [[[3, 0], [3.15, 0], [3.15, 1.8], [3, 1.8]], [[3, 2.2], [3.15, 2.2], [3.15, 4], [3, 4]]]";
    let trace = trace_in_room("(DRIVE 9 0)", [2.0, 2.0, 0.0], jambs, "");
    let gap = 6.0 - 0.124 - column(&trace, "poses", 0)[150];
    assert!((0.002..0.05).contains(&gap), "{gap}");
    let speeds = column(&trace, "commands", 0);
    assert_eq!(speeds[0], 0.211);
    assert!(speeds[130..].iter().sum::<f64>() < 0.1, "{speeds:?}");
}

#[test]
fn a_wall_inside_the_blind_zone_reads_as_near() {
    let trace = trace_in_room("MF", [5.874, 2.0, 0.0], "", "--set robot.range_noise=0");
    assert!(
        column(&trace, "ranges", 0)
            .iter()
            .all(|&range| range == 0.16)
    );
    assert!(
        column(&trace, "commands", 0)
            .iter()
            .all(|&speed| speed == 0.0)
    );
}

#[test]
fn a_thin_leg_is_seen_from_half_a_metre_at_every_bearing() {
    let leg = "obstacles = [[[3.5, 1.985], [3.53, 1.985], [3.53, 2.015], [3.5, 2.015]]]";
    let trace = trace_in_room("(DRIVE 0 13)", [3.0, 2.0, 0.0], leg, "");
    for ranges in list(&trace["ranges"]) {
        assert!(
            list(ranges).iter().any(|range| number(range) < 0.58),
            "{ranges}"
        );
    }
}

#[test]
fn a_continuous_cone_reads_what_very_many_rays_would() {
    let clutter =
        "obstacles = [[[4, 1], [4.6, 1.3], [4.1, 2.2]], [[1, 2.5], [2.2, 2.9], [1.4, 3.4]]]";
    let ranges = |kind: &str| {
        let sensor = format!(
            "--set 'robot.sensors=[{{name=\"S\",angle=0,cone=50,{kind}}}]' --set robot.range_noise=0"
        );
        column(
            &trace_in_room("(DRIVE 0 13)", [3.0, 2.0, 0.0], clutter, &sensor),
            "ranges",
            0,
        )
    };
    for (exact, sampled) in ranges("continuous=true")
        .into_iter()
        .zip(ranges("rays=360"))
    {
        assert!(
            (-0.0011..0.02).contains(&(sampled - exact)),
            "{exact} {sampled}"
        );
    }
}

#[test]
fn a_slower_built_in_robot_keeps_its_actions() {
    Desk::new().ok("eval FL --on sweep --set robot.max_speed=0.05 --set task.steps=9 --episodes 1");
}

#[test]
fn odometry_starts_at_zero_and_drifts() {
    let error_at = |drift: f64| {
        let options = format!("--set robot.drift={drift}");
        let trace = trace_in_room("MF", [5.0, 3.0, 200.0], "", &options);
        assert_eq!(trace["odometry"][0], serde_json::json!([0.0, 0.0, 0.0]));
        assert!(column(&trace, "odometry", 0)[100] > 3.0);
        column(&trace, "odometry", 2)[100] - (column(&trace, "poses", 2)[100] - 200.0)
    };
    assert!(error_at(0.0).abs() < 0.1);
    assert!(error_at(5.0).abs() > 0.5);
}

#[test]
fn a_bumper_tells_its_sides_apart() {
    let program = "(IFLTE BUMP 0 MF (DRIVE 0 (SUB BUMP_RIGHT (MUL 2 BUMP_LEFT))))";
    let first_turn = |heading: f64| {
        let trace = trace_in_room(program, [5.0, 2.0, heading], "", "--robot vacuum");
        column(&trace, "commands", 1)
            .into_iter()
            .find(|&turn| turn != 0.0)
    };
    assert_eq!(
        [45.0, -45.0, 0.0].map(first_turn),
        [Some(1.0), Some(-2.0), Some(-1.0)]
    );
}

#[test]
fn sonars_are_read_in_turn_and_a_ranger_sometimes_reads_short() {
    let trace = trace_in_room("TL", [3.0, 2.0, 0.0], "", "--robot sonar-car");
    let front = column(&trace, "ranges", 1);
    let changes = front
        .array_windows()
        .filter(|[before, after]| before != after)
        .count();
    assert!((40..=50).contains(&changes), "{changes}");

    let trace = trace_in_room(
        "0",
        [0.5, 2.0, 0.0],
        "",
        "--robot crazyflie --set task.steps=5000 --set 'world.outline=[[0,0],[9,0],[9,4],[0,4]]'",
    );
    let short = column(&trace, "ranges", 0)
        .into_iter()
        .filter(|&range| range < 4.0)
        .count();
    assert!((1..40).contains(&short), "{short}");
}

#[test]
fn an_action_that_is_too_fast_is_scaled_along_its_curve() {
    let desk = Desk::new();
    assert_contains(&desk.ok("new r.toml --from-robot turtlebot3"), "scaled");
    desk.write(
        "r.toml",
        desk.read("r.toml")
            .replace("forward = 0.056, turn = 20", "forward = 0.084, turn = 30"),
    );
    let notes = desk
        .notes("eval FL --on sweep --robot r.toml --set task.steps=2 --episodes 1 --trace t.json");
    assert_contains(
        &notes,
        "`FL` is too fast for the wheels, so it is scaled to 67%",
    );
    let trace = &desk.read_json("t.json")["robots"][0];
    assert_eq!(column(trace, "commands", 1)[0], 50.3);
}

#[test]
fn stress_strains_a_real_robot_and_only_training_varies_it() {
    let table = Desk::new().ok("eval MF --on sweep --set task.steps=20 --episodes 2 --stress");
    for name in ["more lag", "slower", "faster", "wheel slip", "more drift"] {
        assert_contains(&table, name);
    }

    let experiment = Experiment::load(&Request::new("mow")).unwrap();
    let speed_in = |purpose| {
        experiment
            .case(experiment.case_ids(purpose, 0, 0, 1)[0])
            .unwrap()
            .mismatch
            .speed
    };
    assert_ne!(speed_in(evorover_lab::Purpose::Training), 1.0);
    assert_eq!(speed_in(evorover_lab::Purpose::Test), 1.0);
}

#[test]
fn a_robots_own_names_win_over_those_of_steering() {
    let desk = Desk::new();
    desk.write(
        "r.toml",
        "radius = 0.1\nmax_speed = 1\nsensors = [{ name = 'RANGE', angle = 0 }, { name = 'HELD', angle = 90 }]\n\
         actions = [{ name = 'DRIVE', forward = 0.1 }, { name = 'STEER', turn = 20 }, { name = 'ADD', turn = -20 }]",
    );
    desk.ok("eval '(IFLTE RANGE HELD STEER (PROGN2 DRIVE ADD))' --on explore --robot r.toml --episodes 1 --set task.steps=9");
    desk.ok(&format!(
        "run explore --robot r.toml --set search.generations=2 {}",
        crate::SMALL
    ));
}
