//! Turns compiled code, which is a graph of jumps, into numbered blocks of nested if/else.
//!
//! Every path through a block ends by acting or by naming a later block. So a pass runs down the
//! blocks in order, and needs no `goto`. Block 1 starts a pass, and block 0 is its end.

use evorover_gp::{Code, END, Instruction, Label, ScoreStep, Slot};
use std::collections::BTreeSet;

pub enum Statement {
    /// Runs the first branch if a <= b, and otherwise the second.
    If {
        a: Slot,
        b: Slot,
        branches: [Vec<Statement>; 2],
    },
    /// A `Copy` or a `Compute`.
    Assign(Instruction),
    /// Returns an action, and says at which block to resume.
    Act {
        motion: u16,
        steps: u32,
        resume: usize,
    },
    /// Commands a speed and a turn rate for one step.
    Drive {
        speed: Slot,
        turn: Slot,
        resume: usize,
    },
    /// Drives for one step toward the direction that is best by a score.
    Steer {
        score: Vec<ScoreStep>,
        resume: usize,
    },
    /// Goes on to a later block.
    Go(usize),
}

/// The deepest nesting in one block. Python allows only so much indentation.
const DEEPEST: usize = 10;

/// The blocks, from number 1.
pub fn blocks(code: &Code) -> Vec<Vec<Statement>> {
    let lowering = Lowering {
        code,
        starts: block_starts(code),
    };
    lowering
        .starts
        .iter()
        .map(|&start| lowering.statements_from(start, true))
        .collect()
}

/// The instructions that begin a block, in the order that a pass meets them.
fn block_starts(code: &Code) -> Vec<Label> {
    let mut ways_in = vec![0; code.instructions.len()];
    let mut depths = vec![0; code.instructions.len()];
    let mut starts = BTreeSet::from([code.entry]);

    // An instruction only leads to lower labels, so all its ways in are known when it is reached.
    for (label, instruction) in code.instructions.iter().enumerate().rev() {
        // A lone action is as short as a jump to it would be, so it is written out each time.
        let acts = matches!(instruction, Instruction::Act { .. });
        if !acts && (ways_in[label] > 1 || depths[label] > DEEPEST) {
            starts.insert(label as Label);
        }
        let is_start = starts.contains(&(label as Label));
        if ways_in[label] == 0 && !is_start {
            continue;
        }

        let depth = if is_start { 0 } else { depths[label] };
        let branches = usize::from(matches!(instruction, Instruction::Branch { .. }));
        for &next in instruction.successors() {
            ways_in[next as usize] += 1;
            depths[next as usize] = depth + branches;
            if instruction.pauses() {
                starts.insert(next);
            }
        }
    }
    starts
        .into_iter()
        .rev()
        .filter(|&label| label != END)
        .collect()
}

struct Lowering<'a> {
    code: &'a Code,
    /// From the highest label to the lowest.
    starts: Vec<Label>,
}

impl Lowering<'_> {
    /// The number of the block that an instruction begins, if it begins one.
    fn block_at(&self, label: Label) -> Option<usize> {
        if label == END {
            return Some(0);
        }
        self.starts
            .binary_search_by(|start| label.cmp(start))
            .ok()
            .map(|place| place + 1)
    }

    /// The statements from one instruction to the end of every path through its block.
    fn statements_from(&self, mut label: Label, mut is_block_start: bool) -> Vec<Statement> {
        let mut statements = Vec::new();
        let last = loop {
            match self.code.instructions[label as usize] {
                Instruction::Act {
                    motion,
                    steps,
                    next,
                } => {
                    break Statement::Act {
                        motion,
                        steps,
                        resume: self.block_at(next).unwrap_or(0),
                    };
                }
                _ if !is_block_start && let Some(block) = self.block_at(label) => {
                    break Statement::Go(block);
                }
                Instruction::Drive { speed, turn, next } => {
                    let resume = self.block_at(next).unwrap_or(0);
                    break Statement::Drive {
                        speed,
                        turn,
                        resume,
                    };
                }
                Instruction::Steer { score, next } => {
                    break Statement::Steer {
                        score: self.code.scores[usize::from(score)].clone(),
                        resume: self.block_at(next).unwrap_or(0),
                    };
                }
                Instruction::Branch { a, b, to } => {
                    break Statement::If {
                        a,
                        b,
                        branches: to.map(|next| self.statements_from(next, false)),
                    };
                }
                instruction => {
                    statements.push(Statement::Assign(instruction));
                    label = instruction.successors()[0];
                    is_block_start = false;
                }
            }
        };
        statements.push(last);
        statements
    }
}
