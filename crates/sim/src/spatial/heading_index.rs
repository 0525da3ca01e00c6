//! The discrete-heading index: casts rays at multiples of 15°, with no traversal and no division.
//!
//! The papers' robots only ever look in these 24 directions. For each one, the world is turned so
//! that `v` runs along the ray and `u` across it to the left. A wall is then a line
//! `v = start + slope * u`. The picture is a mirror image, so that `u` grows to the right.
//!
//! ```text
//!   v ^   |  ___ |      |      Each strip of u lists its pieces of wall, in order of v.
//!     |   |      | \    |      A table maps (strip, row of v) to one block: the eight pieces
//!     |   |   ^  |  \   |      that come next. A ray reads that block, and nothing else.
//!     +---+---|--+------+--> u
//! ```
//!
//! A block's pieces are cut off at the `v` where the ninth piece begins. So a hit in the block is
//! the first hit in the world. A ray that misses all eight is left to `RayGrid`.

use crate::geometry::{Buckets, Segment, WallKind, direction};
use crate::simd::{LANES, Lanes, least_of_each, load, splat};
use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::Vec2;

/// The count of directions. Number 0 is along the x axis.
pub const HEADINGS: usize = 24;
/// The degrees between two of them.
pub const HEADING_STEP: f32 = 15.0;

/// Each strip has 2 to the power of this many rows.
const ROW_BITS: u32 = 6;
const ROWS: usize = 1 << ROW_BITS;

/// A wall as one direction sees it: `v = start + slope * (u - low)`, for `u` from `low` to `high`.
#[derive(Clone, Copy, Default)]
struct Piece {
    low: f32,
    high: f32,
    start: f32,
    slope: f32,
    /// Its least and greatest `v` within one strip.
    near: f32,
    far: f32,
}

impl Piece {
    /// The wall between two points given as (u, v), prolonged by the tolerance at each end.
    fn between(low_end: Vec2, high_end: Vec2, tolerance: f32) -> Self {
        let low = low_end.x - tolerance;
        let high = high_end.x + tolerance;
        let width = high_end.x - low_end.x;
        let rise = high_end.y - low_end.y;
        let (start, slope) = if width <= tolerance {
            // Seen end on, it is met at its near end.
            (low_end.y.min(high_end.y), 0.0)
        } else if rise.abs() > 50.0 * width {
            // Prolonged along itself, a wall this steep would reach far past its end. So it is
            // stretched across `u` alone, and keeps the `v` of its ends.
            (low_end.y, rise / (high - low))
        } else {
            (low_end.y - tolerance * rise / width, rise / width)
        };
        Self {
            low,
            high,
            start,
            slope,
            ..Self::default()
        }
    }

    /// Its `v` at `u`, or at its nearer end if `u` is beside it.
    fn v_at(&self, u: f32) -> f32 {
        self.start + self.slope * (u.clamp(self.low, self.high) - self.low)
    }
}

/// Eight pieces, a lane each.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PieceBlock {
    low: Lanes,
    high: Lanes,
    start: Lanes,
    slope: Lanes,
}

impl PieceBlock {
    /// With `low` above `high`, no ray meets a lane.
    const EMPTY: Self = Self {
        low: [1.0; LANES],
        high: [-1.0; LANES],
        start: [0.0; LANES],
        slope: [0.0; LANES],
    };

    /// The parts of up to eight pieces whose `v` is at most `cutoff`.
    fn new(pieces: impl Iterator<Item = Piece>, cutoff: f32) -> Self {
        let mut block = Self::EMPTY;
        for (lane, mut piece) in pieces.enumerate() {
            if piece.far > cutoff && piece.slope != 0.0 {
                let u_at_cutoff = piece.low + (cutoff - piece.start) / piece.slope;
                if piece.slope > 0.0 {
                    piece.high = piece.high.min(u_at_cutoff);
                } else if u_at_cutoff > piece.low {
                    piece.start += piece.slope * (u_at_cutoff - piece.low);
                    piece.low = u_at_cutoff;
                }
            }
            block.low[lane] = piece.low;
            block.high[lane] = piece.high;
            block.start[lane] = piece.start;
            block.slope[lane] = piece.slope;
        }
        block
    }
}

