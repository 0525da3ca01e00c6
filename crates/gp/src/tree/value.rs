//! The fixed-point numbers that programs compute with.

/// A number in thousandths of the robot's length unit, or of a count.
///
/// Values are integers and their arithmetic saturates, so the simulator and every export target
/// compute exactly the same results.
pub type Value = i32;

/// The [`Value`] of 1.
pub const ONE: Value = 1000;

/// The value nearest to `number`. It saturates if the number does not fit.
pub fn thousandths(number: f64) -> Value {
    (number * f64::from(ONE)).round() as Value
}

/// The value nearest to `number`, or `None` if the number does not fit.
pub fn to_value(number: f64) -> Option<Value> {
    let scaled = (number * f64::from(ONE)).round();
    let fits = (f64::from(Value::MIN)..=f64::from(Value::MAX)).contains(&scaled);
    fits.then_some(scaled as Value)
}

/// The shortest decimal that reads back as `value`.
pub fn decimal(value: Value) -> String {
    (f64::from(value) / f64::from(ONE)).to_string()
}

/// The least and greatest value that an expression can have, both included.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: Value,
    pub high: Value,
}

impl From<(Value, Value)> for Bounds {
    fn from((low, high): (Value, Value)) -> Self {
        Self { low, high }
    }
}

impl Bounds {
    /// The bounds that hold only `value`.
    pub fn exactly(value: Value) -> Self {
        Self::from((value, value))
    }

    /// The narrowest bounds that hold both.
    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// Whether `a <= b` for an `a` within these bounds and a `b` within `other`, or `None` if that
    /// depends on which values they are.
    pub fn is_at_most(self, other: Self) -> Option<bool> {
        if self.high <= other.low {
            Some(true)
        } else if self.low > other.high {
            Some(false)
        } else {
            None
        }
    }
}
