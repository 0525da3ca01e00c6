//! What drives the robots.

use crate::error::{Error, Result};
use evorover_gp::{Layers, Team, team_size};

/// What decides the robots' moves.
#[derive(Clone, Debug, PartialEq)]
pub enum Driver {
    Trees(Team),
    /// The native planner.
    Frontier,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedProgram {
    pub name: String,
    pub driver: Driver,
    /// Its source, if it was written as layers.
    pub layers: Option<Vec<Layers>>,
    /// What the user should know about it, such as that its run has not finished.
    pub notes: Vec<String>,
}

impl NamedProgram {
    pub fn new(name: impl Into<String>, team: Team) -> Self {
        Self { name: name.into(), driver: Driver::Trees(team), layers: None, notes: Vec::new() }
    }

    /// Its nodes; native code has none.
    pub fn size(&self) -> usize {
        self.team().map_or(0, |team| team_size(team))
    }

    pub fn team(&self) -> Result<&Team> {
        match &self.driver {
            Driver::Trees(team) => Ok(team),
            Driver::Frontier => Err(Error::Input(
                "`frontier` is not a program: it is native code that plans on a shared map from the true pose, which no robot's sensors give".into(),
            )),
        }
    }
}
