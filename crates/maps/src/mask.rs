//! Binary images, with the morphology that finds walls and floors in a picture.

use glam::{DVec2, IVec2};
use image::{GrayImage, Luma};
use imageproc::distance_transform::Norm;
use imageproc::drawing::{draw_line_segment_mut, draw_polygon_mut};
use imageproc::geometry::{contour_area, convex_hull};
use imageproc::morphology::{dilate_mut, erode_mut};
use imageproc::point::Point;
use imageproc::region_labelling::{Connectivity, connected_components};
use std::ops::Range;

const SET: u8 = u8::MAX;

/// A set of cells of a grid. Row 0 is the top.
#[derive(Clone)]
pub(crate) struct Mask(GrayImage);

impl Mask {
    /// `cells` goes row by row.
    pub fn new(size: IVec2, cells: impl IntoIterator<Item = bool>) -> Self {
        let bytes = cells.into_iter().map(|is_set| SET * u8::from(is_set));
        let image = GrayImage::from_raw(size.x as u32, size.y as u32, bytes.collect());
        Self(image.expect("there is a value for each cell"))
    }

    /// The cells of some parts.
    pub fn of_parts<'a>(size: IVec2, parts: impl IntoIterator<Item = &'a Part>) -> Self {
        let mut image = GrayImage::new(size.x as u32, size.y as u32);
        let cells: &mut [u8] = &mut image;
        for run in parts.into_iter().flat_map(|part| &part.runs) {
            cells[run.indices(size)].fill(SET);
        }
        Self(image)
    }

    pub fn of_cells(size: IVec2, cells: impl IntoIterator<Item = IVec2>) -> Self {
        let mut mask = Self::of_parts(size, []);
        for cell in cells {
            mask.0.put_pixel(cell.x as u32, cell.y as u32, Luma([SET]));
        }
        mask
    }

    /// The number of columns and of rows.
    pub fn size(&self) -> IVec2 {
        IVec2::new(self.0.width() as i32, self.0.height() as i32)
    }

    /// Whether each cell is set, row by row.
    pub fn cells(&self) -> impl Iterator<Item = bool> {
        self.0.iter().map(|&cell| cell == SET)
    }

    pub fn count(&self) -> usize {
        self.cells().filter(|&is_set| is_set).count()
    }

    /// Whether a cell is set. None outside the grid is.
    pub fn has(&self, cell: IVec2) -> bool {
        self.0.get_pixel_checked(cell.x as u32, cell.y as u32) == Some(&Luma([SET]))
    }

    /// Whether the cell nearest to `point` is set. Cells' centres have whole coordinates.
    pub fn has_point(&self, point: DVec2) -> bool {
        self.has(point.round().as_ivec2())
    }

    pub fn overlaps(&self, part: &Part) -> bool {
        let cells = self.0.as_raw();
        let is_hit = |run: &Run| cells[run.indices(self.size())].contains(&SET);
        part.runs.iter().any(is_hit)
    }

    /// How many cells of a part are set.
    pub fn count_in(&self, part: &Part) -> usize {
        let cells = part
            .runs
            .iter()
            .flat_map(|run| &self.0.as_raw()[run.indices(self.size())]);
        cells.filter(|&&cell| cell == SET).count()
    }

    pub fn inverse(&self) -> Self {
        Self::new(self.size(), self.cells().map(|is_set| !is_set))
    }

    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |mine, theirs| mine | theirs)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |mine, theirs| mine & theirs)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |mine, theirs| mine & !theirs)
    }

    fn combine(&self, other: &Self, rule: impl Fn(u8, u8) -> u8) -> Self {
        let mut image = self.0.clone();
        for (mine, &theirs) in image.iter_mut().zip(other.0.iter()) {
            *mine = rule(*mine, theirs);
        }
        Self(image)
    }

    /// The centres of the discs of this radius that fit in the set. An octagon stands in for the
    /// disc, since it is several times quicker.
    pub fn eroded(&self, radius: u8) -> Self {
        let square = (0.4 * f64::from(radius)).round() as u8;
        let mut image = self.0.clone();
        erode_mut(&mut image, Norm::L1, radius - square);
        erode_mut(&mut image, Norm::LInf, square);

        // The library takes the set to go on beyond the grid's edge.
        let [cols, rows] = self.size().to_array().map(|side| side as usize);
        let rim = usize::from(radius);
        for (row, cells) in image.chunks_mut(cols).enumerate() {
            let is_in_rim = row < rim || row + rim >= rows;
            let width = if is_in_rim { cols } else { rim.min(cols) };
            cells[..width].fill(0);
            cells[cols - width..].fill(0);
        }
        Self(image)
    }

    /// The set grown by a square that reaches `radius` cells from its centre.
    pub fn dilated(&self, radius: u8) -> Self {
        let mut image = self.0.clone();
        dilate_mut(&mut image, Norm::LInf, radius);
        Self(image)
    }

    /// The set without whatever is too thin for a disc of this radius. Square corners stay square.
    pub fn opened(&self, radius: u8) -> Self {
        self.eroded(radius).dilated(radius).intersection(self)
    }

    /// The cells of the set that share a side with one that is not in it.
    pub fn boundary(&self) -> impl Iterator<Item = IVec2> {
        let cols = self.size().x as usize;
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        self.cells()
            .enumerate()
            .filter(|&(_, is_set)| is_set)
            .map(move |(index, _)| IVec2::new((index % cols) as i32, (index / cols) as i32))
            .filter(move |&cell| sides.iter().any(|&side| !self.has(cell + side)))
    }

    /// The connected parts of a set of walls or lines, whose cells may touch only at a corner.
    pub fn strokes(&self) -> Vec<Part> {
        self.parts(Connectivity::Eight)
    }

    /// The connected parts of free space, whose cells must share a side.
    pub fn regions(&self) -> Vec<Part> {
        self.parts(Connectivity::Four)
    }

    fn parts(&self, connectivity: Connectivity) -> Vec<Part> {
        let labels = connected_components(&self.0, connectivity, Luma([0]));
        let mut parts: Vec<Part> = Vec::new();

        for (row, labels) in (0..).zip(labels.chunks(self.size().x as usize)) {
            let mut start = 0;
            for alike in labels.chunk_by(|a, b| a == b) {
                let end = start + alike.len() as i32;
                if let Some(index) = (alike[0] as usize).checked_sub(1) {
                    if index >= parts.len() {
                        parts.resize_with(index + 1, Part::default);
                    }
                    parts[index].runs.push(Run { row, start, end });
                }
                start = end;
            }
        }
        parts
    }

    /// How many runs of set or clear cells the rows have. Work on parts grows with this.
    pub fn run_count(&self) -> usize {
        self.0.chunk_by(|a, b| a == b).count()
    }

    /// Sets the cells in a polygon and on its sides.
    pub fn fill_polygon(&mut self, corners: &[DVec2]) {
        let rounded = corners.iter().map(|corner| corner.round().as_ivec2());
        let mut points: Vec<_> = rounded.map(|cell| Point::new(cell.x, cell.y)).collect();

        // The library refuses a polygon whose ends are the same point.
        while points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        if points.len() > 1 {
            draw_polygon_mut(&mut self.0, &points, Luma([SET]));
        }
    }

    /// Sets the cells on a line.
    pub fn draw_line(&mut self, from: DVec2, to: DVec2) {
        let [from, to] = [from, to].map(|end| end.round().as_vec2().into());
        draw_line_segment_mut(&mut self.0, from, to, Luma([SET]));
    }
}

