//! Puts a program into the form of the onboard code, for 16 bits.
//!
//! Timers count whole steps here, where other targets count thousandths.

use super::bounds::{GREATEST, is_timer};
use crate::controller::Controller;
use crate::lower::Statement;
use crate::slots::Operand;
use crate::targets::Refusal;
use crate::translate::fold;
use crate::translate::ir::{
    Access, Builtin, Call, Expr, Function, Home, Module, Operator, Place, Stmt,
};
use evorover_gp::{Arithmetic, Instruction, ONE, Slot};

/// Adds the function `pass`, which runs from `program.block` to an action or to the end of the pass.
/// Its variables are those of the template.
pub fn add_program(module: &mut Module, controller: &Controller) -> Result<(), Refusal> {
    let mut body = Vec::new();
    for (number, block) in (1..).zip(&controller.blocks) {
        let is_next = fold::binary(
            Operator::Equal,
            Expr::Read(variable("block")),
            Expr::Number(number),
        );
        body.push(Stmt::If(
            is_next,
            [statements(controller, block)?, Vec::new()],
        ));
    }
    module.functions.push(Function {
        name: "pass".into(),
        note: "The program. It runs down the blocks until it acts.".into(),
        access: Access::Write,
        parameters: Vec::new(),
        result: None,
        body,
    });
    Ok(())
}

fn variable(name: &str) -> Place {
    Place::number(Home::Local, &format!("program.{name}"))
}

fn set(name: &str, value: usize) -> Stmt {
    Stmt::Assign(variable(name), Expr::Number(value as i32))
}

fn statements(controller: &Controller, block: &[Statement]) -> Result<Vec<Stmt>, Refusal> {
    let mut all = Vec::new();
    for statement in block {
        match *statement {
            Statement::If { a, b, ref branches } => {
                let branches = [
                    statements(controller, &branches[0])?,
                    statements(controller, &branches[1])?,
                ];
                all.push(Stmt::If(test(controller, a, b)?, branches));
            }
            Statement::Assign(instruction) => all.push(assignment(controller, instruction)?),
            Statement::Act {
                motion,
                steps,
                resume,
            } => {
                if steps > GREATEST as u32 {
                    return Err("an action in it takes more steps than 16 bits can count".into());
                }
                all.extend(pause(usize::from(motion) + 1, steps as usize, resume));
            }
            Statement::Drive {
                speed,
                turn,
                resume,
            } => {
                let tenths =
                    fold::binary(Operator::Divide, value(controller, turn), Expr::Number(100));
                let arguments = vec![value(controller, speed), tenths];
                all.push(Stmt::Call(Call {
                    function: "command".into(),
                    arguments,
                }));
                all.extend(pause(0, 1, resume));
            }
            Statement::Steer { .. } => unreachable!("the target has refused a program that steers"),
            Statement::Go(block) => all.push(set("block", block)),
        }
    }
    Ok(all)
}

/// The template has set `hold` and `resume` to 0, which is what most actions want.
fn pause(action: usize, steps: usize, resume: usize) -> Vec<Stmt> {
    let mut statements = vec![set("action", action)];
    statements.extend((steps > 1).then(|| set("hold", steps - 1)));
    statements.extend((resume > 0).then(|| set("resume", resume)));
    statements.push(Stmt::Return(None));
    statements
}

fn value(controller: &Controller, slot: Slot) -> Expr {
    match &controller.variables.operands[usize::from(slot)] {
        Operand::Constant(value) => Expr::Number(*value),
        Operand::Range { id, .. } | Operand::Field { id, .. } => Expr::Read(variable(id)),
        Operand::Unused => unreachable!("a slot in a statement is in use"),
    }
}

/// Whether `a <= b`.
fn test(controller: &Controller, a: Slot, b: Slot) -> Result<Expr, Refusal> {
    let counts_steps = |slot| is_timer(&controller.code, slot);
    let in_steps = |steps: i32| match steps {
        ..GREATEST => Ok(Expr::Number(steps.max(-1))),
        _ => Err("a timer in it counts more steps than 16 bits can".to_string()),
    };
    // Every other value lies within `GREATEST`, so no test can tell that from anything beyond it.
    let side = |slot| match value(controller, slot) {
        Expr::Number(constant) => Expr::Number(constant.clamp(-GREATEST, GREATEST)),
        steps if counts_steps(slot) => {
            let capped = fold::builtin(Builtin::Min, vec![steps, Expr::Number(GREATEST / ONE)]);
            fold::binary(Operator::Multiply, capped, Expr::Number(ONE))
        }
        other => other,
    };
    let (a, b) = match (value(controller, a), value(controller, b)) {
        (Expr::Number(a), Expr::Number(b)) => return Ok(Expr::Truth(a <= b)),
        (steps, Expr::Number(most)) if counts_steps(a) => (steps, in_steps(most.div_euclid(ONE))?),
        (Expr::Number(least), steps) if counts_steps(b) => (
            in_steps(least.saturating_add(ONE - 1).div_euclid(ONE))?,
            steps,
        ),
        _ => (side(a), side(b)),
    };
    Ok(fold::binary(Operator::AtMost, a, b))
}

fn assignment(controller: &Controller, instruction: Instruction) -> Result<Stmt, Refusal> {
    let (into, new_value) = match instruction {
        Instruction::Compute { op, into, a, b, .. } => {
            (into, apply(op, value(controller, a), value(controller, b))?)
        }
        Instruction::Copy { into, from, .. } => (into, value(controller, from)),
        _ => unreachable!("only these two assign"),
    };
    match value(controller, into) {
        Expr::Read(place) => Ok(Stmt::Assign(place, new_value)),
        _ => unreachable!("no instruction writes a constant"),
    }
}

fn apply(function: Arithmetic, a: Expr, b: Expr) -> Result<Expr, Refusal> {
    let spelling = function.spelling();
    match spelling.plain {
        "+" => Ok(fold::binary(Operator::Add, a, b)),
        "-" => Ok(fold::binary(Operator::Subtract, a, b)),
        "*" => Ok(fold::builtin(Builtin::Scale, vec![a, b, Expr::Number(ONE)])),
        "min" => Ok(fold::builtin(Builtin::Min, vec![a, b])),
        "max" => Ok(fold::builtin(Builtin::Max, vec![a, b])),
        _ => Err(format!("Aseba has no `{}`", spelling.name)),
    }
}
