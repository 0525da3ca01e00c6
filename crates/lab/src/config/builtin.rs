//! The presets, robots and published programs that are compiled into evorover.

/// A file from this crate's `data` folder.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    /// The file's name, without its extension.
    pub name: &'static str,
    /// The file's contents. The first line is a comment that says what it is.
    pub text: &'static str,
}

/// Embeds the named files of one folder under `data`.
macro_rules! embed {
    ($folder:literal, $extension:literal, [$($name:literal),* $(,)?]) => {
        &[$(Builtin {
            name: $name,
            text: include_str!(concat!("../../data/", $folder, "/", $name, $extension)),
        }),*]
    };
}

/// The experiments that can be run by name.
pub const PRESETS: &[Builtin] = embed!(
    "presets",
    ".toml",
    ["koza", "koza-2", "ito", "wall", "explore", "sweep", "mow"]
);

/// The robots that `robot.model` can name.
pub const ROBOTS: &[Builtin] = embed!(
    "robots",
    ".toml",
    [
        "koza",
        "ito",
        "crazyflie",
        "turtlebot3",
        "epuck",
        "thymio",
        "vacuum",
        "sonar-car",
        "mower"
    ]
);

/// The programs that Koza's and Ito's papers print.
pub const PROGRAMS: &[Builtin] = embed!(
    "programs",
    ".lisp",
    ["koza-gen0", "koza-best", "koza-2-best", "ito-best"]
);

/// The bottom layer of every experiment.
pub(super) const DEFAULTS: &str = include_str!("../../data/defaults.toml");

impl Builtin {
    /// The entry of `list` that has this name, in any letter case.
    pub fn find(list: &[Self], name: &str) -> Option<Self> {
        list.iter()
            .copied()
            .find(|builtin| builtin.name.eq_ignore_ascii_case(name))
    }

    /// The comment on its first line.
    pub fn summary(&self) -> &'static str {
        let first_line = self.text.lines().next().unwrap_or("");
        first_line.trim_start_matches(['#', ';', ' '])
    }
}
