//! The ROS 2 package's pure functions, driving our simulator through real message types.

use crate::*;
use evorover::lab::{Compiled, Experiment, Request, Settings, load_program};
use evorover::sim::{Command as RobotCommand, Model, Sensor};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const PROGRAM: &str = "(IFLTE (MIN S00 (MIN S01 S11)) 0.35 TL \
                       (IFLTE S10 0.6 MF (IFLTE HEADING 100.5 (PROGN2 MF FR) MF)))";

/// Replaces a lidar's sectors by their single beams.
fn use_single_beams(settings: &mut Settings) {
    let mut beams = Vec::new();
    for sector in &settings.robot.sensors {
        for angle in sector.ray_angles() {
            beams.push(Sensor {
                name: format!("B{angle}"),
                angle,
                cone: 0.0,
                ..sector.clone()
            });
        }
    }
    settings.robot.sensors = beams;
}

/// The action whose velocity is `speed` metres and `turn_rate` radians a second.
fn action_at(model: &Model, [speed, turn_rate]: [f64; 2]) -> RobotCommand {
    let place = model.actions.iter().position(|action| {
        let seconds = f64::from(model.steps_of(action)) * model.period;
        (action.forward / seconds - speed).abs()
            + (action.turn.to_radians() / seconds - turn_rate).abs()
            < 1e-5
    });
    place.map_or(RobotCommand::Stop, |place| {
        RobotCommand::Action(place as u16)
    })
}

#[test]
fn the_ros_package_drives_the_simulated_robot_along_the_programs_own_path() {
    if !available("python3 -c 'import rosbags'", "the ROS 2 closed loop") {
        return;
    }
    let desk = Desk::new();
    desk.ok(&format!(
        "export '{PROGRAM}' --on sweep --to ros2 --out package"
    ));
    let self_test = "python3 -m compileall -q . && python3 test_controller.py";
    assert!(shell(&desk.path("package"), self_test).contains("passed"));

    let request = Request::new("sweep")
        .set("robot={range_noise=0, motion_noise=0, drift=0}")
        .set("task.steps=1500");
    let sectors = Experiment::load(&request).unwrap();
    let id = sectors.evaluation_cases(Some(1)).unwrap()[0];
    let compiled = Compiled::new(
        load_program(PROGRAM, &sectors).unwrap().team().unwrap(),
        &sectors,
    );
    let expected = sectors
        .case(id)
        .unwrap()
        .run(&sectors, &compiled, 1500, false);
    assert!(expected.gains.len() > 200);

    let mut python = Command::new("python3")
        .arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/cli/ros_bridge.py"
        ))
        .env("PYTHONPATH", desk.path("package"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut answers = BufReader::new(python.stdout.take().unwrap()).lines();
    let lidar = sectors.vary(use_single_beams).unwrap();
    let mut simulation = lidar.case(id).unwrap().simulation(&lidar);
    while !simulation.is_over() {
        let truth = simulation.ground_truth(0);
        writeln!(
            python.stdin.as_mut().unwrap(),
            "[{}, {:?}]",
            truth.pose.heading,
            truth.readings
        )
        .unwrap();
        let twist = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        simulation.step(&[action_at(&lidar.robot.model, twist)]);
    }
    let outcome = simulation.outcome();
    assert_eq!(
        (outcome.last_poses, outcome.gains),
        (expected.last_poses, expected.gains)
    );
    assert!(
        python.wait().unwrap().success(),
        "the checks at the end of the script"
    );
}

#[test]
fn a_scan_from_the_centre_gives_what_sensors_on_the_rim_would_read() {
    if !available("python3 -c ''", "the ROS 2 offsets") {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "e.toml",
        "extends = 'sweep'\n[world]\noutline = [[0, 0], [1, 0], [1, 1], [0, 1]]\n\
         [team]\nstarts = [[0.85, 0.5, 0]]\n\
         [robot]\nmodel = 'thymio'\nrange_noise = 0\ndropout = 0",
    );
    desk.ok("export bounce --on e.toml --to ros2 --out package");
    desk.ok("eval bounce --on e.toml --set task.steps=1 --trace t.json");
    let script = "
import json, math, types
from evorover_controller.driver import readings_from_scan
ranges = [0.15 / math.cos(math.radians(d)) if abs(d) < 80 else math.inf for d in range(-180, 180)]
scan = types.SimpleNamespace(
    angle_min=-math.pi, angle_increment=math.pi / 180, ranges=ranges, range_min=0, range_max=9)
simulated = json.load(open('../t.json'))['robots'][0]['inputs'][0][:7]
assert min(simulated) < 100
assert all(abs(a - b) <= 3 for a, b in zip(readings_from_scan(scan), simulated)), simulated
";
    desk.write("package/check.py", script);
    shell(&desk.path("package"), "python3 check.py");
}
