//! Users' own maps and robots.

use crate::*;
use evorover::lab::{Experiment, Request, load_program};
use evorover::sim::{DVec2, Segment, Vec2, World};
use parry2d::math::{Pose, Vector};
use parry2d::query::{PointQuery, Ray, RayCast};
use parry2d::shape::Polyline;

#[test]
fn every_task_runs_on_every_world_with_every_robot() {
    let desk = Desk::new();
    let worlds = "--set world.kinds=[koza,irregular,maze,room,hall,office,home,field]";
    for robot in evorover::lab::ROBOTS.iter().map(|robot| robot.name) {
        for task in ["wall-following", "mapping", "sweep"] {
            let eval = desk.json(&format!(
                "eval baselines frontier --on explore --robot {robot} --set task.kind={task} \
                 {worlds} --set task.steps=60 --episodes 1"
            ));
            let is_real = !["koza", "ito"].contains(&robot);
            assert_eq!(list(&eval["results"]).len(), if is_real { 8 } else { 6 });
            for result in list(&eval["results"]) {
                assert_eq!(list(&result["episodes"]).len(), 8);
                // In so few steps, a robot that sees only a few centimetres may meet no wall.
                let may_miss = task != "sweep" && ["vacuum", "epuck", "thymio"].contains(&robot);
                assert!(may_miss || number(&result["mean"]) > 0.0, "{robot} {task}");
            }
        }
    }
}

#[test]
fn the_papers_baselines_are_strong() {
    let desk = Desk::new();
    let mazes = "--on ito --set world.kinds=maze";
    assert!(desk.means(&format!("eval wall-follower {mazes} --episodes 30"))[0] >= 0.78);
    assert!(desk.means(&format!("eval frontier {mazes} --episodes 4"))[0] >= 0.95);
    assert_eq!(desk.means("eval mataric --on koza"), [1.0]);
}

/// A baseline that got stuck, crashed or circled would score about as little as driving straight.
#[test]
fn real_robots_baselines_cover_a_furnished_room() {
    let desk = Desk::new();
    for (robot, side) in [
        ("turtlebot3", 5.0),
        ("crazyflie", 5.0),
        ("epuck", 0.8),
        ("thymio", 1.4),
    ] {
        let square = |low: f64, high: f64| {
            let corners = [[low, low], [high, low], [high, high], [low, high]];
            format!("{:?}", corners.map(|corner| corner.map(|part| part * side)))
        };
        let room = format!(
            "[world]\noutline = {}\nobstacles = [{}]",
            square(0.0, 1.0),
            square(0.4, 0.6)
        );
        desk.write(
            "room.toml",
            format!("extends = 'explore'\n[team]\nsize = 1\n{room}"),
        );
        let means = desk.means(&format!(
            "eval MF bounce random-walk --on room.toml --robot {robot}"
        ));
        let [straight, bounce, random_walk] = means[..] else {
            panic!("{means:?}")
        };
        assert!(
            bounce.min(random_walk) > 0.6f64.max(straight + 0.25),
            "{robot}: {means:?}"
        );
    }
}

#[test]
fn map_describes_a_plan_and_draws_it() {
    let desk = Desk::new();
    desk.write("a.map", ROOM_MAP);
    let map = desk.json("map a.map --robot turtlebot3 --image a.png");
    assert_eq!(map["arena_area"], 7.0);
    assert_eq!(map["cells"]["free"], 7);
    assert_eq!(map["walls"], 8);
    assert!(number(&map["reachable"]) > 0.95);
    assert!(
        std::fs::read(desk.path("a.png"))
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
        "extends = 'sweep'\n[world]\noutline = [[0,0],[4,0],[4,3],[0,3]]\n\
         obstacles = [[[1,1],[2,1],[2,2],[1,2]]]",
    );
    assert!((number(&desk.json("map own.toml")["arena_area"]) - 11.0).abs() < 1e-6);
}

#[test]
fn poses_are_given_and_got_in_the_maps_frame() {
    let desk = Desk::new();
    desk.write(
        "plans/m.pgm",
        format!("P2 6 6 255\n{}", "0 254 254 254 254 254 ".repeat(6)),
    );
    desk.write(
        "plans/m.yaml",
        "image: m.pgm\nresolution: 1\norigin: [100, 50, 1.5707963]\n\
         occupied_thresh: 0.65\nfree_thresh: 0.2",
    );
    desk.write(
        "plans/e.toml",
        "extends = 'explore'\n[world]\nmaps = ['m.yaml']\n\
         [robot]\nmodel = 'crazyflie'\nrange_noise = 0\n[team]\nsize = 1\nstarts = [[97, 53, 270]]",
    );
    let eval = desk.json("eval TL --on plans/e.toml --episodes 1 --trace t.json");
    assert_eq!(eval["results"][0]["episodes"][0]["world"], "m.yaml");

    let trace: Value = serde_json::from_str(&desk.read("t.json")).unwrap();
    let robot = &trace["robots"][0];
    for (found, given) in list(&robot["poses"][0]).iter().zip([97.0, 53.0, 270.0]) {
        assert!((number(found) - given).abs() < 1e-3);
    }
    assert_eq!(robot["ranges"][0][0], 2.0);
}

