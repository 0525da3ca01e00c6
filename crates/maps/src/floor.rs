//! Makes a map of the floor that was found in a picture or a drawing, unless it is in pieces.

use crate::mask::Mask;
use crate::scale::Scale;
use crate::simplify::simplified;
use crate::{Cell, CellGrid, Map, start_option};
use evorover_sim::Frame;
use glam::DVec2;

/// An arena with less than this share of the floor is taken for a misreading.
const LEAST_SHARE: f64 = 2.0 / 3.0;

/// An arena with less than this share of the floor gets a note.
const USUAL_SHARE: f64 = 0.9;

/// The floor of a building and its walls. Any other cell is outside.
#[derive(Clone)]
pub(crate) struct Floor {
    pub free: Mask,
    pub walls: Mask,
    pub scale: Scale,
}

impl Floor {
    /// In square metres.
    pub fn area(&self) -> f64 {
        self.free.count() as f64 * self.scale.cell * self.scale.cell
    }

    /// The share of the page that is floor.
    pub fn page_share(&self) -> f64 {
        self.free.count() as f64 / self.free.size().as_dvec2().element_product()
    }

    /// Whether a point, in metres from the bottom left corner, is in the building.
    pub fn holds(&self, point: DVec2) -> bool {
        let cell = (point / self.scale.cell).floor().as_ivec2();
        let cell = cell.with_y((self.free.size().y - 1).saturating_sub(cell.y));
        self.free.has(cell) || self.walls.has(cell)
    }

    /// Traces the arena. `origin` is where the bottom left corner lies in the map's frame.
    ///
    /// With no `start`, a floor whose rooms are cut off from one another is refused, and the
    /// message suggests `remedy`.
    pub fn to_map(&self, origin: DVec2, start: Option<DVec2>, remedy: &str) -> Result<Map, String> {
        let frame = Frame { origin, yaw: 0.0 };
        let smooth = true;
        let mut map = self
            .grid()
            .into_map(self.scale.cell, frame, start, smooth)?;
        map.plan = simplified(map.plan, self.scale.cell);

        let arena = map.plan.area();
        let floor = self.area();
        let split =
            format!("the rooms are not all joined: the arena is {arena:.1} m² of {floor:.1}");
        if start.is_none() && arena < LEAST_SHARE * floor {
            let option = start_option(origin + self.point_in_largest_region());
            return Err(format!(
                "{split}; {remedy}, or take the largest part with {option}"
            ));
        }
        if arena < USUAL_SHARE * floor && map.notes.is_empty() {
            map.notes.push(split);
        }
        Ok(map)
    }

    fn grid(&self) -> CellGrid {
        let kinds = self.free.cells().zip(self.walls.cells());
        let cells = kinds.map(|kind| match kind {
            (true, _) => Cell::Free,
            (false, true) => Cell::Occupied,
            (false, false) => Cell::Unknown,
        });
        CellGrid {
            cols: self.free.size().x as usize,
            cells: cells.collect(),
        }
    }

    /// In metres from the bottom left corner, and clear of the walls if there is room.
    fn point_in_largest_region(&self) -> DVec2 {
        let size = self.free.size();
        let regions = self.free.regions();
        let largest = regions.iter().max_by(|a, b| a.area().total_cmp(&b.area()));
        let region = Mask::of_parts(size, largest);

        let clear = region.eroded(self.scale.radius(0.6));
        let cell = clear.boundary().chain(region.boundary()).next();
        let cell = cell.expect("a region was traced").as_dvec2() + 0.5;
        DVec2::new(cell.x, f64::from(size.y) - cell.y) * self.scale.cell
    }
}
