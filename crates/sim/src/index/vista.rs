//! What can be seen from each cell: for each sector of the compass, the walls that a sheaf of rays pointing that way
//! could meet, nearest first. Vistas are made when a robot first needs them.

use crate::buckets::Buckets;
use crate::geometry::{Grid, Segment, WallKind, direction, nearest_to_origin};
use crate::lanes::{LANES, Lanes, load};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use glam::Vec2;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

pub const SECTORS: usize = 32;
/// A list ends after this many blocks, and leaves what is farther to the general index.
pub const MOST_BLOCKS: usize = 8;
/// A world keeps at most this many blocks, 80 MB. Further vistas last only while a robot stays in them.
const KEPT_BLOCKS: usize = 80_000_000 / size_of::<Block>();

/// Eight faces, each as its right end and the way to its left end, as a ray meets it.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Block {
    pub x: Lanes,
    pub y: Lanes,
    pub dx: Lanes,
    pub dy: Lanes,
    /// A face is edge on, and its neighbour is met, unless the cross product of those two vectors passes this.
    pub edge_on: Lanes,
    /// No later wall of the list is nearer to the cell's centre.
    pub next: f32,
}

#[derive(Clone)]
pub struct Vista {
    cell: usize,
    /// Each sector's blocks run from its entry to the next one's.
    pub starts: [u16; SECTORS + 1],
    pub blocks: Vec<Block>,
}

impl Default for Vista {
    fn default() -> Self {
        Self {
            cell: usize::MAX,
            starts: [0; SECTORS + 1],
            blocks: Vec::new(),
        }
    }
}

/// The edges of the rays that each sector serves.
struct Wedges {
    right: [Edges; SECTORS / LANES],
    left: [Edges; SECTORS / LANES],
    middle: [Edges; SECTORS / LANES],
}

/// Eight directions, and how far a cell reaches past its centre across each.
struct Edges {
    x: Lanes,
    y: Lanes,
    slack: Lanes,
}

pub struct Vistas {
    lattice: Grid,
    kept: Vec<OnceLock<Box<Vista>>>,
    kept_blocks: AtomicUsize,
    faces: Vec<[Vec2; 2]>,
    /// The faces in each cell of a coarser lattice.
    coarse: Grid,
    near: Buckets<u32>,
    wedges: Wedges,
    /// Rays start within this of their cell's centre.
    spread: f32,
    /// Walls farther than this from a cell's centre are not listed.
    horizon: f32,
    tolerance: f32,
}

impl Vistas {
    /// Rays go as far as `reach`, start up to `offset` from the robot's centre, and lie within `half_angle` degrees
    /// of their sheaf's bearing.
    pub fn new(
        walls: &[Segment],
        extent: Vec2,
        tolerance: f32,
        [reach, offset, half_angle]: [f32; 3],
    ) -> Self {
        let spacing = (extent.x * extent.y / walls.len() as f32).sqrt();
        let lattice = Grid::new(Vec2::ZERO, extent, 1.4 * spacing, 1 << 20);
        let margin = offset + 16.0 * tolerance;
        let spread = 0.71 * lattice.size + margin;
        let horizon = reach.min(16.0 * spacing) + spread;
        let faces: Vec<[Vec2; 2]> = walls
            .iter()
            .flat_map(|wall| faces(wall, tolerance))
            .collect();
        let (coarse, mut entries) = (
            Grid::new(Vec2::ZERO, extent, horizon / 2.0, 1 << 20),
            Vec::new(),
        );
        for (i, &[a, b]) in faces.iter().enumerate() {
            coarse.each_near(a, b, tolerance, |col, row| {
                entries.push(((row * coarse.cols + col) as u32, i as u32))
            });
        }
        let edge = |sectors: f64, degrees: f32| {
            std::array::from_fn(|group| {
                let bearing =
                    |lane| ((group * LANES + lane) as f64 + sectors) * 360.0 / SECTORS as f64;
                let all: [Vec2; LANES] =
                    std::array::from_fn(|lane| direction(bearing(lane) + f64::from(degrees)));
                let slack = all.map(|d| 0.5 * lattice.size * d.abs().element_sum() + margin);
                Edges {
                    x: all.map(|d| d.x),
                    y: all.map(|d| d.y),
                    slack,
                }
            })
        };
        Self {
            kept: vec![OnceLock::new(); lattice.cells()],
            kept_blocks: AtomicUsize::new(0),
            near: Buckets::new(coarse.cells(), &entries),
            wedges: Wedges {
                right: edge(0.0, -half_angle - 0.01),
                left: edge(1.0, half_angle + 0.01),
                middle: edge(0.5, 0.0),
            },
            lattice,
            faces,
            coarse,
            spread,
            horizon,
            tolerance,
        }
    }