/// Cells side by side in one row, up to but not including `end`.
#[derive(Clone, Copy)]
struct Run {
    row: i32,
    start: i32,
    end: i32,
}

impl Run {
    fn indices(self, size: IVec2) -> Range<usize> {
        let row_start = self.row as usize * size.x as usize;
        row_start + self.start as usize..row_start + self.end as usize
    }

    fn ends(self) -> [IVec2; 2] {
        [self.start, self.end - 1].map(|col| IVec2::new(col, self.row))
    }
}

/// One connected part of a [`Mask`].
#[derive(Clone, Default)]
pub(crate) struct Part {
    /// Row by row from the top, and from the left.
    runs: Vec<Run>,
}

impl Part {
    /// The number of its cells.
    pub fn area(&self) -> f64 {
        let lengths = self.runs.iter().map(|run| f64::from(run.end - run.start));
        lengths.sum()
    }

    /// The least and the greatest column and row.
    pub fn bounds(&self) -> (IVec2, IVec2) {
        let ends = || self.runs.iter().flat_map(|run| run.ends());
        let low = ends().fold(IVec2::MAX, IVec2::min);
        let high = ends().fold(IVec2::MIN, IVec2::max);
        (low, high)
    }

    /// The longer side of its bounding box, in cells.
    pub fn length(&self) -> f64 {
        let (low, high) = self.bounds();
        f64::from((high - low).max_element() + 1)
    }

