//! The ROS 2 package's pure functions, driving our simulator through real message types.

use crate::*;
use evorover::lab::{Compiled, Experiment, Request, load_program};
use evorover::sim::{Controller, Decision, Episode, GroundTruth, Watch};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

/// Sends each step's beams to the package as a scan, and takes the motion whose velocity comes back.
struct Bridge {
    python: Child,
    inputs: Vec<i32>,
    reads: Vec<bool>,
    heading: f32,
    velocities: Vec<[f64; 2]>,
}

impl Controller for Bridge {
    fn reads(&self) -> &[bool] {
        &self.reads
    }
    fn inputs(&mut self, _: usize) -> &mut [i32] {
        &mut self.inputs
    }
    fn is_holding(&self, _: usize) -> bool {
        false
    }
    fn repeats(&mut self, _: bool) -> bool {
        false
    }
    fn reveal(&mut self, _: usize, sensed: &GroundTruth) {
        self.heading = sensed.pose.heading;
    }
    fn decide(&mut self, _: usize) -> Decision {
        writeln!(
            self.python.stdin.as_mut().unwrap(),
            "[{}, {:?}]",
            self.heading,
            &self.inputs[..48]
        )
        .unwrap();
        let mut line = String::new();
        BufReader::new(self.python.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let twist: [f64; 2] = serde_json::from_str(&line).unwrap();
        let motion = self
            .velocities
            .iter()
            .position(|known| (known[0] - twist[0]).abs() + (known[1] - twist[1]).abs() < 1e-5);
        Decision {
            motion: motion.map(|i| i as u16),
            new_pass: false,
        }
    }
}

#[test]
fn the_ros_package_drives_the_simulated_robot_along_the_programs_own_path() {
    if !available("python3 -c 'import rosbags'", "the ROS 2 closed loop") {
        return;
    }
    let (desk, program) = (
        Desk::new(),
        "(IFLTE (MIN S00 (MIN S01 S11)) 0.35 TL (IFLTE S10 0.6 MF (IFLTE HEADING 100.5 (PROGN2 MF FR) MF)))",
    );
    desk.ok(&format!(
        "export '{program}' --on sweep --to ros2 --out package"
    ));
    assert!(
        shell(
            &desk.path("package"),
            "python3 -m compileall -q . && python3 test_controller.py"
        )
        .contains("passed")
    );

    let request = [
        "robot.range_noise=0",
        "robot.motion_noise=0",
        "robot.drift=0",
        "task.steps=1500",
    ]
    .into_iter()
    .fold(Request::new("sweep"), Request::set);
    let sectors = Experiment::load(&request).unwrap();
    // The same 48 rays, as the single beams of a lidar.
    let lidar = sectors.vary(|settings| {
        let beams = settings.robot.sensors.iter().flat_map(|sector| {
            sector
                .ray_angles()
                .into_iter()
                .map(move |angle| (sector, angle))
        });
        settings.robot.sensors = beams
            .map(|(sector, angle)| evorover::sim::Sensor {
                name: format!("B{angle}"),
                angle,
                cone: 0.0,
                ..sector.clone()
            })
            .collect();
    });
    let (lidar, id) = (
        lidar.unwrap(),
        sectors.evaluation_cases(Some(1)).unwrap()[0],
    );
    let compiled = Compiled::new(
        load_program(program, &sectors).unwrap().team().unwrap(),
        &sectors,
    );
    let (expected, case) = (
        sectors
            .case(id)
            .unwrap()
            .run(&sectors, &compiled, 1500, false),
        lidar.case(id).unwrap(),
    );

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/ros_bridge.py");
    let python = Command::new("python3")
        .arg(script)
        .env("PYTHONPATH", desk.path("package"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (model, count) = (&lidar.robot.model, lidar.robot.inputs.len());
    let velocities = model.actions.iter().map(|action| {
        [action.forward, action.turn.to_radians()]
            .map(|v| v / f64::from(model.steps_of(action)) / model.period)
    });
    let mut bridge = Bridge {
        python,
        inputs: vec![0; count],
        reads: vec![true; count],
        heading: 0.0,
        velocities: velocities.collect(),
    };
    let episode = Episode {
        world: &case.instance.world,
        course: &case.instance.targets,
        starts: &case.starts,
        steps: 1500,
        seed: case.seed,
        measure_overlap: false,
    };
    let watch: &mut Watch = &mut |_, _, _, _, _| {};
    let outcome = episode.run(lidar.level, &mut bridge as &mut dyn Controller, watch);
    assert!(expected.gains.len() > 200);
    assert_eq!(
        (outcome.last_poses, outcome.gains),
        (expected.last_poses, expected.gains)
    );
    assert!(
        bridge.python.wait().unwrap().success(),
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
        "extends = 'sweep'\n[world]\noutline = [[0, 0], [1, 0], [1, 1], [0, 1]]\n[team]\nstarts = [[0.85, 0.5, 0]]\n\
         [robot]\nmodel = 'thymio'\nrange_noise = 0\ndropout = 0",
    );
    desk.ok("export bounce --on e.toml --to ros2 --out package");
    desk.ok("eval bounce --on e.toml --set task.steps=1 --trace t.json");
    let script = "
import json, math, types
from evorover_controller.driver import readings_from_scan
ranges = [0.15 / math.cos(math.radians(i - 180)) if abs(i - 180) < 80 else math.inf for i in range(360)]
scan = types.SimpleNamespace(angle_min=-math.pi, angle_increment=math.pi / 180, ranges=ranges, range_max=9)
simulated = json.load(open('../t.json'))['robots'][0]['inputs'][0][:7]
assert min(simulated) < 100 and all(abs(a - b) <= 3 for a, b in zip(readings_from_scan(scan), simulated)), simulated
";
    desk.write("package/check.py", script);
    shell(&desk.path("package"), "python3 check.py");
}
