//! What the user asks for is what runs.

use crate::*;
use serde_json::json;

#[test]
fn settings_on_one_command_line_all_apply_in_any_order() {
    let desk = Desk::new();
    let changes = "--set robot.contact=stop --set robot.lag=2";
    desk.ok(&format!(
        "run sweep {SMALL} --set search.generations=1 {changes} --vary robot.model=turtlebot3,crazyflie --out v"
    ));
    let robot = &desk.settings("v/robot.model=crazyflie/seed-1")["robot"];
    assert_eq!(
        (&robot["contact"], &robot["lag"]),
        (&json!("stop"), &json!(2))
    );

    let worlds = [
        "--set world.kinds=hall",
        "--set world.outline=[[0,0],[4,0],[0,4]]",
    ];
    let forward = desk.settings(&format!("sweep {} {}", worlds[0], worlds[1]));
    assert_eq!(
        forward,
        desk.settings(&format!("sweep {} {}", worlds[1], worlds[0]))
    );
    assert_eq!(forward["world"]["kinds"], json!(["hall"]));
}

#[test]
fn a_map_that_states_its_scale_keeps_it() {
    let desk = Desk::new();
    desk.write("m.pgm", room_image());
    desk.write("m.yaml", ROOM_YAML);
    let eval = "eval bounce --on sweep --episodes 1 --set task.steps=9 --map m.yaml --map m.pgm --resolution 0.5 --trace t.json";
    assert!(
        desk.notes(eval)
            .contains("m.yaml: this map states its own scale")
    );
    assert!(
        desk.read("t.json").contains("[1.0,1.0,5.0,1.0]"),
        "the south wall is 4 m long"
    );
}

#[test]
fn a_run_under_another_robot_converts_its_lengths_and_drops_its_terminals() {
    let desk = Desk::new();
    desk.copy_fixture("sweep-0.3");
    desk.write("room.map", ROOM_MAP);
    let start = "--set team.starts=[[2,2.5,0]]";
    desk.ok(&format!(
        "run sweep --map room.map {start} {SMALL} --set search.generations=1 --out new"
    ));
    for run in ["new", "sweep-0.3"] {
        let settings = desk.settings(&format!("{run} --robot koza"));
        assert!(
            (number(&settings["team"]["starts"][0][0]) - 2.0 / 0.3048).abs() < 1e-9,
            "{run}"
        );
        assert!(
            settings["task"]["sweep_radius"].is_null(),
            "that was the TurtleBot's"
        );
        desk.ok(&format!("run {run} --robot koza {SMALL} --out koza-{run}"));
    }

    desk.ok("run koza-2 --set search.generations=1 --out koza-run");
    for on in ["koza-run", "koza"] {
        assert!(
            desk.notes(&format!(
                "eval bounce --on {on} --robot turtlebot3 --episodes 1"
            ))
            .contains("has no MSD")
        );
    }
    assert_eq!(
        desk.settings("koza-run --robot turtlebot3")["search"]["terminals"],
        json!(["ranges", "actions"])
    );

    desk.write("any.toml", "extends = 'sweep'\n[task]\nsweep_radius = 2");
    assert_eq!(
        desk.settings("any.toml --robot koza")["task"]["sweep_radius"],
        2.0,
        "this file chose no robot"
    );
}

#[test]
fn a_champion_on_another_robot_gets_a_note() {
    let desk = Desk::new();
    desk.copy_fixture("sweep-0.3");
    desk.ok("new twin.toml --from-robot turtlebot3");
    desk.write(
        "wide.toml",
        desk.read("twin.toml")
            .replace("period = 0.2", "period = 0.4"),
    );
    assert!(
        desk.notes("export sweep-0.3 --robot wide.toml --to c --out a")
            .contains("was bred for the robot turtlebot3")
    );
    assert!(
        desk.notes("eval sweep-0.3/best.lisp --on sweep-0.3 --set robot.lag=3 --episodes 1")
            .contains("was bred for")
    );
    assert_eq!(desk.notes("export sweep-0.3 --to c --out b"), "");
}

