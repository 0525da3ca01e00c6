//! The primitives.

use crate::fixtures::seeded;
use evorover_gp::{Arithmetic, Value};
use proptest::prelude::*;

fn is_monotonic(values: [Value; 3]) -> bool {
    values.is_sorted() || values.iter().rev().is_sorted()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_function_is_monotonic_in_each_argument(
        mut varied: [Value; 3],
        fixed: Value,
        shift in 0..31u32,
    ) {
        // The shift brings in small values too, which do not saturate.
        varied.sort();
        let varied = varied.map(|value| value >> shift);
        let fixed = fixed >> shift;

        for function in Arithmetic::ALL {
            let by_first = varied.map(|value| function.apply(value, fixed));
            prop_assert!(is_monotonic(by_first), "{function:?} {by_first:?}");

            let by_second = varied.map(|value| function.apply(fixed, value));
            prop_assert!(is_monotonic(by_second), "{function:?} {by_second:?}");
        }
    }
}
