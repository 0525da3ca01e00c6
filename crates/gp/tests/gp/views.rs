//! The layers and rules views.

use crate::fixtures::*;
use evorover_gp::{Layers, parse_layers, rule_lines};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn layers_read_back_in_act_the_same(seed: u64) {
        let vocabulary = vocabulary();
        let program = random_program(seed);
        let readings = random_readings(seed, 60);

        let text = Layers::derive(&program, &vocabulary).unwrap().print(&vocabulary, &[]);
        let read_back = parse_layers(&text, &vocabulary).unwrap().remove(0);
        prop_assert_eq!(motions(&read_back, &readings), motions(&program, &readings), "{}", text);
    }
}

#[test]
fn hand_written_layers_fire_by_priority() {
    let text = "Layer avoid: when S0<1 or S1 >= 3 and S2>0 do TR\r\n\
                layer stroll do (MF) ; the default";
    let program = parse_layers(text, &vocabulary()).unwrap().remove(0);
    let readings = [[0; 3], [1000, 3000, 0], [1000, 3000, 1], [1000, 2999, 1]];

    let expected = [RIGHT, FORWARD, RIGHT, FORWARD].map(Some);
    assert_eq!(motions(&program, &readings), expected);
}

#[test]
fn rules_save_a_reading_that_an_action_would_change() {
    let program = program("(IFLTE S0 (PROGN2 TR S0) MF TL)");
    let lines = rule_lines(&program, &vocabulary());

    let texts: Vec<&str> = lines.iter().map(|line| line.text.as_str()).collect();
    let expected = ["M0 = S0", "TR()", "if M0 <= S0:", "MF()", "else:", "TL()"];
    assert_eq!(texts, expected);
}

#[test]
fn every_state_and_layer_is_printed_under_a_name_that_reads_back() {
    let vocabulary = vocabulary();
    let text = "layer a do TR then start  state start  layer b do MF";
    let printed = Layers::parse(text, &vocabulary).unwrap()[0].print(&vocabulary, &[]);
    assert_eq!(
        parse_layers(&printed, &vocabulary).unwrap(),
        parse_layers(text, &vocabulary).unwrap()
    );
    assert!(Layers::parse("layer : do MF", &vocabulary).is_err());
}
