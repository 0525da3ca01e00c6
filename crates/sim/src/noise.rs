//! Noise as a pure function of (case, robot, step), so that every program meets the same noise and a cast that is
//! skipped shifts nothing.

use crate::lanes::{LANES, Lanes};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use std::sync::LazyLock;

/// Small enough to stay in the first-level cache.
const SIZE: usize = 2048;

pub struct Noise {
    normal: [f32; SIZE + LANES],
    uniform: [f32; SIZE + LANES],
}

/// SplitMix64's finaliser.
#[inline(always)]
pub fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// Five independent places in the tables.
#[derive(Clone, Copy)]
pub struct Draw(u64);

impl Draw {
    /// `index` is a robot, or eight sensors of the team's row.
    #[inline(always)]
    pub fn new(case: u64, step: u32, index: usize, purpose: usize) -> Self {
        Self(mix(case.wrapping_add(
            u64::from(step) << 32 | (index as u64) << 8 | purpose as u64,
        )))
    }

    #[inline(always)]
    fn window(self, table: &[f32; SIZE + LANES], which: u32) -> &Lanes {
        let at = (self.0 >> (12 * which)) as usize % SIZE;
        table[at..].first_chunk().expect("the table is padded")
    }
}

impl Noise {
    pub fn tables() -> &'static Self {
        static TABLES: LazyLock<Noise> = LazyLock::new(Noise::build);
        &TABLES
    }

    /// Stratified Box-Muller pairs, mirrored and scaled to a mean of exactly 0 and a deviation of 1.
    fn build() -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let strata = SIZE / 4;
        let mut normal: Vec<f64> = (0..strata)
            .flat_map(|i| {
                let radius = (-2.0 * libm::log((i as f64 + 0.5) / strata as f64)).sqrt();
                let (sin, cos) = libm::sincos(rng.random_range(0.0..std::f64::consts::TAU));
                [sin, cos, -sin, -cos].map(|v| v * radius)
            })
            .collect();
        let deviation = (normal.iter().map(|v| v * v).sum::<f64>() / SIZE as f64).sqrt();
        let mut uniform: Vec<f64> = (0..SIZE).map(|i| (i as f64 + 0.5) / SIZE as f64).collect();
        normal.shuffle(&mut rng);
        uniform.shuffle(&mut rng);
        Self {
            normal: std::array::from_fn(|i| (normal[i % SIZE] / deviation) as f32),
            uniform: std::array::from_fn(|i| uniform[i % SIZE] as f32),
        }
    }

    #[inline(always)]
    pub fn normal(&self, draw: Draw, which: u32) -> &Lanes {
        draw.window(&self.normal, which)
    }

    #[inline(always)]
    pub fn uniform(&self, draw: Draw, which: u32) -> &Lanes {
        draw.window(&self.uniform, which)
    }
}
