//! Sheaves of rays at any angle, with no traversal.
//!
//! A vista is what can be seen from one cell: for each sector of the compass, the walls that a sheaf pointing that way
//! could meet, nearest first. A sheaf wants only its shortest ray, so it stops at the first block that lies beyond a
//! hit. Vistas are made when a robot first needs them.

use crate::geometry::{Buckets, Lattice, Segment, direction, nearest_to_origin};
use crate::lanes::{LANES, Lanes, load, splat};
use crate::plan::WallKind;
use fearless_simd::{f32x8, prelude::*, u32x8};
use glam::Vec2;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

const SECTORS: usize = 32;
/// A list ends after this many blocks, and leaves what is farther to the general index.
const MOST_BLOCKS: usize = 8;
/// A world keeps at most this many blocks, about 80 MB. Further vistas last only while a robot stays in them.
const KEPT_BLOCKS: usize = 500_000;

/// Eight faces, each from its right end to its left as a ray meets it.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Block {
    ax: Lanes,
    ay: Lanes,
    bx: Lanes,
    by: Lanes,
    /// No later wall of the list is nearer to the cell's centre.
    next: f32,
}

#[derive(Clone, Default)]
pub struct Vista {
    cell: usize,
    starts: Vec<u16>,
    blocks: Vec<Block>,
}

/// The edges of the rays that each sector serves, and how far a cell reaches past its centre across each.
struct Wedges {
    right: [[f32; SECTORS]; 3],
    left: [[f32; SECTORS]; 3],
    middle: [[f32; SECTORS]; 3],
}

pub struct Vistas {
    lattice: Lattice,
    kept: Vec<OnceLock<Box<Vista>>>,
    kept_blocks: AtomicUsize,
    faces: Vec<[Vec2; 2]>,
    /// The faces in each cell of a coarser lattice.
    coarse: Lattice,
    near: Buckets<u32>,
    wedges: Wedges,
    /// Rays start within this of their cell's centre.
    spread: f32,
    /// Walls farther than this from a cell's centre are not listed.
    horizon: f32,
}

impl Vistas {
    /// Rays go as far as `reach`, start up to `offset` from the robot's centre, and lie within `half_angle` degrees
    /// of their sheaf's bearing.
    pub fn new(walls: &[Segment], extent: Vec2, tolerance: f32, [reach, offset, half_angle]: [f32; 3]) -> Self {
        let spacing = (extent.x * extent.y / walls.len() as f32).sqrt();
        let lattice = Lattice::new(Vec2::ZERO, extent, 1.4 * spacing, 1 << 20);
        let margin = offset + 16.0 * tolerance;
        let spread = 0.71 * lattice.size + margin;
        let horizon = reach.min(16.0 * spacing) + spread;
        let faces: Vec<[Vec2; 2]> = walls.iter().flat_map(|wall| faces(wall, tolerance)).collect();
        let (coarse, mut entries) = (Lattice::new(Vec2::ZERO, extent, horizon / 2.0, 1 << 20), Vec::new());
        for (i, &[a, b]) in faces.iter().enumerate() {
            coarse.each_near(a, b, tolerance, |col, row| entries.push(((row * coarse.cols + col) as u32, i as u32)));
        }
        let edge = |sectors: f64, degrees: f32| {
            let all: [Vec2; SECTORS] =
                std::array::from_fn(|i| direction((i as f64 + sectors) * 360.0 / SECTORS as f64 + f64::from(degrees)));
            [all.map(|d| d.x), all.map(|d| d.y), all.map(|d| 0.5 * lattice.size * d.abs().element_sum() + margin)]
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
        }
    }

    /// The vista of a robot at `at`, and that vista's centre. `spare` is the robot's own, for when no more are kept.
    #[inline(always)]
    pub fn around<'a>(&'a self, at: Vec2, spare: &'a mut Vista) -> (&'a Vista, Vec2) {
        let (col, row) = self.lattice.locate(at);
        let (cell, centre) = (row * self.lattice.cols + col, self.lattice.centre_at(col, row));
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
                self.kept_blocks.fetch_add(vista.blocks.len(), Ordering::Relaxed);
                Box::new(vista)
            });
        }
        if spare.cell != cell || spare.blocks.is_empty() {
            *spare = self.survey(cell);
        }
        spare
    }

    fn survey(&self, cell: usize) -> Vista {
        let (centre, mut found) = (self.lattice.centre(cell), Vec::<u64>::with_capacity(512));
        self.coarse.each_in_box(centre - self.horizon, centre + self.horizon, |col, row| {
            for &i in self.near.get(row * self.coarse.cols + col) {
                let [a, b] = self.faces[i as usize].map(|end| end - centre);
                let distance = nearest_to_origin(a, b).length();
                let faces_us = a.perp_dot(b - a) > -self.spread * (b - a).abs().element_sum();
                found.extend(
                    (distance < self.horizon && faces_us).then_some(u64::from(distance.to_bits()) << 32 | u64::from(i)),
                );
            }
        });
        found.sort_unstable();
        found.dedup();
        // Each sector's list, with one more wall than fits to say where it is cut off.
        let (mut lists, mut counts) = ([[0u32; MOST_BLOCKS * LANES + 1]; SECTORS], [0; SECTORS]);
        let mut open = u32::MAX;
        for (place, &key) in found.iter().enumerate() {
            let mut sectors = open & self.wedges.met_by(self.faces[key as u32 as usize].map(|end| end - centre));
            while sectors != 0 {
                let sector = sectors.trailing_zeros() as usize % SECTORS;
                lists[sector][counts[sector]] = place as u32;
                counts[sector] += 1;
                open &= !(u32::from(counts[sector] > MOST_BLOCKS * LANES) << sector);
                sectors &= sectors - 1;
            }
        }
        let blocks_for = |count: usize| count.div_ceil(LANES).clamp(1, MOST_BLOCKS);
        let mut vista =
            Vista { cell, starts: vec![0], blocks: Vec::with_capacity(counts.map(blocks_for).iter().sum()) };
        for (list, count) in lists.iter().zip(counts) {
            let key = |i: usize| list[..count].get(i).map(|&place| found[place as usize]);
            for first in (0..blocks_for(count)).map(|block| block * LANES) {
                let next = key(first + LANES).map_or(self.horizon, |key| f32::from_bits((key >> 32) as u32));
                let ends: [[Vec2; 2]; LANES] = std::array::from_fn(|lane| {
                    key(first + lane).map_or([Vec2::NAN; 2], |key| self.faces[key as u32 as usize])
                });
                let lanes = |end: usize, axis: usize| ends.map(|face| face[end][axis]);
                vista.blocks.push(Block { ax: lanes(0, 0), ay: lanes(0, 1), bx: lanes(1, 0), by: lanes(1, 1), next });
            }
            vista.starts.push(vista.blocks.len() as u16);
        }
        vista
    }
}

