//! Program trees, stored flat in prefix order.

use super::Op;

/// The most nodes in one tree.
pub const MAX_SIZE: usize = 65_535;

/// The greatest depth of a tree, where a lone leaf has depth 1. This limit is what makes it safe
/// to recurse over programs.
pub const MAX_DEPTH: usize = 1000;

/// A controller for a team: one tree that every robot runs, or one tree for each robot.
pub type Individual = Vec<Program>;

/// The number of nodes in all of an individual's trees.
pub fn node_count(individual: &[Program]) -> usize {
    individual.iter().map(Program::size).sum()
}

/// One node of a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// The primitive at this node.
    pub op: Op,
    /// The number of nodes in the subtree that starts here.
    pub len: u32,
}

/// One tree, stored in prefix order so that every subtree is a slice.
///
/// A node is identified by its position in that order. `(IFLTE S0 1 (PROGN2 TL TL) MF)` is:
///
/// ```text
/// position  0      1   2  3       4   5   6
/// op        IFLTE  S0  1  PROGN2  TL  TL  MF
/// len       7      1   1  3       1   1   1
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    nodes: Vec<Node>,
}

impl Program {
    /// The tree of one terminal.
    pub fn leaf(op: Op) -> Self {
        Self::call(op, &[])
    }

    /// `op` applied to `args`, which must be as many as its arity.
    pub fn call(op: Op, args: &[Tree]) -> Self {
        assert_eq!(op.arity(), args.len());
        let size = 1 + args.iter().map(|arg| arg.size()).sum::<usize>();
        let len = size as u32;

        let mut nodes = Vec::with_capacity(size);
        nodes.push(Node { op, len });
        for arg in args {
            nodes.extend_from_slice(arg.nodes);
        }
        Self { nodes }
    }

    /// The tree that stores `value` in `register`.
    pub(crate) fn set(register: u8, value: &Self) -> Self {
        Self::call(Op::Set(register), &[value.root()])
    }

    /// The tree whose primitives in prefix order are `ops`. They must make exactly one tree.
    pub(crate) fn from_prefix(ops: &[Op]) -> Self {
        let mut nodes: Vec<Node> = ops.iter().map(|&op| Node { op, len: 1 }).collect();

        // Going backwards, the lengths of a node's arguments are known before its own is needed.
        for position in (0..nodes.len()).rev() {
            let mut end = position + 1;
            for _ in 0..nodes[position].op.arity() {
                end += nodes[end].len as usize;
            }
            nodes[position].len = (end - position) as u32;
        }

        assert_eq!(nodes[0].len as usize, nodes.len());
        Self { nodes }
    }

    /// Every node, in prefix order.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// The number of nodes on the longest path from the root to a leaf.
    pub fn depth(&self) -> usize {
        self.root().depth()
    }

    /// The whole tree, borrowed.
    pub fn root(&self) -> Tree<'_> {
        Tree { nodes: &self.nodes }
    }

    /// The subtree that starts at `position`.
    pub fn subtree(&self, position: usize) -> Tree<'_> {
        let end = position + self.nodes[position].len as usize;
        let nodes = &self.nodes[position..end];
        Tree { nodes }
    }

    /// The positions of the arguments of the node at `position`.
    pub fn args(&self, position: usize) -> impl Iterator<Item = usize> {
        let arity = self.nodes[position].op.arity();
        let next_arg = |&arg: &usize| self.nodes.get(arg).map(|node| arg + node.len as usize);
        std::iter::successors(Some(position + 1), next_arg).take(arity)
    }

    /// The positions of the nodes above `position`, from the root down.
    pub fn ancestors(&self, position: usize) -> impl Iterator<Item = usize> {
        // The argument that contains `position` is the last one that starts at or before it.
        let descend = move |&node: &usize| {
            let args = self.args(node);
            args.take_while(|&arg| arg <= position).last()
        };
        std::iter::successors(Some(0), descend).take_while(move |&node| node != position)
    }

    /// Whether the node at `position` is part of a `STEER`'s score.
    pub fn is_in_score(&self, position: usize) -> bool {
        self.ancestors(position)
            .any(|above| self.nodes[above].op == Op::Steer)
    }

    /// Whether no score has an effect, and every direction terminal is in a score.
    pub fn is_well_formed(&self) -> bool {
        let mut end_of_score = 0;
        self.nodes.iter().enumerate().all(|(position, node)| {
            let is_allowed = node.op.is_allowed(position < end_of_score);
            if node.op == Op::Steer {
                end_of_score = position + node.len as usize;
            }
            is_allowed
        })
    }

    /// A copy with `graft` in place of the subtree at `position`.
    pub fn replace(&self, position: usize, graft: Tree) -> Self {
        let removed = self.nodes[position].len;
        let before = &self.nodes[..position];
        let after = &self.nodes[position + removed as usize..];

        let mut nodes = [before, graft.nodes, after].concat();
        for ancestor in self.ancestors(position) {
            nodes[ancestor].len = nodes[ancestor].len - removed + graft.size() as u32;
        }
        Self { nodes }
    }

    /// A copy with `op` at `position`, in place of a primitive of the same arity.
    pub fn with_op(&self, position: usize, op: Op) -> Self {
        assert_eq!(op.arity(), self.nodes[position].op.arity());
        let mut copy = self.clone();
        copy.nodes[position].op = op;
        copy
    }

    /// A copy with every primitive passed through `change`, which must keep its arity.
    pub(crate) fn map_ops(&self, change: impl Fn(Op) -> Op) -> Self {
        let ops: Vec<Op> = self.root().ops().map(change).collect();
        Self::from_prefix(&ops)
    }
}

/// A borrowed subtree of a [`Program`]. Two are equal if they have the same primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tree<'a> {
    nodes: &'a [Node],
}

impl<'a> Tree<'a> {
    /// The primitive at the root.
    pub fn op(self) -> Op {
        self.nodes[0].op
    }

    /// The number of nodes.
    pub fn size(self) -> usize {
        self.nodes.len()
    }

    /// The number of nodes on the longest path from the root to a leaf.
    pub fn depth(self) -> usize {
        1 + self.args().map(Tree::depth).max().unwrap_or(0)
    }

    /// Every primitive, in prefix order.
    pub fn ops(self) -> impl Iterator<Item = Op> + 'a {
        self.nodes.iter().map(|node| node.op)
    }

    /// The root's arguments, in order.
    pub fn args(self) -> impl Iterator<Item = Tree<'a>> {
        let mut rest = &self.nodes[1..];
        std::iter::from_fn(move || {
            let (nodes, later) = rest.split_at(rest.first()?.len as usize);
            rest = later;
            Some(Tree { nodes })
        })
    }

    /// The root's first `N` arguments. It must have that many.
    pub fn split<const N: usize>(self) -> [Tree<'a>; N] {
        let mut args = self.args();
        std::array::from_fn(|_| args.next().expect("N is within the arity"))
    }

    /// Whether any node acts or writes memory.
    pub fn has_effect(self) -> bool {
        self.ops().any(Op::has_effect)
    }

    /// An owned copy.
    pub fn to_program(self) -> Program {
        let nodes = self.nodes.to_vec();
        Program { nodes }
    }
}
