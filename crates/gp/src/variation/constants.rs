//! Random constants, rounded so that people can read them.

use crate::tree::{Op, Value};
use rand::{Rng, RngExt};

const SIGNIFICANT_FIGURES: u32 = 3;

/// A range of constants, from the least to the greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span(pub Value, pub Value);

impl Span {
    /// A random constant of three significant figures. It is drawn on a log scale if the whole
    /// range is positive, and uniformly if not.
    pub fn sample(self, rng: &mut impl Rng) -> Op {
        let Self(low, high) = self;
        let low = f64::from(low);
        let high = f64::from(high);

        let share = rng.random::<f64>();
        let value = if low > 0.0 {
            low * libm::pow(high / low, share)
        } else {
            low + (high - low) * share
        };
        rounded_constant(value)
    }
}

/// The constant of three significant figures that is nearest to `value`, which is in thousandths.
pub(super) fn rounded_constant(value: f64) -> Op {
    let value = value.round() as Value;
    let digits = value.unsigned_abs().checked_ilog10().unwrap_or(0) + 1;
    let unit = 10_i32.pow(digits.saturating_sub(SIGNIFICANT_FIGURES));

    // Division rounds towards zero, so half a unit is first added away from zero.
    let half_unit = value.signum() * unit / 2;
    Op::Constant(value.saturating_add(half_unit) / unit * unit)
}
