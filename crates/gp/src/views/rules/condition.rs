//! Tests joined by `and` and `or`.
//!
//! Trees have neither, so they use a *flag*: an expression that is 0 if the condition holds, and 1
//! if not. `a <= b and c <= d` is `(IFLTE a b (IFLTE c d 0 1) 1) <= 0`.

use crate::tree::{Op, Program, Tree};

#[derive(Clone, PartialEq)]
pub(super) enum Condition {
    /// `a <= b` if `is_at_most`, and otherwise `a > b`.
    Test {
        a: Program,
        b: Program,
        is_at_most: bool,
    },
    /// All of the parts hold if `is_all`, and otherwise any of them. There are at least two.
    Joined { parts: Vec<Self>, is_all: bool },
}

/// What is known of `a <= b`.
enum Outcome {
    Always(bool),
    When(Condition),
}

impl Condition {
    /// `a <= b`, with any flag in `a` spelled out.
    pub fn at_most(a: Tree, b: Tree) -> Self {
        match flag_outcome(a, b) {
            Some(Outcome::When(condition)) => condition,
            _ => Self::Test {
                a: a.to_program(),
                b: b.to_program(),
                is_at_most: true,
            },
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Test { a, b, is_at_most } => Self::Test {
                a,
                b,
                is_at_most: !is_at_most,
            },
            Self::Joined { parts, is_all } => Self::Joined {
                parts: parts.into_iter().map(Self::negated).collect(),
                is_all: !is_all,
            },
        }
    }

    /// Both conditions if `is_all`, and otherwise either.
    pub fn join(self, other: Self, is_all: bool) -> Self {
        let parts_of = |condition| match condition {
            Self::Joined {
                parts,
                is_all: kind,
            } if kind == is_all => parts,
            single => vec![single],
        };
        let mut parts = parts_of(self);
        parts.extend(parts_of(other));
        Self::Joined { parts, is_all }
    }

    /// Every primitive in its tests.
    pub fn ops(&self) -> Vec<Op> {
        match self {
            Self::Test { a, b, .. } => a.root().ops().chain(b.root().ops()).collect(),
            Self::Joined { parts, .. } => parts.iter().flat_map(Self::ops).collect(),
        }
    }
}

/// The outcome of `flag <= limit`, if `flag` only chooses among constants and `limit` is one.
fn flag_outcome(flag: Tree, limit: Tree) -> Option<Outcome> {
    let Op::Constant(limit_value) = limit.op() else {
        return None;
    };
    match flag.op() {
        Op::Constant(value) => return Some(Outcome::Always(value <= limit_value)),
        Op::IfLte => {}
        _ => return None,
    }

    let [a, b, then, otherwise] = flag.split();
    let branches = (flag_outcome(then, limit)?, flag_outcome(otherwise, limit)?);
    let test = Condition::at_most(a, b);
    Some(Outcome::When(match branches {
        (Outcome::Always(true), Outcome::Always(false)) => test,
        (Outcome::Always(false), Outcome::Always(true)) => test.negated(),
        (Outcome::Always(true), Outcome::When(rest)) => test.join(rest, false),
        (Outcome::Always(false), Outcome::When(rest)) => test.negated().join(rest, true),
        (Outcome::When(rest), Outcome::Always(true)) => test.negated().join(rest, false),
        (Outcome::When(rest), Outcome::Always(false)) => test.join(rest, true),
        _ => return None,
    }))
}
