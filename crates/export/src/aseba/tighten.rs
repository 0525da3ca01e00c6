//! Rewrites code into forms that take fewer instructions. Aseba's compiler hardly optimises, and a
//! Thymio has little room and little speed.

use crate::translate::fold;
use crate::translate::ir::{Builtin, Expr, Function, Home, Operator, Place, Stmt};

pub fn tighten(function: &Function) -> Vec<Stmt> {
    block(function, &function.body)
}

fn block(function: &Function, statements: &[Stmt]) -> Vec<Stmt> {
    let mut merged: Vec<Stmt> = Vec::new();
    for statement in statements {
        let mut statement = statement.clone();
        while merged
            .last()
            .is_some_and(|last| inline(function, last, &mut statement))
        {
            merged.pop();
        }
        merged.push(statement);
    }
    merged
        .into_iter()
        .flat_map(|statement| rewrite(function, statement))
        .collect()
}

/// If `earlier` makes a variable that only `next` reads, and only once, puts its value there.
fn inline(function: &Function, earlier: &Stmt, next: &mut Stmt) -> bool {
    let Stmt::Let {
        name,
        length: None,
        value,
    } = earlier
    else {
        return false;
    };
    let is_it = |place: &Place| place.home == Home::Local && place.name == *name;
    let reads = function
        .reads()
        .into_iter()
        .filter(|read| read.0 == Home::Local && read.1 == *name);
    let mut uses = reads.count();
    function.visit_statements(|statement| {
        uses += usize::from(matches!(statement, Stmt::Assign(place, _) if is_it(place)));
    });
    let expressions = match next {
        _ if uses != 1 => return false,
        Stmt::Let { value, .. }
        | Stmt::Assign(_, value)
        | Stmt::If(value, _)
        | Stmt::Return(Some(value)) => std::slice::from_mut(value),
        Stmt::Call(call) => &mut call.arguments[..],
        Stmt::For { .. } | Stmt::Return(None) => return false,
    };
    expressions
        .iter_mut()
        .any(|expression| replace(expression, &is_it, value))
}

/// Replaces a read of a variable, and says whether there was one.
fn replace(expression: &mut Expr, is_it: &impl Fn(&Place) -> bool, value: &Expr) -> bool {
    let parts = match expression {
        Expr::Read(place) if is_it(place) => {
            *expression = value.clone();
            return true;
        }
        Expr::Not(inner) | Expr::Negate(inner) => std::slice::from_mut(&mut **inner),
        Expr::Binary(_, parts) => &mut parts[..],
        Expr::Choose(parts) => &mut parts[..],
        Expr::Builtin(_, arguments) => &mut arguments[..],
        _ => &mut [],
    };
    parts.iter_mut().any(|part| replace(part, is_it, value))
}

fn rewrite(function: &Function, statement: Stmt) -> Vec<Stmt> {
    match statement {
        Stmt::Assign(place, value) => assignment(place, value),
        Stmt::If(condition, branches) => vec![Stmt::If(
            condition,
            branches.map(|branch| block(function, &branch)),
        )],
        Stmt::For {
            counter,
            bounds,
            body,
        } => vec![Stmt::For {
            counter,
            bounds,
            body: block(function, &body),
        }],
        other => vec![other],
    }
}

/// An update of a variable by a choice becomes a choice of updates, one of which may do nothing.
fn assignment(place: Place, value: Expr) -> Vec<Stmt> {
    let old = Expr::Read(place.clone());
    let by_branches = |[condition, then, otherwise]: [Expr; 3], update: &dyn Fn(Expr) -> Expr| {
        let branches = [then, otherwise].map(|change| assignment(place.clone(), update(change)));
        vec![Stmt::If(condition, branches)]
    };
    match &value {
        _ if value == old => Vec::new(),
        Expr::Binary(Operator::Add, operands)
            if let [left, Expr::Choose(choice)] = &**operands
                && *left == old =>
        {
            by_branches((**choice).clone(), &|change| {
                fold::binary(Operator::Add, old.clone(), change)
            })
        }
        Expr::Builtin(Builtin::Min, arguments) if arguments[0] == old => match &arguments[1] {
            Expr::Choose(choice) => by_branches((**choice).clone(), &|limit| {
                fold::builtin(Builtin::Min, vec![old.clone(), limit])
            }),
            limit @ (Expr::Number(_) | Expr::Read(_)) => {
                let is_over = fold::binary(Operator::Greater, old.clone(), limit.clone());
                vec![Stmt::If(
                    is_over,
                    [vec![Stmt::Assign(place, limit.clone())], Vec::new()],
                )]
            }
            _ => vec![Stmt::Assign(place, value)],
        },
        _ => vec![Stmt::Assign(place, value)],
    }
}
