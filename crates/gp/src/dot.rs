//! Programs as Graphviz graphs.

use crate::op::Op;
use crate::program::Program;
use crate::vocabulary::Vocabulary;
use std::fmt::Write;

pub fn dot(team: &[Program], vocabulary: &Vocabulary) -> String {
    let mut out = String::from(
        "digraph program {\n  ordering=out;\n  node [fontname=\"Helvetica\", style=filled, fillcolor=white];\n  edge [fontname=\"Helvetica\", fontsize=10];\n",
    );
    for (t, program) in team.iter().enumerate() {
        for (at, node) in program.nodes().iter().enumerate() {
            let label = vocabulary
                .name(node.op)
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;");
            let look = match node.op {
                Op::Action(_) => "shape=box, fillcolor=\"#ffd9a8\"",
                op if op.arity() == 0 => "shape=box, fillcolor=\"#d6e8fa\"",
                _ => "shape=ellipse",
            };
            let _ = writeln!(out, "  n{t}_{at} [label=\"{label}\", {look}];");
            for (arg, role) in program.args(at).zip(if node.op == Op::IfLte {
                ["a", "b", "a <= b", "else"]
            } else {
                [""; 4]
            }) {
                let _ = writeln!(out, "  n{t}_{at} -> n{t}_{arg} [label=\"{role}\"];");
            }
        }
    }
    out + "}\n"
}
