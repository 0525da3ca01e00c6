use crate::*;
use evorover::export::Export;
use evorover::gp::{Limits, Method};
use evorover::lab::{Experiment, NamedProgram, Request, load_program};
use rand::SeedableRng;
use rayon::prelude::*;

const STRICT: &str = "-std=c99 -Wall -Wextra -Werror -pedantic";

/// 200 random programs over every primitive on three robots, the printed programs and the baselines, each with its
/// experiment.
fn programs() -> Vec<(NamedProgram, Experiment)> {
    let (mut all, mut rng) = (Vec::new(), rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1));
    for (robot, count) in [("ito", 67), ("koza", 67), ("crazyflie", 66)] {
        let request = Request { robot: Some(robot.into()), ..Request::new("explore") }
            .set("world.kinds=koza")
            .set("task.steps=150")
            .set("robot.contact=slide")
            .set("robot.inputs=[ranges,evidence,bump,heading]")
            .set("search.functions=[IFLTE,IFLTE,IFLTE,IFLTE,IFLTE,PROGN2,PROGN2,PROG2,SUB,MUL,MIN,MAX,SET0,SET1]")
            .set("search.terminals=[ranges,SS,evidence,BUMP,HEADING,ID,actions,actions,actions,constants,LAST,RAND,T0,T1,RESET0,M0,M1,'-2147483.648','2000000']");
        let experiment = Experiment::load(&request).unwrap();
        for i in 0..count {
            let (method, depth) = if i % 2 == 0 {
                (Method::Grow, 7)
            } else {
                (Method::Full, 4)
            };
            let tree = experiment
                .primitives
                .tree(method, Limits { depth, size: 150 }, &mut rng);
            all.push((NamedProgram::new("random", vec![tree]), experiment.clone()));
        }
    }
    let named = [
        ("koza-gen0", "koza"),
        ("koza-best", "koza"),
        ("koza-2-best", "koza-2"),
        ("ito-best", "ito"),
        ("sgba", "sweep"),
        ("random-walk", "sweep"),
    ];
    for (program, preset) in named {
        let experiment = Experiment::load(&Request::new(preset)).unwrap();
        all.push((load_program(program, &experiment).unwrap(), experiment));
    }
    let champion = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("examples/crazyflie.lisp");
    let experiment = Experiment::load(&Request {
        robot: Some("crazyflie".into()),
        ..Request::new("explore")
    })
    .unwrap();
    all.push((
        load_program(champion.to_str().unwrap(), &experiment).unwrap(),
        experiment,
    ));
    all
}

/// Exports them all, with whole episodes, into folders p0, p1 and so on.
fn export_all(desk: &Desk, target: &str) -> Vec<String> {
    let export = |(i, (program, experiment)): (usize, &(NamedProgram, Experiment))| {
        Export::new(program, experiment, target, u32::MAX)
            .unwrap()
            .write(&desk.path(&format!("p{i}")))
            .unwrap();
        format!("p{i}")
    };
    programs().par_iter().enumerate().map(export).collect()
}

#[test]
fn c_takes_the_simulators_actions() {
    if available("command -v gcc", "the C exports") {
        let desk = Desk::new();
        export_all(&desk, "c").par_iter().for_each(|folder| {
            assert!(
                shell(
                    &desk.path(folder),
                    &format!("cat controller.c test.c | gcc {STRICT} -I. -x c - -o t && ./t")
                )
                .starts_with("passed")
            );
        });
    }
}

#[test]
fn rust_takes_the_simulators_actions() {
    let desk = Desk::new();
    let folders = export_all(&desk, "rust");
    desk.write(
        "all.rs",
        folders
            .iter()
            .map(|folder| format!("#[path = \"{folder}/src/lib.rs\"] mod {folder};\n"))
            .collect::<String>(),
    );
    let printed = shell(
        desk.0.path(),
        "rustc --edition 2021 --test -D warnings -A unused_attributes all.rs && ./all -q",
    );
    assert!(
        printed.contains(&format!("ok. {} passed", folders.len())),
        "{printed}"
    );
    shell(
        &desk.path(&folders[folders.len() - 1]),
        "CARGO_TARGET_DIR=target cargo test --offline -q",
    );
}

#[test]
fn python_takes_the_simulators_actions() {
    let desk = Desk::new();
    let folders = export_all(&desk, "python");
    for python in ["python3", "micropython"]
        .into_iter()
        .filter(|python| available(&format!("command -v {python}"), "the Python exports"))
    {
        let flags = if python == "python3" { "-S" } else { "" };
        folders.par_iter().for_each(|folder| {
            assert!(
                shell(
                    &desk.path(folder),
                    &format!("{python} {flags} test_controller.py")
                )
                .starts_with("passed")
            )
        });
    }
}

