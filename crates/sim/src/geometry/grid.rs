//! A uniform grid of square cells. It only maps points to cells; its users keep the cells' data.

use glam::Vec2;

/// Square cells over a rectangle, numbered row by row from the lower left.
///
/// A point outside the rectangle belongs to the nearest cell.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The lower left corner.
    pub origin: Vec2,
    /// The side of a cell.
    pub size: f32,
    /// Cells in one unit of length.
    pub per_unit: f32,
    pub cols: usize,
    pub rows: usize,
    /// The numbers of the last column and row.
    pub last: Vec2,
}

impl Grid {
    /// Covers `low` to `high` with cells of `size`, or larger ones if that makes over `most_cells`.
    pub fn new(low: Vec2, high: Vec2, size: f32, most_cells: usize) -> Self {
        let extent = high - low;
        let size = size
            // A column's number must be exact in single precision.
            .max(extent.max_element() / 1e7)
            .max((extent.x * extent.y / most_cells as f32).sqrt())
            // A very thin rectangle still has one whole row.
            .max(extent.element_sum() / most_cells as f32);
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

    /// The count of cells.
    #[inline(always)]
    pub fn cells(&self) -> usize {
        self.cols * self.rows
    }

    /// The column and row that hold `point`.
    #[inline(always)]
    pub fn locate(&self, point: Vec2) -> (usize, usize) {
        // Adding this constant fixes a double's exponent, so that its lowest bits hold the
        // fraction and the bits above hold the whole part. That is far quicker than `as`, which
        // must saturate.
        const FRACTION_BITS: u32 = 28;
        const SHIFT: f64 = (1u64 << (52 - FRACTION_BITS)) as f64;
        let whole_part =
            |shifted: f64| ((shifted.to_bits() - SHIFT.to_bits()) >> FRACTION_BITS) as usize;

        let in_cells = (point - self.origin) * self.per_unit;
        let shifted = in_cells.max(Vec2::ZERO).min(self.last).as_dvec2() + SHIFT;
        (whole_part(shifted.x), whole_part(shifted.y))
    }

    /// The number of the cell that holds `point`.
    #[inline(always)]
    pub fn cell(&self, point: Vec2) -> usize {
        let (col, row) = self.locate(point);
        self.cell_at(col, row)
    }

    #[inline(always)]
    pub fn cell_at(&self, col: usize, row: usize) -> usize {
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
        let (left, bottom) = self.locate(low);
        let (right, top) = self.locate(high);
        // Inclusive ranges compile to slower loops.
        for row in bottom..top + 1 {
            for col in left..right + 1 {
                visit(col, row);
            }
        }
    }

    /// Visits every cell within `margin` of the segment from `a` to `b`, and a few more, once each.
    pub fn each_near(&self, a: Vec2, b: Vec2, margin: f32, mut visit: impl FnMut(usize, usize)) {
        let (low, high) = if a.y <= b.y { (a, b) } else { (b, a) };
        let x_at = |y: f32, if_level: f32| match high.y - low.y {
            0.0 => if_level,
            rise => low.x + (high.x - low.x) * ((y - low.y) / rise).clamp(0.0, 1.0),
        };

        let (_, first_row) = self.locate(low - margin);
        let (_, last_row) = self.locate(high + margin);
        for row in first_row..=last_row {
            // The part of the segment that is within the margin of this row.
            let bottom = self.origin.y + row as f32 * self.size;
            let enters_at = x_at(bottom - margin, low.x);
            let leaves_at = x_at(bottom + self.size + margin, high.x);

            let (first_col, _) = self.locate(Vec2::new(enters_at.min(leaves_at) - margin, bottom));
            let (last_col, _) = self.locate(Vec2::new(enters_at.max(leaves_at) + margin, bottom));
            for col in first_col..=last_col {
                visit(col, row);
            }
        }
    }
}
