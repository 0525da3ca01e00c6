//! Floor plans: walls, before any robot is chosen.

use crate::geometry::{WallKind, unit_at};
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// The most walls in one plan.
pub const MAX_WALLS: usize = 1_000_000;

/// A segment that includes its end points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wall(pub DVec2, pub DVec2, pub WallKind);

/// Where a plan lies in the coordinates that its user knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub origin: DVec2,
    /// Radians, anticlockwise.
    pub yaw: f64,
}

impl Frame {
    pub fn to_user(self, local: DVec2) -> DVec2 {
        self.origin + unit_at(self.yaw).rotate(local)
    }

    pub fn to_local(self, user: DVec2) -> DVec2 {
        unit_at(-self.yaw).rotate(user - self.origin)
    }
}

/// A closed arena. A point is free where the faces wind round it once, so obstacles may overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// Metres in one unit of the coordinates.
    pub unit: f64,
    pub walls: Vec<Wall>,
    pub frame: Frame,
    /// A point in the part where robots belong.
    pub inside: Option<DVec2>,
    /// Where a lone robot usually starts, and its heading in degrees.
    pub home: Option<(DVec2, f64)>,
    /// Ito's scoring: a wall has one row of samples, which points from either side count for.
    pub either_side: bool,
}

impl Plan {
    pub fn new(unit: f64) -> Self {
        Self {
            unit,
            walls: Vec::new(),
            frame: Frame::default(),
            inside: None,
            home: None,
            either_side: false,
        }
    }

    /// Adds a closed ring of faces: anticlockwise for an outline, clockwise for an obstacle.
    pub fn add_ring(&mut self, ring: &[DVec2]) {
        let sides = ring
            .iter()
            .zip(ring.iter().cycle().skip(1))
            .filter(|(a, b)| a != b);
        self.walls
            .extend(sides.map(|(&a, &b)| Wall(a, b, WallKind::Face)));
    }

    pub fn bounds(&self) -> (DVec2, DVec2) {
        let ends = self.walls.iter().flat_map(|wall| [wall.0, wall.1]);
        ends.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), p| {
            (low.min(p), high.max(p))
        })
    }

    /// Square metres inside the faces, if no obstacles overlap.
    pub fn area(&self) -> f64 {
        let corner = self.bounds().0;
        let faces = self.walls.iter().filter(|wall| wall.2 != WallKind::Loose);
        faces
            .map(|wall| (wall.0 - corner).perp_dot(wall.1 - corner))
            .sum::<f64>()
            / 2.0
            * self.unit
            * self.unit
    }
}
