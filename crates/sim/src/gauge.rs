//! What a robot knows of itself. Each of these is an input of every robot, in thousandths.

/// What a gauge is read from.
#[derive(Clone, Copy)]
pub(crate) struct Own {
    pub bumped: bool,
    /// In thousandths of a degree.
    pub heading: i32,
    pub place: usize,
}

#[derive(Debug)]
pub struct Gauge {
    pub name: &'static str,
    pub meaning: &'static str,
    pub unit: &'static str,
    /// The least and greatest that it can read.
    pub bounds: (i32, i32),
    /// The least and greatest threshold that is worth trying, for a team of some size.
    pub thresholds: fn(i32) -> (i32, i32),
    pub(crate) read: fn(Own) -> i32,
}

pub const GAUGES: &[Gauge] = &[
    Gauge {
        name: "BUMP",
        meaning: "last move was blocked",
        unit: "",
        bounds: (0, 1000),
        thresholds: |_| (0, 0),
        read: |own| 1000 * i32::from(own.bumped),
    },
    Gauge {
        name: "HEADING",
        meaning: "heading by odometry",
        unit: "°",
        bounds: (-180_000, 180_000),
        thresholds: |_| (-180_000, 180_000),
        read: |own| own.heading,
    },
    Gauge {
        name: "ID",
        meaning: "place in the team",
        unit: "",
        bounds: (0, i32::MAX),
        thresholds: |team| (0, 1000 * (team - 1)),
        read: |own| 1000 * own.place as i32,
    },
];