/// The directions of eight rays.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Aim {
    pub dx: Lanes,
    pub dy: Lanes,
    /// Where each direction's part of the table starts.
    table_start: [i32; LANES],
}

/// Where eight rays start, in their own directions' coordinates and in the table.
pub struct LocatedRays {
    pub u: Lanes,
    pub v: Lanes,
    pub entries: [u32; LANES],
}

pub struct HeadingIndex {
    /// The origin of `u` and `v`.
    centre: Vec2,
    /// Every `u` and `v` in the world is within this of 0.
    half_width: f32,
    strips: usize,
    strips_per_unit: f32,
    rows_per_unit: f32,
    /// A place in `blocks` for each direction, strip and row, in that order.
    table: Vec<u16>,
    blocks: Vec<PieceBlock>,
}

impl HeadingIndex {
    /// Gives `None` for a world too intricate for the table to help.
    pub fn new(walls: &[Segment], extent: Vec2, tolerance: f32) -> Option<Self> {
        const MOST_WALLS: usize = 5000;
        if !(1..=MOST_WALLS).contains(&walls.len()) {
            return None;
        }
        let half_width = 0.505 * extent.length();
        let strips = (5.0 * (walls.len() as f32).sqrt()) as usize;
        let mut index = Self {
            centre: extent / 2.0,
            half_width,
            strips,
            strips_per_unit: strips as f32 / (2.0 * half_width),
            rows_per_unit: ROWS as f32 / (2.0 * half_width),
            table: Vec::with_capacity(HEADINGS * strips * ROWS),
            blocks: vec![PieceBlock::EMPTY],
        };

        let row_starts = std::array::from_fn(|row| row as f32 / index.rows_per_unit - half_width);
        for heading in 0..HEADINGS {
            let mut pieces = index.pieces_by_strip(walls, Self::direction(heading), tolerance);
            for strip in 0..strips {
                index.add_strip(pieces.get_mut(strip), &row_starts);
            }
        }
        (index.blocks.len() <= usize::from(u16::MAX)).then_some(index)
    }

    /// The unit vector of one of the directions.
    pub fn direction(heading: usize) -> Vec2 {
        direction(f64::from(HEADING_STEP) * heading as f64)
    }

    fn pieces_by_strip(&self, walls: &[Segment], toward: Vec2, tolerance: f32) -> Buckets<Piece> {
        let turned = |point: Vec2| {
            Vec2::new(
                toward.perp_dot(point - self.centre),
                toward.dot(point - self.centre),
            )
        };
        let strip_of =
            |u: f32| (((u + self.half_width) * self.strips_per_unit) as usize).min(self.strips - 1);
        let strip_start = |strip: usize| strip as f32 / self.strips_per_unit - self.half_width;

        let mut entries = Vec::with_capacity(4 * walls.len());
        for wall in walls {
            let a = turned(wall.a);
            let b = turned(wall.b);
            // Free space is on the left going from `a` to `b`, so a ray meets the front of a face
            // only if `u` grows that way. A face is never the first hit from behind.
            if wall.kind != WallKind::Loose && a.x >= b.x {
                continue;
            }
            let piece = if a.x <= b.x {
                Piece::between(a, b, tolerance)
            } else {
                Piece::between(b, a, tolerance)
            };
            for strip in strip_of(piece.low)..=strip_of(piece.high) {
                let v_left = piece.v_at(strip_start(strip) - tolerance);
                let v_right = piece.v_at(strip_start(strip + 1) + tolerance);
                let near = v_left.min(v_right);
                let far = v_left.max(v_right) + tolerance;
                entries.push((strip as u32, Piece { near, far, ..piece }));
            }
        }
        Buckets::new(self.strips, &entries)
    }

