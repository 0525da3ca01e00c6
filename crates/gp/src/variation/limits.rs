//! How large a search lets its trees grow.

use crate::tree::Program;

/// Limits on the trees that a search makes.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The greatest depth, where a lone leaf has depth 1.
    pub depth: usize,
    /// The most nodes.
    pub size: usize,
}

impl Limits {
    /// Whether `program` is within both limits, and is well formed.
    pub fn allow(self, program: &Program) -> bool {
        program.size() <= self.size && program.depth() <= self.depth && program.is_well_formed()
    }
}
