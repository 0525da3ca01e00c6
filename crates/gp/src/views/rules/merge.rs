//! Turns nested statements into rules, whose conditions use `and` and `or` in place of nesting.
//!
//! `if A: (if B: X else: Y) else: Y` becomes `if A and B: X else: Y`.

use super::condition::Condition;
use crate::analysis::Statement;
use crate::tree::Program;

/// One statement, and the positions of all the tree nodes that it stands for.
pub(super) struct Rule {
    pub kind: RuleKind,
    pub nodes: Vec<usize>,
}

#[derive(PartialEq)]
pub(super) enum RuleKind {
    Do(Program),
    /// The first branch is for when the condition holds.
    If(Condition, [Vec<Rule>; 2]),
}

impl PartialEq for Rule {
    /// Where a rule came from does not change what it does.
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

pub(super) fn rules_of(block: Vec<Statement>) -> Vec<Rule> {
    block.into_iter().map(rule_of).collect()
}

fn rule_of(statement: Statement) -> Rule {
    let conditional = match statement {
        Statement::Do { step, node } => {
            return Rule {
                kind: RuleKind::Do(step),
                nodes: vec![node],
            };
        }
        Statement::If(conditional) => conditional,
    };
    let mut condition = Condition::at_most(conditional.a.root(), conditional.b.root());
    let mut branches = [conditional.then, conditional.otherwise].map(rules_of);
    let mut nodes = vec![conditional.node];

    for side in [0, 1] {
        while let Some(inner) = absorb(&mut branches, side, &mut nodes) {
            // The first branch now needs both conditions. The second needs both to fail.
            condition = if side == 0 {
                condition.join(inner, true)
            } else {
                condition.join(inner.negated(), false)
            };
        }
    }

    // An empty first branch reads badly. So does a lone `if` there, which could be an `else if`.
    let is_lone_if = |block: &[Rule]| {
        matches!(
            block,
            [Rule {
                kind: RuleKind::If(..),
                ..
            }]
        )
    };
    let would_chain =
        is_lone_if(&branches[0]) && !is_lone_if(&branches[1]) && !branches[1].is_empty();
    if branches[0].is_empty() || would_chain {
        branches.swap(0, 1);
        condition = condition.negated();
    }
    Rule {
        kind: RuleKind::If(condition, branches),
        nodes,
    }
}

/// If one branch is a lone `if` that shares a branch with the other, this leaves only its unshared
/// branch there. It returns the condition for taking that.
fn absorb(branches: &mut [Vec<Rule>; 2], side: usize, nodes: &mut Vec<usize>) -> Option<Condition> {
    let [
        Rule {
            kind: RuleKind::If(_, inner_branches),
            ..
        },
    ] = &branches[side][..]
    else {
        return None;
    };
    let shared = inner_branches
        .iter()
        .position(|inner| *inner == branches[1 - side])?;

    let inner = branches[side].pop()?;
    let RuleKind::If(condition, mut inner_branches) = inner.kind else {
        return None;
    };
    nodes.extend(inner.nodes);
    add_nodes(&mut branches[1 - side], &inner_branches[shared]);
    branches[side] = std::mem::take(&mut inner_branches[1 - shared]);
    Some(if shared == 1 {
        condition
    } else {
        condition.negated()
    })
}

/// Makes each of `kept` stand for the nodes of its equal in `dropped` too.
fn add_nodes(kept: &mut [Rule], dropped: &[Rule]) {
    for (kept, dropped) in kept.iter_mut().zip(dropped) {
        kept.nodes.extend(&dropped.nodes);
        if let (RuleKind::If(_, kept), RuleKind::If(_, dropped)) = (&mut kept.kind, &dropped.kind) {
            add_nodes(&mut kept[0], &dropped[0]);
            add_nodes(&mut kept[1], &dropped[1]);
        }
    }
}
