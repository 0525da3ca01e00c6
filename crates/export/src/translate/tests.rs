use super::ir::{Expr, Stmt};
use super::*;
use serde_json::json;
use std::assert_matches;

const STATE: &str = "struct State { total: i32, unused: i32, rows: [[i32; 2]; 3], cells: Vec<u8> }";

/// Translates a function `run` with this body, for an export that uses `state.total`.
fn run(body: &str, others: &str) -> Result<Module, Fault> {
    let text =
        format!("{STATE} {others} fn run(config: &Config, state: &mut State, x: i32) {{ {body} }}");
    let settings =
        json!({"on": true, "off": false, "same": [4, 4], "table": [[1, 2], [3, 400]], "real": 0.5});
    translate(&Job {
        sources: &[("test", &text)],
        settings: settings.as_object().unwrap(),
        lengths: &BTreeMap::new(),
        entries: &["run"],
        used: &[("total", None)],
    })
}

#[test]
fn whatever_is_outside_the_subset_is_a_fault_even_where_it_cannot_run() {
    let bodies = [
        "while x > 0 {}",
        "for i in 0..3 { break; }",
        "for i in (0..3).rev() {}",
        "let (a, b) = (1, 2);",
        "let a = [1, 2];",
        "state.total = x.pow(2);",
        "state.total = match x { _ => 1 };",
        "state.total = (x as i64 * 2) as i32;",
        "state.total = 0.5;",
        "state.total = !x;",
        "state.total = config.real;",
        "state.total = config.missing;",
        "state.total = config.table[0];",
        "state.total = state.rows[x][0];",
        "state.cells[0] = 1;",
        "assert!(x > 0);",
        "run(config, state, x);",
        "elsewhere(x);",
    ];
    for body in bodies {
        assert!(
            run(&format!("if config.off {{ {body} }}"), "").is_err(),
            "{body}"
        );
    }
    let changes_and_gives = "fn next(state: &mut State) -> i32 { state.total += 1; state.total }";
    assert!(run("state.unused = next(state);", changes_and_gives).is_err());
    assert!(run("", "impl State {}").is_err());
}

#[test]
fn settings_are_folded_as_rust_would_work_them_out() {
    let body = "if config.on { state.total = -7 / 2 + -7 % config.same[x] + config.table[1][1] + scale(-9, 1 << 30, 2 << 29); }";
    let module = run(body, "").unwrap();
    assert_matches!(
        &module.functions[0].body[..],
        [Stmt::Assign(_, Expr::Number(385))]
    );
    assert!(module.tables.is_empty());
}

#[test]
fn what_cannot_affect_the_used_fields_is_dropped() {
    let others = "fn waste(config: &Config, state: &mut State, x: i32) { state.unused += config.table[x][x]; }";
    let body = "waste(config, state, x); state.rows[0][x] = 1; state.rows[2][x] = 2; state.total = state.rows[2][0];";
    let module = run(body, others).unwrap();
    let fields: Vec<&str> = module
        .fields
        .iter()
        .map(|field| field.name.as_str())
        .collect();
    assert_eq!(fields, ["total", "rows_2"]);
    assert_eq!((module.functions.len(), module.tables.len()), (1, 0));
}
