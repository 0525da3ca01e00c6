//! Segments and uniform grids, in the simulator's own coordinates.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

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
        side(self.a, self.b, from) * side(self.a, self.b, to) < 0.0
            && side(from, to, self.a) * side(from, to, self.b) <= 0.0
    }
}

/// The point of the segment from `a` to `b` that is nearest to the origin.
#[inline]
pub fn nearest_to_origin(a: Vec2, b: Vec2) -> Vec2 {
    let along = b - a;
    a + along * (-a.dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The unit vector at an angle in radians.
pub fn unit_at(radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin)
}

/// The unit vector at an angle in degrees, exact along the axes.
pub fn direction(degrees: f64) -> Vec2 {
    let exact = |v: f64| if v.abs() < 1e-12 { 0.0 } else { v as f32 };
    let unit = unit_at(degrees.rem_euclid(360.0).to_radians());
    Vec2::new(exact(unit.x), exact(unit.y))
}

/// Square cells over a rectangle, numbered row by row.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub origin: Vec2,
    pub size: f32,
    pub per_unit: f32,
    pub cols: usize,
    pub rows: usize,
    /// The last column and row.
    pub last: Vec2,
}

impl Grid {
    /// Cells of `size`, or as much larger as keeps them to about `most`.
    pub fn new(low: Vec2, high: Vec2, size: f32, most: usize) -> Self {
        let extent = high - low;
        let size = size
            .max(extent.max_element() / 1e7)
            .max((extent.x * extent.y / most as f32).sqrt())
            .max(extent.element_sum() / most as f32);
        let last = (extent / size).floor();
        Self {
            origin: low,
            size,
            per_unit: 1.0 / size,
            cols: last.x as usize + 1,
            rows: last.y as usize + 1,
            last,
        }
    }

    #[inline(always)]
    pub fn cells(&self) -> usize {
        self.cols * self.rows
    }

    /// The column and row nearest to `p`.
    #[inline(always)]
    pub fn locate(&self, p: Vec2) -> (usize, usize) {
        /// Added to a number, this leaves its whole part in the bits above the lowest 28. That is far quicker than `as`.
        const SHIFT: f64 = (1u64 << (52 - 28)) as f64;
        let at = ((p - self.origin) * self.per_unit)
            .max(Vec2::ZERO)
            .min(self.last)
            .as_dvec2()
            + SHIFT;
        let whole = |shifted: f64| ((shifted.to_bits() - SHIFT.to_bits()) >> 28) as usize;
        (whole(at.x), whole(at.y))
    }

    #[inline(always)]
    pub fn cell(&self, p: Vec2) -> usize {
        let (col, row) = self.locate(p);
        row * self.cols + col
    }

    #[inline(always)]
    pub fn centre_at(&self, col: usize, row: usize) -> Vec2 {
        self.origin + (Vec2::new(col as f32, row as f32) + 0.5) * self.size
    }

    pub fn centre(&self, cell: usize) -> Vec2 {
        self.centre_at(cell % self.cols, cell / self.cols)
    }

    /// Visits the column and row of every cell that meets a box.
    #[inline(always)]
    pub fn each_in_box(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(usize, usize)) {
        let ((left, bottom), (right, top)) = (self.locate(low), self.locate(high));
        for row in bottom..top + 1 {
            for col in left..right + 1 {
                visit(col, row);
            }
        }
    }

    /// Visits every cell that comes within `margin` of a segment, and a few more, once each.
    pub fn each_near(&self, a: Vec2, b: Vec2, margin: f32, mut visit: impl FnMut(usize, usize)) {
        let (low, high) = if a.y <= b.y { (a, b) } else { (b, a) };
        let x_at = |y: f32, flat: f32| match high.y - low.y {
            0.0 => flat,
            rise => low.x + (high.x - low.x) * ((y - low.y) / rise).clamp(0.0, 1.0),
        };
        for row in self.locate(low - margin).1..=self.locate(high + margin).1 {
            let y = self.origin.y + row as f32 * self.size;
            let (x0, x1) = (
                x_at(y - margin, low.x),
                x_at(y + self.size + margin, high.x),
            );
            let col = |x| self.locate(Vec2::new(x, y)).0;
            (col(x0.min(x1) - margin)..=col(x0.max(x1) + margin)).for_each(|col| visit(col, row));
        }
    }
}
