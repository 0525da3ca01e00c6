//! Programs as Graphviz graphs.

use crate::tree::{Op, Program, Vocabulary};
use std::fmt::Write;

const HEADER: &str = r#"digraph program {
  ordering=out;
  node [fontname="Helvetica", style=filled, fillcolor=white];
  edge [fontname="Helvetica", fontsize=10];
"#;

/// An individual's trees as one graph in the DOT language.
pub fn dot(individual: &[Program], vocabulary: &Vocabulary) -> String {
    let mut text = String::from(HEADER);
    for (tree, program) in individual.iter().enumerate() {
        let id = |position: usize| format!("n{tree}_{position}");

        for (position, node) in program.nodes().iter().enumerate() {
            let from = id(position);
            let label = escape(&vocabulary.name(node.op));
            let style = node_style(node.op);
            let _ = writeln!(text, "  {from} [label=\"{label}\", {style}];");

            for (arg, role) in program.args(position).zip(edge_labels(node.op)) {
                let to = id(arg);
                let _ = writeln!(text, "  {from} -> {to} [label=\"{role}\"];");
            }
        }
    }
    text + "}\n"
}

/// Actions are orange boxes, other terminals are blue boxes, and functions are ellipses.
fn node_style(op: Op) -> &'static str {
    match op {
        Op::Action(_) | Op::Drive | Op::Steer => "shape=box, fillcolor=\"#ffd9a8\"",
        _ if op.arity() == 0 => "shape=box, fillcolor=\"#d6e8fa\"",
        _ => "shape=ellipse",
    }
}

/// The labels of the edges from a node to its arguments.
fn edge_labels(op: Op) -> [&'static str; 4] {
    match op {
        Op::IfLte => ["a", "b", "a <= b", "else"],
        Op::Drive => ["speed", "turn rate", "", ""],
        Op::Steer => ["score", "", "", ""],
        _ => [""; 4],
    }
}

/// `name` as it must be written within a quoted DOT string.
fn escape(name: &str) -> String {
    name.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
}