    /// Adds one strip's rows to the table. `row_starts` are the `v` at which each row starts.
    fn add_strip(&mut self, pieces: &mut [Piece], row_starts: &[f32; ROWS + 1]) {
        /// To save memory, a block also serves later rows while this many of its pieces lie ahead.
        const LEAST_AHEAD: usize = 5;
        const NO_PIECE: usize = usize::MAX;

        pieces.sort_by(|a, b| a.near.total_cmp(&b.near));
        let mut row = 0;
        let mut first_unpassed = 0;
        // The latest block, and the places of its pieces and of the ninth. Block 0 is empty.
        let mut block = 0;
        let mut in_block = [NO_PIECE; LANES + 1];
        while row < ROWS {
            let is_behind = |piece: &Piece| piece.far < row_starts[row];
            first_unpassed += pieces[first_unpassed..]
                .iter()
                .take_while(|piece| is_behind(piece))
                .count();
            let mut ahead = [NO_PIECE; LANES + 1];
            let mut count = 0;
            for place in (first_unpassed..pieces.len())
                .filter(|&place| !is_behind(&pieces[place]))
                .take(LANES + 1)
            {
                ahead[count] = place;
                count += 1;
            }

            let ninth_begins = pieces.get(ahead[LANES]).map(|ninth| ninth.near);
            if ahead != in_block {
                block = self.blocks.len() as u16;
                in_block = ahead;
                let first_eight = ahead[..count.min(LANES)].iter().map(|&place| pieces[place]);
                self.blocks.push(PieceBlock::new(
                    first_eight,
                    ninth_begins.unwrap_or(f32::INFINITY),
                ));
            }

            let serves_until = match ninth_begins {
                Some(_) => pieces[ahead[LANES - LEAST_AHEAD]].near,
                None => f32::INFINITY,
            };
            let rows_served =
                1 + row_starts[row + 2..].partition_point(|&row_end| row_end <= serves_until);
            self.table.extend(std::iter::repeat_n(block, rows_served));
            row += rows_served;
        }
    }

    /// Prepares eight rays, given the numbers of their directions.
    pub fn aim(&self, headings: [usize; LANES]) -> Aim {
        let toward = headings.map(Self::direction);
        Aim {
            dx: toward.map(|unit| unit.x),
            dy: toward.map(|unit| unit.y),
            table_start: headings.map(|heading| (heading * self.strips * ROWS) as i32),
        }
    }

    /// Finds the table's entries for eight rays from one point in the world.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, simd: S, from: Vec2, aim: &Aim) -> LocatedRays {
        let dx = load(simd, &aim.dx);
        let dy = load(simd, &aim.dy);
        let offset = from - self.centre;
        let u = dx * offset.y - dy * offset.x;
        let v = dx * offset.x + dy * offset.y;

        let strip: i32x8<S> = ((u + self.half_width) * self.strips_per_unit).to_int();
        let row: i32x8<S> = ((v + self.half_width) * self.rows_per_unit).to_int();
        let entries = i32x8::load_array_ref(simd, &aim.table_start) + (strip << ROW_BITS) + row;
        LocatedRays {
            u: u.to_array(),
            v: v.to_array(),
            entries: entries.bitcast::<u32x8<S>>().to_array(),
        }
    }

    /// The distances along the first `count` of eight located rays.
    ///
    /// A ray that missed its whole block gets a set sign bit.
    #[inline(always)]
    pub fn cast<S: Simd>(
        &self,
        simd: S,
        count: usize,
        u: &Lanes,
        v: &Lanes,
        entries: &[u32; LANES],
    ) -> f32x8<S> {
        let table = self.table.as_slice();
        let blocks = self.blocks.as_slice();

        // For each ray, the distances to its eight pieces, as the bits of floats. A piece behind or
        // beside the ray has its sign bit set, and so sorts last as an unsigned integer.
        let mut distances = [u32x8::splat(simd, 0); LANES];
        for (ray, distances) in distances.iter_mut().enumerate().take(count) {
            let block = &blocks[usize::from(table[entries[ray] as usize])];
            let u = splat(simd, u[ray]);
            let v = splat(simd, v[ray]);
            let low = load(simd, &block.low);
            let distance = load(simd, &block.slope) * (u - low) - (v - load(simd, &block.start));
            let is_beside = u.simd_lt(low) | u.simd_ge(load(simd, &block.high));
            *distances = is_beside.select(u32x8::splat(simd, u32::MAX), distance.bitcast());
        }
        least_of_each(simd, distances).bitcast()
    }
}
