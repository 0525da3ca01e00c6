//! The size of the cells in which a picture or a drawing is examined.

/// The side of a cell that is fine enough to tell a wall from a line, in metres.
const FINE_CELL: f64 = 0.01;

/// With cells larger than this, the thinnest real walls would pass for lines.
const COARSE_CELL: f64 = 0.03;

/// Grids are kept to about this many cells if that leaves the cells small enough.
const USUAL_CELLS: f64 = 2e6;

/// No grid has more cells than about this.
const MAX_CELLS: f64 = 25e6;

/// A page that is narrower than this many metres is of a model, such as a maze on a table.
const SMALLEST_PAGE: f64 = 8.0;

/// The side of a grid's cells.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    /// In metres.
    pub cell: f64,
    /// The rules for doors, walls and lettering are sized for buildings. For a model they shrink by
    /// this factor, and otherwise it is 1.
    shrinkage: f64,
}

impl Scale {
    /// The best scale for a page whose sides are this many metres long.
    pub fn for_page(width: f64, height: f64) -> Self {
        let longer_side = width.max(height);
        let shrinkage = (longer_side / SMALLEST_PAGE).min(1.0);
        // A strip counts as wider than it is, which keeps down the length of its rows.
        let area = (width * height).max(longer_side * longer_side / 100.0);
        let cell_for = |count: f64| (area / count).sqrt();

        let affordable = cell_for(USUAL_CELLS)
            .min(COARSE_CELL)
            .max(cell_for(MAX_CELLS));
        let fine = FINE_CELL * shrinkage;
        let cell = fine.max(affordable);
        Self { cell, shrinkage }
    }

    /// The same scale with cells of a slightly different size.
    pub fn with_cell(self, cell: f64) -> Self {
        Self { cell, ..self }
    }

    /// A length in a building, in cells.
    pub fn cells(self, metres: f64) -> f64 {
        metres * self.shrinkage / self.cell
    }

    /// An area in a building, in cells.
    pub fn square_cells(self, square_metres: f64) -> f64 {
        square_metres * self.cells(1.0) * self.cells(1.0)
    }

    /// The radius of the disc of cells that is nearest to this width.
    pub fn radius(self, metres: f64) -> u8 {
        radius_for(self.cells(metres) - 1.0)
    }
}

/// The radius of the least disc that is at least `width` cells across, not counting its centre.
pub(crate) fn radius_for(width: f64) -> u8 {
    ((width - 1.0) / 2.0).ceil().clamp(0.0, 200.0) as u8
}
