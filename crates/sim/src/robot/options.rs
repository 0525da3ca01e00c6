//! The optional tables of a robot file.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// Keys at their defaults are left out of the files that are written.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Where a robot's estimate of its pose comes from. It starts at zero either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OdometryKind {
    /// Encoders, a gyro or optical flow, which see each real move but drift.
    Measured,
    /// The sum of its own commands, which misses every error and every blocked move.
    Commands,
}

/// How a robot differs from the figures that its controller and its guard assume.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mismatch {
    /// Further steps by which readings are late.
    pub lag: usize,
    /// A factor on every speed and turn rate.
    pub speed: f64,
    /// The share of the wheels' travel that is lost, on average. Odometry does not see the loss.
    pub slip: f64,
    /// A factor on the drift.
    pub drift: f64,
}

impl Default for Mismatch {
    fn default() -> Self {
        Self {
            lag: 0,
            speed: 1.0,
            slip: 0.0,
            drift: 1.0,
        }
    }
}

impl Mismatch {
    /// This mismatch, changed at random by about the share `variation`.
    pub fn varied(self, variation: f64, rng: &mut impl Rng) -> Self {
        let mut share = || variation * rng.random_range(-1.0..1.0);
        Self {
            speed: self.speed * (1.0 + share()),
            slip: self.slip + share().abs(),
            drift: self.drift * libm::exp(10.0 * share()),
            lag: self.lag + usize::from(rng.random_bool(variation)),
        }
    }
}

/// How `STEER` turns a direction into a command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SteeringGains {
    /// The turn rate, in degrees a second for each degree that is left to turn.
    pub gain: Option<f64>,
    /// The degrees to turn at which the robot has slowed to a turn on the spot.
    pub spin_angle: Option<f64>,
}

/// The sizes of the visit memory. Lengths that are left out are fitted to the robot and its task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Memory {
    /// Cells along each side. The memory takes its square in bytes.
    pub cells: Option<usize>,
    /// The side of a cell of each grid.
    pub fine: Option<f64>,
    pub coarse: Option<f64>,
    /// The distance between the six samples along a direction, in each grid.
    pub fine_step: Option<f64>,
    pub coarse_step: Option<f64>,
    /// The radius of the tool whose track the fine grid records.
    pub swath: Option<f64>,
}

impl Memory {
    /// The cells along each side.
    pub fn side(&self) -> usize {
        self.cells.unwrap_or(256)
    }
}
