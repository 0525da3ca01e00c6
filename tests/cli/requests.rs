//! The experiment that runs is the one that the user asked for, or a note says how it differs.

use crate::*;
use serde_json::json;

#[test]
fn settings_on_one_command_line_all_apply_in_any_order() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run sweep {SMALL} --set search.generations=1 --set robot.contact=stop --set robot.lag=2 \
         --vary robot.model=turtlebot3,crazyflie --out v"
    ));
    let robot = &desk.settings("v/robot.model=crazyflie/seed-1")["robot"];
    assert_eq!(robot["contact"], json!("stop"));
    assert_eq!(robot["lag"], json!(2));

    let kinds = "--set world.kinds=hall";
    let outline = "--set world.outline=[[0,0],[4,0],[0,4]]";
    let forward = desk.settings(&format!("sweep {kinds} {outline}"));
    let backward = desk.settings(&format!("sweep {outline} {kinds}"));
    assert_eq!(forward, backward);
    assert_eq!(forward["world"]["kinds"], json!(["hall"]));
}

#[test]
fn a_map_that_states_its_scale_keeps_it() {
    let desk = Desk::new();
    desk.write("m.pgm", room_image());
    desk.write("m.yaml", ROOM_YAML);

    let notes = desk.notes(
        "eval bounce --on sweep --episodes 1 --set task.steps=9 \
         --map m.yaml --map m.pgm --resolution 0.5 --trace t.json",
    );
    assert_contains(&notes, "m.yaml: this map states its own scale");
    let south_wall_of_4_metres = "[1.0,1.0,5.0,1.0]";
    assert_contains(&desk.read("t.json"), south_wall_of_4_metres);
}

#[test]
fn a_run_under_another_robot_converts_its_lengths_and_drops_its_terminals() {
    const METRES_PER_FOOT: f64 = 0.3048;

    let desk = Desk::new();
    desk.copy_fixture("sweep-0.3");
    desk.write("room.map", ROOM_MAP);
    desk.ok(&format!(
        "run sweep --map room.map --set team.starts=[[2,2.5,0]] {SMALL} \
         --set search.generations=1 --out new"
    ));
    for run in ["new", "sweep-0.3"] {
        let settings = desk.settings(&format!("{run} --robot koza"));
        let start_x = number(&settings["team"]["starts"][0][0]);
        assert!((start_x - 2.0 / METRES_PER_FOOT).abs() < 1e-9, "{run}");
        let sweep_radius = &settings["task"]["sweep_radius"];
        assert!(sweep_radius.is_null(), "that was the TurtleBot's");
        desk.ok(&format!("run {run} --robot koza {SMALL} --out koza-{run}"));
    }

    desk.ok("run koza-2 --set search.generations=1 --out koza-run");
    for experiment in ["koza-run", "koza"] {
        let eval = format!("eval bounce --on {experiment} --robot turtlebot3 --episodes 1");
        assert_contains(&desk.notes(&eval), "has no MSD");
    }
    let search = &desk.settings("koza-run --robot turtlebot3")["search"];
    assert_eq!(search["terminals"], json!(["ranges", "actions"]));

    desk.write("any.toml", "extends = 'sweep'\n[task]\nsweep_radius = 2");
    let task = &desk.settings("any.toml --robot koza")["task"];
    assert_eq!(task["sweep_radius"], 2.0, "this file chose no robot");
}

#[test]
fn a_champion_on_another_robot_gets_a_note() {
    let desk = Desk::new();
    desk.copy_fixture("sweep-0.3");
    desk.ok("new twin.toml --from-robot turtlebot3");
    let twin = desk.read("twin.toml");
    desk.write("slow.toml", twin.replace("period = 0.2", "period = 0.4"));

    let notes = desk.notes("export sweep-0.3 --robot slow.toml --to c --out a");
    assert_contains(&notes, "was bred for the robot turtlebot3");
    let notes =
        desk.notes("eval sweep-0.3/best.lisp --on sweep-0.3 --set robot.lag=3 --episodes 1");
    assert_contains(&notes, "was bred for");
    assert_eq!(desk.notes("export sweep-0.3 --to c --out b"), "");
}

