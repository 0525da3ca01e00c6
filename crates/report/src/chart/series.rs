//! The data that a plot shows.

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeriesStyle {
    Line,
    Dots,
    /// A dot at each point, and a line that holds each value until the next.
    Steps,
    Bars,
}

/// Named points, drawn in one colour.
pub struct Series {
    pub name: String,
    pub mark: SeriesStyle,
    /// The x and y of each point.
    pub points: Vec<[f64; 2]>,
    /// The low and high edge of a shaded band at each point. It is empty if there is no band.
    pub band: Vec<[f64; 2]>,
}

impl Series {
    /// A series with no band.
    pub fn new(
        name: impl Into<String>,
        mark: SeriesStyle,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        Self {
            name: name.into(),
            mark,
            points: points.into_iter().collect(),
            band: Vec::new(),
        }
    }

    /// A line through values at x = 0, 1, 2 and so on.
    pub fn line(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let points = (0..).zip(values).map(|(x, y)| [f64::from(x), y]);
        Self::new(name, SeriesStyle::Line, points)
    }
}
