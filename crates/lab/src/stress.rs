//! Harder forms of an experiment.

use crate::error::Result;
use crate::experiment::{Experiment, StartSetting};

impl Experiment {
    /// Each is on the same worlds, and has a name.
    pub fn stresses(&self) -> Result<Vec<(String, Self)>> {
        let noisy = self.vary(|settings| {
            let (robot, tripled) = (&mut settings.robot, |share: f64| {
                (3.0 * share).clamp(0.03, 1.0)
            });
            (robot.range_noise, robot.motion_noise) =
                (tripled(robot.range_noise), tripled(robot.motion_noise));
            (robot.position_noise, robot.drift) = (3.0 * robot.position_noise, 3.0 * robot.drift);
            robot
                .sensors
                .iter_mut()
                .for_each(|sensor| sensor.noise = sensor.noise.map(tripled));
            robot
                .actions
                .iter_mut()
                .for_each(|action| action.noise = action.noise.map(tripled));
        })?;
        let lossy = self.vary(|settings| {
            let (robot, raised) = (&mut settings.robot, |chance: f64| (chance + 0.1).min(1.0));
            robot.dropout = raised(robot.dropout);
            robot
                .sensors
                .iter_mut()
                .for_each(|sensor| sensor.dropout = sensor.dropout.map(raised));
        })?;
        let mut all = vec![
            ("more noise".to_string(), noisy),
            ("dropouts".to_string(), lossy),
        ];
        if self.settings.team.size > 1 {
            let fewer = self.vary(|settings| {
                settings.team.size /= 2;
                if let StartSetting::Poses(poses) = &mut settings.team.starts {
                    poses.truncate(settings.team.size);
                }
            })?;
            all.push((format!("team of {}", fewer.settings.team.size), fewer));
        }
        Ok(all)
    }
}
