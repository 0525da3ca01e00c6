//! Reads the JSON maps of Valetudo, which runs on robot vacuums.
//!
//! Valetudo's y runs down. The map's frame has the same origin in metres, with y negated.

use crate::mask::Mask;
use crate::{Cell, CellGrid, MAX_PIXELS, Map, MapError, Options, Original};
use evorover_sim::Frame;
use glam::{DVec2, IVec2};
use image::GrayImage;
use serde::Deserialize;
use std::path::Path;

/// No coordinate may be further from zero than this, in cells.
const COORDINATE_LIMIT: i32 = 1_000_000;

/// The most points in all the virtual walls and no-go areas.
const MAX_BARRIER_POINTS: usize = 2000;

/// A robot starts this many metres from the charger and from any wall, if there is room.
const DOCK_CLEARANCE: f64 = 0.25;

/// It starts no further than this many metres from the charger.
const DOCK_REACH: f64 = 1.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct VacuumMap {
    /// The side of a cell in centimetres.
    pixel_size: f64,
    layers: Vec<Layer>,
    #[serde(default)]
    entities: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "type")]
    kind: String,
    /// Pairs of x and y, in older files.
    #[serde(default)]
    pixels: Vec<i32>,
    /// Triples of x, y and a count of cells along x.
    #[serde(default)]
    compressed_pixels: Vec<i32>,
}

#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "type")]
    kind: String,
    /// Pairs of x and y, in centimetres.
    points: Vec<f64>,
}

pub(crate) fn is_valetudo(text: &str) -> bool {
    let name = b"\"ValetudoMap\"";
    let mut words = text.as_bytes().windows(name.len());
    words.any(|word| word.eq_ignore_ascii_case(name))
}

pub(crate) fn read(path: &Path, text: &str, options: &Options) -> Result<Map, MapError> {
    let vacuum: VacuumMap = serde_json::from_str(text).map_err(|error| {
        let cause = format!("this Valetudo map is damaged: {error}");
        MapError::on_line(path, error.line(), cause)
    })?;

    let mut map = vacuum
        .to_map(options)
        .map_err(|cause| MapError::in_file(path, cause))?;
    map.note_unused_resolution(options);
    Ok(map)
}

impl VacuumMap {
    fn to_map(&self, options: &Options) -> Result<Map, String> {
        if !(0.1..=100.0).contains(&self.pixel_size) {
            let size = self.pixel_size;
            return Err(format!(
                "`pixelSize` must be from 0.1 to 100 cm, not {size}"
            ));
        }
        let (low, size) = self.extent()?;
        let resolution = self.pixel_size / 100.0;
        let frame = Frame {
            origin: IVec2::new(low.x, -low.y - size.y).as_dvec2() * resolution,
            yaw: 0.0,
        };

        let mut grid = self.grid(low, size);
        let original = options.keep_original.then(|| picture_of(&grid, resolution));
        let barriers = self.barriers(low, size)?;
        for (cell, _) in grid
            .cells
            .iter_mut()
            .zip(barriers.cells())
            .filter(|(_, set)| *set)
        {
            *cell = Cell::Occupied;
        }

        let in_frame =
            |cell: DVec2| DVec2::new(cell.x + 0.5, f64::from(size.y) - cell.y - 0.5) * resolution;
        let charger = self.cells_of("charger_location", low).flatten().next();
        let dock = charger
            .filter(|_| options.start.is_none())
            .and_then(|charger| {
                let spot = in_frame(spot_near(charger, &grid, resolution)?);
                let away = spot - in_frame(charger);
                Some((
                    spot,
                    libm::atan2(away.y, away.x)
                        .to_degrees()
                        .round()
                        .rem_euclid(360.0),
                ))
            });

        let start = options.start.or(dock.map(|(spot, _)| frame.to_user(spot)));
        let smooth = true;
        let mut map = grid.into_map(resolution, frame, start, smooth)?;
        map.plan.home = dock;
        map.original = original;
        map.reading = match dock {
            Some(_) => "a Valetudo map, starting at its charger".into(),
            None => "a Valetudo map".into(),
        };
        Ok(map)
    }

    /// The top left cell and the size of a box that holds every layer, with a cell to spare.
    fn extent(&self) -> Result<(IVec2, IVec2), String> {
        let mut low = IVec2::MAX;
        let mut high = IVec2::MIN;
        let mut total = 0;
        for layer in &self.layers {
            layer.check()?;
            for (first, count) in layer.runs() {
                low = low.min(first - 1);
                high = high.max(first + IVec2::new(count, 1) + 1);
                total += count as u64;
            }
        }
        if total == 0
            || !self
                .layers
                .iter()
                .any(|layer| layer.cell() == Some(Cell::Free))
        {
            return Err(
                "the map has no `floor` or `segment` cells; let the vacuum map first".into(),
            );
        }

        let size = high - low;
        if total.max(size.as_dvec2().element_product() as u64) > MAX_PIXELS {
            return Err("its layers are past the limit of 100 megapixels".into());
        }
        Ok((low, size))
    }

