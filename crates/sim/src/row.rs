//! Storage for the step loop.

use crate::lanes::{LANES, Lanes, load, put, slid, splat};
use fearless_simd::prelude::*;
use std::ops::{Deref, DerefMut};

/// The most items in a row of a fixed shape: the papers' teams, or their sensors in eights with one to spare.
const MOST: usize = 3;

/// A list that lies on the stack when `N`, the count of sensors, is known, and on the heap when `N` is 0. On the stack
/// it needs no pointer or check of bounds, which were a quarter of the instructions in the papers' robots' steps.
/// Its alignment keeps a write from straddling two pages.
#[repr(C, align(128))]
pub struct Row<T, const N: usize> {
    stack: [T; MOST],
    heap: Vec<T>,
}

impl<T: Copy, const N: usize> Row<T, N> {
    /// It has at least `len` items.
    #[inline(always)]
    pub fn new(item: T, len: usize) -> Self {
        assert!(N == 0 || len <= MOST);
        Self {
            stack: [item; MOST],
            heap: if N == 0 { vec![item; len] } else { Vec::new() },
        }
    }
}

impl<T, const N: usize> Deref for Row<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        if N == 0 { &self.heap } else { &self.stack }
    }
}

impl<T, const N: usize> DerefMut for Row<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        if N == 0 {
            &mut self.heap
        } else {
            &mut self.stack
        }
    }
}

/// Calls `work` with 0 up to `count`, unrolled if the count of sensors `N` is known.
#[inline(always)]
pub fn for_each<const N: usize>(count: usize, mut work: impl FnMut(usize)) {
    if N == 0 {
        for i in 0..count {
            work(i);
        }
        return;
    }
    work(0);
    if count > 1 {
        work(1);
    }
    if count > 2 {
        work(2);
    }
}

/// Fills a team's rows of sensors from the banks of eight that `bank` gives for a robot.
#[inline(always)]
pub fn pack<S: Simd, const N: usize, const ROWS: usize>(
    simd: S,
    mut rows: [&mut Row<Lanes, N>; ROWS],
    [robots, sensors]: [usize; 2],
    bank: impl Fn(usize, usize) -> [Lanes; ROWS],
) {
    let banks = sensors.div_ceil(LANES);
    if N == 0 {
        let mut rows = rows.map(|row| &mut row[..=(robots * sensors).div_ceil(LANES)]);
        for r in 0..robots {
            for b in 0..banks {
                rows.iter_mut()
                    .zip(bank(r, b))
                    .for_each(|(row, lanes)| put(row, r * sensors + b * LANES, lanes));
            }
        }
        return;
    }
    // These are shuffles. A load that spans two of the writes above waits until both have reached the cache.
    let (mut latest, mut filled) = ([splat(simd, 0.0); ROWS], 0);
    for_each::<N>(
        robots * banks,
        #[inline(always)]
        |i| {
            let (count, room) = (
                (sensors - i % banks * LANES).min(LANES),
                LANES - filled % LANES,
            );
            for ((row, latest), lanes) in rows
                .iter_mut()
                .zip(&mut latest)
                .zip(bank(i / banks, i % banks))
            {
                let lanes = load(simd, &lanes);
                row[filled / LANES] = slid(*latest, lanes, room).to_array();
                if count > room {
                    row[filled / LANES + 1] = slid(lanes, lanes, room).to_array();
                }
                *latest = slid(*latest, lanes, count);
            }
            filled += count;
        },
    );
}
