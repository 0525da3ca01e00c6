//! Drops whatever cannot affect the fields that the rest of an export uses.
//!
//! A variable is *live* if it is such a field, or if a statement that is kept reads it. A statement
//! is kept if it writes a live variable. The two are worked out in turn until neither grows.

use super::fold;
use super::ir::{Expr, Function, Home, Kind, Module, Stmt};
use std::collections::BTreeSet;

/// A variable's home and name, and its function if it is local.
type Variable = (Home, String, String);

fn variable(home: Home, name: &str, function: &str) -> Variable {
    let function = if home == Home::Local { function } else { "" };
    (home, name.into(), function.into())
}

/// Keeps the functions in `entries` and the fields in `used`, and all that they depend on.
pub fn prune(module: &mut Module, entries: &[&str], used: &[String]) {
    let mut live: BTreeSet<Variable> = used
        .iter()
        .map(|name| variable(Home::State, name, ""))
        .collect();
    module.functions = loop {
        let functions = reachable(live_parts(&module.functions, &live), entries);
        let known = live.len();
        for function in &functions {
            let reads = function.reads().into_iter();
            live.extend(reads.map(|(home, name)| variable(home, &name, &function.name)));
        }
        if live.len() == known {
            break functions;
        }
    };
    module
        .tables
        .retain(|table| live.contains(&variable(Home::Table, &table.name, "")));
    module
        .fields
        .retain(|field| live.contains(&variable(Home::State, &field.name, "")));
    // With the bytes last, C needs no padding between fields.
    module
        .fields
        .sort_by_key(|field| field.kind != Kind::Number);
}

fn live_parts(functions: &[Function], live: &BTreeSet<Variable>) -> Vec<Function> {
    let mut with_effect = BTreeSet::new();
    let mut parts = Vec::new();
    for function in functions {
        let sieve = Sieve {
            function: &function.name,
            live,
            with_effect: &with_effect,
        };
        let part = Function {
            body: sieve.block(&function.body),
            ..function.clone()
        };
        part.visit_statements(|statement| {
            if matches!(statement, Stmt::Call(_) | Stmt::Assign(..)) {
                with_effect.insert(part.name.clone());
            }
        });
        parts.push(part);
    }
    parts
}

fn reachable(mut functions: Vec<Function>, entries: &[&str]) -> Vec<Function> {
    let mut called: BTreeSet<String> = entries.iter().map(|&name| name.into()).collect();
    for function in functions.iter().rev() {
        if called.contains(&function.name) {
            called.extend(function.callees());
        }
    }
    functions.retain(|function| called.contains(&function.name));
    functions
}

/// Picks the statements of one function that are kept.
struct Sieve<'a> {
    function: &'a str,
    live: &'a BTreeSet<Variable>,
    /// The functions that are worth calling.
    with_effect: &'a BTreeSet<String>,
}

impl Sieve<'_> {
    fn block(&self, statements: &[Stmt]) -> Vec<Stmt> {
        statements
            .iter()
            .filter_map(|statement| self.statement(statement))
            .collect()
    }

    fn statement(&self, statement: &Stmt) -> Option<Stmt> {
        let is_live = |home, name| self.live.contains(&variable(home, name, self.function));
        let is_kept = match statement {
            Stmt::Let { name, .. } => is_live(Home::Local, name),
            Stmt::Assign(place, Expr::Read(source)) if place == source => false,
            Stmt::Assign(place, _) => is_live(place.home, &place.name),
            Stmt::Call(call) => self.with_effect.contains(&call.function),
            Stmt::Return(_) => true,
            Stmt::If(condition, branches) => {
                let [then, otherwise] = branches.each_ref().map(|branch| self.block(branch));
                return match (then.is_empty(), otherwise.is_empty()) {
                    (true, true) => None,
                    (true, false) => {
                        Some(Stmt::If(fold::not(condition.clone()), [otherwise, then]))
                    }
                    (false, _) => Some(Stmt::If(condition.clone(), [then, otherwise])),
                };
            }
            Stmt::For {
                counter,
                bounds,
                body,
            } => {
                let body = Some(self.block(body)).filter(|body| !body.is_empty())?;
                return Some(Stmt::For {
                    counter: counter.clone(),
                    bounds: bounds.clone(),
                    body,
                });
            }
        };
        is_kept.then(|| statement.clone())
    }
}
