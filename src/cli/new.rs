//! `new`: writes an experiment file or a robot file for the user to edit.

use super::Context;
use super::messages::shell_quoted;
use clap::builder::PossibleValuesParser;
use evorover_lab::{Builtin, Error, Experiment, PRESETS, ROBOTS, Request, Result, write_file};
use serde_json::json;
use std::path::PathBuf;

/// Write a commented experiment file, or a robot file, to edit
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    evorover new mine.toml --from explore\n  \
    evorover new rover.toml --from-robot turtlebot3")]
pub struct New {
    file: PathBuf,
    /// The preset to extend
    #[arg(
        long,
        value_name = "PRESET",
        default_value = "explore",
        ignore_case = true,
        value_parser = names(PRESETS)
    )]
    from: String,
    /// Write a copy of this robot instead
    #[arg(
        long,
        value_name = "ROBOT",
        conflicts_with = "from",
        ignore_case = true,
        value_parser = names(ROBOTS)
    )]
    from_robot: Option<String>,
}

fn names(builtins: &'static [Builtin]) -> PossibleValuesParser {
    builtins.iter().map(|builtin| builtin.name).into()
}

impl New {
    pub fn execute(self, context: &Context) -> Result<String> {
        let robot = self
            .from_robot
            .and_then(|name| Builtin::find(ROBOTS, &name));
        let contents = match robot {
            Some(robot) => robot_file(robot),
            None => experiment_file(&self.from)?,
        };

        // Unlike `exists`, this also finds a link that points nowhere.
        let name = self.file.display();
        if self.file.symlink_metadata().is_ok() {
            let message = format!("{name} already exists and is never overwritten");
            return Err(Error::Input(message));
        }
        write_file(&self.file, contents)?;

        let command = match robot {
            Some(_) => "evorover run explore --robot",
            None => "evorover run",
        };
        let argument = shell_quoted(&self.file);
        let remark = match robot {
            Some(robot) if has_wheels(robot) => format!("{SCALED_ACTIONS}\n"),
            _ => String::new(),
        };
        Ok(context.answer(
            || json!({"file": self.file.to_string_lossy()}),
            || format!("Wrote {name}. Edit it, then: {command} {argument}\n{remark}"),
        ))
    }
}

const SCALED_ACTIONS: &str = "An action that is too fast for the wheels is scaled to what they can do, along the same curve.";

fn has_wheels(robot: Builtin) -> bool {
    robot.text.contains("\nmax_wheel_speed")
}

/// A copy of a built-in robot's file, with a remark above its actions if it has wheels.
fn robot_file(robot: Builtin) -> String {
    if !has_wheels(robot) {
        return robot.text.into();
    }
    robot
        .text
        .replace("\nactions =", &format!("\n# {SCALED_ACTIONS}\nactions ="))
}

/// An experiment file that extends a preset, with its main settings in comments.
fn experiment_file(preset: &str) -> Result<String> {
    let settings = Experiment::load(&Request::new(preset))?.settings;
    let settings = toml::Table::try_from(settings).expect("settings are plain data");
    let summary = Builtin::find(PRESETS, preset).map_or("", |preset| preset.summary());

    let mut text = format!(
        "# {summary}\n\
         # To change a setting, remove its # and edit it. docs/experiments.md lists every key.\n\
         extends = \"{preset}\"\n"
    );
    for section in MAIN_SETTINGS.chunk_by(|left, right| left.section == right.section) {
        text += &format!("\n[{}]\n", section[0].section);
        for setting in section {
            let assignment = format!("{} = {}", setting.key, setting.shown_value(&settings));
            text += &format!("# {assignment:44} # {}\n", setting.meaning);
        }
    }
    Ok(text)
}

/// A setting that a new experiment file shows.
struct Setting {
    section: &'static str,
    key: &'static str,
    meaning: &'static str,
    /// A value to show if the preset leaves the setting unset or empty.
    example: Option<&'static str>,
}

impl Setting {
    /// The preset's value as TOML, or else the example.
    fn shown_value(&self, preset: &toml::Table) -> String {
        let value = preset[self.section].get(self.key).map(ToString::to_string);
        match (value.as_deref(), self.example) {
            (None | Some("[]"), Some(example)) => example.into(),
            _ => value.unwrap_or_default(),
        }
    }
}

const MAIN_SETTINGS: &[Setting] = &[
    Setting {
        section: "task",
        key: "kind",
        meaning: "wall-following, mapping or sweep",
        example: None,
    },
    Setting {
        section: "task",
        key: "steps",
        meaning: "steps in one episode",
        example: Some("400"),
    },
    Setting {
        section: "world",
        key: "kinds",
        meaning: "any of koza, irregular, maze, room, hall, office, home, field",
        example: None,
    },
    Setting {
        section: "world",
        key: "maps",
        meaning: "floor plans, relative to this file; they replace the kinds",
        example: Some("[\"office.yaml\"]"),
    },
    Setting {
        section: "world",
        key: "outline",
        meaning: "or a plan of your own, in metres",
        example: Some("[[0, 0], [8, 0], [8, 6], [0, 6]]"),
    },
    Setting {
        section: "robot",
        key: "model",
        meaning: "a built-in robot (see `evorover list`), or a robot file",
        example: None,
    },
    Setting {
        section: "robot",
        key: "contact",
        meaning: "slide, stop or halt",
        example: None,
    },
    Setting {
        section: "robot",
        key: "range_noise",
        meaning: "a reading's deviation, as a share of it",
        example: None,
    },
    Setting {
        section: "robot",
        key: "position_noise",
        meaning: "a map point's deviation, in the robot's unit",
        example: None,
    },
    Setting {
        section: "robot",
        key: "inputs",
        meaning: "any of ranges, evidence, bump, heading",
        example: None,
    },
    Setting {
        section: "team",
        key: "size",
        meaning: "robots, from 1 to 1024",
        example: None,
    },
    Setting {
        section: "team",
        key: "mode",
        meaning: "shared, per-robot or coevolved",
        example: None,
    },
    Setting {
        section: "team",
        key: "starts",
        meaning: "usual, random, together, or a list of [x, y, degrees]",
        example: None,
    },
    Setting {
        section: "search",
        key: "population",
        meaning: "programs in a generation",
        example: None,
    },
    Setting {
        section: "search",
        key: "generations",
        meaning: "counting generation 0",
        example: Some("100"),
    },
    Setting {
        section: "search",
        key: "stop_at",
        meaning: "a score that ends the run, or false",
        example: None,
    },
    Setting {
        section: "search",
        key: "seed_programs",
        meaning: "programs to start from; [] starts from nothing",
        example: None,
    },
];
