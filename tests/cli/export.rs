//! The C, Rust and Python exports, checked by compiling and running them.

use crate::*;
use evorover::export::Export;
use evorover::gp::{Limits, Method};
use evorover::lab::{Experiment, NamedProgram, Request, load_program};
use rand::SeedableRng;
use rayon::prelude::*;

const STRICT: &str = "-std=c99 -Wall -Wextra -Werror -pedantic";

const FUNCTIONS: &str =
    "IFLTE,IFLTE,IFLTE,IFLTE,IFLTE,PROGN2,PROGN2,PROG2,SUB,MUL,MIN,MAX,SET0,SET1";
const TERMINALS: &str = "ranges,SS,BUMP,HEADING,ID,actions,actions,actions,constants,\
    LAST,RAND,T0,T1,RESET0,M0,M1,'-2147483.648','2000000'";

/// It reads every direction terminal, and has every kind of step that a score can.
const FULL_SCORE: &str = "(STEER (ADD (ADD (SUB (MUL 2 NEW) TURN) (MUL (MIN FREE 1) (MAX NEWFAR KEEP))) \
    (IFLTE ABEAM RANGE (SUB BESIDE (MUL ANGLE RAND)) (MUL -0.3 (ADD VISITS VISITSFAR)))))";

pub fn on_robot(robot: &str, preset: &str) -> Request {
    Request {
        robot: Some(robot.into()),
        ..Request::new(preset)
    }
}

pub fn random_programs(
    request: &Request,
    count: usize,
    limits: Limits,
) -> Vec<(NamedProgram, Experiment)> {
    let experiment = Experiment::load(request).unwrap();
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let program = |number: usize| {
        let (method, depth) = if number.is_multiple_of(2) {
            (Method::Grow, limits.depth)
        } else {
            (Method::Full, 4)
        };
        let tree = experiment
            .primitives
            .tree(method, Limits { depth, ..limits }, &mut rng);
        (NamedProgram::new("random", vec![tree]), experiment.clone())
    };
    (0..count).map(program).collect()
}

fn named_program(program: &str, request: &Request) -> (NamedProgram, Experiment) {
    let experiment = Experiment::load(request).unwrap();
    (load_program(program, &experiment).unwrap(), experiment)
}

/// Random programs over every primitive on every robot, the papers' programs and some baselines.
fn programs() -> Vec<(NamedProgram, Experiment)> {
    let limits = Limits {
        depth: 7,
        size: 150,
    };
    let mut all = Vec::new();
    for robot in ["ito", "koza", "crazyflie"] {
        let request = on_robot(robot, "explore")
            .set("world.kinds=koza")
            .set("task.steps=150")
            .set("robot.contact=slide")
            .set("robot.inputs=[ranges,evidence,bump,heading]")
            .set(&format!("search.functions=[{FUNCTIONS}]"))
            .set(&format!("search.terminals=[evidence,{TERMINALS}]"));
        all.extend(random_programs(&request, 55, limits));
    }
    for robot in [
        "turtlebot3",
        "crazyflie",
        "vacuum",
        "sonar-car",
        "mower",
        "thymio",
        "epuck",
    ] {
        let request = on_robot(robot, "sweep").set("task.steps=400");
        all.push(named_program(FULL_SCORE, &request));
        // It keeps driving at walls, which brings the guard and the blind zones into play.
        all.push(named_program(
            "(IFLTE HELD BUMP_LEFT (DRIVE 9 -7.777) (PROGN2 MB (DRIVE -0.01 99)))",
            &request,
        ));
        let request = request
            .set(&format!("search.functions=[DRIVE,STEER,ADD,{FUNCTIONS}]"))
            .set(&format!(
                "search.terminals=[HELD,BUMP_LEFT,BUMP_RIGHT,{TERMINALS}]"
            ));
        all.extend(random_programs(&request, 5, limits));
    }

    let named = [
        ("koza-gen0", "koza"),
        ("koza-best", "koza"),
        ("koza-2-best", "koza-2"),
        ("ito-best", "ito"),
        ("sgba", "sweep"),
        ("random-walk", "sweep"),
    ];
    all.extend(named.map(|(program, preset)| named_program(program, &Request::new(preset))));
    let champion = format!("{REPOSITORY}/examples/crazyflie.lisp");
    all.push(named_program(&champion, &on_robot("crazyflie", "explore")));
    all
}

