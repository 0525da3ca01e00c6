//! The simplifier.

use crate::fixtures::*;
use evorover_gp::{MAX_DEPTH, print, simplify};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn simplified_acts_the_same_and_is_no_larger(seed: u64) {
        let program = random_program(seed);
        let readings = random_readings(seed, 60);

        let simplified = simplify(&program, &vocabulary());
        prop_assert!(simplified.size() <= program.size());

        let expected = motions(&program, &readings);
        let actual = motions(&simplified, &readings);
        prop_assert_eq!(actual, expected, "{}", print(&[program, simplified], &vocabulary()));
    }
}

#[test]
fn each_documented_rewrite_is_made() {
    for (before, after) in [
        ("(PROGN2 S0 MF)", "MF"),
        ("(IFLTE S0 1 (IFLTE S0 2 MF TL) TR)", "(IFLTE S0 1 MF TR)"),
        ("(IFLTE S0 MF TL TL)", "(PROGN2 MF TL)"),
        ("(IFLTE S0 (SUB 3 1) MF TL)", "(IFLTE S0 2 MF TL)"),
        ("(SET0 MF)", "MF"),
    ] {
        let simplified = simplify(&program(before), &vocabulary());
        assert_eq!(print(&[simplified], &vocabulary()), after);
    }
}

#[test]
fn programs_at_the_limits_compile_run_and_simplify() {
    // Each `IFLTE` is the first operand of the next one out.
    let openings = "(IFLTE ".repeat(999);
    let middle_closings = " (PROG2 TL S1) MF TR)".repeat(997);
    let text = format!("{openings}MF S1 MF TR){middle_closings} S1 MF TR)");
    let deep = program(&text);
    assert_eq!(deep.depth(), MAX_DEPTH);

    let simplified = simplify(&deep, &vocabulary());
    let readings = random_readings(1, 3000);
    assert_eq!(motions(&simplified, &readings), motions(&deep, &readings));
}
