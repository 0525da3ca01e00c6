//! Helpers for vectors of eight lanes.
//!
//! The instruction set is chosen at run time. `dispatch!` compiles a closure once for each set,
//! and passes it a `simd` token. Only code that is inlined into that closure gets the chosen
//! instructions, which is why every function that takes the token is `#[inline(always)]`.
//!
//! Only operations that round alike on every set are used, so the choice changes no result.

mod team_shape;

pub use team_shape::{
    AnyTeam, ItoTeam, KozaRobot, SensorLanes, TeamShape, TeamVec, for_each, pack,
};

use fearless_simd::{Level, f32x8, prelude::*, u32x8};

pub const LANES: usize = 8;

/// The eight values of one vector, in memory.
pub type Lanes = [f32; LANES];

#[inline(always)]
pub fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

/// Writes eight values from any lane of `chunks`, whether or not a chunk starts there.
#[inline(always)]
pub fn store_unaligned<T>(chunks: &mut [[T; LANES]], first_lane: usize, values: [T; LANES]) {
    let place = chunks.as_flattened_mut()[first_lane..].first_chunk_mut();
    *place.expect("there is a chunk to spare") = values;
}

/// The lanes of `a` from `by` on, followed by those of `b`. A constant `by` makes it one shuffle.
#[inline(always)]
pub fn slide<S: Simd>(a: f32x8<S>, b: f32x8<S>, by: usize) -> f32x8<S> {
    match by {
        0 => a.slide::<0>(b),
        1 => a.slide::<1>(b),
        2 => a.slide::<2>(b),
        3 => a.slide::<3>(b),
        4 => a.slide::<4>(b),
        5 => a.slide::<5>(b),
        6 => a.slide::<6>(b),
        7 => a.slide::<7>(b),
        _ => b,
    }
}

/// Lane i of the result is the least lane of `rows[i]`.
///
/// It is a transpose with a minimum at each stage, so eight reductions take seven minima. Each
/// stage halves the lanes that stand for one row: 8, then 4, then 2, then 1.
#[inline(always)]
pub fn least_of_each<S: Simd>(simd: S, rows: [u32x8<S>; LANES]) -> u32x8<S> {
    // The lesser of two shuffles of `a` and `b`. Lanes 0 to 7 are a's, and 8 to 15 are b's.
    // It is a macro since the lists must be constants to compile to shuffles.
    macro_rules! min_of_shuffles {
        ($a:expr, $b:expr, [$($first:literal)*], [$($second:literal)*]) => {{
            let a = $a.to_array();
            let b = $b.to_array();
            let pick = |lane: usize| if lane < LANES { a[lane] } else { b[lane - LANES] };
            let first = u32x8::load_array(simd, [$(pick($first)),*]);
            first.min(u32x8::load_array(simd, [$(pick($second)),*]))
        }};
    }
    macro_rules! merge_two_rows {
        ($a:expr, $b:expr) => { min_of_shuffles!($a, $b, [0 8 1 9 4 12 5 13], [2 10 3 11 6 14 7 15]) };
    }
    macro_rules! merge_four_rows {
        ($a:expr, $b:expr) => { min_of_shuffles!($a, $b, [0 1 8 9 4 5 12 13], [2 3 10 11 6 7 14 15]) };
    }

    let low = merge_four_rows!(
        merge_two_rows!(rows[0], rows[1]),
        merge_two_rows!(rows[2], rows[3])
    );
    let high = merge_four_rows!(
        merge_two_rows!(rows[4], rows[5]),
        merge_two_rows!(rows[6], rows[7])
    );
    min_of_shuffles!(low, high, [0 1 2 3 12 13 14 15], [4 5 6 7 8 9 10 11])
}

/// The lanes whose bits are set in a mask of eight, from the lowest.
#[inline(always)]
pub fn set_lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        // The remainder changes nothing, but lets the compiler drop checks of bounds.
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The instruction sets that this processor has, by name, best first.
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
