//! Parsing and printing S-expressions.

use crate::fixtures::*;
use evorover_gp::{Individual, parse, print, print_indented};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn print_then_parse_is_the_identity(seed: u64, tree_count in 1..4u64) {
        let vocabulary = vocabulary();
        let individual: Individual =
            (0..tree_count).map(|index| random_program(seed ^ index)).collect();

        for text in [print(&individual, &vocabulary), print_indented(&individual, &vocabulary)] {
            prop_assert_eq!(&parse(&text, &vocabulary).unwrap(), &individual);
        }
    }
}

#[test]
fn spellings_of_one_program_agree() {
    let clean = program("(IFLTE S0 1.5 MF (PROG2 TL TR))");
    for text in [
        "\u{feff}; note\r\n\r\n(iflte s0 1.50 (mf)\r\n\t(Prog2 (TL) tr)) ; end",
        "IFLTE(S0, 1.5, MF(), PROG2(TL, TR))",
        "(IFLTE\u{a0}S0 +15e-1 MF(PROG2(TL)(TR)))",
    ] {
        assert_eq!(program(text), clean, "{text}");
    }
}

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let error = parse(text, &vocabulary()).unwrap_err();
    assert_eq!(error.line, line, "{error}");
    assert!(error.cause.contains(cause), "{error}");
}

#[test]
fn errors_give_the_line_and_cause() {
    assert_refused("", 1, "expected a program");
    assert_refused("(IFLTE S0 S1\n MF)", 1, "takes 4 arguments, but has 3");
    assert_refused("(PROGN2 MF\n (PROGN2 TL TR", 2, "never closed");
    assert_refused("(PROGN2 MF\n\n S9)", 3, "no `S9`");
    assert_refused("(IFLT S0 S1 MF MF)", 1, "did you mean `IFLTE`");
    assert_refused("MF\n)", 2, "closes nothing");
    assert_refused("MF\nTL", 2, "already ended");
    assert_refused("(PROGN2 MF NaN)", 1, "out of range");
    assert_refused("(PROGN2 MF 1e9)", 1, "out of range");
    assert_refused("(PROGN2 (TEAM MF) MF)", 1, "outermost");
}

#[test]
fn programs_past_the_limits_are_refused() {
    let deep = "(SET0 ".repeat(100_000);
    assert_refused(&deep, 1, "depth 1000");

    let mut wide = String::from("MF");
    for _ in 0..16 {
        wide = format!("(PROGN2 {wide} {wide})");
    }
    assert_refused(&wide, 1, "65535 nodes");
}
