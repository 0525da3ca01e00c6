//! The list of values that a controller is given.

use super::model::{InputGroup, Model};

/// One of a robot's inputs. They come in the order of these variants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// The reading of a range sensor.
    Range { sensor: usize },
    /// The least of some ranges. The first of these is `SS`, the least of all.
    Minimum { name: String, sensors: Vec<usize> },
    /// The count in the evidence grid where a sensor's reading ends.
    Evidence { sensor: usize },
    /// A place in [`Robot::proprioception`](super::Robot::proprioception).
    Proprioceptive(usize),
}

pub fn list(model: &Model, proprioceptive_count: usize) -> Vec<InputKind> {
    let sensors = 0..model.sensors.len();
    let mut inputs: Vec<InputKind> = sensors
        .clone()
        .map(|sensor| InputKind::Range { sensor })
        .collect();

    inputs.push(InputKind::Minimum {
        name: "SS".into(),
        sensors: sensors.clone().collect(),
    });
    for minimum in &model.minima {
        let sensors = minimum
            .of
            .iter()
            .filter_map(|name| model.sensor_named(name))
            .collect();
        inputs.push(InputKind::Minimum {
            name: minimum.name.clone(),
            sensors,
        });
    }

    if model.inputs.contains(&InputGroup::Evidence) {
        inputs.extend(sensors.map(|sensor| InputKind::Evidence { sensor }));
    }
    inputs.extend((0..proprioceptive_count).map(InputKind::Proprioceptive));
    inputs
}