#[test]
fn c_builds_for_microcontrollers_and_passes_on_an_emulated_one() {
    if !available(
        "command -v arm-none-eabi-gcc && command -v avr-gcc && command -v simavr",
        "the microcontroller builds",
    ) {
        return;
    }
    let desk = Desk::new();
    let champion = format!(
        "'{}/examples/crazyflie.lisp' --on explore --robot crazyflie",
        env!("CARGO_MANIFEST_DIR")
    );
    for (i, program) in [
        &champion,
        "koza-best --on koza",
        "sgba --on sweep",
        "random-walk --on ito",
        "ito-best --on ito",
    ]
    .into_iter()
    .enumerate()
    {
        let (export, folder) = (
            desk.json(&format!("export {program} --to c --out {i}")),
            desk.path(&i.to_string()),
        );
        let sizes = shell(&folder, "make -s size-m0");
        let flash: usize = sizes
            .lines()
            .nth(1)
            .unwrap()
            .split_whitespace()
            .take(2)
            .map(|size| size.parse::<usize>().unwrap())
            .sum();
        assert!(
            i > 0 || (flash < 4096 && number(&export["state_bytes"][0]) < 64.0),
            "{sizes} {export}"
        );
        assert!(
            shell(&folder, "make -s test")
                .contains(&format!("{} bytes of state", export["state_bytes"][0]))
        );
        if program.starts_with("ito-best") {
            assert!(
                export["needs"][0]
                    .as_str()
                    .unwrap()
                    .contains("pose estimate")
            );
            shell(
                &folder,
                &format!("avr-gcc {STRICT} -mmcu=atmega328p -c controller.c"),
            );
        } else {
            assert!(shell(&folder, "make -s test-avr").contains("passed"));
        }
    }
}

/// Runs the same check, which prints numbers, through each target.
fn through_each_target(desk: &Desk, export: &str, [c, rust, python]: [&str; 3]) -> Vec<Vec<i64>> {
    desk.write("c/main.c", format!("#include \"controller.c\"\n#include <math.h>\n#include <stdio.h>\n#define SAY(v) printf(\"%ld \", (long)(v))\nint main(void) {{ {c} }}"));
    desk.write("rust/main.rs", format!("#![allow(warnings)] #[path = \"src/lib.rs\"] mod lib; use lib::*; fn main() {{ let say = |v: i32| print!(\"{{v}} \"); {rust} }}"));
    desk.write(
        "python/main.py",
        format!("from controller import *\nfrom math import inf, nan\n{python}"),
    );
    let runs = [
        ("c", "gcc main.c -o main && ./main"),
        ("rust", "rustc --edition 2021 main.rs && ./main"),
        ("python", "python3 main.py"),
    ];
    let run = |(target, script): (&str, &str)| {
        desk.ok(&format!("export {export} --to {target} --out {target}"));
        shell(&desk.path(target), script)
            .split_whitespace()
            .map(|word| word.parse().unwrap())
            .collect()
    };
    runs.into_iter()
        .filter(|run| {
            available(
                &format!("command -v {}", run.1.split(' ').next().unwrap()),
                "one target's helpers",
            )
        })
        .map(run)
        .collect()
}

#[test]
fn what_real_sensors_give_reads_as_the_simulator_would_have_it() {
    let printed = through_each_target(&Desk::new(), "bounce --on sweep", [
        "float m[] = {0, INFINITY, NAN, 9, -INFINITY, 0.05f, 1.2344f}; long mm[] = {32767, 0, 250};
         for (int i = 0; i < 7; i++) SAY(controller_reading_from_metres(0, m[i]));
         for (int i = 0; i < 3; i++) SAY(controller_reading_from_mm(0, mm[i]));",
        "for m in [0.0, f32::INFINITY, f32::NAN, 9.0, f32::NEG_INFINITY, 0.05, 1.2344] { say(reading_from_metres(0, m)) }
         for mm in [32767, 0, 250] { say(reading_from_mm(0, mm)) }",
        "print(*[reading_from_metres(0, m) for m in (0, inf, nan, 9, -inf, 0.05, 1.2344)], *[reading_from_mm(0, mm) for mm in (32767, 0, 250)])",
    ]);
    assert!(
        printed
            .iter()
            .all(|readings| readings == &[3500, 3500, 3500, 3500, 120, 120, 1234, 3500, 3500, 250]),
        "{printed:?}"
    );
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
    let printed = through_each_target(&desk, program, [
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
    assert!(
        printed.iter().all(|counts| *counts == expected),
        "{printed:?} {expected:?}"
    );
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
