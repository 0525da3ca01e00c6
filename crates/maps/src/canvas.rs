//! Paints a vector drawing onto a sheet of cells, within a limit on the work.

use crate::scale::Scale;
use crate::sheet::Sheet;
use glam::DVec2;
use image::RgbImage;
use tiny_skia::{Color, FillRule, Paint, Path, Pixmap, Stroke, Transform};

/// No line is painted thinner than this many cells, so that none has gaps.
const THINNEST_LINE: f32 = 1.5;

/// The most work on one drawing, in cells of outline. Filling is this much cheaper for each cell.
const MAX_WORK: f64 = 2e7;
const FILL_COST: f64 = 0.02;

const TOO_MUCH: &str = "the drawing has too many lines to paint; save only the walls of one floor";

/// White paper. Its methods take paths with a transform into metres from its top left corner.
pub(crate) struct Canvas {
    pixmap: Pixmap,
    scale: Scale,
    /// Painting waits until all the work is counted, so that too much of it is refused at once.
    fills: Vec<(Path, Color, FillRule)>,
    work: f64,
}

impl Canvas {
    /// `size` is in metres, and must be positive and finite.
    pub fn new(size: DVec2) -> Self {
        let scale = Scale::for_page(size.x, size.y);
        let cells = (size / scale.cell).round().max(DVec2::ONE);
        let mut pixmap =
            Pixmap::new(cells.x as u32, cells.y as u32).expect("the scale limits the cells");
        pixmap.fill(Color::WHITE);
        Self {
            pixmap,
            scale,
            fills: Vec::new(),
            work: 0.0,
        }
    }

    pub fn fill(
        &mut self,
        path: &Path,
        to_metres: Transform,
        colour: Color,
        rule: FillRule,
    ) -> Result<(), String> {
        let Some(path) = path.clone().transform(self.to_cells(to_metres)) else {
            return Ok(());
        };
        self.charge_for(&path)?;
        self.fills.push((path, colour, rule));
        Ok(())
    }

    pub fn stroke(
        &mut self,
        path: &Path,
        to_metres: Transform,
        colour: Color,
        mut stroke: Stroke,
    ) -> Result<(), String> {
        let to_cells = self.to_cells(to_metres);
        let area_scale = to_cells.sx * to_cells.sy - to_cells.kx * to_cells.ky;
        let cells_in_unit = area_scale.abs().sqrt();
        stroke.width = stroke.width.max(THINNEST_LINE / cells_in_unit);

        match path.stroke(&stroke, cells_in_unit) {
            Some(outline) => self.fill(&outline, to_metres, colour, FillRule::Winding),
            None => Ok(()),
        }
    }

    /// The painted sheet. `top_left` is where that corner lies in the map's frame.
    pub fn into_sheet(mut self, top_left: DVec2) -> Sheet {
        for (path, colour, rule) in &self.fills {
            let mut paint = Paint::default();
            paint.set_color(*colour);
            self.pixmap
                .fill_path(path, &paint, *rule, Transform::identity(), None);
        }

        let pixels = self.pixmap.pixels().iter();
        let rgb = pixels.flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
        let (cols, rows) = (self.pixmap.width(), self.pixmap.height());
        Sheet {
            image: RgbImage::from_raw(cols, rows, rgb.collect()).expect("a colour for each cell"),
            scale: self.scale,
            pixel: THINNEST_LINE.into(),
            origin: top_left - DVec2::Y * f64::from(rows) * self.scale.cell,
        }
    }

    fn to_cells(&self, to_metres: Transform) -> Transform {
        let cells_in_metre = (1.0 / self.scale.cell) as f32;
        to_metres.post_scale(cells_in_metre, cells_in_metre)
    }

    /// Counts the work of filling a path that is given in cells, before it is done.
    fn charge_for(&mut self, path: &Path) -> Result<(), String> {
        let page = DVec2::new(self.pixmap.width().into(), self.pixmap.height().into());
        let on_page = |point: &tiny_skia::Point| {
            DVec2::new(point.x.into(), point.y.into()).clamp(DVec2::ZERO, page)
        };
        let points: Vec<DVec2> = path.points().iter().map(on_page).collect();

        let mut outline = points.len() as f64;
        let mut swept_area = 0.0;
        for &[from, to] in points.array_windows() {
            outline += from.distance(to);
            swept_area += (from - points[0]).perp_dot(to - points[0]).abs() / 2.0;
        }
        // Edges that cross must be sorted again in each row, which is quadratic at worst.
        let sorting = (points.len() as f64 / 100.0).min(outline) * points.len() as f64 / 20.0;
        self.work += outline + sorting + FILL_COST * swept_area.min(page.element_product());

        if self.work > MAX_WORK {
            return Err(TOO_MUCH.into());
        }
        Ok(())
    }
}
