//! Rays in the 24 directions that the papers' robots can look in, with no traversal and no division.
//!
//! For each direction, u runs across the ray and v along it. The world is cut into strips of u, and a table maps
//! (strip, coarse v) to one block of the eight walls next ahead. A block's walls are cut off where the ninth begins,
//! so a hit in it is the first hit. A ray that misses them all is left to the general index.

use crate::buckets::Buckets;
use crate::geometry::{Segment, WallKind, direction};
use crate::lanes::{LANES, Lanes, least_of_each, load, splat};
use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::Vec2;

/// The directions are this many, 15° apart from east.
pub const POINTS: usize = 24;
const ROW_BITS: u32 = 6;
const ROWS: usize = 1 << ROW_BITS;

/// Walls as v = `start` + `slope` * (u - `low`), for u from `low` to `high`.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block {
    low: Lanes,
    high: Lanes,
    start: Lanes,
    slope: Lanes,
}

const EMPTY: Block = Block {
    low: [1.0; LANES],
    high: [-1.0; LANES],
    start: [0.0; LANES],
    slope: [0.0; LANES],
};

#[derive(Clone, Copy, Default)]
struct Piece {
    low: f32,
    high: f32,
    start: f32,
    slope: f32,
    /// Its least and greatest v within one strip.
    near: f32,
    far: f32,
}

/// Eight directions, ready to cast.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Aim {
    pub dx: Lanes,
    pub dy: Lanes,
    /// Where each direction's table starts.
    table: [i32; LANES],
}

pub struct CompassIndex {
    centre: Vec2,
    /// Every u and v is within this of 0.
    half: f32,
    strips: usize,
    per_strip: f32,
    per_row: f32,
    table: Vec<u16>,
    blocks: Vec<Block>,
}

impl CompassIndex {
    /// `None` for a world too intricate for the table to help.
    pub fn new(walls: &[Segment], extent: Vec2, tolerance: f32) -> Option<Self> {
        if walls.len() > 5000 {
            return None;
        }
        let (half, strips) = (
            0.505 * extent.length(),
            (5.0 * (walls.len() as f32).sqrt()) as usize,
        );
        let (per_strip, per_row) = (strips as f32 / (2.0 * half), ROWS as f32 / (2.0 * half));
        let table = Vec::with_capacity(POINTS * strips * ROWS);
        let mut index = Self {
            centre: extent / 2.0,
            half,
            strips,
            per_strip,
            per_row,
            table,
            blocks: vec![EMPTY],
        };
        let edges = std::array::from_fn(|row| row as f32 / per_row - half);
        for point in 0..POINTS {
            let mut pieces = index.pieces(walls, direction(15.0 * point as f64), tolerance);
            (0..strips).for_each(|strip| index.add_strip(pieces.get_mut(strip), &edges));
        }
        (index.blocks.len() <= usize::from(u16::MAX)).then_some(index)
    }

    fn pieces(&self, walls: &[Segment], toward: Vec2, tolerance: f32) -> Buckets<Piece> {
        let mut entries = Vec::with_capacity(4 * walls.len());
        let turned = |p: Vec2| {
            Vec2::new(
                toward.perp_dot(p - self.centre),
                toward.dot(p - self.centre),
            )
        };
        for wall in walls {
            let (a, b) = (turned(wall.a), turned(wall.b));
            if wall.kind != WallKind::Loose && a.x >= b.x {
                continue; // A face is never the first hit from behind.
            }
            let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
            let (low, high, rise) = (a.x - tolerance, b.x + tolerance, b.y - a.y);
            let (start, slope) = if b.x - a.x <= tolerance {
                (a.y.min(b.y), 0.0)
            } else if rise.abs() > 50.0 * (b.x - a.x) {
                (a.y, rise / (high - low)) // Prolonged by the tolerance, a wall this steep would reach far past its end.
            } else {
                (a.y - tolerance * rise / (b.x - a.x), rise / (b.x - a.x))
            };
            let strip_of =
                |u: f32| (((u + self.half) * self.per_strip) as usize).min(self.strips - 1);
            for strip in strip_of(low)..=strip_of(high) {
                let side = |i: usize, pad: f32| {
                    (i as f32 / self.per_strip - self.half + pad).clamp(low, high)
                };
                let [v0, v1] = [side(strip, -tolerance), side(strip + 1, tolerance)]
                    .map(|u| start + slope * (u - low));
                entries.push((
                    strip as u32,
                    Piece {
                        low,
                        high,
                        start,
                        slope,
                        near: v0.min(v1),
                        far: v0.max(v1) + tolerance,
                    },
                ));
            }
        }
        Buckets::new(self.strips, &entries)
    }

