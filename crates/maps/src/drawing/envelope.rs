//! Wraps a building's walls from the outside, to find its windows and outer doors.
//!
//! The cells on the walls' faces are triangulated (Delaunay). Triangles are then carved away from
//! the convex hull inwards, as in Edelsbrunner's Wrap. An edge that faces an obtuse angle leads
//! into a narrowing space, such as a concave corner, so the carving goes on. Any other edge is a
//! neck between two wall ends. The carving stops there if a door or window could span it.

use crate::mask::Mask;
use crate::scale::Scale;
use delaunator::{EMPTY, Point, Triangulation, next_halfedge, prev_halfedge, triangulate};
use glam::DVec2;

/// The widest gap in an outer wall that is closed with no line drawn across it, in metres.
pub(super) const WIDEST_GAP: f64 = 3.0;

/// The thickest wall, in metres.
const THICKEST_WALL: f64 = 0.6;

/// An edge of up to this many cells joins neighbours on one wall's face.
const FACE_STEP: f64 = 1.5;

/// A straight stretch between two wall cells.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub from: DVec2,
    pub to: DVec2,
    /// The unit vector square to it that points into the building.
    inward: DVec2,
}

impl Span {
    /// In cells.
    pub fn length(self) -> f64 {
        self.from.distance(self.to)
    }

    /// Whether a line runs along nearly all of it, within a wall's thickness.
    pub fn is_glazed(self, lines: &Mask, scale: Scale) -> bool {
        const SAMPLES: usize = 40;
        let depths = -2..=scale.cells(THICKEST_WALL / 2.0) as i32;
        let has_line = |&sample: &usize| {
            let point = self
                .from
                .lerp(self.to, (sample as f64 + 0.5) / SAMPLES as f64);
            let is_inked = |depth| lines.has_point(point + self.inward * f64::from(depth));
            depths.clone().any(is_inked)
        };
        (0..SAMPLES).filter(has_line).count() >= SAMPLES * 9 / 10
    }

    /// The corners of the piece of wall that closes it: as thick as the thinner wall at its ends.
    pub fn plug(self, walls: &Mask, scale: Scale) -> [DVec2; 4] {
        // The probes go a little way into the wall, since blur rounds its corners.
        const INSET: f64 = 3.0;
        let along = (self.to - self.from).normalize();
        let probes = [self.from - INSET * along, self.to + INSET * along];
        let is_wall_at = |&depth: &i32| {
            let offset = self.inward * f64::from(depth);
            probes.iter().all(|&probe| walls.has_point(probe + offset))
        };

        // Walls that go on past any thickness are the sides of a corridor.
        let deepest = scale.cells(THICKEST_WALL) as i32;
        let first_wall = (0..2 * INSET as i32).find(is_wall_at).unwrap_or(deepest);
        let first_clear = (first_wall..deepest).find(|depth| !is_wall_at(depth));
        let offset = self.inward * f64::from(first_clear.map_or(1, |depth| (depth - 1).max(1)));
        [self.from, self.to, self.to + offset, self.from + offset]
    }
}

/// What the wrapping came to rest on.
#[derive(Default)]
pub(super) struct Envelope {
    /// The gaps that it spans.
    pub gaps: Vec<Span>,
    /// The openings that were too wide to span.
    pub breaches: Vec<Span>,
    /// Its whole length, in cells.
    pub length: f64,
}

impl Envelope {
    /// `lines` holds the thin lines that may glaze a gap of any width.
    pub fn of(walls: &Mask, lines: &Mask, scale: Scale) -> Self {
        let mesh = Mesh::of(walls);
        let mut envelope = Self::default();
        let mut is_carved = vec![false; mesh.twins().len() / 3];
        let mut stops = Vec::new();

        let is_on_hull = |&edge: &usize| mesh.twins()[edge] == EMPTY;
        let mut front: Vec<usize> = (0..mesh.twins().len()).filter(is_on_hull).collect();
        while let Some(edge) = front.pop() {
            if is_carved[edge / 3] {
                continue;
            }
            let span = mesh.span(edge);
            let is_neck = !mesh.faces_obtuse_angle(edge);
            let is_closable =
                || span.length() <= scale.cells(WIDEST_GAP) || span.is_glazed(lines, scale);
            if span.length() <= FACE_STEP || (is_neck && is_closable()) {
                stops.push(edge);
                continue;
            }

            if is_neck {
                envelope.breaches.push(span);
            }
            is_carved[edge / 3] = true;
            let onward = [next_halfedge(edge), prev_halfedge(edge)].map(|side| mesh.twins()[side]);
            front.extend(onward.into_iter().filter(|&twin| twin != EMPTY));
        }

        // A triangle that one edge guards may still have been reached through another.
        for edge in stops.into_iter().filter(|edge| !is_carved[edge / 3]) {
            let span = mesh.span(edge);
            envelope.length += span.length();
            if span.length() > FACE_STEP {
                envelope.gaps.push(span);
            }
        }
        envelope
    }
}

/// A triangulation of the walls' faces. Triangle `t` has the half-edges `3t` to `3t + 2`.
struct Mesh {
    points: Vec<Point>,
    triangulation: Triangulation,
}

impl Mesh {
    fn of(walls: &Mask) -> Self {
        let to_point = |cell: glam::IVec2| Point {
            x: cell.x.into(),
            y: cell.y.into(),
        };
        let points: Vec<Point> = walls.boundary().map(to_point).collect();
        let triangulation = triangulate(&points);
        Self {
            points,
            triangulation,
        }
    }

    /// For each half-edge, the same edge in the next triangle, or `EMPTY` on the hull.
    fn twins(&self) -> &[usize] {
        &self.triangulation.halfedges
    }

    /// The ends of a half-edge, and the third corner of its triangle.
    fn corners(&self, edge: usize) -> [DVec2; 3] {
        [edge, next_halfedge(edge), prev_halfedge(edge)].map(|edge| {
            let point = &self.points[self.triangulation.triangles[edge]];
            DVec2::new(point.x, point.y)
        })
    }

    fn faces_obtuse_angle(&self, edge: usize) -> bool {
        let [from, to, apex] = self.corners(edge);
        (from - apex).dot(to - apex) < 0.0
    }

    fn span(&self, edge: usize) -> Span {
        let [from, to, apex] = self.corners(edge);
        let across = (to - from).normalize().perp();
        let inward = across * across.dot(apex - from).signum();
        Span { from, to, inward }
    }
}
