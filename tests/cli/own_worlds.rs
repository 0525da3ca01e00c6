use crate::*;
use evorover::lab::{Experiment, Policy, Request, load_program};
use evorover::sim::{DVec2, GroundTruth, Segment};
use parry2d::math::{Pose, Vector};
use parry2d::query::{PointQuery, Ray, RayCast};

#[test]
fn every_task_runs_on_every_world_with_every_robot() {
    let desk = Desk::new();
    for robot in ["koza", "ito", "crazyflie", "turtlebot3", "epuck", "thymio"] {
        for task in ["wall-following", "mapping", "sweep"] {
            let worlds = "--set world.kinds=[koza,irregular,maze,room,hall,office]";
            let eval = desk.json(&format!("eval baselines frontier --on explore --robot {robot} --set task.kind={task} {worlds} --set task.steps=60 --episodes 1"));
            assert_eq!(list(&eval["results"]).len(), 6);
            assert!(
                list(&eval["results"])
                    .iter()
                    .all(|result| list(&result["episodes"]).len() == 6
                        && number(&result["mean"]) > 0.0),
                "{robot} {task}"
            );
        }
    }
}

#[test]
fn the_baselines_are_strong() {
    let desk = Desk::new();
    assert!(
        desk.means("eval wall-follower --on ito --set world.kinds=maze --episodes 30")[0] >= 0.78
    );
    assert!(desk.means("eval frontier --on ito --set world.kinds=maze --episodes 4")[0] >= 0.95);
    assert_eq!(desk.means("eval mataric --on koza"), [1.0]);
}

#[test]
fn map_describes_a_plan_and_draws_it() {
    let desk = Desk::new();
    desk.write("a.map", ROOM_MAP);
    let map = desk.json("map a.map --robot turtlebot3 --image a.png");
    assert_eq!(
        (
            number(&map["arena_area"]),
            &map["cells"]["free"],
            &map["walls"]
        ),
        (7.0, &7.into(), &8.into())
    );
    assert!(
        number(&map["reachable"]) > 0.95
            && std::fs::read(desk.path("a.png"))
                .unwrap()
                .starts_with(b"\x89PNG")
    );
    desk.fails(
        "map a.map --resolution 0.05 --robot turtlebot3",
        2,
        "fits nowhere",
    );
    desk.write(
        "own.toml",
        "extends = 'sweep'\n[world]\noutline = [[0,0],[4,0],[4,3],[0,3]]\nobstacles = [[[1,1],[2,1],[2,2],[1,2]]]",
    );
    assert!((number(&desk.json("map own.toml")["arena_area"]) - 11.0).abs() < 1e-6);
}

#[test]
fn poses_are_given_and_got_in_the_maps_frame() {
    let desk = Desk::new();
    desk.write(
        "plans/m.pgm",
        format!(
            "P2 6 6 255\n{}",
            (0..36)
                .map(|i| if i % 6 == 0 { "0 " } else { "254 " })
                .collect::<String>()
        ),
    );
    desk.write(
        "plans/m.yaml",
        "image: m.pgm\nresolution: 1\norigin: [100, 50, 1.5707963]\noccupied_thresh: 0.65\nfree_thresh: 0.2",
    );
    desk.write("plans/e.toml", "extends = 'explore'\n[world]\nmaps = ['m.yaml']\n[robot]\nmodel = 'crazyflie'\nrange_noise = 0\n[team]\nsize = 1\nstarts = [[97, 53, 270]]");
    assert_eq!(
        desk.json("eval TL --on plans/e.toml --episodes 1 --trace t.json")["results"][0]["episodes"]
            [0]["world"],
        "m.yaml"
    );
    let robot = &serde_json::from_str::<Value>(&desk.read("t.json")).unwrap()["robots"][0];
    assert!(
        list(&robot["poses"][0])
            .iter()
            .zip([97.0, 53.0, 270.0])
            .all(|(found, given)| (number(found) - given).abs() < 1e-3)
    );
    assert_eq!(robot["ranges"][0][0], 2.0);
}

#[test]
fn a_robot_file_is_the_robot_that_it_copies_and_can_be_edited() {
    let desk = Desk::new();
    desk.ok("new mine.toml --from-robot turtlebot3");
    let mean = |robot: &str| {
        desk.means(&format!(
            "eval '(IFLTE S00 0.4 TL MF)' --on sweep --episodes 2 --robot {robot}"
        ))
    };
    assert_eq!(mean("mine.toml"), mean("turtlebot3"));
    desk.write(
        "mine.toml",
        desk.read("mine.toml")
            .replace("radius = 0.11", "radius = -1"),
    );
    desk.fails(
        "eval bounce --on sweep --robot mine.toml",
        2,
        "mine.toml:4: `robot.radius`",
    );
}

#[test]
fn the_map_that_robots_built_reads_back_as_their_room() {
    let desk = Desk::new();
    desk.write("a.map", ROOM_MAP);
    desk.ok("eval bounce --on explore --robot turtlebot3 --set team.size=1 --map a.map --episodes 1 --save-map built.yaml --image a.gif");
    assert!((number(&desk.json("map built.yaml")["arena_area"]) - 7.0).abs() < 1.5);
    assert!(
        std::fs::read(desk.path("a.gif"))
            .unwrap()
            .starts_with(b"GIF89a")
    );
}

