//! The files that each target gets, and the templates that they come from.

use crate::controller::Controller;
use crate::text::list;
use askama::Template;
use evorover_lab::{Error, Result};

/// Each file's path and text.
type Files = Vec<(String, String)>;

pub struct Target {
    pub name: &'static str,
    /// The command that runs its self-test.
    pub test_command: &'static str,
    pub(crate) files: fn(&Controller) -> Files,
}

pub const TARGETS: &[Target] = &[
    Target {
        name: "c",
        test_command: "make test",
        files: c_files,
    },
    Target {
        name: "rust",
        test_command: "cargo test",
        files: rust_files,
    },
    Target {
        name: "python",
        test_command: "python test_controller.py",
        files: python_files,
    },
    Target {
        name: "ros2",
        test_command: "python test_controller.py",
        files: ros2_files,
    },
];

impl Target {
    pub fn named(name: &str) -> Result<&'static Self> {
        TARGETS
            .iter()
            .find(|target| target.name == name)
            .ok_or_else(|| {
                let choices = list(TARGETS.iter().map(|target| target.name));
                Error::Input(format!(
                    "there is no target `{name}`; the choices are {choices}"
                ))
            })
    }
}

/// The text of one template, in which `c` is the controller.
macro_rules! render {
    ($controller:expr, $template:literal) => {{
        #[derive(Template)]
        #[template(path = $template, escape = "none")]
        struct File<'a> {
            #[allow(dead_code, reason = "some files are the same for every controller")]
            c: &'a Controller,
        }
        File { c: $controller }
            .render()
            .expect("the templates only format text")
            + "\n"
    }};
}

fn c_files(controller: &Controller) -> Files {
    vec![
        (
            "controller.h".into(),
            render!(controller, "c/controller.h.txt"),
        ),
        (
            "controller.c".into(),
            render!(controller, "c/controller.c.txt"),
        ),
        ("test.c".into(), render!(controller, "c/test.c.txt")),
        ("Makefile".into(), render!(controller, "c/Makefile.txt")),
    ]
}

fn rust_files(controller: &Controller) -> Files {
    vec![
        (
            "Cargo.toml".into(),
            render!(controller, "rust/Cargo.toml.txt"),
        ),
        ("src/lib.rs".into(), render!(controller, "rust/lib.rs.txt")),
        (
            "src/self_test.rs".into(),
            render!(controller, "rust/self_test.rs.txt"),
        ),
        ("recording.csv".into(), controller.recording_csv()),
    ]
}

fn python_module(controller: &Controller) -> String {
    render!(controller, "python/controller.py.txt")
}

fn python_test(controller: &Controller) -> String {
    render!(controller, "python/test_controller.py.txt")
}

fn python_files(controller: &Controller) -> Files {
    vec![
        ("controller.py".into(), python_module(controller)),
        ("test_controller.py".into(), python_test(controller)),
        ("recording.csv".into(), controller.recording_csv()),
    ]
}

fn ros2_files(controller: &Controller) -> Files {
    let test = python_test(controller).replace(
        "import controller",
        "from evorover_controller import controller",
    );
    vec![
        (
            "package.xml".into(),
            render!(controller, "ros2/package.xml.txt"),
        ),
        ("setup.py".into(), render!(controller, "ros2/setup.py.txt")),
        (
            "setup.cfg".into(),
            render!(controller, "ros2/setup.cfg.txt"),
        ),
        (
            "evorover_controller/driver.py".into(),
            render!(controller, "ros2/driver.py.txt"),
        ),
        (
            "evorover_controller/node.py".into(),
            render!(controller, "ros2/node.py.txt"),
        ),
        (
            "evorover_controller/controller.py".into(),
            python_module(controller),
        ),
        ("test_controller.py".into(), test),
        ("evorover_controller/__init__.py".into(), String::new()),
        ("resource/evorover_controller".into(), String::new()),
        ("recording.csv".into(), controller.recording_csv()),
    ]
}
