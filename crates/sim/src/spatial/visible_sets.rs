//! Potentially visible sets: for each cell of a grid, the walls that a ray from it might meet.
//!
//! The circle is cut into 32 sectors. For each one, a set lists the faces that a packet of rays
//! pointing that way could meet, nearest first and eight to a block. `packet_search` reads a list
//! only until it is past a hit. The lists take no account of one wall hiding another.
//!
//! A set is made when a robot first enters its cell, since robots visit little of a large map.

use crate::geometry::{Buckets, Grid, Segment, WallKind, direction, nearest_to_origin};
use crate::simd::{LANES, Lanes, load};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use glam::Vec2;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

pub const SECTORS: usize = 32;

/// A list ends after this many blocks, and leaves farther walls to the general index.
pub const MOST_BLOCKS: usize = 8;
const MOST_FACES: usize = MOST_BLOCKS * LANES;

/// A world keeps 80 MB of sets at most. Further ones last only while a robot stays in their cell.
const KEPT_BLOCKS: usize = 80_000_000 / size_of::<FaceBlock>();

/// One side of a wall: its right end and then its left, as a ray that meets it sees them.
type Face = [Vec2; 2];

/// Eight faces, a lane each. An unused lane is all zeros, which no ray meets.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct FaceBlock {
    /// The right end.
    pub x: Lanes,
    pub y: Lanes,
    /// The way from there to the left end.
    pub dx: Lanes,
    pub dy: Lanes,
    /// The least cross product of (way to the right end) and (dx, dy) at which a face counts.
    /// Below it the face is seen edge on, and rays meet its neighbours instead.
    pub least_area: Lanes,
    /// One over the square of its length.
    pub per_length_squared: Lanes,
    /// No later face of the list is nearer than this to the cell's centre.
    pub next_distance: f32,
}

/// The lists of one cell.
#[derive(Clone)]
pub struct VisibleSet {
    cell: usize,
    /// A sector's blocks run from its entry here to the next sector's. Each has at least one.
    pub starts: [u16; SECTORS + 1],
    pub blocks: Vec<FaceBlock>,
}

impl Default for VisibleSet {
    /// The set of no cell.
    fn default() -> Self {
        Self {
            cell: usize::MAX,
            starts: [0; SECTORS + 1],
            blocks: Vec::new(),
        }
    }
}

/// What the rays of one robot can do. The lists must cover all such rays.
pub struct RayLimits {
    /// The longest ray.
    pub reach: f32,
    /// How far from the robot's centre a ray can start.
    pub offset: f32,
    /// The most degrees between a ray and the middle of its packet.
    pub half_angle: f32,
}

/// The sets of one world, for one kind of robot.
pub struct VisibleSets {
    grid: Grid,
    kept: Vec<OnceLock<Box<VisibleSet>>>,
    kept_blocks: AtomicUsize,
    faces: Vec<Face>,
    /// A coarser grid, and the faces in each of its cells, for finding those near a new set.
    coarse_grid: Grid,
    faces_by_coarse_cell: Buckets<u32>,
    wedges: Wedges,
    /// Rays start within this distance of their cell's centre.
    spread: f32,
    /// Faces farther than this from a cell's centre are not listed.
    horizon: f32,
    tolerance: f32,
}

/// A face's distance from a cell's centre and its number, in one word that sorts by distance.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct NearFace(u64);

impl NearFace {
    fn new(distance: f32, number: u32) -> Self {
        Self(u64::from(distance.to_bits()) << 32 | u64::from(number))
    }

    fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    fn number(self) -> usize {
        self.0 as u32 as usize
    }
}

impl VisibleSets {
    pub fn new(walls: &[Segment], extent: Vec2, tolerance: f32, rays: RayLimits) -> Self {
        let wall_spacing = (extent.x * extent.y / walls.len() as f32).sqrt();
        // The size of a cell and the horizon were tuned for speed. They change no result.
        let grid = Grid::new(Vec2::ZERO, extent, 1.4 * wall_spacing, 1 << 20);
        let margin = rays.offset + 16.0 * tolerance;
        // Half a cell's diagonal is a little under 0.71 of its side.
        let spread = 0.71 * grid.size + margin;
        let horizon = rays.reach.min(16.0 * wall_spacing) + spread;

        let faces: Vec<Face> = walls
            .iter()
            .flat_map(|wall| faces_of(wall, tolerance))
            .collect();
        let coarse_grid = Grid::new(Vec2::ZERO, extent, horizon / 2.0, 1 << 20);
        let mut entries = Vec::new();
        for (number, &[a, b]) in faces.iter().enumerate() {
            coarse_grid.each_near(a, b, tolerance, |col, row| {
                entries.push((coarse_grid.cell_at(col, row) as u32, number as u32));
            });
        }

        Self {
            kept: vec![OnceLock::new(); grid.cells()],
            kept_blocks: AtomicUsize::new(0),
            faces_by_coarse_cell: Buckets::new(coarse_grid.cells(), &entries),
            wedges: Wedges::new(rays.half_angle, grid.size, margin),
            grid,
            faces,
            coarse_grid,
            spread,
            horizon,
            tolerance,
        }
    }