    /// `edges` are the v at which each row starts.
    fn add_strip(&mut self, pieces: &mut [Piece], edges: &[f32; ROWS + 1]) {
        /// A block serves later rows until fewer than this many of its walls lie ahead of them.
        const AHEAD: usize = 5;
        pieces.sort_by(|a, b| a.near.total_cmp(&b.near));
        let (mut row, mut first, mut block, mut chosen) = (0, 0, 0, [usize::MAX; LANES + 1]);
        while row < ROWS {
            first += pieces[first..]
                .iter()
                .take_while(|piece| piece.far < edges[row])
                .count();
            let (mut live, mut count) = ([usize::MAX; LANES + 1], 0);
            for i in (first..pieces.len())
                .filter(|&i| pieces[i].far >= edges[row])
                .take(LANES + 1)
            {
                (live[count], count) = (i, count + 1);
            }
            let ninth = pieces.get(live[LANES]).map(|piece| piece.near);
            if live != chosen {
                (block, chosen) = (self.blocks.len() as u16, live);
                let walls = live[..count.min(LANES)].iter().map(|&i| pieces[i]);
                self.blocks
                    .push(Block::new(walls, ninth.unwrap_or(f32::INFINITY)));
            }
            let serves_until = ninth.map_or(f32::INFINITY, |_| pieces[live[LANES - AHEAD]].near);
            let rows = 1 + edges[row + 2..].partition_point(|&end| end <= serves_until);
            self.table.extend(std::iter::repeat_n(block, rows));
            row += rows;
        }
    }

    pub fn aim(&self, points: [usize; LANES]) -> Aim {
        let toward = points.map(|point| direction(15.0 * point as f64));
        Aim {
            dx: toward.map(|d| d.x),
            dy: toward.map(|d| d.y),
            table: points.map(|point| (point * self.strips * ROWS) as i32),
        }
    }

    /// The u and v of eight rays from one point, and their entries in the table.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, simd: S, from: Vec2, aim: &Aim) -> (Lanes, Lanes, [u32; LANES]) {
        let (dx, dy, at) = (load(simd, &aim.dx), load(simd, &aim.dy), from - self.centre);
        let (u, v) = (dx * at.y - dy * at.x, dx * at.x + dy * at.y);
        let strip: i32x8<S> = ((u + self.half) * self.per_strip).to_int();
        let row: i32x8<S> = ((v + self.half) * self.per_row).to_int();
        let entries = (i32x8::load_array_ref(simd, &aim.table) + (strip << ROW_BITS) + row)
            .bitcast::<u32x8<S>>();
        (u.to_array(), v.to_array(), entries.to_array())
    }

    /// Distances along the first `count` of eight located rays. One that is still unknown is negative.
    #[inline(always)]
    pub fn cast<S: Simd>(
        &self,
        simd: S,
        count: usize,
        u: &Lanes,
        v: &Lanes,
        entries: &[u32; LANES],
    ) -> f32x8<S> {
        let (table, blocks) = (self.table.as_slice(), self.blocks.as_slice());
        let mut rows = [u32x8::splat(simd, 0); LANES];
        for (lane, row) in rows.iter_mut().enumerate().take(count) {
            let block = &blocks[usize::from(table[entries[lane] as usize])];
            let (u, v) = (splat(simd, u[lane]), splat(simd, v[lane]));
            let (low, high) = (load(simd, &block.low), load(simd, &block.high));
            let distance = load(simd, &block.slope) * (u - low) - (v - load(simd, &block.start));
            // A wall that is behind or beside the ray has a sign bit, and so sorts last as an unsigned integer.
            *row = (u.simd_lt(low) | u.simd_ge(high))
                .select(u32x8::splat(simd, u32::MAX), distance.bitcast());
        }
        least_of_each(simd, rows).bitcast()
    }
}

impl Block {
    /// The parts of `pieces` with v up to `cutoff`.
    fn new(pieces: impl Iterator<Item = Piece>, cutoff: f32) -> Self {
        let mut block = EMPTY;
        for (lane, mut piece) in pieces.enumerate() {
            if piece.far > cutoff && piece.slope != 0.0 {
                let u = piece.low + (cutoff - piece.start) / piece.slope;
                if piece.slope > 0.0 {
                    piece.high = piece.high.min(u);
                } else if u > piece.low {
                    (piece.start, piece.low) = (piece.start + piece.slope * (u - piece.low), u);
                }
            }
            (block.low[lane], block.high[lane]) = (piece.low, piece.high);
            (block.start[lane], block.slope[lane]) = (piece.start, piece.slope);
        }
        block
    }
}