/// Exports them all into folders p0, p1 and so on.
fn export_all(desk: &Desk, target: &str) -> Vec<String> {
    let export = |(number, (program, experiment)): (usize, &(NamedProgram, Experiment))| {
        let folder = format!("p{number}");
        let export = Export::new(program, experiment, target, 4500).unwrap();
        export.write(&desk.path(&folder)).unwrap();
        folder
    };
    programs().par_iter().enumerate().map(export).collect()
}

fn assert_all_pass(desk: &Desk, folders: &[String], script: &str) {
    folders.par_iter().for_each(|folder| {
        let printed = shell(&desk.path(folder), script);
        assert!(printed.starts_with("passed"), "{folder}: {printed}");
    });
}

#[test]
fn c_gives_the_simulators_commands() {
    if available("command -v gcc", "the C exports") {
        let desk = Desk::new();
        let script = format!("cat controller.c test.c | gcc {STRICT} -I. -x c - -o t && ./t");
        assert_all_pass(&desk, &export_all(&desk, "c"), &script);
    }
}

#[test]
fn rust_gives_the_simulators_commands() {
    let desk = Desk::new();
    let folders = export_all(&desk, "rust");
    let module = |folder| format!("#[path = \"{folder}/src/lib.rs\"] mod {folder};\n");
    desk.write("all.rs", folders.iter().map(module).collect::<String>());

    let script = "rustc --edition 2021 --test -D warnings -A unused_attributes all.rs && ./all -q";
    assert_contains(
        &shell(desk.root(), script),
        &format!("ok. {} passed", folders.len()),
    );
    shell(
        &desk.path(folders.last().unwrap()),
        "CARGO_TARGET_DIR=target cargo test --offline -q",
    );
}

#[test]
fn python_gives_the_simulators_commands() {
    let desk = Desk::new();
    let folders = export_all(&desk, "python");
    for (python, flags) in [("python3", "-S"), ("micropython", "")] {
        if available(&format!("command -v {python}"), "the Python exports") {
            assert_all_pass(
                &desk,
                &folders,
                &format!("{python} {flags} test_controller.py"),
            );
        }
    }
}

/// The bytes of code and of initial data in what `size` printed.
fn flash_in(sizes: &str) -> f64 {
    let columns = sizes.lines().nth(1).unwrap().split_whitespace();
    columns
        .take(2)
        .map(|size| size.parse::<f64>().unwrap())
        .sum()
}

/// A stated size must be enough, and not far more than enough.
#[track_caller]
pub fn assert_is_fair_bound(stated: &Value, measured: f64) {
    let stated = number(&stated[0]);
    assert!(
        measured <= stated && stated <= 2.0 * measured + 1000.0,
        "{stated} stated, and {measured} measured"
    );
}

#[test]
fn c_builds_for_microcontrollers_and_passes_on_an_emulated_one() {
    let tools = "command -v arm-none-eabi-gcc && command -v avr-gcc && command -v simavr";
    if !available(tools, "the microcontroller builds") {
        return;
    }
    let desk = Desk::new();
    let champion = format!("'{REPOSITORY}/examples/crazyflie.lisp' --on explore --robot crazyflie");
    let steering = "'(STEER (IFLTE FREE 0.1 KEEP (SUB (MUL 2 NEW) (MAX TURN BESIDE))))' \
        --on sweep --robot vacuum --set robot.memory.cells=16";
    let programs = [
        &champion,
        steering,
        "koza-best --on koza",
        "sgba --on sweep",
        "random-walk --on ito",
        "ito-best --on ito",
    ];
    for (place, program) in programs.into_iter().enumerate() {
        let export = desk.json(&format!("export {program} --to c --out {place}"));
        let folder = desk.path(&place.to_string());

        let flash = flash_in(&shell(&folder, "make -s size-m0"));
        assert_is_fair_bound(&export["flash_bytes"], flash);
        assert!(program != champion || flash < 4096.0, "{flash}");
        assert_contains(
            &shell(&folder, "make -s test"),
            &format!("{} bytes of state", export["state_bytes"][0]),
        );

        if program.starts_with("ito-best") {
            assert_contains(export["needs"][0].as_str().unwrap(), "pose estimate");
            shell(
                &folder,
                &format!("avr-gcc {STRICT} -mmcu=atmega328p -c controller.c"),
            );
        } else {
            assert_contains(&shell(&folder, "make -s test-avr"), "passed");
        }
    }
}

