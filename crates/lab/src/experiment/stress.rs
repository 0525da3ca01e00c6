//! Harder forms of an experiment, which show how robust a program is.

use super::Experiment;
use crate::config::{Settings, StartSetting};
use crate::error::Result;
use evorover_sim::Mismatch;

/// Changes how a robot differs from the figures that its controller and guard assume.
type Strain = fn(&mut Mismatch);

const STRAINS: [(&str, Strain); 5] = [
    ("more lag", |robot| robot.lag = (robot.lag + 1).min(100)),
    ("slower", |robot| robot.speed = (0.8 * robot.speed).max(0.1)),
    ("faster", |robot| robot.speed = (1.2 * robot.speed).min(3.0)),
    ("wheel slip", |robot| {
        robot.slip = (robot.slip + 0.1).min(0.5)
    }),
    ("more drift", |robot| {
        robot.drift = (4.0 * robot.drift).min(100.0)
    }),
];

/// The experiment with more noise, with lost readings, with a real robot that is not quite its
/// model, and with half its team, each with a name.
pub fn harder_forms(experiment: &Experiment) -> Result<Vec<(String, Experiment)>> {
    let mut forms = vec![
        ("more noise".to_string(), experiment.vary(add_noise)?),
        ("dropouts".to_string(), experiment.vary(add_dropouts)?),
    ];
    if experiment.settings.robot.is_real() {
        for (name, strain) in STRAINS {
            let strained = experiment.vary(|settings| strain(&mut settings.robot.mismatch))?;
            forms.push((name.into(), strained));
        }
    }
    if experiment.settings.team.size > 1 {
        let halved = experiment.vary(halve_team)?;
        forms.push((format!("team of {}", halved.settings.team.size), halved));
    }
    Ok(forms)
}

/// Triples all noise. A robot with none gets 3% on its ranges and its motion.
fn add_noise(settings: &mut Settings) {
    const FACTOR: f64 = 3.0;
    let raise = |share: f64| (FACTOR * share).clamp(0.03, 1.0);

    let robot = &mut settings.robot;
    robot.range_noise = raise(robot.range_noise);
    robot.motion_noise = raise(robot.motion_noise);
    robot.position_noise *= FACTOR;
    robot.drift *= FACTOR;
    for sensor in &mut robot.sensors {
        sensor.noise = sensor.noise.map(raise);
    }
    for action in &mut robot.actions {
        action.noise = action.noise.map(raise);
    }
}

/// Loses one more reading in every ten.
fn add_dropouts(settings: &mut Settings) {
    let raise = |chance: f64| (chance + 0.1).min(1.0);

    let robot = &mut settings.robot;
    robot.dropout = raise(robot.dropout);
    for sensor in &mut robot.sensors {
        sensor.dropout = sensor.dropout.map(raise);
    }
}

fn halve_team(settings: &mut Settings) {
    let team = &mut settings.team;
    team.size /= 2;
    if let StartSetting::Poses(poses) = &mut team.starts {
        poses.truncate(team.size);
    }
}
