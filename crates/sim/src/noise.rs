//! Noise as a pure function of the episode's seed, the step and the robot.
//!
//! There is no generator state. So every program meets the same noise in an episode, and skipping
//! a reading shifts nothing. A hash picks a place in a small table, and the eight values from
//! there fill one SIMD vector.

use crate::simd::{LANES, Lanes};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use std::sync::LazyLock;

/// Entries in a table. Both tables stay in the first-level cache.
const SIZE: usize = 2048;

/// No normal value is this far from 0.
pub const MOST_DEVIATIONS: f32 = 4.0;

/// A table repeats its first entries at its end, so that eight can be read from any place.
type NoiseTable = [f32; SIZE + LANES];

/// Scrambles a number. This is SplitMix64's finaliser.
#[inline(always)]
pub fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// What noise is drawn for. Draws for different purposes are independent.
#[derive(Clone, Copy)]
pub enum Purpose {
    Sensing,
    Motion,
}

/// One hash, which gives five independent places in the tables.
#[derive(Clone, Copy)]
pub struct Draw(u64);

impl Draw {
    /// `index` is a robot for motion, and a chunk of eight of the team's sensors for sensing.
    #[inline(always)]
    pub fn new(seed: u64, step: u32, index: usize, purpose: Purpose) -> Self {
        let key = u64::from(step) << 32 | (index as u64) << 8 | purpose as u64;
        Self(mix(seed.wrapping_add(key)))
    }

    #[inline(always)]
    fn window(self, table: &NoiseTable, place: u32) -> &Lanes {
        let start = (self.0 >> (12 * place)) as usize % SIZE;
        table[start..].first_chunk().expect("the table is padded")
    }
}

pub struct Noise {
    normal: NoiseTable,
    uniform: NoiseTable,
}

impl Noise {
    pub fn tables() -> &'static Self {
        static TABLES: LazyLock<Noise> = LazyLock::new(Noise::build);
        &TABLES
    }

    /// A small random sample would be biased, so the normal values are stratified Box-Muller
    /// pairs, mirrored and scaled to a mean of exactly 0 and a deviation of exactly 1.
    fn build() -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let strata = SIZE / 4;
        let mut normal = Vec::with_capacity(SIZE);
        for stratum in 0..strata {
            let radius = (-2.0 * libm::log((stratum as f64 + 0.5) / strata as f64)).sqrt();
            let (sin, cos) = libm::sincos(rng.random_range(0.0..std::f64::consts::TAU));
            normal.extend([sin, cos, -sin, -cos].map(|part| part * radius));
        }
        let deviation =
            (normal.iter().map(|value| value * value).sum::<f64>() / SIZE as f64).sqrt();
        let mut uniform: Vec<f64> = (0..SIZE).map(|i| (i as f64 + 0.5) / SIZE as f64).collect();

        normal.shuffle(&mut rng);
        uniform.shuffle(&mut rng);
        Self {
            normal: std::array::from_fn(|i| (normal[i % SIZE] / deviation) as f32),
            uniform: std::array::from_fn(|i| uniform[i % SIZE] as f32),
        }
    }

    /// Eight standard normal values. `place`, from 0 to 4, picks one of the draw's five places.
    #[inline(always)]
    pub fn normal(&self, draw: Draw, place: u32) -> &Lanes {
        draw.window(&self.normal, place)
    }

    /// Eight values between 0 and 1.
    #[inline(always)]
    pub fn uniform(&self, draw: Draw, place: u32) -> &Lanes {
        draw.window(&self.uniform, place)
    }
}
