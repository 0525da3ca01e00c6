use crate::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::process::{Child, Stdio};
use std::time::Duration;

pub fn start(desk: &Desk, line: &str) -> Child {
    desk.command(line)
        .env("EVOROVER_CHECKPOINT_SECONDS", "0")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn generations_done(desk: &Desk, run: &str) -> usize {
    std::fs::read_to_string(desk.path(run).join("generations.csv"))
        .map_or(0, |text| text.lines().count() - 1)
}

pub fn wait_until(mut done: impl FnMut() -> bool) {
    for _ in 0..120_000 {
        if done() {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("waited for two minutes");
}

#[test]
fn fifty_kills_change_nothing_in_any_team_mode() {
    let (desk, mut rng) = (Desk::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    for mode in ["shared", "per-robot", "coevolved"] {
        let run = format!("run explore {SMALL} --set team.mode={mode} --set world.kinds=irregular");
        let mut child = start(
            &desk,
            &format!("{run} --set search.generations=1000000 --out {mode}"),
        );
        for kill in 1..=50 {
            let done = generations_done(&desk, mode);
            wait_until(|| kill % 5 == 0 || generations_done(&desk, mode) > done);
            std::thread::sleep(Duration::from_micros(rng.random_range(0..10_000)));
            assert!(
                child.try_wait().unwrap().is_none(),
                "the run ended by itself"
            );
            child.kill().and_then(|()| child.wait()).unwrap();
            if kill < 50 {
                child = start(&desk, &format!("resume {mode}"));
            }
        }
        let end = generations_done(&desk, mode) + 3;
        desk.ok(&format!("resume {mode} --set search.generations={end}"));
        desk.ok(&format!(
            "{run} --set search.generations={end} --out unbroken-{mode}"
        ));
        assert_eq!(
            desk.results(mode),
            desk.results(&format!("unbroken-{mode}"))
        );
    }
}

#[test]
#[cfg(unix)]
fn a_folder_in_use_is_refused_and_ctrl_c_says_how_to_go_on() {
    let desk = Desk::new();
    let child = start(
        &desk,
        &format!("run explore {SMALL} --set search.generations=1000000 --out 'my run'"),
    );
    let signal = |name: &str| {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", child.id())])
                .status()
                .unwrap()
                .success()
        )
    };
    wait_until(|| generations_done(&desk, "my run") > 1);
    signal("STOP");
    std::thread::sleep(Duration::from_millis(200));
    let files = || {
        std::fs::read_dir(desk.path("my run"))
            .unwrap()
            .flatten()
            .map(|entry| (entry.path(), std::fs::read(entry.path()).ok()))
            .collect::<Vec<_>>()
    };
    let before = files();
    desk.fails("resume 'my run'", 1, "in use");
    assert_eq!(files(), before);
    signal("CONT");
    signal("INT");
    assert!(
        String::from_utf8(child.wait_with_output().unwrap().stderr)
            .unwrap()
            .contains("evorover resume 'my run'")
    );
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
    let done =
        number(&desk.json(&format!("run wall {SMALL} --time 0.6s --out timed"))["generations"]);
    desk.ok("run timed --out again");
    assert_eq!(desk.results("timed"), desk.results("again"));
    assert!(number(&desk.json("resume timed --time 1s")["generations"]) > done);
}

#[test]
fn a_damaged_checkpoint_falls_back_and_a_strange_folder_is_refused() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run explore {SMALL} --set search.generations=3 --out a"
    ));
    let (expected, checkpoint, experiment) = (
        desk.results("a"),
        desk.read("a/checkpoint"),
        desk.read("a/experiment.toml"),
    );
    desk.write("a/checkpoint", &checkpoint[..checkpoint.len() / 2]);
    desk.fails("resume a", 0, "is damaged, so the previous one is used");
    assert_eq!(desk.results("a"), expected);

    desk.write("a/experiment.toml", experiment.replace('\n', "\r\n"));
    desk.ok("resume a");
    desk.write(
        "a/experiment.toml",
        experiment.replace("population = 12", "population = 13"),
    );
    desk.fails(
        "resume a",
        2,
        "experiment.toml or a map that it names has changed",
    );
    desk.write("a/experiment.toml", experiment);
    desk.write(
        "a/checkpoint",
        checkpoint.replace("evorover checkpoint 2 ", "evorover checkpoint 9 "),
    );
    desk.fails("resume a", 2, "format 9, newer");
    ["a/checkpoint", "a/checkpoint.previous"]
        .iter()
        .for_each(|file| desk.write(file, ""));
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
    let script = format!(
        "trap '' XFSZ; ulimit -f 16; exec '{}' resume a --set search.generations=3",
        env!("CARGO_BIN_EXE_evorover")
    );
    let output = Command::new("sh")
        .args(["-c", &script])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("cannot write"),
        "{output:?}"
    );
    assert_eq!(desk.read("a/checkpoint"), before);
    assert_eq!(
        desk.json("resume a --set search.generations=3")["generations"],
        3
    );
}

#[test]
fn a_folder_of_format_1_opens_whole_and_resumes() {
    let (desk, fixture) = (
        Desk::new(),
        PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1"),
    );
    for file in [
        "experiment.toml",
        "maps/1.plan",
        "checkpoint",
        "best.lisp",
        "generations.csv",
    ] {
        desk.write(
            &format!("old/{file}"),
            std::fs::read(fixture.join(file)).unwrap(),
        );
    }
    let (history, run) = (desk.read("old/generations.csv"), desk.json("resume old"));
    assert_eq!(
        (&run["generations"], list(&run["test"]).len()),
        (&3.into(), 6)
    );
    assert_eq!(run["best"]["program"], desk.json("show old")["program"]);
    desk.ok("report old");
    let extended = desk.output("resume old --set search.generations=5");
    assert!(String::from_utf8_lossy(&extended.stderr).contains("evorover 0.1.0 began this run"));
    assert!(
        desk.read("old/checkpoint")
            .contains("\"comparable_from\":3")
    );
    assert_eq!(desk.json("resume old")["generations"], 5);
    assert!(desk.read("old/generations.csv").starts_with(&history));
}

#[test]
fn a_sound_checkpoint_with_another_population_is_refused() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run explore {SMALL} --set search.generations=1 --out a"
    ));
    let mut checkpoint =
        evorover::lab::Checkpoint::decode(desk.read("a/checkpoint").as_bytes()).unwrap();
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
    let mut child = start(
        &desk,
        "resume study --set search.generations=30 --threads 1",
    );
    wait_until(|| generations_done(&desk, "study/seed-1") > 2);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(
        list(&desk.json("resume study")["runs"])
            .iter()
            .all(|run| run["generations"] == 30)
    );
}

#[test]
fn a_seed_program_that_changes_during_a_run_is_recorded_as_it_was() {
    let desk = Desk::new();
    desk.write("seed.lisp", "(PROGN2 TL MF)");
    let child = start(
        &desk,
        &format!("run explore {SMALL} --set search.seed_programs=seed.lisp --time 1s --out run"),
    );
    wait_until(|| desk.path("run/experiment.toml").exists());
    desk.write("seed.lisp", "(");
    assert!(child.wait_with_output().unwrap().status.success());
    assert!(desk.read("run/experiment.toml").contains("(PROGN2 TL MF)"));
}
