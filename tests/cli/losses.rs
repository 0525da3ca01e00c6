//! Slips, full disks and deleted folders never cost the user a file or a result.

use crate::*;
use std::fs;

/// An experiment that ends at once.
const TINY: &str = "koza --set search.population=10 --set search.generations=2";

#[test]
fn no_output_replaces_a_file_that_a_run_came_from() {
    let desk = Desk::new();
    let image = room_image();
    for file in ["plan.png", "m.pgm"] {
        desk.write(file, &image);
    }
    desk.write("m.yaml", ROOM_YAML);
    desk.write("seed.lisp", "MF");

    let run = format!(
        "run sweep {SMALL} --set search.generations=1 --set search.seed_programs=seed.lisp"
    );
    desk.ok(&format!(
        "{run} --map plan.png --resolution 1 --map m.yaml --out r"
    ));
    desk.ok(&format!(
        "{run} --map m.yaml --vary search.elite=0,1 --out v"
    ));

    desk.write("m.yaml", format!("{ROOM_YAML}# edited since"));
    for line in [
        "r --image plan.png",
        "r --save-map m.yaml",
        "r --on sweep --image plan.png",
        "MF --on r --trace seed.lisp",
        "MF --on r --trace r/maps/1.plan",
        "MF --on koza --trace r/checkpoint",
        "v/search.elite=1/seed-1 --save-map m.yaml",
    ] {
        desk.fails(&format!("eval {line} --episodes 1"), 2, "inputs");
    }

    fs::rename(desk.path("plan.png"), desk.path("moved.png")).unwrap();
    desk.fails("eval r --image moved.png", 2, "inputs");
    desk.fails("eval r --trace same --report same", 2, "two outputs");
    assert_eq!(desk.read("moved.png"), image);

    desk.copy_fixture("sweep-0.3");
    desk.write("room.map", ROOM_MAP);
    desk.fails("eval sweep-0.3 --trace room.map", 2, "inputs");
}

#[test]
fn a_run_whose_folder_is_deleted_leaves_its_successor_alone() {
    let desk = Desk::new();
    let endless = format!("run explore {SMALL} --set search.generations=1000000 --out a");
    let child = desk.start(&endless);
    wait_until(|| desk.path("a/best.lisp").exists());

    let pause_and_delete = format!("kill -STOP {}; sleep 0.2; rm -r a", child.id());
    shell(desk.root(), &pause_and_delete);
    desk.ok(&format!("run {TINY} --out a"));
    let expected = desk.results("a");

    shell(desk.root(), &format!("kill -CONT {}", child.id()));
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(1));
    assert_eq!(desk.results("a"), expected);
}

#[test]
fn a_full_disk_leaves_no_part_of_an_output() {
    let desk = Desk::new();
    desk.write("t.json", "good");
    for (limit, line) in [
        ("-f 32", "eval koza-best --on koza --trace t.json"),
        ("-f 32", "export koza-best --on koza --to c --out c"),
        ("-f 0", "new e.toml"),
    ] {
        assert_eq!(desk.output_with_limit(limit, line).status.code(), Some(1));
    }

    assert_eq!(shell(desk.root(), "find . -type f"), "./t.json\n");
    assert_eq!(desk.read("t.json"), "good");
    desk.ok("export koza-best --on koza --to c --out c");
}

#[test]
fn what_would_run_out_of_memory_is_refused_by_a_limit() {
    let desk = Desk::new();
    for line in [
        "eval MF --on explore --set task.sample_spacing=0.001",
        "eval MF --on sweep --set task.sweep_radius=0.004",
        "eval MF TL TR --on ito --episodes 1000000",
        "run koza --set search.population=1000000 --set search.initial_depth=[17,17]",
        "run wall --set search.population=1000000",
    ] {
        let output = desk.output_with_limit("-v 2000000", &format!("{line} --threads 2"));
        let message = stderr(&output);
        assert_eq!(output.status.code(), Some(2), "{line}: {message}");
        assert_contains(&message, "limit of");
    }
}

#[test]
fn a_study_with_parts_missing_is_reported_or_mended_and_keeps_its_table() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run {TINY} --seeds 1..2 --vary robot.contact=slide,stop --out v"
    ));
    let table = desk.read("v/results.csv");
    let expected = desk.results("v/robot.contact=stop/seed-2");

    fs::remove_file(desk.path("v/robot.contact=slide/batch.json")).unwrap();
    desk.ok("report v");
    fs::remove_dir_all(desk.path("v/robot.contact=stop")).unwrap();
    desk.fails("report v", 2, "is missing");
    assert_eq!(desk.read("v/results.csv"), table);

    // This is also what a kill leaves while the folders are being made.
    desk.ok("resume v");
    assert_eq!(desk.results("v/robot.contact=stop/seed-2"), expected);
    fs::remove_file(desk.path("v/batch.json")).unwrap();
    assert_eq!(list(&desk.json("resume v")["runs"]).len(), 4);
}

#[test]
fn a_study_of_format_1_opens_whole() {
    let desk = Desk::new();
    desk.copy_fixture("study-0.3");
    fs::remove_dir_all(desk.path("study-0.3/robot.contact=stop/seed-2")).unwrap();
    fs::remove_file(desk.path("study-0.3/robot.contact=slide/batch.json")).unwrap();
    assert_eq!(list(&desk.json("resume study-0.3")["runs"]).len(), 4);
    assert_contains(&desk.read("study-0.3/results.csv"), "\nslide,1,");

    fs::remove_dir_all(desk.path("study-0.3/robot.contact=stop")).unwrap();
    desk.fails("resume study-0.3", 2, "is missing");
}

#[test]
fn resume_restores_a_runs_files_and_refreshes_its_study() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run {TINY} --seeds 1..2 --vary robot.contact=slide,stop --out v"
    ));
    let run = "v/robot.contact=stop/seed-1";
    let expected = desk.results(run);

    shell(&desk.path(run), "rm best.lisp generations.csv report.html");
    desk.fails(&format!("eval {run}"), 2, "evorover resume");
    desk.ok(&format!("resume {run}"));
    assert_eq!(desk.results(run), expected);
    assert!(desk.path(run).join("report.html").exists());

    let generations = || csv_column(&desk.read("v/results.csv"), "generations");
    desk.ok("resume v/robot.contact=stop --set search.generations=3");
    assert_eq!(generations(), ["2", "2", "3", "3"]);
    desk.ok(&format!("resume {run} --set search.generations=4"));
    assert_eq!(generations(), ["2", "2", "4", "3"]);
}

#[test]
fn running_a_study_repeats_its_variants_seeds_and_lengths() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run {TINY} --seeds 4,7 --vary robot.contact=slide,stop --out a"
    ));
    desk.ok("resume a/robot.contact=stop/seed-7 --set search.generations=5");
    assert_eq!(list(&desk.json("run a --out b")["runs"]).len(), 4);
    for run in ["robot.contact=slide/seed-4", "robot.contact=stop/seed-7"] {
        assert_eq!(
            desk.results(&format!("a/{run}")),
            desk.results(&format!("b/{run}"))
        );
    }
}

#[test]
fn a_time_that_cannot_hold_one_generation_is_refused_before_a_folder_is_made() {
    let desk = Desk::new();
    desk.fails(
        "run sweep --time 1s --set search.population=200000 --out a",
        2,
        "does not fit in 1 s",
    );
    assert!(!desk.path("a").exists());
}
