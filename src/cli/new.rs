//! `new`.

use super::{Context, quoted};
use evorover_lab::{Builtin, Error, Experiment, PRESETS, ROBOTS, Request, Result};
use serde_json::json;

use std::path::PathBuf;

/// Write a commented experiment file, or a robot file, to edit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evorover new mine.toml --from explore\n  evorover new rover.toml --from-robot turtlebot3"
)]
pub struct New {
    file: PathBuf,
    /// The preset to extend
    #[arg(long, value_name = "PRESET", default_value = "explore", ignore_case = true, value_parser = names(PRESETS))]
    from: String,
    /// Write a copy of this robot instead
    #[arg(long, value_name = "ROBOT", conflicts_with = "from", ignore_case = true, value_parser = names(ROBOTS))]
    from_robot: Option<String>,
}

fn names(list: &'static [Builtin]) -> clap::builder::PossibleValuesParser {
    list.iter().map(|builtin| builtin.name).into()
}

/// Section, key, what it means, and an example for when the preset leaves it unset.
const KEYS: [[&str; 4]; 17] = [
    ["task", "kind", "wall-following, mapping or sweep", ""],
    ["task", "steps", "steps in one episode", "400"],
    [
        "world",
        "kinds",
        "any of koza, irregular, maze, room, hall, office",
        "",
    ],
    [
        "world",
        "maps",
        "floor plans, relative to this file; they replace the kinds",
        "[\"office.yaml\"]",
    ],
    [
        "world",
        "outline",
        "or a plan of your own, in metres",
        "[[0, 0], [8, 0], [8, 6], [0, 6]]",
    ],
    [
        "robot",
        "model",
        "a built-in robot (see `evorover list`), or a robot file",
        "",
    ],
    ["robot", "contact", "slide, stop or halt", ""],
    [
        "robot",
        "range_noise",
        "a reading's deviation, as a share of it",
        "",
    ],
    [
        "robot",
        "position_noise",
        "a map point's deviation, in the robot's unit",
        "",
    ],
    [
        "robot",
        "inputs",
        "any of ranges, evidence, bump, heading",
        "",
    ],
    ["team", "size", "robots, from 1 to 1024", ""],
    ["team", "mode", "shared, per-robot or coevolved", ""],
    [
        "team",
        "starts",
        "usual, random, together, or a list of [x, y, degrees]",
        "",
    ],
    ["search", "population", "programs in a generation", ""],
    ["search", "generations", "counting generation 0", "100"],
    [
        "search",
        "stop_at",
        "a score that ends the run, or false",
        "",
    ],
    [
        "search",
        "seed_programs",
        "programs to start from; [] starts from nothing",
        "",
    ],
];

fn experiment_file(preset: &str) -> Result<String> {
    let values = toml::Table::try_from(Experiment::load(&Request::new(preset))?.settings)
        .expect("settings are plain data");
    let summary = Builtin::find(PRESETS, preset).map_or("", |preset| preset.summary());
    let mut text = format!(
        "# {summary}\n# To change a setting, remove its # and edit it. docs/experiments.md lists every key.\nextends = \"{preset}\"\n"
    );
    for keys in KEYS.chunk_by(|a, b| a[0] == b[0]) {
        text += &format!("\n[{}]\n", keys[0][0]);
        for [section, key, meaning, example] in keys {
            let value = values[*section]
                .get(key)
                .map(ToString::to_string)
                .filter(|value| value != "[]" || example.is_empty());
            text += &format!(
                "# {:44} # {meaning}\n",
                format!("{key} = {}", value.as_deref().unwrap_or(example))
            );
        }
    }
    Ok(text)
}

impl New {
    pub fn execute(self, context: &Context) -> Result<String> {
        let (text, usage) = match self
            .from_robot
            .and_then(|name| Builtin::find(ROBOTS, &name))
        {
            Some(robot) => (robot.text.into(), "evorover run explore --robot"),
            None => (experiment_file(&self.from)?, "evorover run"),
        };
        if self.file.symlink_metadata().is_ok() {
            return Err(Error::Input(format!(
                "{} already exists and is never overwritten",
                self.file.display()
            )));
        }
        evorover_lab::write_file(&self.file, text)?;
        context.answer(
            || json!({"file": self.file.to_string_lossy()}),
            || {
                format!(
                    "Wrote {}. Edit it, then: {usage} {}\n",
                    self.file.display(),
                    quoted(&self.file)
                )
            },
        )
    }
}
