//! The compiler and the interpreter.

use crate::fixtures::*;
use crate::reference;
use evorover_gp::{Instruction, compile, print};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn compiled_equals_recursive(seed: u64) {
        let program = random_program(seed);
        let readings = random_readings(seed, 60);

        let expected = reference::motions(&program, &readings);
        let actual = motions(&program, &readings);
        prop_assert_eq!(actual, expected, "{}", print(&[program], &vocabulary()));
    }
}

#[test]
fn a_value_held_across_an_action_keeps_its_old_reading() {
    let program = program("(IFLTE S0 (PROGN2 TR S0) MF TL)");
    let readings = [[3000, 0, 0], [1000, 0, 0]];
    assert_eq!(motions(&program, &readings), [Some(RIGHT), Some(LEFT)]);
}

#[test]
fn adding_an_actions_zero_takes_no_instruction() {
    let program = program("(IFLTE (PROG2 S0 TR) (PROG2 (PROG2 TL TR) S1) MF TL)");
    let code = compile(&program, &vocabulary());

    let computes = |instruction: &Instruction| matches!(instruction, Instruction::Compute { .. });
    assert!(!code.instructions.iter().any(computes));
}

#[test]
fn a_pass_without_an_action_costs_one_step_and_a_tail_costs_none() {
    let program = program("(PROGN2 (IFLTE S0 1 MF 0) (IFLTE S1 1 0 TR))");
    let readings = [[0; 3], [0; 3], [2000, 0, 0], [0; 3]];

    let expected = [Some(FORWARD), Some(FORWARD), None, Some(FORWARD)];
    assert_eq!(motions(&program, &readings), expected);
}
