//! Programs as C, Rust, Python and ROS 2 packages that decide exactly as the simulator does.

mod controller;
mod lower;
mod syntax;
mod text;

use askama::Template;
use controller::{Controller, list};
use evorover_lab::{Detail, Error, Experiment, NamedProgram, Result, Staged, Trace};
use std::path::{Path, PathBuf};

/// The targets by name, each with the command that runs its self-test.
pub const TARGETS: [(&str, &str); 4] = [
    ("c", "make test"),
    ("rust", "cargo test"),
    ("python", "python test_controller.py"),
    ("ros2", "python test_controller.py"),
];

/// The steps that a self-test holds unless told otherwise. They fit an ATmega328P's flash.
pub const TEST_STEPS: u32 = 500;

macro_rules! render {
    ($controller:expr, $($name:literal => $template:literal),* $(,)?) => {
        vec![$({
            #[derive(Template)]
            #[template(path = $template, escape = "none")]
            struct File<'a> {
                #[allow(dead_code, reason = "some files are the same for every controller")]
                c: &'a Controller,
            }
            ($name.to_string(), File { c: $controller }.render().expect("the templates only format text") + "\n")
        }),*]
    };
}

fn files(target: &str, c: &Controller) -> Vec<(String, String)> {
    let recorded = ("recording.csv".to_string(), c.recording());
    let python = || render!(c, "controller.py" => "python/controller.py.txt", "test_controller.py" => "python/test_controller.py.txt");
    match target {
        "c" => {
            render!(c, "controller.h" => "c/controller.h.txt", "controller.c" => "c/controller.c.txt", "test.c" => "c/test.c.txt", "Makefile" => "c/Makefile.txt")
        }
        "rust" => {
            let source = render!(c, "Cargo.toml" => "rust/Cargo.toml.txt", "src/lib.rs" => "rust/lib.rs.txt", "src/self_test.rs" => "rust/self_test.rs.txt");
            [source, vec![recorded]].concat()
        }
        "python" => [python(), vec![recorded]].concat(),
        _ => {
            let [controller, test]: [_; 2] = python().try_into().expect("there are two");
            let package = render!(c,
                "package.xml" => "ros2/package.xml.txt",
                "setup.py" => "ros2/setup.py.txt",
                "setup.cfg" => "ros2/setup.cfg.txt",
                "evorover_controller/driver.py" => "ros2/driver.py.txt",
                "evorover_controller/node.py" => "ros2/node.py.txt",
            );
            let moved = [
                ("evorover_controller/controller.py".into(), controller.1),
                (
                    test.0,
                    test.1.replace(
                        "import controller",
                        "from evorover_controller import controller",
                    ),
                ),
            ];
            let markers = [
                "evorover_controller/__init__.py",
                "resource/evorover_controller",
            ]
            .map(|name| (name.to_string(), String::new()));
            package
                .into_iter()
                .chain(moved)
                .chain(markers)
                .chain([recorded])
                .collect()
        }
    }
}

/// The files of an export, not yet written.
pub struct Export {
    pub files: Vec<(PathBuf, String)>,
    /// The bytes of each controller's state.
    pub state_sizes: Vec<usize>,
    /// What the robot must supply beside its range readings.
    pub needs: Vec<String>,
}

impl Export {
    /// A team of several trees gets a folder `robot-N` for each. The self-test replays up to `test_steps` steps.
    pub fn new(
        program: &NamedProgram,
        experiment: &Experiment,
        target: &str,
        test_steps: u32,
    ) -> Result<Self> {
        if !TARGETS.iter().any(|known| known.0 == target) {
            return Err(Error::Input(format!(
                "there is no target `{target}`; the choices are {}",
                list(TARGETS.map(|known| known.0))
            )));
        }
        let team = program
            .team()
            .map_err(|cause| Error::Input(format!("this cannot be exported, because {cause}")))?;
        let mut case = experiment.case(experiment.evaluation_cases(Some(1))?[0])?;
        case.steps = case.steps.min(test_steps.max(1));
        let trace = Trace::record(
            experiment,
            case,
            &program.policy,
            Detail {
                every: 1,
                robots: team.len(),
            },
        );
        let mut export = Self {
            files: Vec::new(),
            state_sizes: Vec::new(),
            needs: Vec::new(),
        };
        for (robot, tree) in team.iter().enumerate() {
            let controller = Controller::new(&program.name, tree, experiment, &trace, robot);
            let folder = PathBuf::from(if team.len() > 1 {
                format!("robot-{}", robot + 1)
            } else {
                String::new()
            });
            export.files.extend(
                files(target, &controller)
                    .into_iter()
                    .map(|(name, text)| (folder.join(name), text)),
            );
            export.state_sizes.push(controller.state_size());
            export.needs.extend(needs(&controller));
        }
        export.needs.sort();
        export.needs.dedup();
        Ok(export)
    }

    /// Writes all of the files or none. None may exist already.
    pub fn write(&self, folder: &Path) -> Result<()> {
        if let Some(path) = self
            .files
            .iter()
            .map(|file| folder.join(&file.0))
            .find(|path| path.symlink_metadata().is_ok())
        {
            return Err(Error::Input(format!(
                "{} already exists and is never overwritten; choose another --out",
                path.display()
            )));
        }
        let mut staged = Staged::default();
        for (name, text) in &self.files {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))
                .map_err(|error| Error::writing(&path, error))?;
            staged.add(&path, text)?;
        }
        staged.commit()
    }
}

fn needs(c: &Controller) -> impl Iterator<Item = String> {
    let ([width, height], side) = (c.grid_extent.map(|length| length / 1000), c.grid_side);
    let grid = format!(
        "a pose estimate, to feed the {side} x {side} evidence grid ({} bytes, over {width} x {height} {}) through `observe` before each step; \
         and a radio to pass on teammates' readings and poses, if they share the grid as they do in simulation",
        4 * side * side,
        c.unit
    );
    let all = [
        (c.has_grid(), grid),
        (
            c.needs("heading"),
            "its heading by odometry in the state's `heading`, in thousandths of a degree from -180000 to 180000"
                .into(),
        ),
        (c.needs("bump"), "1000 in the state's `bump` if its latest move was blocked, else 0".into()),
        (c.needs("id"), "its place in the team in the state's `id`: 0, 1000, 2000 and so on".into()),
    ];
    all.into_iter().filter(|need| need.0).map(|need| need.1)
}
