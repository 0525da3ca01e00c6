//! The command, as its users call it.

mod bad_input;
mod escape;
mod export;
mod losses;
mod own_worlds;
mod papers;
mod reports;
mod requests;
mod ros;
mod search;
mod studies;
mod survival;
mod verdicts;

use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Output};

/// An empty folder to work in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evorover"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path());
        command
    }

    fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    fn ok(&self, line: &str) -> String {
        let output = self.output(line);
        assert!(
            output.status.success(),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Checks the exit code, and that stderr has `expected` in it.
    fn fails(&self, line: &str, code: i32, expected: &str) {
        let output = self.output(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(code) && message.contains(expected),
            "{line}: {:?} {message}",
            output.status
        );
    }

    /// What a command that succeeds prints on stderr.
    fn notes(&self, line: &str) -> String {
        let output = self.output(line);
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{line}: {notes}");
        notes
    }

    /// Copies in a folder that an earlier release wrote.
    fn copy_fixture(&self, name: &str) {
        shell(
            self.0.path(),
            &format!(
                "cp -r '{}/tests/fixtures/{name}' .",
                env!("CARGO_MANIFEST_DIR")
            ),
        );
    }

    /// The resolved settings of an experiment.
    fn settings(&self, experiment: &str) -> Value {
        self.json(&format!(
            "eval 0 --episodes 1 --set task.steps=1 --on {experiment}"
        ))["settings"]
            .take()
    }

    /// The files that one seed must always give the same bytes of.
    fn results(&self, run: &str) -> [String; 2] {
        ["best.lisp", "generations.csv"].map(|file| self.read(&format!("{run}/{file}")))
    }

    fn means(&self, eval: &str) -> Vec<f64> {
        list(&self.json(eval)["results"])
            .iter()
            .map(|result| number(&result["mean"]))
            .collect()
    }
}

/// Runs an outside tool, which must succeed, and gives what it printed.
fn shell(folder: &std::path::Path, script: &str) -> String {
    let output = Command::new("sh")
        .args(["-ec", script])
        .current_dir(folder)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{script}: {printed}");
    printed
}

/// Whether a check for an outside tool passes. If not, says what is skipped; in CI nothing may be.
fn available(check: &str, what: &str) -> bool {
    let found = Command::new("sh")
        .args(["-c", check])
        .output()
        .is_ok_and(|output| output.status.success());
    assert!(
        found || std::env::var_os("CI").is_none(),
        "`{check}` failed, so {what} cannot run"
    );
    if !found {
        // Written past the test runner, which would hide it.
        std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("SKIPPED {what}: `{check}` failed\n").as_bytes(),
        )
        .unwrap();
    }
    found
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

/// Makes any preset take a moment.
const SMALL: &str = "--set search.population=12 --set task.steps=200 --set search.validation=2 --set search.stop_at=false \
                     --set 'search.rounds=[{keep=1,episodes=1,length=0.5},{keep=0.5,episodes=1,length=1}]'";

const ROOM_MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n@@@@@@\n@....@\n@.@..@\n@@@@@@\n";

/// A 6 x 6 image with a dark border, and a ROS map of it at a metre a pixel.
fn room_image() -> String {
    let is_border = |i: usize| [i % 6, i / 6].iter().any(|place| [0, 5].contains(place));
    format!(
        "P2 6 6 255\n{}",
        (0..36)
            .map(|i| if is_border(i) { "0 " } else { "254 " })
            .collect::<String>()
    )
}
const ROOM_YAML: &str =
    "image: m.pgm\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.2\n";
