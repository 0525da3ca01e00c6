//! The Thymio's program, compiled by Aseba's own compiler and run in its playground.

use crate::export::{on_robot, random_programs};
use crate::*;
use evorover::export::Export;
use evorover::gp::Limits;

const THYMIO: &str = "--on sweep --robot thymio";

/// The first drives at the wall until the guard holds it. The rest try the edges of 16 bits.
const PROGRAMS: [&str; 5] = [
    "(IFLTE HELD 0 MF (PROGN2 TL (PROGN2 TL TL)))",
    "(IFLTE T0 40.5 (IFLTE 37.5 T0 TR MF) (PROGN2 RESET0 (DRIVE -0.1 -150.05)))",
    "(IFLTE T1 (MUL RAND 31) (DRIVE (SUB P2 0.1) (MUL -30 RAND)) (PROGN2 RESET1 FL))",
    "(IFLTE (SET0 (MAX -3 (SUB M0 RAND))) -2.5 (PROGN2 (SET0 LAST) TL) (IFLTE SS 0.1 MB MF))",
    "(IFLTE M0 2000000 (IFLTE -2000000 (SET0 P0) FR TL) TR)",
];

/// Exports those programs and the first random ones that fit. It returns their stated flash.
fn export_programs(desk: &Desk) -> Vec<f64> {
    const STEPS: u32 = 120;
    let mut stated = Vec::new();
    for program in PROGRAMS {
        let line = format!(
            "export '{program}' {THYMIO} --to aseba --out {} --test-steps {STEPS}",
            stated.len()
        );
        stated.push(number(&desk.json(&line)["flash_bytes"][0]));
    }

    let request = on_robot("thymio", "sweep")
        .set("search.functions=[IFLTE,IFLTE,IFLTE,PROGN2,DRIVE,ADD,SUB,MUL,MIN,MAX,SET0]")
        .set("search.terminals=[ranges,SS,HELD,actions,actions,constants,LAST,RAND,RESET0,M0]");
    let programs = random_programs(&request, 200, Limits { depth: 6, size: 60 });
    let exports = programs
        .iter()
        .filter_map(|(program, experiment)| Export::new(program, experiment, "aseba", STEPS).ok());
    // The largest are the nearest to the Thymio's limit.
    let mut exports: Vec<Export> = exports.take(30).collect();
    exports.sort_by_key(|export| std::cmp::Reverse(export.sizes[0].flash));
    for export in &exports[..7] {
        export.write(&desk.path(&stated.len().to_string())).unwrap();
        stated.push(export.sizes[0].flash as f64);
    }
    stated
}

#[test]
fn programs_compile_fit_and_give_the_simulators_commands() {
    if !available(
        "command -v asebaplayground && command -v ip && unshare -rn true",
        "the Thymio's programs",
    ) {
        return;
    }
    let desk = Desk::new();
    let stated = export_programs(&desk);
    let script = format!(
        "python3 '{REPOSITORY}/tests/cli/thymio_playground.py' $(seq 0 {})",
        stated.len() - 1
    );
    let output = with_only_loopback(&script)
        .current_dir(desk.root())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let reports: Value = serde_json::from_slice(&output.stdout).unwrap();

    for (report, stated) in list(&reports).iter().zip(stated) {
        assert_contains(report["verdict"].as_str().unwrap(), "passed: 120 steps");
        let compiled = 2.0 * number(&report["words"]);
        assert!(
            compiled <= stated && stated < 1.1 * compiled,
            "{stated} stated, and {compiled} compiled"
        );
    }

    // A step has the brightness ahead and the motors' targets. A knock has a brightness of -1.
    let steps: Vec<[i32; 3]> = serde_json::from_value(reports[0]["steps"].clone()).unwrap();
    assert!(steps.contains(&[0, 500, 500]), "{steps:?}");
    assert!(
        steps
            .iter()
            .any(|&[ahead, left, right]| ahead > 2000 && left < 0 && right > 0),
        "{steps:?}"
    );
    assert!(steps.iter().all(|&[ahead, ..]| ahead >= 0), "{steps:?}");
}

#[test]
fn what_would_not_fit_or_would_behave_differently_is_refused() {
    let desk = Desk::new();
    let tests =
        (1..60).map(|step| format!("(IFLTE P{} 0.{:03} (PROGN2 TL MF) ", step % 7, 2 * step));
    let long = format!("{}TR{}", tests.collect::<String>(), ")".repeat(59));
    let refusals = [
        ("(STEER FREE)", "`STEER`"),
        ("(IFLTE HEADING 0 TL MF)", "`HEADING`"),
        ("(IFLTE (SET0 (ADD M0 P0)) 1 TL MF)", "16 bits"),
        ("(IFLTE (MUL RAND 50) M1 TL (SET1 P0))", "16 bits"),
        ("(IFLTE (SUB T0 P0) 1 TL MF)", "16 bits"),
        ("(IFLTE T0 40000 TL MF)", "16 bits"),
        (&long, "a Thymio has 3068"),
    ];
    for (program, cause) in refusals {
        desk.fails(
            &format!("export '{program}' {THYMIO} --to aseba --out a"),
            2,
            cause,
        );
    }
    desk.fails(
        "export MF --on sweep --robot epuck --to aseba --out a",
        2,
        "not a Thymio",
    );
}