#[test]
fn a_start_beside_a_thin_wall_picks_its_own_side() {
    let desk = Desk::new();
    // The gap at the top of the wall joins the rooms, and is too narrow for the body.
    desk.write(
        "e.toml",
        "extends = 'sweep'\n[world]\noutline = [[0,0],[8,0],[8,4],[0,4]]\n\
         walls = [[[3,0],[3,3.9]]]",
    );

    let reachable_from = |x: f64| {
        let map = desk.json(&format!("map e.toml --robot turtlebot3 --start {x},2"));
        number(&map["reachable"])
    };
    assert!((reachable_from(2.99) - 3.0 / 8.0).abs() < 0.03);
    assert!((reachable_from(3.01) - 5.0 / 8.0).abs() < 0.03);

    let run = format!("run e.toml --start 2.99,2 {SMALL} --set search.generations=1");
    assert_contains(&desk.notes(&run), "can reach only 3");
}

#[test]
fn what_has_no_effect_gets_a_note() {
    let desk = Desk::new();
    for (key, value) in [
        ("task.tile", "3"),
        ("world.maze_walls", "5"),
        ("team.mode", "coevolved"),
        ("robot.evidence_cells", "8"),
    ] {
        let notes = desk.notes(&format!("show MF --on sweep --set {key}={value}"));
        assert_contains(&notes, &format!("`{key}` has no effect"));
    }
    assert_eq!(desk.notes("show MF --on wall --set task.tile=3"), "");

    let layers = "layer go when always do MF\nlayer turn when S02 <= 2 do TL";
    desk.write("p.layers", layers);
    assert_contains(&desk.notes("eval p.layers --on koza"), "`turn` never fires");
}

#[test]
fn adding_a_robot_leaves_the_others_starts_alone() {
    let desk = Desk::new();
    for rule in ["random", "together"] {
        let first_two_starts = |team_size: usize| {
            desk.ok(&format!(
                "eval TL --on sweep --episodes 1 --set task.steps=1 --set team.size={team_size} \
                 --set team.starts={rule} --trace t.json"
            ));
            let trace = desk.read_json("t.json");
            [0, 1].map(|robot| trace["robots"][robot]["poses"][0].clone())
        };
        assert_eq!(first_two_starts(2), first_two_starts(3));
    }
}

#[test]
fn harmless_spellings_are_read() {
    let desk = Desk::new();
    desk.write(
        "r.toml",
        "contact = 'SLIDE'\nslide = 'By_Axes'\ninputs = 'Ranges'\nradius = 0.1\n\
         sensors = [{ name = 'S', angle = 0 }]\nactions = [{ name = 'GO', forward = 0.1 }]",
    );
    let settings = desk.settings("sweep --robot r.toml");
    assert_eq!(settings["robot"]["slide"], "by-axes");

    let numbers = "--set 'task.sweep_radius=np.float64(1.5)' --set search.population=2e2";
    let settings = desk.settings(&format!("sweep {numbers}"));
    assert_eq!(settings["task"]["sweep_radius"], json!(1.5));
    assert_eq!(settings["search"]["population"], json!(200));

    desk.write("home/m.pgm", room_image());
    desk.write("m.yaml", ROOM_YAML.replace("m.pgm", "~/m.pgm"));
    desk.write(
        "e.toml",
        "extends = 'sweep'\n[world]\nmaps = [{ file = '~/m.pgm', resolution = 1 }]",
    );
    for file in ["m.yaml", "e.toml"] {
        let mut command = desk.command(&format!("map {file}"));
        let output = command.env("HOME", desk.path("home")).output().unwrap();
        assert!(output.status.success(), "{file}: {}", stderr(&output));
    }
}

#[test]
fn a_fault_is_blamed_on_its_cause() {
    let desk = Desk::new();
    let room =
        "--on sweep --robot r.toml --episodes 1 --set world.outline=[[0,0],[3,0],[3,2],[0,2]]";
    let body = "radius = 0.1\nsensors = [{ name = 'S', angle = 0 }]";
    let leap = "{ name = 'LEAP', forward = 3 }";
    let go = "{ name = 'GO', forward = 0.1 }";

    desk.write("r.toml", format!("{body}\nactions = [{leap}]"));
    let eval = format!("eval LEAP {room}");
    desk.fails(&eval, 2, "`LEAP` moves 3.00 m in one step");

    desk.write("r.toml", format!("{body}\nactions = [{leap}, {go}]"));
    let notes = desk.notes(&format!("eval GO {room}"));
    assert_contains(&notes, "give the robot a `max_speed`");

    desk.write("m.pgm", room_image());
    desk.write("m.yaml", ROOM_YAML.replace("0]", "-nan]"));
    let expected = "m.yaml:3: the yaw in `origin` is `-nan`; write 0";
    desk.fails("map m.yaml", 2, expected);
}
