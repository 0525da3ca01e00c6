//! Translates the simulator's onboard code, so that no export has a guard or a memory of its own.
//!
//! The code is in a subset of Rust, and anything outside the subset is a fault:
//!
//! - `i32`, `usize`, `u8` and `bool`, and arrays of them. The row of an array of arrays in the
//!   state must be a constant.
//! - `let`, assignments, `if`, `for` over a range, `return`, and calls without recursion. An `if`
//!   that gives a value has one expression in each branch, unless it ends its function.
//! - Operators, `as`, `min`, `max`, `abs`, `signum`, `clamp` and `scale`.
//! - Parameters that borrow the `Config`, a struct of the state, or a slice that is a field of it.
//!
//! The robot's settings are folded in as the code is read. `prune` then drops what is not needed.

mod expressions;
pub mod fold;
mod functions;
pub mod ir;
mod items;
mod places;
mod prune;
mod scope;
mod statements;
#[cfg(test)]
mod tests;

pub use places::row_name;

use ir::{Function, Module};
use items::{Fault, Items};
use scope::Scope;
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};

/// What to translate, and for which robot.
pub struct Job<'a> {
    /// Each file's name and text.
    pub sources: &'a [(&'a str, &'a str)],
    /// The fields of the `Config`.
    pub settings: &'a Map<String, Value>,
    /// The length of each `Vec` in the state.
    pub lengths: &'a BTreeMap<String, usize>,
    /// The functions that the rest of the export calls.
    pub entries: &'a [&'a str],
    /// The fields that it uses, each with a row if it is an array of arrays. It writes only arrays.
    pub used: &'a [(&'a str, Option<usize>)],
}

struct Translator<'a> {
    items: &'a Items,
    settings: &'a Map<String, Value>,
    lengths: &'a BTreeMap<String, usize>,
    /// The plain fields that may be other than zero.
    changing: &'a BTreeSet<String>,
    module: Module,
    /// The names in the function in hand.
    scope: Scope,
    /// That function and those that called it.
    callers: Vec<String>,
}

/// A plain field that is only ever set to zero is a constant, as the sideways speed of a robot with
/// wheels is. All are taken to be so at first, and the code is read again until that holds.
pub fn translate(job: &Job) -> Result<Module, Fault> {
    let items = Items::parse(job.sources)?;
    let mut changing = BTreeSet::new();
    loop {
        let module = translate_once(job, &items, &changing)?;
        let known = changing.len();
        changing.extend(module.functions.iter().flat_map(Function::fields_changed));
        if changing.len() == known {
            let mut module = module;
            let name = |&(name, row): &(&str, Option<usize>)| {
                row.map_or(name.into(), |row| row_name(name, row))
            };
            let used: Vec<String> = job.used.iter().map(name).collect();
            prune::prune(&mut module, job.entries, &used);
            return Ok(module);
        }
    }
}

fn translate_once(job: &Job, items: &Items, changing: &BTreeSet<String>) -> Result<Module, Fault> {
    let mut translator = Translator {
        items,
        settings: job.settings,
        lengths: job.lengths,
        changing,
        module: Module::default(),
        scope: Scope::default(),
        callers: Vec::new(),
    };
    for &(name, row) in job.used {
        translator.declare_field(name, row)?;
    }
    for entry in job.entries {
        translator.function(entry, &[])?;
    }
    Ok(translator.module)
}