    /// The vista of a robot at `at`, and that vista's centre. `spare` is the robot's own, for when no more are kept.
    #[inline(always)]
    pub fn around<'a>(&'a self, at: Vec2, spare: &'a mut Vista) -> (&'a Vista, Vec2) {
        let (col, row) = self.lattice.locate(at);
        let (cell, centre) = (
            row * self.lattice.cols + col,
            self.lattice.centre_at(col, row),
        );
        match self.kept[cell].get() {
            Some(vista) => (vista, centre),
            None => (self.make(cell, spare), centre),
        }
    }

    #[cold]
    fn make<'a>(&'a self, cell: usize, spare: &'a mut Vista) -> &'a Vista {
        if self.kept_blocks.load(Ordering::Relaxed) < KEPT_BLOCKS {
            return self.kept[cell].get_or_init(|| {
                let vista = self.survey(cell);
                self.kept_blocks
                    .fetch_add(vista.blocks.len(), Ordering::Relaxed);
                Box::new(vista)
            });
        }
        if spare.cell != cell {
            *spare = self.survey(cell);
        }
        spare
    }

    fn survey(&self, cell: usize) -> Vista {
        dispatch!(Level::new(), simd => self.survey_with(simd, cell))
    }

    #[inline(always)]
    fn survey_with<S: Simd>(&self, simd: S, cell: usize) -> Vista {
        let (centre, mut found) = (self.lattice.centre(cell), Vec::<u64>::with_capacity(512));
        self.coarse
            .each_in_box(centre - self.horizon, centre + self.horizon, |col, row| {
                for &i in self.near.get(row * self.coarse.cols + col) {
                    let [a, b] = self.faces[i as usize].map(|end| end - centre);
                    let distance = nearest_to_origin(a, b).length();
                    let faces_us = a.perp_dot(b - a) > -self.spread * (b - a).abs().element_sum();
                    found.extend(
                        (distance < self.horizon && faces_us)
                            .then_some(u64::from(distance.to_bits()) << 32 | u64::from(i)),
                    );
                }
            });
        found.sort_unstable();
        found.dedup();
        // Each sector's list, with one more wall than fits to say where it is cut off.
        let (mut lists, mut counts) = ([[0u32; MOST_BLOCKS * LANES + 1]; SECTORS], [0; SECTORS]);
        let mut open = u32::MAX;
        for (place, &key) in found.iter().enumerate() {
            let mut sectors = open
                & self.wedges.met_by(
                    simd,
                    self.faces[key as u32 as usize].map(|end| end - centre),
                );
            while sectors != 0 {
                let sector = sectors.trailing_zeros() as usize % SECTORS;
                lists[sector][counts[sector]] = place as u32;
                counts[sector] += 1;
                open &= !(u32::from(counts[sector] > MOST_BLOCKS * LANES) << sector);
                sectors &= sectors - 1;
            }
        }
        let blocks_for = |count: usize| count.div_ceil(LANES).clamp(1, MOST_BLOCKS);
        let mut vista = Vista {
            cell,
            starts: [0; SECTORS + 1],
            blocks: Vec::with_capacity(counts.map(blocks_for).iter().sum()),
        };
        for (sector, (list, count)) in lists.iter().zip(counts).enumerate() {
            let key = |i: usize| list[..count].get(i).map(|&place| found[place as usize]);
            for first in (0..blocks_for(count)).map(|block| block * LANES) {
                let next = key(first + LANES)
                    .map_or(self.horizon, |key| f32::from_bits((key >> 32) as u32));
                let zeros = [0.0; LANES];
                let mut block = Block {
                    x: zeros,
                    y: zeros,
                    dx: zeros,
                    dy: zeros,
                    edge_on: zeros,
                    next,
                };
                for (lane, &place) in list[first..count.min(first + LANES)].iter().enumerate() {
                    let [a, b] = self.faces[found[place as usize] as u32 as usize];
                    (block.x[lane], block.y[lane], block.dx[lane], block.dy[lane]) =
                        (a.x, a.y, b.x - a.x, b.y - a.y);
                    block.edge_on[lane] = 0.25 * self.tolerance * (b - a).abs().max_element();
                }
                vista.blocks.push(block);
            }
            vista.starts[sector + 1] = vista.blocks.len() as u16;
        }
        vista
    }
}

/// The sides from which a wall can be met, each prolonged by the tolerance so that corners leave no crack. A loose
/// wall also gets a cap on each end, for rays that meet it end on.
fn faces(wall: &Segment, tolerance: f32) -> impl Iterator<Item = [Vec2; 2]> {
    let along = (wall.b - wall.a).normalize_or_zero() * tolerance;
    let (a, b, across) = (wall.a - along, wall.b + along, along.perp());
    let sides = [
        [a, b],
        [b, a],
        [wall.a - across, wall.a + across],
        [wall.b + across, wall.b - across],
    ];
    sides
        .into_iter()
        .take(if wall.kind == WallKind::Loose { 4 } else { 1 })
}

impl Wedges {
    /// A bit for each sector whose rays might meet the front of a face. Its ends are given from the cell's centre.
    #[inline(always)]
    fn met_by<S: Simd>(&self, simd: S, [a, b]: [Vec2; 2]) -> u32 {
        let mut met = 0;
        for group in 0..SECTORS / LANES {
            let (right, left, middle) =
                (&self.right[group], &self.left[group], &self.middle[group]);
            let sectors = right
                .across(simd, a)
                .max(right.across(simd, b))
                .simd_ge(-load(simd, &right.slack))
                & left
                    .across(simd, a)
                    .min(left.across(simd, b))
                    .simd_le(load(simd, &left.slack))
                & middle
                    .across(simd, a.perp())
                    .max(middle.across(simd, b.perp()))
                    .simd_ge(-load(simd, &middle.slack))
                & right
                    .across(simd, b - a)
                    .max(left.across(simd, b - a))
                    .simd_ge(0.0);
            met |= (sectors.to_bitmask() as u32) << (group * LANES);
        }
        met
    }
}

impl Edges {
    /// How far `p` is to the left of each.
    #[inline(always)]
    fn across<S: Simd>(&self, simd: S, p: Vec2) -> f32x8<S> {
        load(simd, &self.x) * p.y - load(simd, &self.y) * p.x
    }
}
