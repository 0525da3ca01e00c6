//! Eight-lane helpers. Only operations that round alike at every SIMD level are used.

use fearless_simd::{Level, f32x8, prelude::*, u32x8};

pub const LANES: usize = 8;
pub type Lanes = [f32; LANES];

#[inline(always)]
pub fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

/// Writes eight lanes anywhere in a row. Those past a robot's own are written again for the next robot.
#[inline(always)]
pub fn put<T>(row: &mut [[T; LANES]], at: usize, lanes: [T; LANES]) {
    *row.as_flattened_mut()[at..]
        .first_chunk_mut()
        .expect("the row has lanes to spare") = lanes;
}

/// The lanes of `a` from `by` on, and then those of `b`. It is one shuffle where `by` is a constant.
#[inline(always)]
pub fn slid<S: Simd>(a: f32x8<S>, b: f32x8<S>, by: usize) -> f32x8<S> {
    macro_rules! any_of {
        ($($by:literal)*) => { match by { $($by => a.slide::<$by>(b),)* _ => b } };
    }
    any_of!(0 1 2 3 4 5 6 7)
}

/// Lane i of the result is the least lane of `rows[i]`.
#[inline(always)]
pub fn least_of_each<S: Simd>(simd: S, rows: [u32x8<S>; LANES]) -> u32x8<S> {
    macro_rules! fold {
        ($a:expr, $b:expr, [$($x:literal)*], [$($y:literal)*]) => {{
            let (a, b) = ($a.to_array(), $b.to_array());
            let pick = |i: usize| if i < LANES { a[i] } else { b[i - LANES] };
            u32x8::load_array(simd, [$(pick($x)),*]).min(u32x8::load_array(simd, [$(pick($y)),*]))
        }};
    }
    macro_rules! pairs {
        ($a:expr, $b:expr) => { fold!($a, $b, [0 8 1 9 4 12 5 13], [2 10 3 11 6 14 7 15]) };
    }
    macro_rules! quads {
        ($a:expr, $b:expr) => { fold!($a, $b, [0 1 8 9 4 5 12 13], [2 3 10 11 6 7 14 15]) };
    }
    let low = quads!(pairs!(rows[0], rows[1]), pairs!(rows[2], rows[3]));
    let high = quads!(pairs!(rows[4], rows[5]), pairs!(rows[6], rows[7]));
    fold!(low, high, [0 1 2 3 12 13 14 15], [4 5 6 7 8 9 10 11])
}

/// The places of the set bits, from the lowest.
#[inline(always)]
pub fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// The instruction sets that this processor has, by name, best first. All give the same results.
pub fn simd_levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let named = [
        best.as_avx512().map(|simd| ("avx512", Level::Avx512(simd))),
        best.as_avx2().map(|simd| ("avx2", Level::Avx2(simd))),
        best.as_sse4_2().map(|simd| ("sse4.2", Level::Sse4_2(simd))),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let named = [Some(("native", best))];
    named
        .into_iter()
        .flatten()
        .chain([("baseline", Level::baseline())])
        .collect()
}
