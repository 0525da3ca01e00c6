//! `list`.

use super::Context;
use evorover_lab::baselines::BASELINES;
use evorover_lab::{Builtin, PRESETS, PROGRAMS, ROBOTS, Result, Table};
use serde_json::json;

pub fn execute(context: &Context) -> Result<String> {
    let table = |rows: Vec<[&str; 2]>| {
        Table::new(
            ["name", "summary"],
            rows.into_iter()
                .map(|row| row.map(|cell| json!(cell)).to_vec()),
        )
    };
    let builtins = |list: &[Builtin]| {
        table(
            list.iter()
                .map(|builtin| [builtin.name, builtin.summary()])
                .collect(),
        )
    };
    let baselines = table(
        BASELINES
            .iter()
            .map(|baseline| [baseline.name, baseline.summary])
            .collect(),
    );
    let groups = [
        ("presets", builtins(PRESETS)),
        ("robots", builtins(ROBOTS)),
        ("programs", builtins(PROGRAMS)),
        ("baselines", baselines),
    ];
    let text = |(title, table): &(&str, Table)| {
        format!(
            "{title}\n{}",
            table
                .text()
                .lines()
                .skip(1)
                .map(|line| format!("  {line}\n"))
                .collect::<String>()
        )
    };
    context.answer(
        || {
            groups
                .iter()
                .map(|(title, table)| (*title, table.json()))
                .collect::<serde_json::Value>()
        },
        || groups.each_ref().map(text).join("\n"),
    )
}