/// The sides from which a wall can be met, each prolonged by the tolerance so that corners leave no crack. A loose
/// wall also gets a cap on each end, for rays that meet it end on.
fn faces(wall: &Segment, tolerance: f32) -> impl Iterator<Item = [Vec2; 2]> {
    let along = (wall.b - wall.a).normalize_or_zero() * tolerance;
    let (a, b, across) = (wall.a - along, wall.b + along, along.perp());
    let sides = [[a, b], [b, a], [wall.a - across, wall.a + across], [wall.b + across, wall.b - across]];
    sides.into_iter().take(if wall.kind == WallKind::Loose { 4 } else { 1 })
}

impl Wedges {
    /// A bit for each sector whose rays might meet the front of a face. Its ends are given from the cell's centre.
    fn met_by(&self, [a, b]: [Vec2; 2]) -> u32 {
        let met: [bool; SECTORS] = std::array::from_fn(|i| {
            let [right, left, middle] =
                [&self.right, &self.left, &self.middle].map(|edge| Vec2::new(edge[0][i], edge[1][i]));
            let (right_a, right_b, left_a, left_b) =
                (right.perp_dot(a), right.perp_dot(b), a.perp_dot(left), b.perp_dot(left));
            ((right_a >= -self.right[2][i]) | (right_b >= -self.right[2][i]))
                & ((left_a >= -self.left[2][i]) | (left_b >= -self.left[2][i]))
                & ((middle.dot(a) >= -self.middle[2][i]) | (middle.dot(b) >= -self.middle[2][i]))
                & ((right.perp_dot(b - a) >= 0.0) | (left.perp_dot(b - a) >= 0.0))
        });
        met.iter().enumerate().fold(0, |mask, (i, &met)| mask | u32::from(met) << i)
    }
}

impl Vista {
    /// The shortest of at most eight rays: its length, up to `reach`, and its place in `rays`. `bearing` is in degrees
    /// from 0, and `off_centre` at least the distance from the vista's centre to `from`. `None` if the lists end first.
    #[inline(always)]
    pub fn nearest<S: Simd>(
        &self,
        simd: S,
        from: Vec2,
        off_centre: f32,
        bearing: f32,
        rays: &[Vec2],
        reach: f32,
    ) -> Option<(f32, usize)> {
        const PLACE: u32 = LANES as u32 - 1;
        let sector = (bearing * (SECTORS as f32 / 360.0)) as u32 as usize % SECTORS;
        // A key is a distance whose lowest bits name the ray. As unsigned integers, negative floats and NaN sort last.
        let mut best = splat(simd, reach).bitcast::<u32x8<S>>();
        for block in &self.blocks[self.starts[sector].into()..self.starts[sector + 1].into()] {
            let (ax, ay) = (load(simd, &block.ax) - from.x, load(simd, &block.ay) - from.y);
            let (bx, by) = (load(simd, &block.bx) - from.x, load(simd, &block.by) - from.y);
            for (place, ray) in rays.iter().enumerate() {
                let (right, left) = (ax * ray.y - ay * ray.x, by * ray.x - bx * ray.y);
                let distance = ((ax * ray.x + ay * ray.y) * left + (bx * ray.x + by * ray.y) * right) / (right + left);
                let beside = (right.bitcast::<u32x8<S>>() | left.bitcast::<u32x8<S>>()) & (1 << 31);
                best = best.min((distance.bitcast::<u32x8<S>>() & !PLACE) | beside | place as u32);
            }
            if best.bitcast::<f32x8<S>>().simd_le(block.next - off_centre).any_true() {
                let key = best.reduce_min();
                return Some(if key == reach.to_bits() {
                    (reach, 0)
                } else {
                    (f32::from_bits(key & !PLACE), (key & PLACE) as usize)
                });
            }
        }
        None
    }
}
