//! Floor plans: walls, before any robot is chosen. Run folders store these as JSON.

use crate::geometry::{WallKind, unit_at};
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// The most walls in one plan.
pub const MAX_WALLS: usize = 1_000_000;

/// A wall's two ends, and its kind.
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

/// A closed arena.
///
/// A point is free where the faces wind round it once anticlockwise, so obstacles may overlap.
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
    /// Ito's scoring: a wall has one row of samples, and points from either side count for it.
    pub either_side: bool,
}

impl Plan {
    /// A plan with no walls yet.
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
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            if a != b {
                self.walls.push(Wall(a, b, WallKind::Face));
            }
        }
    }

    /// The same plan, turned anticlockwise about its origin.
    pub fn turned(mut self, degrees: f64) -> Self {
        let turn = unit_at(degrees.to_radians());
        for Wall(a, b, _) in &mut self.walls {
            *a = turn.rotate(*a);
            *b = turn.rotate(*b);
        }
        self.inside = self.inside.map(|point| turn.rotate(point));
        self.home = self
            .home
            .map(|(at, heading)| (turn.rotate(at), (heading + degrees).rem_euclid(360.0)));
        self
    }

    /// The lower left and upper right corners of the box round the walls.
    pub fn bounds(&self) -> (DVec2, DVec2) {
        let ends = || self.walls.iter().flat_map(|&Wall(a, b, _)| [a, b]);
        (
            ends().fold(DVec2::INFINITY, DVec2::min),
            ends().fold(DVec2::NEG_INFINITY, DVec2::max),
        )
    }

    /// The square metres inside the faces, if no obstacles overlap.
    pub fn area(&self) -> f64 {
        // The shoelace formula, measured from a corner to keep its terms small.
        let (corner, _) = self.bounds();
        let faces = self
            .walls
            .iter()
            .filter(|&&Wall(_, _, kind)| kind != WallKind::Loose);
        let twice_area: f64 = faces
            .map(|&Wall(a, b, _)| (a - corner).perp_dot(b - corner))
            .sum();
        twice_area / 2.0 * self.unit * self.unit
    }
}
