//! What a run shows of itself, both while it goes on and once it is stored.

use super::Folder;
use crate::error::Result;
use crate::experiment::Experiment;
use crate::search::{Champion, ScoredProgram, SearchHistory, Work};
use serde_json::{Value, json};
use std::path::Path;

/// Is told how runs go, so that it can show progress. A study calls it from several threads.
///
/// The observer `()` ignores everything.
pub trait Observer: Sync {
    /// Called after each generation. Returning `false` makes the run finish now.
    fn generation(&self, _status: &Status) -> Result<bool> {
        Ok(true)
    }

    /// Whether [`Self::generation`] may return `false`. If so, it is called for every generation,
    /// even on a cluster that could do several at a time.
    fn may_stop(&self) -> bool {
        false
    }

    /// Called once the champion is known, and before the folder records the run as finished.
    fn finished(&self, _status: &Status) -> Result<()> {
        Ok(())
    }

    /// Called in place of all the above, for a run that had already finished.
    fn skipped(&self) {}

    /// Called with something that the user should know.
    fn note(&self, _message: &str) {}
}

impl Observer for () {}

/// A view of a run as it stands.
#[derive(Clone, Copy)]
pub struct Status<'a> {
    /// Where the run is kept. It is `None` for a run in memory.
    pub path: Option<&'a Path>,
    /// The folder, while this process holds its lock and may write to it.
    pub folder: Option<&'a Folder>,
    pub experiment: &'a Experiment,
    pub findings: &'a SearchHistory,
    /// `None` until the run has finished.
    pub champion: Option<&'a Champion>,
    /// The time that the run has taken.
    pub seconds: f64,
    /// How much of the run is done, from 0 to 1.
    pub progress: f64,
}

impl Status<'_> {
    /// The champion, or else the best program so far.
    pub fn best(&self) -> Option<&ScoredProgram> {
        match self.champion {
            Some(champion) => Some(&champion.best),
            None => self.findings.leader(),
        }
    }

    /// Says where the score of [`Self::best`] was measured, as the end of a sentence.
    pub fn measured_on(&self) -> &'static str {
        if self.experiment.settings.search.validation == 0 {
            "in training"
        } else if self.champion.is_none() {
            "in validation"
        } else {
            self.experiment.novelty().phrase()
        }
    }

    /// Whether the search started from seed programs, and not only from random ones.
    pub fn is_seeded(&self) -> bool {
        !self.experiment.settings.search.seed_programs.is_empty()
    }

    /// Whether a generation's champion has reached `search.stop_at`.
    pub(crate) fn is_solved(&self) -> bool {
        self.findings.solved_at.is_some()
    }

    /// The generations that have been scored.
    pub(crate) fn generations(&self) -> usize {
        self.findings.history.len()
    }

    /// The individuals that have been scored.
    pub(crate) fn evaluations(&self) -> usize {
        self.generations() * self.experiment.settings.search.population
    }

    /// The work so far, with that of the ending if the run has finished.
    pub(crate) fn work(&self) -> Work {
        self.champion
            .map_or(self.findings.work, |champion| champion.work)
    }

    /// The run as `--json` prints it.
    pub fn json(&self) -> Value {
        let best = self.best().map(|best| {
            json!({
                "program": best.program,
                "size": best.size,
                "score": best.score,
                "generation": best.generation,
                "collisions": best.collisions,
                "crashes": best.crashes,
            })
        });
        let test = self
            .champion
            .map(|champion| champion.table(self.experiment).json());
        let front = self
            .champion
            .map_or(&self.findings.front, |champion| &champion.front);
        json!({
            "seed": self.experiment.settings.seed,
            "generations": self.generations(),
            "evaluations": self.evaluations(),
            "episodes": self.work().episodes,
            "robot_steps": self.work().robot_steps,
            "seconds": self.seconds,
            "solved": self.is_solved(),
            "seeded": self.is_seeded(),
            "best": best,
            "test": test,
            "sizes": front,
            "folder": self.path.map(Path::to_string_lossy),
        })
    }
}
