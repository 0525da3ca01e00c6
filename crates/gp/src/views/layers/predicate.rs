//! The conditions under which layers fire, and how they are written as trees.
//!
//! Trees have no `and` or `or`. Nesting one `IFLTE` in another would serve, but it would copy a
//! whole branch for each test. So several tests are combined into one *flag*: an expression that is
//! 0 if they pass and 1 if they fail. One test, `flag <= 0`, then chooses the branch.
//!
//! ```text
//! a <= b and c <= d    (IFLTE a b (IFLTE c d 0 1) 1) <= 0
//! a <= b or c <= d     (IFLTE a b 0 (IFLTE c d 0 1)) <= 0
//! ```

use super::number;
use crate::tree::{Op, Program};

/// The value of a flag whose tests pass.
const PASS: usize = 0;

/// The value of a flag whose tests fail.
const FAIL: usize = 1;

/// How the two sides of a [`Test`] must compare for it to pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Relation {
    /// `a <= b`
    AtMost,
    /// `a > b`
    Greater,
}

/// A comparison of two trees that have no effect.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Test {
    pub a: Program,
    pub relation: Relation,
    pub b: Program,
}

impl Test {
    /// The tree that runs `passed` if this test passes, and `failed` if not.
    pub fn choose(&self, passed: &Program, failed: &Program) -> Program {
        let [then, otherwise] = match self.relation {
            Relation::AtMost => [passed, failed],
            Relation::Greater => [failed, passed],
        };
        let args = [&self.a, &self.b, then, otherwise].map(Program::root);
        Program::call(Op::IfLte, &args)
    }

    /// One test that passes if all of `tests` do.
    fn all(tests: &[Self]) -> Self {
        if let [only] = tests {
            return only.clone();
        }

        let mut flag = number(PASS);
        for test in tests.iter().rev() {
            flag = test.choose(&flag, &number(FAIL));
        }
        Self::of_flag(flag)
    }

    /// One test that passes if any of `tests` does.
    fn any(tests: &[Self]) -> Self {
        if let [only] = tests {
            return only.clone();
        }

        let mut flag = number(FAIL);
        for test in tests.iter().rev() {
            flag = test.choose(&number(PASS), &flag);
        }
        Self::of_flag(flag)
    }

    fn of_flag(flag: Program) -> Self {
        Self {
            a: flag,
            relation: Relation::AtMost,
            b: number(PASS),
        }
    }

    /// The tests that [`all`](Self::all) made this one from, or just this one if it did not. This
    /// gives an `and` back when layers are derived from a tree that was assembled from layers.
    pub fn into_conjuncts(self) -> Vec<Self> {
        // Read the left side as if it were a flag, then check the guess by building it again.
        let mut conjuncts = Vec::new();
        let mut flag = self.a.root();
        while flag.op() == Op::IfLte {
            let [a, b, then, otherwise] = flag.split();
            let (relation, rest) = if otherwise == number(FAIL).root() {
                (Relation::AtMost, then)
            } else {
                (Relation::Greater, otherwise)
            };
            conjuncts.push(Self {
                a: a.to_program(),
                relation,
                b: b.to_program(),
            });
            flag = rest;
        }

        if conjuncts.len() > 1 && Self::all(&conjuncts) == self {
            conjuncts
        } else {
            vec![self]
        }
    }
}

/// Tests joined by `and` and `or`, in disjunctive normal form.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Predicate {
    /// The predicate holds if all the tests in any one of these lists pass.
    pub alternatives: Vec<Vec<Test>>,
}

impl Predicate {
    /// The predicate that holds if all of `tests` pass. With none, it always holds.
    pub fn all(tests: Vec<Test>) -> Self {
        let alternatives = vec![tests];
        Self { alternatives }
    }

    /// Whether it holds without any test.
    pub fn is_always(&self) -> bool {
        self.alternatives.iter().any(Vec::is_empty)
    }

    /// Every test in it.
    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.alternatives.iter().flatten()
    }

    /// The tree that runs `passed` if the predicate holds, and `failed` if not.
    pub fn choose(&self, passed: Program, failed: &Program) -> Program {
        if self.is_always() {
            return passed;
        }

        let alternatives = self.alternatives.iter();
        let alternatives: Vec<Test> = alternatives.map(|tests| Test::all(tests)).collect();
        Test::any(&alternatives).choose(&passed, failed)
    }
}
