//! The presets, robots and printed programs that ship inside the program.

/// A data file. Its first line is a comment that says what it is.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! files {
    ($folder:literal, $extension:literal, $($name:literal)*) => {
        &[$(Builtin { name: $name, text: include_str!(concat!("../data/", $folder, "/", $name, $extension)) }),*]
    };
}

pub const PRESETS: &[Builtin] =
    files!("presets", ".toml", "koza" "koza-2" "ito" "wall" "explore" "sweep");
pub const ROBOTS: &[Builtin] =
    files!("robots", ".toml", "koza" "ito" "crazyflie" "turtlebot3" "epuck" "thymio");
pub const PROGRAMS: &[Builtin] =
    files!("programs", ".lisp", "koza-gen0" "koza-best" "koza-2-best" "ito-best");
pub(crate) const DEFAULTS: &str = include_str!("../data/defaults.toml");

impl Builtin {
    pub fn find(list: &[Self], name: &str) -> Option<Self> {
        list.iter()
            .copied()
            .find(|builtin| builtin.name.eq_ignore_ascii_case(name))
    }

    pub fn summary(&self) -> &'static str {
        self.text
            .lines()
            .next()
            .unwrap_or("")
            .trim_start_matches(['#', ';', ' '])
    }
}
