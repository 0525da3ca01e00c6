use crate::*;
use proptest::prelude::*;

/// The meaning of a tree, as plainly as it can be written.
struct Recursive<'a> {
    vocabulary: Vocabulary,
    readings: &'a [[Value; INPUTS]],
    taken: Vec<Option<u16>>,
    registers: [Value; 2],
    reset_at: i32,
    last: Value,
    random: u32,
}

impl Recursive<'_> {
    fn draw(&mut self) {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 17;
        self.random ^= self.random << 5;
    }

    /// `None` once the readings have run out.
    fn spend(&mut self, motion: Option<u16>) -> Option<()> {
        self.taken.push(motion);
        self.draw();
        (self.taken.len() < self.readings.len()).then_some(())
    }

    fn eval(&mut self, tree: Tree) -> Option<Value> {
        let args: Vec<Tree> = tree.args().collect();
        let now = self.taken.len();
        Some(match tree.op() {
            Op::IfLte => {
                let holds = self.eval(args[0])? <= self.eval(args[1])?;
                self.eval(args[if holds { 2 } else { 3 }])?
            }
            Op::Sequence => self.eval(args[0]).and_then(|_| self.eval(args[1]))?,
            Op::Arithmetic(op) => op.apply(self.eval(args[0])?, self.eval(args[1])?),
            Op::Set(i) => {
                self.registers[i as usize] = self.eval(args[0])?;
                self.registers[i as usize]
            }
            Op::Action(i) => {
                let action = self.vocabulary.actions()[i as usize].clone();
                (0..action.steps).try_for_each(|_| self.spend(Some(action.motion)))?;
                self.last = (i32::from(action.motion) + 1) * 1000;
                action
                    .returns
                    .map_or(0, |i| self.readings[self.taken.len()][i as usize])
            }
            Op::Reset(_) => {
                self.reset_at = now as i32;
                0
            }
            Op::Input(i) => self.readings[now][i as usize],
            Op::Register(i) => self.registers[i as usize],
            Op::Timer(_) => (now as i32 - self.reset_at) * 1000,
            Op::Last => self.last,
            Op::Random => ((self.random >> 16) * 1000 / 65536) as Value,
            op => self.vocabulary.constant(op).unwrap(),
        })
    }
}

fn recursive_motions(program: &Program, readings: &[[Value; INPUTS]]) -> Vec<Option<u16>> {
    let mut state = Recursive {
        vocabulary: vocabulary(),
        readings,
        taken: vec![],
        registers: [0; 2],
        reset_at: -1,
        last: 0,
        random: 7,
    };
    state.draw();
    loop {
        let before = state.taken.len();
        if state.eval(program.root()).is_none()
            || (state.taken.len() == before && state.spend(None).is_none())
        {
            return state.taken;
        }
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn compiled_equals_recursive(seed: u64) {
        let (program, readings) = (random_program(seed), readings(seed, 60));
        prop_assert_eq!(motions(&program, &readings), recursive_motions(&program, &readings), "{}", print(&[program], &vocabulary()));
    }

    #[test]
    fn simplified_acts_the_same_and_is_no_larger(seed: u64) {
        let (program, readings) = (random_program(seed), readings(seed, 60));
        let simple = simplify(&program, &vocabulary());
        prop_assert!(simple.size() <= program.size());
        prop_assert_eq!(motions(&simple, &readings), motions(&program, &readings), "{}", print(&[program, simple], &vocabulary()));
    }
}

#[test]
fn a_value_held_across_an_action_keeps_its_old_reading() {
    let taken = motions(
        &program("(IFLTE S0 (PROGN2 TR S0) MF TL)"),
        &[[3000, 0, 0], [1000, 0, 0]],
    );
    assert_eq!(taken, [Some(2), Some(1)]);
}

#[test]
fn adding_an_actions_zero_takes_no_instruction() {
    let code = compile(
        &program("(IFLTE (PROG2 S0 TR) (PROG2 (PROG2 TL TR) S1) MF TL)"),
        &vocabulary(),
    );
    assert!(
        !code
            .instructions
            .iter()
            .any(|instruction| matches!(instruction, Instruction::Compute { .. }))
    );
}

#[test]
fn a_pass_without_an_action_costs_one_step_and_a_tail_costs_none() {
    let taken = motions(
        &program("(PROGN2 (IFLTE S0 1 MF 0) (IFLTE S1 1 0 TR))"),
        &[[0; 3], [0; 3], [2000, 0, 0], [0; 3]],
    );
    assert_eq!(taken, [Some(0), Some(0), None, Some(0)]);
}

#[test]
fn programs_at_the_limits_compile_run_and_simplify() {
    let deep = program(
        &format!(
            "{}MF{}",
            "(IFLTE ".repeat(999),
            " (PROG2 TL S1) MF TR)".repeat(998) + " S1 MF TR)"
        )
        .replacen("MF (PROG2 TL S1)", "MF S1", 1),
    );
    assert_eq!(deep.depth(), MAX_DEPTH);
    let readings = readings(1, 3000);
    assert_eq!(
        motions(&simplify(&deep, &vocabulary()), &readings),
        motions(&deep, &readings)
    );
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn layers_read_back_in_act_the_same(seed: u64) {
        let (program, readings, vocabulary) = (random_program(seed), readings(seed, 60), vocabulary());
        let text = Layers::derive(&program, &vocabulary).unwrap().print(&vocabulary, &[]);
        prop_assert_eq!(motions(&parse_layers(&text, &vocabulary).unwrap()[0], &readings), motions(&program, &readings), "{}", text);
    }
}

#[test]
fn hand_written_layers_fire_by_priority() {
    let text =
        "Layer avoid: when S0<1 or S1 >= 3 and S2>0 do TR\r\nlayer stroll do (MF) ; the default";
    let taken = motions(
        &parse_layers(text, &vocabulary()).unwrap()[0],
        &[[0; 3], [1000, 3000, 0], [1000, 3000, 1], [1000, 2999, 1]],
    );
    assert_eq!(taken, [Some(2), Some(0), Some(2), Some(0)]);
}
