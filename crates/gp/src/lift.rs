//! Trees as plain statements. Effects are lifted out of conditions, and spare registers hold the values that those
//! effects would change. The rules and layers views start from this.

use crate::op::{Op, REGISTERS};
use crate::program::Program;
use crate::vocabulary::Vocabulary;

/// Each names the node that it came from.
#[derive(Clone)]
pub enum Statement {
    /// One action, or one write of a value that has no effect.
    Do(Program, usize),
    /// If a <= b the first branch, else the second. Neither a nor b has an effect.
    If([Program; 2], [Vec<Statement>; 2], usize),
}

pub fn set(register: u8, value: &Program) -> Program {
    Program::call(Op::Set(register), &[value.root()])
}

/// The registers that none of `ops` names, from the lowest.
pub fn spare_registers(ops: impl Iterator<Item = Op>) -> Vec<u8> {
    let mut used = [false; REGISTERS as usize];
    for op in ops {
        if let Op::Register(i) | Op::Set(i) = op {
            used[usize::from(i)] = true;
        }
    }
    (0..REGISTERS).filter(|&i| !used[usize::from(i)]).collect()
}

/// One pass of a program, or `None` if that would need more registers than there are.
pub fn lift(program: &Program, vocabulary: &Vocabulary) -> Option<Vec<Statement>> {
    let (lifter, mut out) = (
        Lifter {
            program,
            vocabulary,
            spare: spare_registers(program.root().ops()),
        },
        Vec::new(),
    );
    lifter.lift(0, false, 0, &mut out).map(|_| out)
}

struct Lifter<'a> {
    program: &'a Program,
    vocabulary: &'a Vocabulary,
    spare: Vec<u8>,
}

/// Makes sure that `register` holds `value`, and gives the register.
fn hold(register: u8, value: &Program, at: usize, out: &mut Vec<Statement>) -> Program {
    out.extend(
        (value.root().op() != Op::Register(register))
            .then(|| Statement::Do(set(register, value), at)),
    );
    Program::leaf(Op::Register(register))
}

impl Lifter<'_> {
    /// Adds a node's effects to `out`, and gives an expression for its value just after them. It may use the spare
    /// registers from `free` up.
    fn lift(
        &self,
        at: usize,
        wanted: bool,
        free: usize,
        out: &mut Vec<Statement>,
    ) -> Option<Program> {
        let (tree, args): (_, Vec<usize>) =
            (self.program.subtree(at), self.program.args(at).collect());
        if !tree.has_effect() {
            return Some(tree.to_program());
        }
        Some(match tree.op() {
            Op::IfLte => {
                let [_, _, then, otherwise] = tree.split();
                if !then.has_effect() && !otherwise.has_effect() {
                    return if wanted {
                        let [a, b] = self.operands(args[0], args[1], free, out)?;
                        Some(Program::call(
                            Op::IfLte,
                            &[a.root(), b.root(), then, otherwise],
                        ))
                    } else {
                        self.lift(args[0], false, free, out)
                            .and_then(|_| self.lift(args[1], false, free, out))
                    };
                }
                let test = self.operands(args[0], args[1], free, out)?;
                let (result, mut branches) = (*self.spare.get(free)?, [Vec::new(), Vec::new()]);
                for (branch, &arg) in branches.iter_mut().zip(&args[2..]) {
                    let value = self.lift(arg, wanted, free, branch)?;
                    if wanted {
                        hold(result, &value, arg, branch);
                    }
                }
                out.push(Statement::If(test, branches, at));
                Program::leaf(Op::Register(result))
            }
            op @ Op::Arithmetic(_) if wanted => {
                let [a, b] = self.operands(args[0], args[1], free, out)?;
                Program::call(op, &[a.root(), b.root()])
            }
            Op::Sequence | Op::Arithmetic(_) => self
                .lift(args[0], false, free, out)
                .and_then(|_| self.lift(args[1], wanted, free, out))?,
            Op::Set(register) => hold(
                register,
                &self.lift(args[0], true, free, out)?,
                args[0],
                out,
            ),
            op => {
                out.push(Statement::Do(Program::leaf(op), at));
                let returns = if let Op::Action(i) = op {
                    self.vocabulary.actions()[usize::from(i)].returns
                } else {
                    None
                };
                Program::leaf(returns.map_or(Op::Constant(0), Op::Input))
            }
        })
    }

    fn operands(
        &self,
        a: usize,
        b: usize,
        free: usize,
        out: &mut Vec<Statement>,
    ) -> Option<[Program; 2]> {
        let mut first = self.lift(a, true, free, out)?;
        if self.program.subtree(b).has_effect()
            && self.vocabulary.constant(first.root().op()).is_none()
        {
            first = hold(*self.spare.get(free)?, &first, a, out);
        }
        Some([first, self.lift(b, true, free + 1, out)?])
    }
}
