//! The ROS 2 package, driving our simulator through real message types, and through real topics.

use crate::*;
use evorover::lab::{Experiment, Request};
use evorover::sim::{Command as RobotCommand, Velocity};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::ChildStdout;

const STEERING: &str = "(IFLTE HEADING 100.55 (STEER (SUB (MUL 2 NEW) TURN)) (PROGN2 MF FR))";

/// It reads no range, so only the guard keeps it from the walls.
const RECKLESS: &str = "(IFLTE HELD 0 MF (PROGN2 TL TL))";

/// A script that stands between a robot and an exported package.
struct Bridge {
    script: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Bridge {
    fn start(command: &mut Command) -> Self {
        let mut script = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(script.stdout.take().unwrap()).lines();
        Self { script, answers }
    }

    /// With real message types, but no ROS.
    fn without_ros(package: &Path) -> Self {
        let script = format!("{REPOSITORY}/tests/cli/ros_bridge.py");
        Self::start(
            Command::new("python3")
                .args(["-B", &script])
                .env("PYTHONPATH", package),
        )
    }

    /// The metres and radians a second that follow from a pose in metres and degrees, and a scan.
    fn ask(&mut self, pose: [f64; 3], readings: &[i32]) -> [f64; 2] {
        writeln!(
            self.script.stdin.as_mut().unwrap(),
            "[{pose:?}, {readings:?}]"
        )
        .unwrap();
        serde_json::from_str(&self.answers.next().unwrap().unwrap()).unwrap()
    }

    fn finish(mut self) {
        assert!(
            self.script.wait().unwrap().success(),
            "the checks at the end of the script"
        );
    }
}

/// Lets the package drive a simulated TurtleBot that has no guard of its own.
fn assert_drives_safely(mut bridge: Bridge, steps: u32) {
    let request = Request::new("sweep")
        .set("robot.guard=false")
        .set(&format!("task.steps={steps}"));
    let experiment = Experiment::load(&request).unwrap();
    let case = experiment
        .case(experiment.evaluation_cases(Some(1)).unwrap()[0])
        .unwrap();
    let mut simulation = case.simulation(&experiment);

    let mut scans = VecDeque::from([simulation.ground_truth(0).readings]);
    let mut travel = 0.0;
    let mut halts = 0;
    while !simulation.is_over() {
        let truth = simulation.ground_truth(0);
        let pose = [truth.pose.at.x, truth.pose.at.y, truth.pose.heading];
        // Scans come a step late, as the model has it.
        scans.push_back(truth.readings);
        let [speed, turn] = bridge.ask(pose.map(f64::from), &scans.pop_front().unwrap());
        travel += speed * experiment.robot.model.period;
        halts += u32::from(speed == 0.0);
        let velocity = Velocity {
            forward: speed as f32,
            left: 0.0,
            turn: turn.to_degrees() as f32,
        };
        simulation.step(&[RobotCommand::Velocity(velocity)]);
    }
    assert_eq!(simulation.outcome().collisions, 0);
    assert!(
        travel > 0.01 * f64::from(steps) && halts > 5,
        "{travel} m, and {halts} halts"
    );
    bridge.finish();
}

#[test]
fn the_package_gives_the_simulators_commands_from_scans_and_odometry() {
    if !available("python3 -c 'import rosbags'", "the ROS 2 replay") {
        return;
    }
    let desk = Desk::new();
    desk.ok(&format!(
        "export '{STEERING}' --on sweep --to ros2 --out package"
    ));
    let self_test = "python3 -m compileall -q . && python3 test_controller.py";
    assert_contains(&shell(&desk.path("package"), self_test), "passed");

    let mut bridge = Bridge::without_ros(&desk.path("package"));
    for line in desk.read("package/recording.csv").lines() {
        let row: Vec<i32> = line
            .split(',')
            .map(|value| value.parse().unwrap())
            .collect();
        let [.., x, y, heading, _bumper, _action, speed, _left, turn] = row[..] else {
            panic!("{line}");
        };
        // The odometry's own frame need not start at the robot. This one is a quarter turn off.
        let pose = [
            3.0 - f64::from(y) / 1000.0,
            f64::from(x) / 1000.0 - 7.0,
            f64::from(heading) / 10.0 + 90.0,
        ];
        let [metres, radians] = bridge.ask(pose, &row[..12]);
        let command =
            [1000.0 * metres, 10.0 * radians.to_degrees()].map(|part| part.round() as i32);
        assert_eq!(command, [speed, turn], "{line}");
    }
    bridge.finish();
}

#[test]
fn the_packages_own_guard_keeps_a_simulated_robot_from_the_walls() {
    if available("python3 -c 'import rosbags'", "the ROS 2 closed loop") {
        let desk = Desk::new();
        desk.ok(&format!(
            "export '{RECKLESS}' --on sweep --to ros2 --out package"
        ));
        assert_drives_safely(Bridge::without_ros(&desk.path("package")), 1500);
    }
}

/// `EVOROVER_ROS_PYTHON` names a Python that has `rclpy`, as `benches/ros-node` arranges.
#[test]
fn the_node_builds_with_colcon_and_drives_through_real_topics() {
    let Some(python) = std::env::var_os("EVOROVER_ROS_PYTHON") else {
        return;
    };
    let desk = Desk::new();
    desk.ok(&format!(
        "export '{RECKLESS}' --on sweep --to ros2 --out src/one"
    ));
    desk.ok("export '(TEAM MF TL)' --on sweep --set team.size=2 --to ros2 --out src/team");
    assert_eq!(
        shell(desk.root(), "colcon build")
            .matches("Finished <<<")
            .count(),
        3
    );

    // DDS announces itself on every network that it finds.
    let script =
        format!(". install/setup.sh; exec \"$0\" -B '{REPOSITORY}/tests/cli/ros_topics.py'");
    let mut command = with_only_loopback(&script);
    assert_drives_safely(
        Bridge::start(command.arg(python).current_dir(desk.root())),
        600,
    );
}

#[test]
fn a_teams_packages_have_distinct_names() {
    let desk = Desk::new();
    desk.ok("export '(TEAM MF TL)' --on sweep --set team.size=2 --to ros2 --out team");
    for number in [1, 2] {
        let name = format!("<name>evorover_controller_{number}</name>");
        assert_contains(
            &desk.read(&format!("team/robot-{number}/package.xml")),
            &name,
        );
    }
    assert_contains(
        &shell(&desk.path("team/robot-2"), "python3 test_controller.py"),
        "passed",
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
