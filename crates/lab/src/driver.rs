//! What drives the robots.

use crate::error::{Error, Result};
use evorover_gp::{Individual, Layers, node_count};

/// What decides the robots' moves.
#[derive(Clone, Debug, PartialEq)]
pub enum Policy {
    Trees(Individual),
    /// The native planner.
    Frontier,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedProgram {
    pub name: String,
    pub policy: Policy,
    /// Its source, if it was written as layers.
    pub layers: Option<Vec<Layers>>,
    /// What the user should know about it, such as that its run has not finished.
    pub notes: Vec<String>,
}

impl NamedProgram {
    pub fn new(name: impl Into<String>, team: Individual) -> Self {
        Self {
            name: name.into(),
            policy: Policy::Trees(team),
            layers: None,
            notes: Vec::new(),
        }
    }

    /// Its nodes; native code has none.
    pub fn size(&self) -> usize {
        self.team().map_or(0, |team| node_count(team))
    }

    pub fn team(&self) -> Result<&Individual> {
        match &self.policy {
            Policy::Trees(team) => Ok(team),
            Policy::Frontier => Err(Error::Input(
                "`frontier` is not a program: it is native code that plans on a shared map from the true pose, which no robot's sensors give".into(),
            )),
        }
    }
}
