//! `list`: the names of everything that is built in.

use super::Context;
use evorover_lab::baselines::BASELINES;
use evorover_lab::{Builtin, PRESETS, PROGRAMS, ROBOTS, Table};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    summary: &'a str,
}

/// The entries of one kind.
struct Group {
    title: &'static str,
    table: Table,
}

impl Group {
    fn of_builtins(title: &'static str, builtins: &[Builtin]) -> Self {
        let table = Table::of(builtins.iter().map(|builtin| Entry {
            name: builtin.name,
            summary: builtin.summary(),
        }));
        Self { title, table }
    }

    fn of_baselines(title: &'static str) -> Self {
        let table = Table::of(BASELINES.iter().map(|baseline| Entry {
            name: baseline.name,
            summary: baseline.summary,
        }));
        Self { title, table }
    }

    /// The title in place of the table's headings, and then its rows, indented.
    fn text(&self) -> String {
        let mut text = format!("{}\n", self.title);
        for row in self.table.text().lines().skip(1) {
            text += &format!("  {row}\n");
        }
        text
    }
}

pub fn execute(context: &Context) -> String {
    let groups = [
        Group::of_builtins("presets", PRESETS),
        Group::of_builtins("robots", ROBOTS),
        Group::of_builtins("programs", PROGRAMS),
        Group::of_baselines("baselines"),
    ];
    context.answer(
        || Value::from_iter(groups.iter().map(|group| (group.title, group.table.json()))),
        || groups.each_ref().map(Group::text).join("\n"),
    )
}