/// Runs the same check through each target, and returns the numbers that each prints.
fn through_each_target(export: &str, [c, rust, python]: [&str; 3]) -> Vec<Vec<i64>> {
    let desk = Desk::new();
    let c_prelude = "#include \"controller.c\"\n#include <math.h>\n#include <stdio.h>\n\
        #define SAY(v) printf(\"%ld \", (long)(v))\n";
    desk.write("c/main.c", format!("{c_prelude}int main(void) {{ {c} }}"));
    let rust_prelude = "#![allow(warnings)] #[path = \"src/lib.rs\"] mod lib; use lib::*; \
        fn say(v: i32) { print!(\"{v} \") }";
    desk.write(
        "rust/main.rs",
        format!("{rust_prelude} fn main() {{ {rust} }}"),
    );
    desk.write(
        "python/main.py",
        format!("from controller import *\nfrom math import inf, nan\n{python}"),
    );

    let runs = [
        ("c", "gcc", "main.c -o main && ./main"),
        ("rust", "rustc", "--edition 2021 main.rs && ./main"),
        ("python", "python3", "main.py"),
    ];
    let mut printed = Vec::new();
    for (target, tool, arguments) in runs {
        if available(&format!("command -v {tool}"), "one target's helpers") {
            desk.ok(&format!(
                "export {export} --to {target} --out {target} --test-steps 1"
            ));
            let words = shell(&desk.path(target), &format!("{tool} {arguments}"));
            printed.push(
                words
                    .split_whitespace()
                    .map(|word| word.parse().unwrap())
                    .collect(),
            );
        }
    }
    printed
}

#[track_caller]
fn assert_all_print(printed: &[Vec<i64>], expected: &[i64]) {
    assert!(
        printed.iter().all(|numbers| numbers == expected),
        "{printed:?}, not {expected:?}"
    );
}

#[test]
fn what_real_sensors_give_reads_as_the_simulator_would_have_it() {
    let printed = through_each_target("MF --on sweep", [
        "float m[] = {0, INFINITY, NAN, 9, -INFINITY, 0.05f, 1.2344f}; long mm[] = {32767, 0, 250};
         for (int i = 0; i < 7; i++) SAY(controller_reading_from_metres(0, m[i]));
         for (int i = 0; i < 3; i++) SAY(controller_reading_from_mm(0, mm[i]));
         for (int i = 3; i < 7; i++) SAY(controller_reading_from_beam(0, m[i], 0.1f, 1.0f));
         SAY(controller_reading_from_echo(0, 5800)); SAY(controller_reading_from_echo(0, 0));",
        "let m = [0.0, f32::INFINITY, f32::NAN, 9.0, f32::NEG_INFINITY, 0.05, 1.2344];
         for m in m { say(reading_from_metres(0, m)) }
         for mm in [32767, 0, 250] { say(reading_from_mm(0, mm)) }
         for m in &m[3..] { say(reading_from_beam(0, *m, 0.1, 1.0)) }
         for us in [5800, 0] { say(reading_from_echo(0, us)) }",
        "m = (0, inf, nan, 9, -inf, 0.05, 1.2344)\n\
         print(*[reading_from_metres(0, x) for x in m], *[reading_from_mm(0, mm) for mm in (32767, 0, 250)])\n\
         print(*[reading_from_beam(0, x, 0.1, 1) for x in m[3:]], *[reading_from_echo(0, us) for us in (5800, 0)])",
    ]);
    let (near, far) = (160, 8000);
    let from_metres = [far, far, far, far, near, near, 1234];
    assert_all_print(
        &printed,
        &[
            &from_metres[..],
            &[far, far, 250],
            &[far, near, far, far],
            &[1000, far],
        ]
        .concat(),
    );
}

