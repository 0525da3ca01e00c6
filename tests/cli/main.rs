//! Tests of the `evorover` command, called as its users call it.
//!
//! This file holds what the tests share: a temporary folder to run commands in, and small inputs.

mod arduino;
mod aseba;
mod bad_input;
mod crazyflie;
mod escape;
mod export;
mod floor_plans;
mod losses;
mod own_worlds;
mod papers;
mod real_robots;
mod reports;
mod requests;
mod ros;
mod search;
mod steering;
mod studies;
mod survival;
mod verdicts;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

const BINARY: &str = env!("CARGO_BIN_EXE_evorover");
const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// Options that make a run of any preset take only a moment.
const SMALL: &str = "--set search.population=12 --set task.steps=200 \
    --set search.validation=2 --set search.stop_at=false \
    --set 'search.rounds=[{keep=1,episodes=1,length=0.5},{keep=0.5,episodes=1,length=1}]'";

/// A MovingAI map of a small room.
const ROOM_MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n@@@@@@\n@....@\n@.@..@\n@@@@@@\n";

/// A ROS map of `m.pgm`, at a metre to the pixel.
const ROOM_YAML: &str =
    "image: m.pgm\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.2\n";

/// A 6 x 6 PGM image with a dark border.
fn room_image() -> String {
    let mut image = String::from("P2 6 6 255\n");
    for row in 0..6 {
        for column in 0..6 {
            let is_border = matches!(row, 0 | 5) || matches!(column, 0 | 5);
            image += if is_border { "0 " } else { "254 " };
        }
    }
    image
}

/// A temporary folder that commands run in. A `line` is what follows `evorover` in a shell.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Copies in a folder that an earlier release wrote.
    fn copy_fixture(&self, name: &str) {
        let script = format!("cp -r '{REPOSITORY}/tests/fixtures/{name}' .");
        shell(self.root(), &script);
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.root());
        command
    }

    fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// Runs a command under the shell's `ulimit`, where `limit` is such as `-f 32`.
    fn output_with_limit(&self, limit: &str, line: &str) -> Output {
        // With SIGXFSZ ignored, a write past the limit fails as it would on a full disk.
        let script = format!("trap '' XFSZ; ulimit {limit}; exec '{BINARY}' {line}");
        Command::new("sh")
            .args(["-c", &script])
            .current_dir(self.root())
            .output()
            .unwrap()
    }

    /// Starts a command in the background. It saves a checkpoint after every generation.
    fn start(&self, line: &str) -> Child {
        self.command(line)
            .env("EVOROVER_CHECKPOINT_SECONDS", "0")
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Runs a command that must succeed, and returns its stdout.
    fn ok(&self, line: &str) -> String {
        let output = self.output(line);
        assert!(output.status.success(), "{line}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must succeed, and returns its stderr.
    fn notes(&self, line: &str) -> String {
        let output = self.output(line);
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{line}: {notes}");
        notes
    }

    /// Runs a command that must succeed with `--json`, and parses what it prints.
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Checks a command's exit code, and that its stderr contains `expected`.
    fn fails(&self, line: &str, code: i32, expected: &str) {
        let output = self.output(line);
        let message = stderr(&output);
        assert_eq!(output.status.code(), Some(code), "{line}: {message}");
        assert!(message.contains(expected), "{line}: {message}");
    }

    /// The resolved settings of an experiment.
    fn settings(&self, experiment: &str) -> Value {
        let line = format!("eval 0 --episodes 1 --set task.steps=1 --on {experiment}");
        self.json(&line)["settings"].take()
    }

    /// The contents of the files of a run that one seed must always reproduce exactly.
    fn results(&self, run: &str) -> [String; 2] {
        ["best.lisp", "generations.csv"].map(|file| self.read(&format!("{run}/{file}")))
    }

    /// Each program's mean score in an `eval` command.
    fn means(&self, eval: &str) -> Vec<f64> {
        list(&self.json(eval)["results"])
            .iter()
            .map(|result| number(&result["mean"]))
            .collect()
    }
}

/// Runs a script that must succeed, and returns all that it printed.
fn shell(folder: &Path, script: &str) -> String {
    let output = Command::new("sh")
        .args(["-ec", script])
        .current_dir(folder)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{script}: {printed}");
    printed
}

/// A shell script in a network namespace of its own, for tools that listen on every interface.
fn with_only_loopback(script: &str) -> Command {
    let mut command = Command::new("unshare");
    command.args(["-rn", "sh", "-ec", &format!("ip link set lo up; {script}")]);
    command
}

/// Whether the shell command `check` finds an outside tool.
///
/// If it does not, this prints that `what` is skipped. In CI nothing may be skipped, so it panics.
fn available(check: &str, what: &str) -> bool {
    let found = Command::new("sh")
        .args(["-c", check])
        .output()
        .is_ok_and(|output| output.status.success());
    if !found {
        let in_ci = std::env::var_os("CI").is_some();
        assert!(!in_ci, "`{check}` failed, so {what} cannot run");

        // The test runner would hide what `eprintln!` prints.
        let notice = format!("SKIPPED {what}: `{check}` failed\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
    }
    found
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    for _ in 0..120_000 {
        if is_done() {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("waited for two minutes");
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[track_caller]
fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "no `{expected}` in: {text}");
}

fn list(value: &Value) -> &[Value] {
    value
        .as_array()
        .unwrap_or_else(|| panic!("not a list: {value}"))
}

fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("not a number: {value}"))
}

/// The cells under a heading, in CSV that has no quoted cells.
fn csv_column(csv: &str, heading: &str) -> Vec<String> {
    let mut rows = csv.lines().map(|line| line.split(','));
    let mut headings = rows.next().unwrap();
    let column = headings.position(|name| name == heading).unwrap();
    rows.map(|mut row| row.nth(column).unwrap().into())
        .collect()
}
