//! Runs survive kills, signals, damaged files and full disks, and resume to the same results.

use crate::*;
use evorover::lab::Checkpoint;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

/// The generations that a run has written so far.
fn generations_done(desk: &Desk, run: &str) -> usize {
    std::fs::read_to_string(desk.path(run).join("generations.csv"))
        .map_or(0, |text| text.lines().count() - 1)
}

fn kill(child: &mut Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

/// Each file in a folder, with its contents.
fn snapshot(folder: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    std::fs::read_dir(folder)
        .unwrap()
        .flatten()
        .map(|entry| (entry.path(), std::fs::read(entry.path()).ok()))
        .collect()
}

#[test]
fn fifty_kills_change_nothing_in_any_team_mode() {
    const KILLS: usize = 50;

    let desk = Desk::new();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for mode in ["shared", "per-robot", "coevolved"] {
        let run = format!("run explore {SMALL} --set team.mode={mode} --set world.kinds=irregular");
        let mut line = format!("{run} --set search.generations=1000000 --out {mode}");
        for attempt in 1..=KILLS {
            let mut child = desk.start(&line);

            // Every fifth kill comes while the process is still starting.
            let done = generations_done(&desk, mode);
            if attempt % 5 != 0 {
                wait_until(|| generations_done(&desk, mode) > done);
            }
            std::thread::sleep(Duration::from_micros(rng.random_range(0..10_000)));

            let has_ended = child.try_wait().unwrap().is_some();
            assert!(!has_ended, "the run ended by itself");
            kill(&mut child);
            line = format!("resume {mode}");
        }

        let end = generations_done(&desk, mode) + 3;
        let unbroken = format!("unbroken-{mode}");
        desk.ok(&format!("resume {mode} --set search.generations={end}"));
        desk.ok(&format!(
            "{run} --set search.generations={end} --out {unbroken}"
        ));
        assert_eq!(desk.results(mode), desk.results(&unbroken));
    }
}

#[test]
#[cfg(unix)]
fn a_folder_in_use_is_refused_and_ctrl_c_says_how_to_go_on() {
    let desk = Desk::new();
    let endless = format!("run explore {SMALL} --set search.generations=1000000 --out 'my run'");
    let child = desk.start(&endless);
    let signal = |name: &str| shell(desk.root(), &format!("kill -{name} {}", child.id()));
    wait_until(|| generations_done(&desk, "my run") > 1);

    signal("STOP");
    std::thread::sleep(Duration::from_millis(200));
    let before = snapshot(&desk.path("my run"));
    desk.fails("resume 'my run'", 1, "in use");
    assert_eq!(snapshot(&desk.path("my run")), before);

    signal("CONT");
    signal("INT");
    let output = child.wait_with_output().unwrap();
    assert_contains(&stderr(&output), "evorover resume 'my run'");
}

#[test]
fn a_moved_and_extended_run_equals_a_longer_one_without_its_map() {
    let desk = Desk::new();
    desk.write("a.map", ROOM_MAP);
    let run = format!("run explore --robot turtlebot3 --map a.map {SMALL}");
    desk.ok(&format!("{run} --set search.generations=6 --out long"));
    desk.ok(&format!("{run} --set search.generations=3 --out short"));

    std::fs::remove_file(desk.path("a.map")).unwrap();
    std::fs::rename(desk.path("short"), desk.path("moved")).unwrap();
    desk.ok("resume moved --set search.generations=6");
    assert_eq!(desk.results("moved"), desk.results("long"));

    desk.fails("resume moved --set search.generations=2", 2, "has done 6");
    desk.fails(
        "resume moved --set search.population=2",
        2,
        "only search.generations",
    );
}

#[test]
fn a_run_stopped_by_time_can_be_repeated_and_extended() {
    let desk = Desk::new();
    let timed = desk.json(&format!("run wall {SMALL} --time 0.6s --out timed"));
    desk.ok("run timed --out again");
    assert_eq!(desk.results("timed"), desk.results("again"));

    let extended = desk.json("resume timed --time 1s");
    assert!(number(&extended["generations"]) > number(&timed["generations"]));
}

#[test]
fn a_damaged_checkpoint_falls_back_and_a_strange_folder_is_refused() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run explore {SMALL} --set search.generations=3 --out a"
    ));
    let expected = desk.results("a");
    let checkpoint = desk.read("a/checkpoint");
    let experiment = desk.read("a/experiment.toml");

    desk.write("a/checkpoint", &checkpoint[..checkpoint.len() / 2]);
    desk.fails("resume a", 0, "is damaged, so the previous one is used");
    assert_eq!(desk.results("a"), expected);

    desk.write("a/experiment.toml", experiment.replace('\n', "\r\n"));
    desk.ok("resume a");

    let edited = experiment.replace("population = 12", "population = 13");
    desk.write("a/experiment.toml", edited);
    let message = "experiment.toml or a map that it names has changed";
    desk.fails("resume a", 2, message);
    desk.write("a/experiment.toml", experiment);

    let newer = checkpoint.replace("evorover checkpoint 2 ", "evorover checkpoint 9 ");
    desk.write("a/checkpoint", newer);
    desk.fails("resume a", 2, "format 9, newer");

    desk.write("a/checkpoint", "");
    desk.write("a/checkpoint.previous", "");
    desk.fails("resume a", 2, "both checkpoints are damaged");
    assert_eq!(
        desk.results("a"),
        expected,
        "nothing starts afresh over the results"
    );
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_an_error_that_leaves_the_checkpoint_whole() {
    let desk = Desk::new();
    desk.ok("run koza --set search.generations=2 --out a");
    let before = desk.read("a/checkpoint");

    let resume = "resume a --set search.generations=3";
    let output = desk.output_with_limit("-f 16", resume);
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert_contains(&stderr(&output), "cannot write");
    assert_eq!(desk.read("a/checkpoint"), before);

    assert_eq!(desk.json(resume)["generations"], 3);
}

