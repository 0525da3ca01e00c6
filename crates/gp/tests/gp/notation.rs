use crate::*;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn print_then_parse_is_the_identity(seed: u64, trees in 1..4u64) {
        let team: Individual = (0..trees).map(|i| random_program(seed ^ i)).collect();
        let vocabulary = vocabulary();
        prop_assert_eq!(&parse(&print(&team, &vocabulary), &vocabulary).unwrap(), &team);
        prop_assert_eq!(&parse(&print_indented(&team, &vocabulary), &vocabulary).unwrap(), &team);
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

#[test]
fn errors_give_the_line_and_cause() {
    let deep = "(SET0 ".repeat(100_000);
    let wide = (0..16).fold("MF".to_string(), |tree, _| {
        format!("(PROGN2 {tree} {tree})")
    });
    for (text, line, cause) in [
        ("", 1, "expected a program"),
        ("(IFLTE S0 S1\n MF)", 1, "takes 4 arguments, but has 3"),
        ("(PROGN2 MF\n (PROGN2 TL TR", 2, "never closed"),
        ("(PROGN2 MF\n\n S9)", 3, "no `S9`"),
        ("(IFLT S0 S1 MF MF)", 1, "did you mean `IFLTE`"),
        ("MF\n)", 2, "closes nothing"),
        ("MF\nTL", 2, "already ended"),
        ("(PROGN2 MF NaN)", 1, "out of range"),
        ("(PROGN2 MF 1e9)", 1, "out of range"),
        ("(PROGN2 (TEAM MF) MF)", 1, "outermost"),
        (&deep, 1, "depth 1000"),
        (&wide, 1, "65535 nodes"),
    ] {
        let error = parse(text, &vocabulary()).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
    }
}