    /// The set for a robot at `position`, and the centre of that set's cell.
    ///
    /// `spare` belongs to the robot, and holds its set once the world keeps no more.
    #[inline(always)]
    pub fn around<'a>(
        &'a self,
        position: Vec2,
        spare: &'a mut VisibleSet,
    ) -> (&'a VisibleSet, Vec2) {
        let (col, row) = self.grid.locate(position);
        let cell = self.grid.cell_at(col, row);
        let set = match self.kept[cell].get() {
            Some(set) => set,
            None => self.make(cell, spare),
        };
        (set, self.grid.centre_at(col, row))
    }

    #[cold]
    fn make<'a>(&'a self, cell: usize, spare: &'a mut VisibleSet) -> &'a VisibleSet {
        let build = || dispatch!(Level::new(), simd => self.build(simd, cell));
        if self.kept_blocks.load(Ordering::Relaxed) < KEPT_BLOCKS {
            return self.kept[cell].get_or_init(|| {
                let set = build();
                self.kept_blocks
                    .fetch_add(set.blocks.len(), Ordering::Relaxed);
                Box::new(set)
            });
        }
        if spare.cell != cell {
            *spare = build();
        }
        spare
    }

    #[inline(always)]
    fn build<S: Simd>(&self, simd: S, cell: usize) -> VisibleSet {
        let centre = self.grid.centre(cell);

        // Each list takes one face more than it can hold, to tell where it is cut off.
        let mut lists = [[NearFace::default(); MOST_FACES + 1]; SECTORS];
        let mut lengths = [0; SECTORS];
        let mut sectors_with_room = u32::MAX;
        for face in self.faces_near(centre) {
            let ends = self.faces[face.number()].map(|end| end - centre);
            let mut sectors = sectors_with_room & self.wedges.sectors_facing(simd, ends);
            while sectors != 0 {
                let sector = sectors.trailing_zeros() as usize % SECTORS;
                lists[sector][lengths[sector]] = face;
                lengths[sector] += 1;
                sectors_with_room &= !(u32::from(lengths[sector] > MOST_FACES) << sector);
                sectors &= sectors - 1;
            }
        }

        let block_counts = lengths.map(|length| length.div_ceil(LANES).clamp(1, MOST_BLOCKS));
        let mut set = VisibleSet {
            cell,
            starts: [0; SECTORS + 1],
            blocks: Vec::with_capacity(block_counts.iter().sum()),
        };
        for sector in 0..SECTORS {
            for block in 0..block_counts[sector] {
                set.blocks
                    .push(self.block_of(&lists[sector][block * LANES..lengths[sector]]));
            }
            set.starts[sector + 1] = set.blocks.len() as u16;
        }
        set
    }

    /// The faces within the horizon whose front some part of a cell sees, nearest first.
    #[inline(always)]
    fn faces_near(&self, centre: Vec2) -> Vec<NearFace> {
        let mut found = Vec::with_capacity(512);
        self.coarse_grid
            .each_in_box(centre - self.horizon, centre + self.horizon, |col, row| {
                for &number in self
                    .faces_by_coarse_cell
                    .get(self.coarse_grid.cell_at(col, row))
                {
                    let [a, b] = self.faces[number as usize].map(|end| end - centre);
                    let distance = nearest_to_origin(a, b).length();
                    // The cross product over the length is how far the centre is in front of the
                    // face. A ray can start up to `spread` farther forward than that.
                    let may_face_us =
                        a.perp_dot(b - a) > -self.spread * (b - a).abs().element_sum();
                    if distance < self.horizon && may_face_us {
                        found.push(NearFace::new(distance, number));
                    }
                }
            });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// A block of the first eight of `faces`.
    #[inline(always)]
    fn block_of(&self, faces: &[NearFace]) -> FaceBlock {
        let next_distance = faces
            .get(LANES)
            .map_or(self.horizon, |ninth| ninth.distance());
        let mut block = FaceBlock {
            next_distance,
            ..FaceBlock::default()
        };
        for (lane, face) in faces.iter().take(LANES).enumerate() {
            let [right, left] = self.faces[face.number()];
            block.x[lane] = right.x;
            block.y[lane] = right.y;
            block.dx[lane] = left.x - right.x;
            block.dy[lane] = left.y - right.y;
            block.per_length_squared[lane] = 1.0 / right.distance_squared(left).max(1e-20);
            block.least_area[lane] = 0.25 * self.tolerance * (left - right).abs().max_element();
        }
        block
    }
}

