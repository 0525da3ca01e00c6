//! The genetic-programming search.
//!
//! Each [`Evolution::step`] does one generation:
//!
//! 1. `race` scores the population on fresh training cases, and ranks it.
//! 2. The winner is scored again on validation cases, and goes into the [`SearchHistory`].
//! 3. `breed` makes the next population.
//!
//! [`Evolution::finish`] then chooses one of those winners, prunes it, and scores it beside the
//! baselines on test cases, which nothing before has seen. The result is the [`Champion`].

mod breed;
mod budget;
mod champion;
mod evolution;
mod finish;
mod first_generation;
mod generation;
mod history;
mod prune;
mod race;
mod scorer;
#[cfg(test)]
mod scripted;

pub(crate) use budget::Budget;
pub use champion::{Champion, Tested};
pub use evolution::Evolution;
pub(crate) use first_generation::first_generation;
pub use generation::Generation;
pub use history::{ScoredProgram, SearchHistory, Work};
pub(crate) use prune::PRUNING_FACTOR;
