//! Tunes the baselines at length for some presets and robots, and prints `data/baselines.toml`.
//!
//! ```text
//! cargo run --release -p evorover-lab --example tune_baselines -- PRESET/ROBOT... > tuned.toml
//! ```
//!
//! The entries that are named start from the best of all the entries. The rest keep their factors.

use evorover_lab::baselines::{Effort, Factors, SHIPPED, tune, usual};
use evorover_lab::{Experiment, Request};
use std::collections::BTreeMap;

const EFFORT: Effort = Effort {
    rounds: 8,
    candidates: 12,
    episodes: 10,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut shipped = SHIPPED.clone();
    for argument in std::env::args().skip(1) {
        let (preset, robot) = argument.split_once('/').ok_or("expected PRESET/ROBOT")?;
        let robots = shipped.entry(preset.into()).or_default();
        robots.insert(robot.into(), tune_all(preset, robot)?);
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

/// The factors of every baseline that the robot can run, by the baseline's name.
fn tune_all(preset: &str, robot: &str) -> evorover_lab::Result<BTreeMap<String, Factors>> {
    let experiment = Experiment::load(&Request {
        robot: Some(robot.into()),
        ..Request::new(preset)
    })?;
    let baselines = usual(&experiment);

    let factors = tune(&experiment, &baselines, Some(EFFORT))?;
    let names = baselines.iter().map(|baseline| baseline.name.to_string());
    Ok(names.zip(factors).collect())
}