/// The sides from which a wall can be met, each prolonged by the tolerance.
///
/// A loose wall has two, and a tiny cap on each end for rays that meet it end on.
fn faces_of(wall: &Segment, tolerance: f32) -> impl Iterator<Item = Face> {
    let along = (wall.b - wall.a).normalize_or_zero() * tolerance;
    let across = along.perp();
    let a = wall.a - along;
    let b = wall.b + along;
    let faces = [
        [a, b],
        [b, a],
        [wall.a - across, wall.a + across],
        [wall.b + across, wall.b - across],
    ];
    faces
        .into_iter()
        .take(if wall.kind == WallKind::Loose { 4 } else { 1 })
}

/// For each sector, the wedge that holds every ray of every packet that points into it.
struct Wedges {
    right: [Lines; SECTORS / LANES],
    left: [Lines; SECTORS / LANES],
    middle: [Lines; SECTORS / LANES],
}

/// Eight directed lines through a cell's centre.
struct Lines {
    x: Lanes,
    y: Lanes,
    /// How far to either side of each line a ray can start.
    slack: Lanes,
}

impl Wedges {
    fn new(half_angle: f32, cell_size: f32, margin: f32) -> Self {
        // A line for each sector. `share` is 0 at the sector's right edge and 1 at its left, and
        // `degrees` turns the line on from there, to take in a packet's outermost ray.
        let lines = |share: f64, degrees: f32| {
            std::array::from_fn(|group| {
                let bearing =
                    |lane| ((group * LANES + lane) as f64 + share) * 360.0 / SECTORS as f64;
                let units: [Vec2; LANES] =
                    std::array::from_fn(|lane| direction(bearing(lane) + f64::from(degrees)));
                Lines {
                    x: units.map(|unit| unit.x),
                    y: units.map(|unit| unit.y),
                    slack: units.map(|unit| 0.5 * cell_size * unit.abs().element_sum() + margin),
                }
            })
        };
        Self {
            right: lines(0.0, -half_angle - 0.01),
            left: lines(1.0, half_angle + 0.01),
            middle: lines(0.5, 0.0),
        }
    }

    /// A bit for each sector whose rays might meet the front of a face, as seen from the centre.
    #[inline(always)]
    fn sectors_facing<S: Simd>(&self, simd: S, [a, b]: Face) -> u32 {
        let mut sectors = 0;
        for group in 0..SECTORS / LANES {
            let right = &self.right[group];
            let left = &self.left[group];
            let middle = &self.middle[group];

            let is_inside_right = right
                .leftward(simd, a)
                .max(right.leftward(simd, b))
                .simd_ge(-load(simd, &right.slack));
            let is_inside_left = left
                .leftward(simd, a)
                .min(left.leftward(simd, b))
                .simd_le(load(simd, &left.slack));
            // Turning a point a quarter turn makes "to the left of the line" mean "along it".
            let farthest_along = middle
                .leftward(simd, a.perp())
                .max(middle.leftward(simd, b.perp()));
            let is_ahead = farthest_along.simd_ge(-load(simd, &middle.slack));
            let shows_front = right
                .leftward(simd, b - a)
                .max(left.leftward(simd, b - a))
                .simd_ge(0.0);

            let is_facing = is_inside_right & is_inside_left & is_ahead & shows_front;
            sectors |= (is_facing.to_bitmask() as u32) << (group * LANES);
        }
        sectors
    }
}

impl Lines {
    /// How far `point` is to the left of each line.
    #[inline(always)]
    fn leftward<S: Simd>(&self, simd: S, point: Vec2) -> f32x8<S> {
        load(simd, &self.x) * point.y - load(simd, &self.y) * point.x
    }
}
