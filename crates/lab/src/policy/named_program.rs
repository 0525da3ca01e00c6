//! A policy, and the name and notes that it is shown with.

use super::Planner;
use crate::error::{Error, Result};
use evorover_gp::{Individual, Layers, node_count};

/// What decides the robots' moves.
#[derive(Clone, Debug, PartialEq)]
pub enum Policy {
    /// A program: one tree that all the robots run, or a tree for each.
    Trees(Individual),
    /// A reference planner, which is native code.
    Planner(Planner),
}

/// A policy as the user named it.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedProgram {
    /// What results call it.
    pub name: String,
    pub policy: Policy,
    /// The source of each tree, if it was written as subsumption layers.
    pub layers: Option<Vec<Layers>>,
    /// What the user should know about it, such as that its run has not finished.
    pub notes: Vec<String>,
}

impl NamedProgram {
    /// A program with no layers and no notes.
    pub fn new(name: impl Into<String>, team: Individual) -> Self {
        Self {
            name: name.into(),
            policy: Policy::Trees(team),
            layers: None,
            notes: Vec::new(),
        }
    }

    /// The number of nodes in its trees. Native code has none.
    pub fn size(&self) -> usize {
        self.team().map_or(0, |team| node_count(team))
    }

    /// Its trees, or an error for the user if it is native code.
    pub fn team(&self) -> Result<&Individual> {
        match &self.policy {
            Policy::Trees(team) => Ok(team),
            Policy::Planner(planner) => Err(Error::Input(format!(
                "`{}` is not a program: it is native code that plans on a shared map \
                 from the true pose, which no robot's sensors give",
                planner.name()
            ))),
        }
    }
}
