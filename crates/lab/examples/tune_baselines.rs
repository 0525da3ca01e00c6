//! Tunes the baselines at length for some presets and robots, and prints `data/baselines.toml`.
//!
//!     cargo run --release -p evorover-lab --example tune_baselines -- PRESET/ROBOT... > tuned.toml
//!
//! Entries that are not named keep their factors. Those that are named start from the best of all the entries.

use evorover_lab::baselines::{BASELINES, Baseline, Effort, SHIPPED, tune};
use evorover_lab::{Experiment, Request};

const EFFORT: Effort = Effort {
    rounds: 10,
    candidates: 16,
    episodes: 16,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut shipped = SHIPPED.clone();
    for argument in std::env::args().skip(1) {
        let (preset, robot) = argument.split_once('/').ok_or("expected PRESET/ROBOT")?;
        let experiment = Experiment::load(&Request {
            robot: Some(robot.into()),
            ..Request::new(preset)
        })?;
        let suits =
            |baseline: &&Baseline| baseline.source(&experiment, Default::default()).is_some();
        let baselines: Vec<&Baseline> = BASELINES.iter().filter(suits).collect();
        let names = baselines.iter().map(|baseline| baseline.name.to_string());
        let entry = names
            .zip(tune(&experiment, &baselines, Some(EFFORT))?)
            .collect();
        shipped
            .entry(preset.into())
            .or_default()
            .insert(robot.into(), entry);
    }

    println!("# Factors on the lengths, times and chances in each baseline, by preset and robot.");
    println!("# examples/tune_baselines.rs writes this file.");
    for (preset, robots) in &shipped {
        for (robot, baselines) in robots {
            println!("\n[{preset}.{robot}]");
            for (name, factors) in baselines {
                println!("{name} = {}", toml::Value::try_from(factors)?);
            }
        }
    }
    Ok(())
}
