//! Walls as line segments.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Which sides of a wall are free, and whether it counts toward a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WallKind {
    /// Part of a closed outline, with free space on its left.
    Face,
    /// A face on the edge of an image. It blocks, but no score counts it.
    Edge,
    /// Free on both sides, with no thickness.
    Loose,
}

/// A wall from `a` to `b`, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub a: Vec2,
    pub b: Vec2,
    pub kind: WallKind,
}

impl Segment {
    /// Whether the straight way between two points passes through it.
    pub fn separates(&self, from: Vec2, to: Vec2) -> bool {
        let side = |start: Vec2, end: Vec2, point: Vec2| (end - start).perp_dot(point - start);
        let points_straddle_wall = side(self.a, self.b, from) * side(self.a, self.b, to) < 0.0;
        let wall_straddles_way = side(from, to, self.a) * side(from, to, self.b) <= 0.0;
        points_straddle_wall && wall_straddles_way
    }

    /// The way from `point` to the nearest point of the wall.
    #[inline]
    pub fn offset_from(&self, point: Vec2) -> Vec2 {
        nearest_to_origin(self.a - point, self.b - point)
    }
}

/// The point of the segment from `a` to `b` that is nearest to the origin.
#[inline]
pub fn nearest_to_origin(a: Vec2, b: Vec2) -> Vec2 {
    let along = b - a;
    let share = -a.dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
    a + along * share.clamp(0.0, 1.0)
}
