//! Builds expressions, and works out at once those whose values are known.

use super::ir::{Builtin, Expr, Operator};
use evorover_sim::onboard::scale;

pub fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    use Expr::{Number, Truth};
    use Operator::*;

    if let (Number(a), Number(b)) = (&left, &right)
        && let Some(value) = apply(operator, *a, *b)
    {
        return value;
    }
    match (operator, left, right) {
        (And, Truth(false), _) | (And, _, Truth(false)) => Truth(false),
        (Or, Truth(true), _) | (Or, _, Truth(true)) => Truth(true),
        (And | Or, Truth(_), other) | (And | Or, other, Truth(_)) => other,
        (Multiply, Number(0), _) | (Multiply, _, Number(0)) => Number(0),
        (Add | Subtract | ShiftLeft | ShiftRight, other, Number(0))
        | (Add, Number(0), other)
        | (Multiply | Divide, other, Number(1))
        | (Multiply, Number(1), other) => other,
        (_, left, right) => Expr::Binary(operator, Box::new([left, right])),
    }
}

/// It is `None` where Rust would panic, which code that never runs may well ask for.
fn apply(operator: Operator, a: i32, b: i32) -> Option<Expr> {
    let number = match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => a.checked_div(b),
        Operator::Remainder => a.checked_rem(b),
        Operator::ShiftLeft => a.checked_shl(b.try_into().ok()?),
        Operator::ShiftRight => a.checked_shr(b.try_into().ok()?),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
        Operator::Equal => return Some(Expr::Truth(a == b)),
        Operator::Unequal => return Some(Expr::Truth(a != b)),
        Operator::Less => return Some(Expr::Truth(a < b)),
        Operator::AtMost => return Some(Expr::Truth(a <= b)),
        Operator::Greater => return Some(Expr::Truth(a > b)),
        Operator::AtLeast => return Some(Expr::Truth(a >= b)),
        Operator::And | Operator::Or => None,
    };
    number.map(Expr::Number)
}

pub fn not(inner: Expr) -> Expr {
    match inner {
        Expr::Truth(truth) => Expr::Truth(!truth),
        Expr::Not(twice) => *twice,
        other => Expr::Not(Box::new(other)),
    }
}

pub fn negate(inner: Expr) -> Expr {
    match inner {
        Expr::Number(number) => Expr::Number(number.wrapping_neg()),
        other => Expr::Negate(Box::new(other)),
    }
}

pub fn choose(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    match condition {
        Expr::Truth(true) => then,
        Expr::Truth(false) => otherwise,
        _ if then == otherwise => then,
        _ => Expr::Choose(Box::new([condition, then, otherwise])),
    }
}

pub fn builtin(builtin: Builtin, mut arguments: Vec<Expr>) -> Expr {
    use Expr::Number;

    match (builtin, &arguments[..]) {
        (Builtin::Min, &[Number(a), Number(b)]) => Number(a.min(b)),
        (Builtin::Max, &[Number(a), Number(b)]) => Number(a.max(b)),
        (Builtin::Max, [Expr::Builtin(Builtin::Abs, _), Number(..=0)]) => arguments.swap_remove(0),
        (Builtin::Min, [Expr::Builtin(Builtin::Abs, _), Number(..=0)]) => arguments.swap_remove(1),
        (Builtin::Abs, &[Number(a)]) => Number(a.wrapping_abs()),
        (Builtin::Scale, [Number(0), _, _] | [_, Number(0), _]) => Number(0),
        (Builtin::Scale, &[Number(a), Number(b), Number(c)]) if c != 0 => Number(scale(a, b, c)),
        (Builtin::Scale, [_, times, over]) if times == over => arguments.swap_remove(0),
        _ => Expr::Builtin(builtin, arguments),
    }
}

pub fn clamp(value: Expr, low: Expr, high: Expr) -> Expr {
    if low == high {
        return low;
    }
    let raised = builtin(Builtin::Max, vec![value, low]);
    builtin(Builtin::Min, vec![raised, high])
}
