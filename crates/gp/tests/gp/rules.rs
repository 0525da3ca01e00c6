//! The rules view: what it prints, and that it can be edited and read back.

use crate::fixtures::{motions, program, random_program, random_readings, vocabulary};
use evorover_gp::{Action, Input, Vocabulary, parse, parse_rules, print, rules};

fn first_rule(text: &str) -> String {
    let rules = rules(&[program(text)], &vocabulary());
    rules.lines().nth(1).unwrap().trim().into()
}

#[test]
fn nested_tests_become_and_and_or() {
    assert_eq!(
        first_rule("(IFLTE S0 1 (IFLTE S1 2 TL MF) MF)"),
        "if S0 <= 1 m and S1 <= 2 m:"
    );
    assert_eq!(
        first_rule("(IFLTE S0 1 TL (IFLTE S1 2 MF TL))"),
        "if S0 <= 1 m or S1 > 2 m:"
    );
    assert_eq!(
        first_rule("(SET0 (MUL 2 (SUB S0 (ADD S1 1))))"),
        "M0 = 2*(S0 - (S1 + 1))"
    );
}

#[test]
fn printed_rules_take_the_same_actions() {
    for seed in 0..500 {
        let original = random_program(seed);
        let text = rules(std::slice::from_ref(&original), &vocabulary());
        let parsed =
            parse_rules(&text, &vocabulary()).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let readings = random_readings(seed, 60);
        assert_eq!(
            motions(&parsed[0], &readings),
            motions(&original, &readings),
            "{text}"
        );
    }
}

#[test]
fn rules_are_read_however_they_were_typed() {
    let clean = "over and over:\n    if S0 < 1 m and (S1 > 2 or S2 >= 3):\n        TL()\n    else:\n        MF()\n";
    let typed = "\u{feff}\r\nIF s0<1M And (s1>2 OR s2>=3):  # near\r\n\r\n\ttl\r\nElse: mf ( )";
    assert_eq!(
        parse_rules(typed, &vocabulary()),
        parse_rules(clean, &vocabulary())
    );
    assert!(parse_rules(clean, &vocabulary()).is_ok());
}

#[test]
fn mistakes_in_rules_are_placed_and_named() {
    let error = |text: &str| parse_rules(text, &vocabulary()).unwrap_err().to_string();
    assert_eq!(
        error("if S0 <= 50 cm:\n  TL()"),
        "1:13: lengths must be in m, and not in `cm`"
    );
    assert!(error("if S0 <= 1:\nTL()").starts_with("2:1: expected a rule that is indented"));
    assert!(error("if S0 <= 1:\n    TL()\n  else:\n    MF()").starts_with("3:3: "));
    assert!(error("M0 = min(S0, 1,5)").contains("expected `)`"));
    assert!(error("M0 = MF").contains("is not a value"));
    assert!(error(&format!("M0 = {}", "(".repeat(100_000))).contains("past the limit"));
    assert!(error(&"MF()\n".repeat(100_000)).contains("past the limit"));
}

#[test]
fn sensors_are_shown_by_direction_and_odd_names_are_quoted() {
    let sensor = Input {
        name: "S0".into(),
        meaning: "range 22.5° left".into(),
        unit: "m".into(),
        bounds: (0, 4000),
    };
    let action = |name: &str, motion| Action {
        name: name.into(),
        meaning: String::new(),
        motion,
        steps: 1,
        returns: None,
    };
    let actions = vec![action("GO-#`ON", 0), action("IF", 1)];
    let vocabulary = Vocabulary::new(vec![sensor], actions, Vec::new()).unwrap();

    let source = "(IFLTE S0 1 GO-#`ON IF)";
    let text = rules(&parse(source, &vocabulary).unwrap(), &vocabulary);
    assert!(text.contains("if range(22.5° left) <= 1 m:"), "{text}");
    assert_eq!(
        print(&parse_rules(&text, &vocabulary).unwrap(), &vocabulary),
        source
    );
}
