//! Linear scales from data to pixels, with ticks at round numbers.

/// The share of a tick's spacing by which rounding may leave a value short of that tick.
const SLACK: f64 = 1e-6;

/// A range of values, laid along a range of pixels.
pub struct Axis {
    low: f64,
    high: f64,
    tick_spacing: f64,
    /// The pixel of the lowest value.
    pub start: f64,
    /// The pixel of the highest value. On a y axis it is less than `start`.
    pub end: f64,
}

/// A labelled place on an axis.
pub struct Tick {
    pub pixel: f64,
    pub label: String,
}

impl Axis {
    /// An axis that just spans the finite `values`. Its ticks are at least `min_spacing` apart.
    pub fn spanning(
        values: impl IntoIterator<Item = f64>,
        min_spacing: f64,
        [start, end]: [f64; 2],
    ) -> Self {
        let mut low = f64::MAX;
        let mut high = f64::MIN;
        for value in values.into_iter().filter(|value| value.is_finite()) {
            low = low.min(value);
            high = high.max(value);
        }

        // One value, or none, spans nothing.
        if low >= high {
            low = low.min(0.0);
            high = high.max(0.0) + min_spacing.max(0.1);
        }

        Self {
            low,
            high,
            tick_spacing: tick_spacing(high - low, min_spacing),
            start,
            end,
        }
    }

    /// This axis, lengthened so that each end is at a tick.
    pub fn extended_to_ticks(self) -> Self {
        Self {
            low: (self.low / self.tick_spacing + SLACK).floor() * self.tick_spacing,
            high: (self.high / self.tick_spacing - SLACK).ceil() * self.tick_spacing,
            ..self
        }
    }

    /// Where a value lies, to a tenth of a pixel. A value out of range lies at the nearer end.
    pub fn pixel(&self, value: f64) -> f64 {
        let share = (value.clamp(self.low, self.high) - self.low) / (self.high - self.low);
        let pixel = self.start + share * (self.end - self.start);
        (pixel * 10.0).round() / 10.0
    }

    /// The pixel halfway along.
    pub fn middle(&self) -> f64 {
        (self.start + self.end) / 2.0
    }

    /// The ticks, from the lowest value to the highest.
    pub fn ticks(&self) -> impl Iterator<Item = Tick> {
        let first = (self.low / self.tick_spacing - SLACK).ceil() as i64;
        let last = (self.high / self.tick_spacing + SLACK).floor() as i64;
        (first..=last).map(|multiple| {
            let value = multiple as f64 * self.tick_spacing;
            Tick {
                pixel: self.pixel(value),
                label: self.label(value),
            }
        })
    }

    /// A tick's text, in millions or thousands if the axis goes that high.
    fn label(&self, value: f64) -> String {
        let rounded = |value: f64| (value * 1e6).round() / 1e6;
        if value != 0.0 && self.high >= 2e6 {
            format!("{}M", rounded(value / 1e6))
        } else if value != 0.0 && self.high >= 2e4 {
            format!("{}k", rounded(value / 1e3))
        } else {
            rounded(value).to_string()
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that cuts `span` into at most six parts.
fn tick_spacing(span: f64, min_spacing: f64) -> f64 {
    // The powers of ten are not exact, so both limits allow a little error.
    std::iter::successors(Some(1e-6), |power| Some(power * 10.0))
        .flat_map(|power| [power, 2.0 * power, 5.0 * power])
        .find(|&spacing| spacing >= 0.999 * min_spacing && span / spacing <= 6.01)
        .unwrap_or(1.0)
}