    fn grid(&self, low: IVec2, size: IVec2) -> CellGrid {
        let cols = size.x as usize;
        let mut cells = vec![Cell::Unknown; cols * size.y as usize];

        // Walls go last, since they win where layers overlap.
        for kind in [Cell::Free, Cell::Occupied] {
            let layers = self
                .layers
                .iter()
                .filter(|layer| layer.cell() == Some(kind));
            for (first, count) in layers.flat_map(Layer::runs) {
                let index = (first.y - low.y) as usize * cols + (first.x - low.x) as usize;
                cells[index..][..count as usize].fill(kind);
            }
        }
        CellGrid { cols, cells }
    }

    /// The cells of the virtual walls and no-go areas.
    fn barriers(&self, low: IVec2, size: IVec2) -> Result<Mask, String> {
        let walls: Vec<_> = self.cells_of("virtual_wall", low).collect();
        let areas: Vec<_> = self.cells_of("no_go_area", low).collect();
        let points = || walls.iter().chain(&areas).flatten();

        // Drawing takes time for the whole of a barrier, even where it is off the grid.
        let reach = f64::from(size.max_element().max(10_000));
        if points().any(|point| point.abs().max_element() > 2.0 * reach) {
            return Err("a virtual wall or no-go area lies far outside the map".into());
        }
        let area_cells = areas.len() as f64 * size.as_dvec2().element_product();
        if points().count() > MAX_BARRIER_POINTS || area_cells > 2.0 * MAX_PIXELS as f64 {
            return Err("the map has too many virtual walls and no-go areas".into());
        }

        let mut mask = Mask::of_parts(size, []);
        for &[from, to] in walls.iter().flat_map(|wall| wall.array_windows()) {
            mask.draw_line(from, to);
        }
        for area in &areas {
            mask.fill_polygon(area);
        }
        Ok(mask)
    }

    /// The points of each entity of one kind, in cells from the centre of the cell `low`.
    fn cells_of(&self, kind: &str, low: IVec2) -> impl Iterator<Item = Vec<DVec2>> {
        let to_cells =
            move |&point: &[f64; 2]| DVec2::from(point) / self.pixel_size - low.as_dvec2() - 0.5;
        self.entities
            .iter()
            .filter(move |entity| entity.kind.eq_ignore_ascii_case(kind))
            .map(move |entity| entity.points.as_chunks().0.iter().map(to_cells).collect())
    }
}

impl Layer {
    fn cell(&self) -> Option<Cell> {
        match self.kind.to_lowercase().as_str() {
            "floor" | "segment" => Some(Cell::Free),
            "wall" => Some(Cell::Occupied),
            _ => None,
        }
    }

    /// The first cell and the length of each run.
    fn runs(&self) -> impl Iterator<Item = (IVec2, i32)> {
        let singles = self.pixels.as_chunks().0.iter().map(|&[x, y]| [x, y, 1]);
        let runs = self.compressed_pixels.as_chunks().0.iter().copied();
        singles
            .chain(runs)
            .map(|[x, y, count]| (IVec2::new(x, y), count))
    }

    fn check(&self) -> Result<(), String> {
        let kind = &self.kind;
        if !self.pixels.len().is_multiple_of(2) || !self.compressed_pixels.len().is_multiple_of(3) {
            return Err(format!(
                "in a `{kind}` layer, `pixels` must be pairs and `compressedPixels` triples"
            ));
        }
        let is_sound = |(first, count): (IVec2, i32)| {
            let distance = first.x.unsigned_abs().max(first.y.unsigned_abs());
            distance <= COORDINATE_LIMIT as u32 && (0..=COORDINATE_LIMIT).contains(&count)
        };
        if !self.runs().all(is_sound) {
            return Err(format!(
                "a `{kind}` layer has a negative count, or is past the limit of \
                 {COORDINATE_LIMIT} cells from the origin"
            ));
        }
        Ok(())
    }
}

/// The cell nearest to the charger at which a robot stands clear of it and of the walls.
fn spot_near(charger: DVec2, grid: &CellGrid, resolution: f64) -> Option<DVec2> {
    let size = IVec2::new(grid.cols as i32, (grid.cells.len() / grid.cols) as i32);
    let clearance = DOCK_CLEARANCE / resolution;
    let free = Mask::new(size, grid.cells.iter().map(|&cell| cell == Cell::Free));
    let clear = free.eroded(clearance.ceil() as u8);

    let reach = (DOCK_REACH / resolution) as i32;
    let offsets = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
    offsets
        .map(|offset| charger.round() + offset.as_dvec2())
        .filter(|&cell| clear.has_point(cell) && cell.distance(charger) >= clearance)
        .min_by(|a, b| a.distance(charger).total_cmp(&b.distance(charger)))
}

/// The layers in the shades of a scan.
fn picture_of(grid: &CellGrid, resolution: f64) -> Original {
    let shades = grid.cells.iter().map(|cell| match cell {
        Cell::Free => 255,
        Cell::Occupied => 0,
        Cell::Unknown => 205,
    });
    let rows = grid.cells.len() / grid.cols;
    let image = GrayImage::from_raw(grid.cols as u32, rows as u32, shades.collect());
    Original::of_image(&image.expect("a shade for each cell").into(), resolution)
}