#[test]
#[ignore = "needs EVOROVER_MAPS"]
fn a_million_steps_on_real_maps_break_no_wall_and_no_body() {
    let folder = PathBuf::from(std::env::var_os("EVOROVER_MAPS").unwrap());
    for map in [
        "willow/willow-2010-02-18-0.10.yaml",
        "slam/building_31.yaml",
        "movingai/random-32-32-20.map",
    ] {
        let request = Request {
            robot: Some("crazyflie".into()),
            maps: vec![folder.join(map)],
            ..Request::new("explore")
        };
        let sensors = "robot.sensors=[{name='FRONT',angle=0},{name='SIDE',angle=45}]";
        let settings = [
            "team.size=50",
            "task.steps=20000",
            "robot.contact=slide",
            "robot.range_noise=0",
            "robot.dropout=0",
            "robot.position_noise=0",
            sensors,
        ];
        let experiment =
            Experiment::load(&settings.into_iter().fold(request, Request::set)).unwrap();
        let case = experiment
            .case(experiment.evaluation_cases(Some(1)).unwrap()[0])
            .unwrap();
        let point = |p: evorover::sim::Vec2| Vector::new(p.x, p.y);
        let ends: Vec<Vector> = case
            .instance
            .world
            .walls
            .iter()
            .flat_map(|wall| [point(wall.a), point(wall.b)])
            .collect();
        let walls = parry2d::shape::Polyline::new(
            ends.clone(),
            Some(
                (0..ends.len() as u32 / 2)
                    .map(|i| [2 * i, 2 * i + 1])
                    .collect(),
            ),
        );
        let mut earlier: Vec<Vector> = Vec::new();
        let mut watch = |_, robot: usize, sensed: &GroundTruth, _: &[i32], _| {
            let at = point(sensed.pose.at);
            earlier.truncate(robot);
            assert!(
                walls.distance_to_point(&Pose::IDENTITY, at, false) >= 0.07,
                "{map}: {at} is in a wall"
            );
            assert!(
                earlier.iter().all(|other| other.distance(at) >= 0.14),
                "{map}: {at} is in a robot"
            );
            earlier.push(at);
            for &end in &sensed.points {
                // parry2d only finds the suspects: it takes some nearly parallel walls for hits.
                let (toward, length) = (point(end) - at).normalize_and_length();
                let suspect = walls
                    .cast_local_ray(&Ray::new(at, toward), length - 0.002, false)
                    .is_some();
                let (from, to) = (sensed.pose.at.as_dvec2(), end.as_dvec2());
                let through = |wall: &Segment| {
                    let (a, b) = (wall.a.as_dvec2(), wall.b.as_dvec2());
                    let side = |p: DVec2, q: DVec2, r: DVec2| (q - p).normalize().perp_dot(r - p);
                    side(from, to, a) * side(from, to, b) <= 0.0
                        && side(a, b, from) > 0.0
                        && side(a, b, to) < -2e-4
                };
                assert!(
                    length < 100.0 && !(suspect && case.instance.world.walls.iter().any(through)),
                    "{map}: the ray from {at} to {end} passed a wall"
                );
            }
        };
        let pushy: Policy =
            load_program("(IFLTE RAND 0.05 (IFLTE RAND 0.02 TL FR) MF)", &experiment)
                .unwrap()
                .policy;
        let outcome = case.watch(&experiment, &pushy, &mut watch, &mut |_, _| {});
        assert!(outcome.robot_steps == 1_000_000 && outcome.collisions > 100_000);
    }
}

#[test]
fn another_robot_on_a_run_folder_brings_its_own_defaults() {
    let desk = Desk::new();
    desk.ok("run sweep --set search.population=2 --set search.generations=1 --set search.validation=0 --out a");
    for robot in ["crazyflie", "epuck"] {
        let mean = |on: &str| {
            desk.means(&format!(
                "eval bounce --on {on} --robot {robot} --episodes 1"
            ))
        };
        assert_eq!(mean("a"), mean("sweep"));
    }
}

#[test]
fn a_unit_is_never_taken_for_metres_against_its_name_or_size() {
    let desk = Desk::new();
    let rest = "radius = 10\nsensors = [{ name = 'S', angle = 0 }]\nactions = [{ name = 'GO', forward = 5 }]";
    desk.write("named.toml", format!("unit_name = 'CM'\n{rest}"));
    desk.write("sized.toml", format!("unit = 0.01\n{rest}"));
    desk.write("p.lisp", "(IFLTE 30 S GO 0)");
    desk.fails(
        "show p.lisp --on explore --robot named.toml",
        2,
        "named.toml:1: `unit_name` only labels",
    );
    assert!(
        desk.ok("show p.lisp --on explore --robot sized.toml --as rules")
            .contains("30 cm")
    );
}
