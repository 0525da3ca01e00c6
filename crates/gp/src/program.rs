//! Program trees, stored flat.

use crate::op::Op;

/// The most nodes in one tree.
pub const MAX_SIZE: usize = 65_535;
/// The deepest tree; a lone leaf has depth 1. This bound is what makes recursion over programs safe.
pub const MAX_DEPTH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    /// The number of nodes in the subtree that starts here.
    pub len: u32,
}

/// One tree in prefix order, so that a subtree is a slice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    nodes: Vec<Node>,
}

/// A controller for a team: one tree that every robot runs, or one tree for each robot.
pub type Individual = Vec<Program>;

/// The number of nodes in all of a team's trees.
pub fn node_count(team: &[Program]) -> usize {
    team.iter().map(Program::size).sum()
}

/// A borrowed subtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tree<'a>(&'a [Node]);

impl<'a> Tree<'a> {
    pub fn op(self) -> Op {
        self.0[0].op
    }

    pub fn size(self) -> usize {
        self.0.len()
    }

    pub fn ops(self) -> impl Iterator<Item = Op> + 'a {
        self.0.iter().map(|node| node.op)
    }

    pub fn args(self) -> impl Iterator<Item = Tree<'a>> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || {
            let arg;
            (arg, rest) = rest.split_at(rest.first()?.len as usize);
            Some(Tree(arg))
        })
    }

    /// The first `N` arguments.
    pub fn split<const N: usize>(self) -> [Tree<'a>; N] {
        let mut args = self.args();
        std::array::from_fn(|_| args.next().expect("N is within the arity"))
    }

    pub fn has_effect(self) -> bool {
        self.ops().any(Op::has_effect)
    }

    pub fn depth(self) -> usize {
        1 + self.args().map(Tree::depth).max().unwrap_or(0)
    }

    pub fn to_program(self) -> Program {
        Program {
            nodes: self.0.to_vec(),
        }
    }
}

impl Program {
    pub fn leaf(op: Op) -> Self {
        Self::call(op, &[])
    }

    /// `op` applied to `args`, which must be as many as its arity.
    pub fn call(op: Op, args: &[Tree]) -> Self {
        assert_eq!(op.arity(), args.len());
        let len = 1 + args.iter().map(|arg| arg.size()).sum::<usize>();
        let mut nodes = Vec::with_capacity(len);
        nodes.push(Node {
            op,
            len: len as u32,
        });
        args.iter().for_each(|arg| nodes.extend_from_slice(arg.0));
        Self { nodes }
    }

    /// The tree that `ops` spell in prefix order. They must spell exactly one.
    pub(crate) fn from_prefix(ops: &[Op]) -> Self {
        let mut nodes: Vec<Node> = ops.iter().map(|&op| Node { op, len: 1 }).collect();
        for at in (0..nodes.len()).rev() {
            let end =
                (0..nodes[at].op.arity()).fold(at + 1, |arg, _| arg + nodes[arg].len as usize);
            nodes[at].len = (end - at) as u32;
        }
        assert_eq!(nodes[0].len as usize, nodes.len());
        Self { nodes }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn depth(&self) -> usize {
        self.root().depth()
    }

    pub fn root(&self) -> Tree<'_> {
        Tree(&self.nodes)
    }

    pub fn subtree(&self, at: usize) -> Tree<'_> {
        Tree(&self.nodes[at..at + self.nodes[at].len as usize])
    }

    /// The positions of the arguments of the node at `at`.
    pub fn args(&self, at: usize) -> impl Iterator<Item = usize> {
        let after = |&arg: &usize| self.nodes.get(arg).map(|node| arg + node.len as usize);
        std::iter::successors(Some(at + 1), after).take(self.nodes[at].op.arity())
    }

    /// The positions of the nodes above `at`, from the root down.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        let toward = move |&node: &usize| self.args(node).take_while(|&arg| arg <= at).last();
        std::iter::successors(Some(0), toward).take_while(move |&node| node != at)
    }

    /// A copy with `graft` in place of the subtree at `at`.
    pub fn replace(&self, at: usize, graft: Tree) -> Self {
        let old = self.nodes[at].len as usize;
        let mut nodes = [&self.nodes[..at], graft.0, &self.nodes[at + old..]].concat();
        for ancestor in self.ancestors(at) {
            nodes[ancestor].len = nodes[ancestor].len - old as u32 + graft.size() as u32;
        }
        Self { nodes }
    }

    /// A copy with another primitive of the same arity at `at`.
    pub fn with_op(&self, at: usize, op: Op) -> Self {
        assert_eq!(op.arity(), self.nodes[at].op.arity());
        let mut copy = self.clone();
        copy.nodes[at].op = op;
        copy
    }
}
