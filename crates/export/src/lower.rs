//! The lowering that every target shares: compiled code as numbered blocks of nested if/else.
//!
//! A block ends each path by acting or by naming a later block, so a pass runs down the blocks in order and needs no
//! `goto`. Block 0 is the end of the pass.

use evorover_gp::{Code, END, Instruction, Label, Slot};
use std::collections::BTreeSet;

pub enum Statement {
    If {
        a: Slot,
        b: Slot,
        branches: [Vec<Statement>; 2],
    },
    /// A `Copy` or `Compute`.
    Assign(Instruction),
    Act {
        motion: u16,
        steps: u32,
        resume: usize,
    },
    Go(usize),
}

/// Python allows only so much indentation.
const DEEPEST: usize = 10;

/// The blocks from number 1, which is where a pass starts.
pub fn blocks(code: &Code) -> Vec<Vec<Statement>> {
    let (mut entries, mut depths) = (
        vec![0; code.instructions.len()],
        vec![0; code.instructions.len()],
    );
    let mut starts = BTreeSet::from([code.entry]);
    for (label, instruction) in code.instructions.iter().enumerate().rev() {
        let acts = matches!(instruction, Instruction::Act { .. });
        // A lone action is as short as the jump to it would be, so it is written out wherever it is reached.
        if (entries[label] > 1 || depths[label] > DEEPEST) && !acts {
            starts.insert(label as Label);
        }
        let is_start = starts.contains(&(label as Label));
        if entries[label] == 0 && !is_start {
            continue;
        }
        for &next in instruction.successors() {
            entries[next as usize] += 1;
            depths[next as usize] =
                if is_start { 0 } else { depths[label] } + instruction.successors().len() - 1;
            starts.extend(acts.then_some(next));
        }
    }
    let starts: Vec<Label> = starts
        .into_iter()
        .rev()
        .filter(|&label| label != END)
        .collect();
    starts
        .iter()
        .map(|&start| statements(code, &starts, start, true))
        .collect()
}

fn statements(code: &Code, starts: &[Label], mut at: Label, mut first: bool) -> Vec<Statement> {
    let number = |label: Label| {
        starts
            .binary_search_by(|start| label.cmp(start))
            .ok()
            .map(|i| i + 1)
            .or((label == END).then_some(0))
    };
    let mut out = Vec::new();
    loop {
        let last = match (
            code.instructions[at as usize],
            number(at).filter(|_| !first),
        ) {
            (
                Instruction::Act {
                    motion,
                    steps,
                    next,
                },
                _,
            ) => Statement::Act {
                motion,
                steps,
                resume: number(next).unwrap_or(0),
            },
            (_, Some(block)) => Statement::Go(block),
            (Instruction::Branch { a, b, to }, _) => Statement::If {
                a,
                b,
                branches: to.map(|next| statements(code, starts, next, false)),
            },
            (instruction, _) => {
                out.push(Statement::Assign(instruction));
                (at, first) = (instruction.successors()[0], false);
                continue;
            }
        };
        out.push(last);
        return out;
    }
}