#[test]
fn an_intensity_reads_as_the_range_that_gives_it() {
    for (robot, [m, x0, c], ranges) in [
        ("thymio", [4505.0, 0.03, 73.0], [20, 70, 135]),
        ("epuck", [3731.0, 0.3, 0.7], [8, 15, 30]),
    ] {
        let intensity = |millimetres: i64| {
            let x = millimetres as f64 / 10.0;
            (m * (c - x0 * x0) / (x * x - 2.0 * x0 * x + c)).round() as i32
        };
        let [a, b, c] = ranges.map(intensity);
        let printed = through_each_target(&format!("MF --on sweep --robot {robot}"), [
            &format!("int v[] = {{{a}, {b}, {c}, 0, 9999}}; for (int i = 0; i < 5; i++) SAY(controller_reading_from_intensity(0, v[i]));
                      SAY(controller_reading_from_mm(0, 0));"),
            &format!("for v in [{a}, {b}, {c}, 0, 9999] {{ say(reading_from_intensity(0, v)) }} say(reading_from_mm(0, 0))"),
            &format!("print(*[reading_from_intensity(0, v) for v in ({a}, {b}, {c}, 0, 9999)], reading_from_mm(0, 0))"),
        ]);
        let readings = &printed[0];
        assert_all_print(&printed, readings);
        assert!(
            readings
                .iter()
                .zip(ranges)
                .all(|(reading, range)| (reading - range).abs() <= 1),
            "{readings:?}"
        );
        assert!(
            readings[3] == readings[5] && readings[4] < 5,
            "{readings:?}"
        );
    }
}

#[test]
fn the_robot_stands_for_stale_readings_and_the_stop_button_while_its_program_waits() {
    // Each row is the readings' age, and whether the button is pressed.
    let printed = through_each_target("'(PROGN2 (DRIVE 0.1 0) (DRIVE 0.1 45))' --on sweep", [
        "controller_state s; controller_init(&s, 1); int rows[][2] = {{0, 0}, {501, 0}, {0, 1}, {500, 0}};
         for (int i = 0; i < 4; i++) {
             controller_input in = {0};
             for (int j = 0; j < SENSOR_COUNT; j++) in.readings[j] = 3000;
             in.age_ms = rows[i][0]; in.stop = rows[i][1];
             controller_command c = controller_drive(&s, &in); SAY(c.left_wheel); SAY(c.right_wheel);
         }",
        "let mut s = State::new(1);
         for (age_ms, stop) in [(0, false), (501, false), (0, true), (500, false)] {
             let c = drive(&mut s, &Input { age_ms, stop, ..Input::new([3000; SENSORS]) });
             say(c.left_wheel); say(c.right_wheel);
         }",
        "s = State()\nfor age, stop in ((0, False), (501, False), (0, True), (500, False)):\n    \
         print(*drive(s, [3000] * 12, age, stop=stop)[3:])",
    ]);
    // At 45° a second, a wheel that is 80 mm from the centre goes 62.8 mm/s faster or slower.
    assert_all_print(&printed, &[100, 100, 0, 0, 0, 0, 38, 162]);
}

#[test]
fn step_still_gives_the_named_action_with_no_guard() {
    let printed = through_each_target("'(IFLTE S03 1 TL MF)' --on sweep", [
        "controller_state s; controller_init(&s, 1); int32_t r[SENSOR_COUNT] = {0};
         SAY(controller_step(&s, r) == ACTION_TL); r[SENSOR_S03] = 2000; SAY(controller_step(&s, r) == ACTION_MF);",
        "let mut s = State::new(1); let mut r = [0; SENSORS]; say((step(&mut s, &r) == Some(Action::TL)).into());
         r[SENSOR_S03] = 2000; say((step(&mut s, &r) == Some(Action::MF)).into());",
        "s = State()\nprint(int(step(s, [0] * 12) == 'TL'), int(step(s, [0, 0, 0, 2000] + [0] * 8) == 'MF'))",
    ]);
    assert_all_print(&printed, &[1, 1]);
}

#[test]
fn a_robot_with_no_encoders_adds_up_its_commands_as_the_simulator_does() {
    let desk = Desk::new();
    let program = "(IFLTE HEADING 179.9 (STEER (SUB NEW TURN)) TL)";
    let export = desk.json(&format!(
        "export '{program}' --on sweep --robot sonar-car --to python --out car"
    ));
    assert!(list(&export["needs"]).is_empty(), "{export}");
    // The recorded commands are replayed, since a small error in the pose may change a decision.
    let script = "
import controller
state, worst = controller.State(), [0, 0]
for line in open('recording.csv'):
    *_, heading_input, x, y, _, _, _, speed, _, turn = map(int, line.split(','))
    link = state.onboard
    apart = abs((controller._onboard_dead_reckoning_heading(link) - heading_input + 180000) % 360000 - 180000)
    worst = max(worst[0], abs(link.pose_x - x), abs(link.pose_y - y)), max(worst[1], apart)
    link.speed, link.turn = speed, turn
    controller._onboard_reckon(link)
assert abs(x) + abs(y) > 300 and worst[0] < 20 and worst[1] < 100, (x, y, worst)
";
    desk.write("car/check.py", script);
    shell(&desk.path("car"), "python3 check.py");
}

#[test]
fn the_exported_grid_fed_by_the_pose_counts_as_the_simulators_does() {
    let desk = Desk::new();
    let program = "'(IFLTE S2 30 TL (IFLTE D1 D3 (PROG2 TL MF) MF))' --on ito --set team.size=1 --set world.kinds=room --set robot.position_noise=0 --set task.steps=100";
    desk.ok(&format!("eval {program} --episodes 1 --trace t.json"));
    let robot = &serde_json::from_str::<Value>(&desk.read("t.json")).unwrap()["robots"][0];
    let row = |(inputs, pose): (&Value, &Value)| {
        let values = list(inputs)[..5]
            .iter()
            .map(number)
            .chain(list(pose).iter().map(|v| (1000.0 * number(v)).round()));
        format!(
            "[{}]",
            values.map(|v| v.to_string()).collect::<Vec<_>>().join(",")
        )
    };
    let rows = list(&robot["inputs"])
        .iter()
        .zip(list(&robot["poses"]))
        .map(row)
        .collect::<Vec<_>>()
        .join(",");
    let braced = rows.replace('[', "{").replace(']', "}");
    let printed = through_each_target(program, [
        &format!("int32_t r[][8] = {{{braced}}}; static controller_grid g; controller_state s;
                  for (int i = 0; i < 100; i++) {{ controller_observe(&s, &g, r[i], r[i][5], r[i][6], r[i][7]); SAY(s.d3); }}"),
        &format!("let (mut s, mut g) = (State::new(1), [[0; 32]; 32]);
                  for r in [{rows}] {{ observe(&mut s, &mut g, r[..5].try_into().unwrap(), r[5], r[6], r[7]); say(s.d3) }}"),
        &format!("s, g = State(), new_grid()\nfor r in [{rows}]:\n    observe(s, g, r[:5], *r[5:])\n    print(s.d3)"),
    ]);
    let expected: Vec<i64> = list(&robot["inputs"])
        .iter()
        .map(|inputs| number(&inputs[9]) as i64)
        .collect();
    assert_all_print(&printed, &expected);
}

#[test]
fn odd_names_stay_names_and_bad_exports_are_refused() {
    let desk = Desk::new();
    let sensors = r#"sensors = [{name = "1*/é", angle = 0}, {name = "1-é", angle = 90}, {name = "count", angle = -90}]"#;
    desk.write("r.toml", format!("radius = 0.1\nunit_name = '*/ \\'\n{sensors}\nactions = [{{name = 'go\"$1\\', forward = 0.1}}, {{name = 'none', turn = 30}}]"));
    desk.write(
        "*/ ??/\n\"p.lisp",
        "(IFLTE 1*/é (MIN 1-é count) none go\"$1\\)",
    );
    for (target, tool, test) in [
        ("c", "make", "make -s test"),
        (
            "rust",
            "cargo",
            "CARGO_TARGET_DIR=t cargo test -q --offline",
        ),
        ("python", "python3", "python3 test_controller.py"),
    ] {
        desk.ok(&format!(
            "export '*/ ??/\n\"p.lisp' --on sweep --robot r.toml --to {target} --out {target}"
        ));
        assert!(
            !available(&format!("command -v {tool}"), "one target's odd names")
                || shell(&desk.path(target), test).contains("passed")
        );
    }
    desk.write("c/controller.c", "mine");
    desk.fails(
        "export bounce --on sweep --to c --out c",
        2,
        "never overwritten",
    );
    assert_eq!(desk.read("c/controller.c"), "mine");
    desk.fails("export frontier --on sweep --to c --out d", 2, "true pose");
    desk.fails("export ito-best --on sweep --to c --out d", 2, "no `D2`");
    assert_eq!(
        list(&desk.json("export '(TEAM MF TL TR)' --on ito --to python --out team")["state_bytes"])
            .len(),
        3
    );
    assert!(
        desk.read("team/robot-3/controller.py")
            .contains("_act(state, _TR")
    );
}