#[test]
fn a_robot_file_is_the_robot_that_it_copies_and_can_be_edited() {
    let desk = Desk::new();
    desk.ok("new mine.toml --from-robot turtlebot3");
    let eval = "eval '(IFLTE S00 0.4 TL MF)' --on sweep --episodes 2";
    assert_eq!(
        desk.means(&format!("{eval} --robot mine.toml")),
        desk.means(&format!("{eval} --robot turtlebot3"))
    );

    let text = desk.read("mine.toml");
    let line = 1 + text
        .lines()
        .position(|line| line.starts_with("radius"))
        .unwrap();
    desk.write("mine.toml", text.replacen("\nradius = ", "\nradius = -", 1));
    desk.fails(
        "eval bounce --on sweep --robot mine.toml",
        2,
        &format!("mine.toml:{line}: `robot.radius`"),
    );
}

#[test]
fn the_map_that_robots_built_reads_back_as_their_room() {
    let desk = Desk::new();
    desk.write("a.map", ROOM_MAP);
    desk.ok(
        "eval bounce --on explore --robot turtlebot3 --set team.size=1 --map a.map \
             --episodes 1 --save-map built.yaml --image a.gif",
    );
    assert!((number(&desk.json("map built.yaml")["arena_area"]) - 7.0).abs() < 1.5);
    assert!(
        std::fs::read(desk.path("a.gif"))
            .unwrap()
            .starts_with(b"GIF89a")
    );
}

#[test]
fn another_robot_on_a_run_folder_brings_its_own_defaults() {
    let desk = Desk::new();
    desk.ok(
        "run sweep --set search.population=2 --set search.generations=1 \
             --set search.validation=0 --out a",
    );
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
    let rest = "radius = 10\nsensors = [{ name = 'S', angle = 0 }]\n\
                actions = [{ name = 'GO', forward = 5 }]";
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

fn vector(point: Vec2) -> Vector {
    Vector::new(point.x, point.y)
}

fn polyline(world: &World) -> Polyline {
    let ends = world
        .walls
        .iter()
        .flat_map(|wall| [vector(wall.a), vector(wall.b)])
        .collect();
    let pairs = (0..world.walls.len() as u32)
        .map(|wall| [2 * wall, 2 * wall + 1])
        .collect();
    Polyline::new(ends, Some(pairs))
}

/// Whether a ray enters a wall from its free side, and ends well behind it.
fn passes_through(wall: &Segment, from: Vec2, to: Vec2) -> bool {
    let [a, b, from, to] = [wall.a, wall.b, from, to].map(|point| point.as_dvec2());
    let side =
        |start: DVec2, end: DVec2, point: DVec2| (end - start).normalize().perp_dot(point - start);
    side(from, to, a) * side(from, to, b) <= 0.0 && side(a, b, from) > 0.0 && side(a, b, to) < -2e-4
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
        }
        .set("team.size=50")
        .set("task.steps=20000")
        .set("robot={contact='slide', guard=false, range_noise=0, dropout=0, position_noise=0}")
        .set("robot.sensors=[{name='FRONT',angle=0},{name='SIDE',angle=45}]");
        check_a_million_steps(&Experiment::load(&request).unwrap());
    }
}

fn check_a_million_steps(experiment: &Experiment) {
    let case = experiment
        .case(experiment.evaluation_cases(Some(1)).unwrap()[0])
        .unwrap();
    let world = &case.instance.world;
    let walls = polyline(world);
    let pushy = load_program("(IFLTE RAND 0.05 (IFLTE RAND 0.02 TL FR) MF)", experiment).unwrap();

    let mut earlier_robots: Vec<Vec2> = Vec::new();
    let outcome = case.watch(experiment, &pushy.policy, &mut |record| {
        let centre = record.truth.pose.at;
        earlier_robots.truncate(record.robot);
        assert!(walls.distance_to_point(&Pose::IDENTITY, vector(centre), false) >= 0.07);
        assert!(
            earlier_robots
                .iter()
                .all(|other| other.distance(centre) >= 0.14)
        );
        earlier_robots.push(centre);

        for &end in &record.truth.points {
            let (toward, length) = (end - centre).normalize_and_length();
            assert!(length < 100.0, "the ray from {centre} left the map");
            // parry2d only finds the suspects, since it takes some nearly parallel walls for hits.
            let ray = Ray::new(vector(centre), vector(toward));
            if walls.cast_local_ray(&ray, length - 0.002, false).is_some() {
                assert!(
                    !world
                        .walls
                        .iter()
                        .any(|wall| passes_through(wall, centre, end))
                );
            }
        }
    });
    assert!(outcome.robot_steps == 1_000_000 && outcome.collisions > 100_000);
}