#[test]
fn a_start_beside_a_thin_wall_picks_its_own_side() {
    let desk = Desk::new();
    // The gap at the top of the wall joins the rooms, and is too narrow for the body.
    desk.write("e.toml", "extends = 'sweep'\n[world]\noutline = [[0,0],[8,0],[8,4],[0,4]]\nwalls = [[[3,0],[3,3.9]]]");
    let reached = |x: f64| {
        number(&desk.json(&format!("map e.toml --robot turtlebot3 --start {x},2"))["reachable"])
    };
    assert!((reached(2.99) - 3.0 / 8.0).abs() < 0.03 && (reached(3.01) - 5.0 / 8.0).abs() < 0.03);
    let run = format!("run e.toml --start 2.99,2 {SMALL} --set search.generations=1");
    assert!(desk.notes(&run).contains("can reach only 3"));
}

#[test]
fn what_has_no_effect_gets_a_note() {
    let desk = Desk::new();
    for setting in [
        "task.tile=3",
        "world.maze_walls=5",
        "team.mode=coevolved",
        "robot.evidence_cells=8",
    ] {
        let key = setting.split('=').next().unwrap();
        assert!(
            desk.notes(&format!("show MF --on sweep --set {setting}"))
                .contains(&format!("`{key}` has no effect"))
        );
    }
    assert_eq!(desk.notes("show MF --on wall --set task.tile=3"), "");
    desk.write(
        "p.layers",
        "layer go when always do MF\nlayer turn when S02 <= 2 do TL",
    );
    assert!(
        desk.notes("eval p.layers --on koza")
            .contains("`turn` never fires")
    );
}

#[test]
fn adding_a_robot_leaves_the_others_starts_alone() {
    let desk = Desk::new();
    for rule in ["random", "together"] {
        let [few, more] = [2, 3].map(|size| {
            desk.ok(&format!("eval TL --on sweep --episodes 1 --set task.steps=1 --set team.size={size} --set team.starts={rule} --trace t.json"));
            let trace: Value = serde_json::from_str(&desk.read("t.json")).unwrap();
            [0, 1].map(|robot| trace["robots"][robot]["poses"][0].clone())
        });
        assert_eq!(few, more);
    }
}

#[test]
fn harmless_spellings_are_read() {
    let desk = Desk::new();
    let robot = "radius = 0.1\nsensors = [{ name = 'S', angle = 0 }]\nactions = [{ name = 'GO', forward = 0.1 }]";
    desk.write(
        "r.toml",
        format!("contact = 'SLIDE'\nslide = 'By_Axes'\ninputs = 'Ranges'\n{robot}"),
    );
    assert_eq!(
        desk.settings("sweep --robot r.toml")["robot"]["slide"],
        "by-axes"
    );

    let numbers = desk
        .settings("sweep --set 'task.sweep_radius=np.float64(1.5)' --set search.population=2e2");
    assert_eq!(
        (
            &numbers["task"]["sweep_radius"],
            &numbers["search"]["population"]
        ),
        (&json!(1.5), &json!(200))
    );

    desk.write("home/m.pgm", room_image());
    desk.write("m.yaml", ROOM_YAML.replace("m.pgm", "~/m.pgm"));
    desk.write(
        "e.toml",
        "extends = 'sweep'\n[world]\nmaps = [{ file = '~/m.pgm', resolution = 1 }]",
    );
    for file in ["m.yaml", "e.toml"] {
        assert!(
            desk.command(&format!("map {file}"))
                .env("HOME", desk.path("home"))
                .output()
                .unwrap()
                .status
                .success()
        );
    }
}

#[test]
fn a_fault_is_blamed_on_its_cause() {
    let desk = Desk::new();
    let room =
        "--on sweep --robot r.toml --episodes 1 --set world.outline=[[0,0],[3,0],[3,2],[0,2]]";
    let robot = "radius = 0.1\nsensors = [{ name = 'S', angle = 0 }]\nactions = [{ name = 'LEAP', forward = 3 }";
    desk.write("r.toml", format!("{robot}]"));
    desk.fails(
        &format!("eval LEAP {room}"),
        2,
        "`LEAP` moves 3.00 m in one step",
    );
    desk.write(
        "r.toml",
        format!("{robot}, {{ name = 'GO', forward = 0.1 }}]"),
    );
    assert!(
        desk.notes(&format!("eval GO {room}"))
            .contains("give the robot a `max_speed`")
    );

    desk.write("m.pgm", room_image());
    desk.write("m.yaml", ROOM_YAML.replace("0]", "-nan]"));
    desk.fails(
        "map m.yaml",
        2,
        "m.yaml:3: the yaw in `origin` is `-nan`; write 0",
    );
}
