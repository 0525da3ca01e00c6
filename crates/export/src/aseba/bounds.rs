//! Checks that 16 bits are enough, so that a Thymio decides as the simulator did.

use crate::targets::Refusal;
use crate::translate::ir::{Expr, Module};
use evorover_gp::{Code, END, Instruction, Op, Place, Slot, Value, Vocabulary, decimal};

/// No value of a program may be larger. It is a whole number of steps, which timers need.
pub const GREATEST: Value = 32_000;

/// The onboard code adds up a few settings at a time, so each must leave room for the others.
const GREATEST_SETTING: i32 = i16::MAX as i32 / 4;

/// A register whose bounds still grow after this many passes is taken to have none.
const MOST_PASSES: usize = 1000;

pub fn check_onboard(module: &Module) -> Result<(), Refusal> {
    let mut numbers: Vec<i32> = module
        .tables
        .iter()
        .flat_map(|table| table.values.clone())
        .collect();
    for function in module
        .functions
        .iter()
        .filter(|function| !super::spell::is_native(&function.name))
    {
        function.visit_expressions(|expression| {
            if let Expr::Number(number) = expression {
                numbers.push(*number);
            }
        });
    }
    match numbers
        .into_iter()
        .find(|number| number.saturating_abs() > GREATEST_SETTING)
    {
        Some(_) => {
            Err("the robot's sizes or speeds are too large for 16 bits; use --robot thymio".into())
        }
        None => Ok(()),
    }
}

/// The least and greatest value of each slot, at one point in a program.
type Bounds = Vec<[Value; 2]>;

/// Follows the bounds of every value through pass after pass, until they grow no more.
pub fn check_program(code: &Code, vocabulary: &Vocabulary) -> Result<(), Refusal> {
    let first = |slot: usize| match code.place(slot as Slot) {
        Place::Terminal(Op::Register(_)) | Place::Temporary(_) => {
            [code.initial[slot - code.inputs]; 2]
        }
        Place::Terminal(op) => vocabulary.bounds(op).into(),
    };
    let mut start: Bounds = (0..code.inputs + code.places.len()).map(first).collect();
    for _ in 0..MOST_PASSES {
        let next = union(&start, &follow_pass(code, &start)?);
        if next == start {
            return Ok(());
        }
        start = next;
    }
    Err(too_large())
}

fn too_large() -> Refusal {
    format!(
        "a value in it may go beyond ±{}, which 16 bits cannot hold",
        decimal(GREATEST)
    )
}

fn union(a: &Bounds, b: &Bounds) -> Bounds {
    a.iter()
        .zip(b)
        .map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])])
        .collect()
}

/// The bounds at the end of a pass.
fn follow_pass(code: &Code, start: &Bounds) -> Result<Bounds, Refusal> {
    let mut at_label: Vec<Option<Bounds>> = vec![None; code.instructions.len()];
    at_label[code.entry as usize] = Some(start.clone());

    // An instruction only leads to lower labels.
    for (label, instruction) in code.instructions.iter().enumerate().skip(1).rev() {
        let Some(mut bounds) = at_label[label].take() else {
            continue;
        };
        follow(code, instruction, &mut bounds)?;
        for &next in instruction.successors() {
            let known = &mut at_label[next as usize];
            *known = Some(union(known.as_ref().unwrap_or(&bounds), &bounds));
        }
    }
    Ok(at_label[END as usize]
        .take()
        .unwrap_or_else(|| start.clone()))
}

/// Checks one instruction, and updates the bounds of what it writes.
fn follow(code: &Code, instruction: &Instruction, bounds: &mut Bounds) -> Result<(), Refusal> {
    let fit = |[low, high]: [Value; 2]| {
        let is_small = low > -GREATEST && high < GREATEST;
        if is_small {
            Ok([low, high])
        } else {
            Err(too_large())
        }
    };
    let of = |slot: Slot| bounds[usize::from(slot)];
    let is_constant = |slot| {
        matches!(
            code.place(slot),
            Place::Terminal(Op::Constant(_) | Op::Named(_))
        )
    };

    let written = match *instruction {
        Instruction::Branch { a, b, .. } => {
            // A test needs only one side to fit, if the other is a constant or a timer.
            let is_free = |slot| is_constant(slot) || is_timer(code, slot);
            if is_timer(code, a) && is_timer(code, b) {
                return Err(too_large());
            }
            return [a, b]
                .into_iter()
                .filter(|&slot| !is_free(slot))
                .try_for_each(|slot| fit(of(slot)).map(drop));
        }
        Instruction::Drive { speed, turn, .. } => {
            fit(of(speed))?;
            // A constant turn rate is written in tenths of a degree.
            let divisor = if is_constant(turn) { 100 } else { 1 };
            return fit(of(turn).map(|bound| bound / divisor)).map(drop);
        }
        Instruction::Compute { op, a, b, .. } => {
            let seconds = fit(of(b))?;
            let corners = fit(of(a))?
                .map(|first| seconds.map(|second| op.apply(first, second)))
                .concat();
            let widen =
                |[low, high]: [Value; 2], &corner: &Value| [low.min(corner), high.max(corner)];
            fit(corners.iter().fold([corners[0]; 2], widen))?
        }
        Instruction::Copy { from, .. } => fit(of(from))?,
        Instruction::Act { .. } | Instruction::Steer { .. } | Instruction::End => return Ok(()),
    };
    if let Some(into) = instruction.writes().filter(|&into| !is_timer(code, into)) {
        bounds[usize::from(into)] = written;
    }
    Ok(())
}

pub fn is_timer(code: &Code, slot: Slot) -> bool {
    matches!(code.place(slot), Place::Terminal(Op::Timer(_)))
}
