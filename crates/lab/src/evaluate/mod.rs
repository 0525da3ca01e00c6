//! Running episodes, and measuring them.
//!
//! An [`Evaluator`] takes programs and cases, and gives the [`Measures`] of each episode. A search
//! asks no more than that, so it gives the same results on local [`Threads`] as on a [`Cluster`].
//!
//! An [`Assessment`] scores given programs side by side for the `eval` command, and a [`Trace`]
//! records one episode step by step.

mod assessment;
mod cluster;
mod evaluator;
mod measures;
mod threads;
mod trace;

pub use assessment::{Assessment, ProgramSummary};
pub use cluster::{BySeed, Carrier, Cluster, Worker};
pub use evaluator::Evaluator;
pub use measures::{EpisodeResult, Measures};
pub use threads::Threads;
pub use trace::{Detail, Moment, Trace};