#[test]
fn a_folder_of_format_1_opens_whole_and_resumes() {
    let desk = Desk::new();
    desk.copy_fixture("format-1");
    std::fs::rename(desk.path("format-1"), desk.path("old")).unwrap();
    let history = desk.read("old/generations.csv");

    let run = desk.json("resume old");
    assert_eq!(run["generations"], json!(3));
    assert_eq!(list(&run["test"]).len(), 6);
    assert_eq!(run["best"]["program"], desk.json("show old")["program"]);
    desk.ok("report old");

    let notes = desk.notes("resume old --set search.generations=5");
    assert_contains(&notes, "evorover 0.1.0 began this run");
    assert_contains(&desk.read("old/checkpoint"), "\"comparable_from\":3");
    assert_eq!(desk.json("resume old")["generations"], 5);
    assert!(desk.read("old/generations.csv").starts_with(&history));
}

#[test]
fn a_sound_checkpoint_with_another_population_is_refused() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run explore {SMALL} --set search.generations=1 --out a"
    ));

    let mut checkpoint = Checkpoint::decode(desk.read("a/checkpoint").as_bytes()).unwrap();
    checkpoint.population.clear();
    desk.write("a/checkpoint", checkpoint.encode());
    desk.fails(
        "resume a --set search.generations=2",
        2,
        "population does not match",
    );
}

#[test]
fn an_interrupted_extension_of_a_study_reaches_every_seed() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run explore {SMALL} --set search.generations=2 --seeds 1..3 --out study"
    ));

    let mut child = desk.start("resume study --set search.generations=30 --threads 1");
    wait_until(|| generations_done(&desk, "study/seed-1") > 2);
    kill(&mut child);

    for run in list(&desk.json("resume study")["runs"]) {
        assert_eq!(run["generations"], 30);
    }
}

#[test]
fn a_seed_program_that_changes_during_a_run_is_recorded_as_it_was() {
    let desk = Desk::new();
    desk.write("seed.lisp", "(PROGN2 TL MF)");
    let child = desk.start(&format!(
        "run explore {SMALL} --set search.seed_programs=seed.lisp --time 1s --out run"
    ));

    wait_until(|| desk.path("run/experiment.toml").exists());
    desk.write("seed.lisp", "(");
    assert!(child.wait_with_output().unwrap().status.success());
    assert_contains(&desk.read("run/experiment.toml"), "(PROGN2 TL MF)");
}