    /// Whether it reaches the edge of a grid of this size.
    pub fn touches_edge(&self, size: IVec2) -> bool {
        let (low, high) = self.bounds();
        low.min_element() == 0 || (size - high).min_element() == 1
    }

    /// Whether any of its cells is in the box between two corners.
    pub fn enters(&self, low: IVec2, high: IVec2) -> bool {
        self.runs.iter().any(|run| {
            (low.y..=high.y).contains(&run.row) && run.start <= high.x && run.end > low.x
        })
    }

    /// Whether one of its cells shares a side with one of another part's.
    pub fn borders(&self, other: &Self) -> bool {
        self.runs.iter().any(|run| {
            let first = other
                .runs
                .partition_point(|theirs| theirs.row < run.row - 1);
            let mut nearby = other.runs[first..]
                .iter()
                .take_while(|theirs| theirs.row <= run.row + 1);
            nearby.any(|theirs| {
                let slack = i32::from(theirs.row == run.row);
                theirs.start < run.end + slack && run.start < theirs.end + slack
            })
        })
    }

    /// The leftmost cell of its top row.
    pub fn first_cell(&self) -> IVec2 {
        self.runs[0].ends()[0]
    }

    /// Its perimeter over that of its bounding box. This is 1 for a bar, a disc or an upright L.
    pub fn windingness(&self) -> f64 {
        // Each cell has a top and a bottom, unless it shares them with another.
        let mut shared = 0;
        let mut above = 0;
        for run in &self.runs {
            let is_passed = |other: &Run| (other.row + 1, other.end) <= (run.row, run.start);
            while is_passed(&self.runs[above]) {
                above += 1;
            }
            let is_over = |other: &&Run| other.row + 1 == run.row && other.start < run.end;
            for other in self.runs[above..].iter().take_while(is_over) {
                shared += run.end.min(other.end) - run.start.max(other.start);
            }
        }
        let half_perimeter = self.runs.len() as f64 + self.area() - f64::from(shared);
        let (low, high) = self.bounds();
        half_perimeter / f64::from((high - low + 1).element_sum())
    }

    pub fn hull_area(&self) -> f64 {
        Hull::of([self]).area()
    }
}

/// The convex hull of some parts.
pub(crate) struct Hull(Vec<Point<i32>>);

impl Hull {
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Self {
        let runs = parts.into_iter().flat_map(|part| &part.runs);
        let ends = runs.flat_map(|run| run.ends());
        let points: Vec<_> = ends.map(|end| Point::new(end.x, end.y)).collect();
        Self(convex_hull(points))
    }

    /// In cells.
    pub fn area(&self) -> f64 {
        contour_area(&self.0)
    }

    /// The cells that it covers in a grid of this size.
    pub fn mask(&self, size: IVec2) -> Mask {
        let to_corner = |point: &Point<i32>| IVec2::new(point.x, point.y).as_dvec2();
        let corners: Vec<DVec2> = self.0.iter().map(to_corner).collect();
        let mut mask = Mask::of_parts(size, []);
        mask.fill_polygon(&corners);
        mask
    }
}
