//! What a run shows of itself, as it goes and once it is stored.

use crate::error::Result;
use crate::experiment::Experiment;
use crate::folder::{Checkpoint, Folder, Stored};
use crate::search::{Champion, ScoredProgram, SearchHistory};
use serde_json::{Value, json};
use std::path::Path;

/// A run as it stands.
#[derive(Clone, Copy)]
pub struct Status<'a> {
    pub path: Option<&'a Path>,
    /// The folder, while this process holds it and may write to it.
    pub folder: Option<&'a Folder>,
    pub experiment: &'a Experiment,
    pub findings: &'a SearchHistory,
    /// `None` until the run has finished.
    pub champion: Option<&'a Champion>,
    pub seconds: f64,
    /// How much of the run is done, from 0 to 1.
    pub progress: f64,
}

/// Is told how runs go. Those of a study call it from several threads.
pub trait Observer: Sync {
    /// After each generation. `false` makes the run finish now.
    fn generation(&self, _status: &Status) -> Result<bool> {
        Ok(true)
    }

    /// Whether [`Self::generation`] may say to finish, and so must be told of every one, even on a cluster.
    fn may_stop(&self) -> bool {
        false
    }

    /// Once the champion is known, and before the folder says so.
    fn finished(&self, _status: &Status) -> Result<()> {
        Ok(())
    }

    /// In place of all the above, for a run that had finished before.
    fn skipped(&self) {}

    fn note(&self, _message: &str) {}
}

impl Observer for () {}

impl Stored {
    pub fn status(&self) -> Status<'_> {
        let Checkpoint {
            findings,
            champion,
            seconds,
            finished,
            ..
        } = &self.checkpoint;
        let path = Some(self.path.as_path()).filter(|path| !path.as_os_str().is_empty());
        Status {
            path,
            folder: None,
            experiment: &self.experiment,
            findings,
            champion: champion.as_ref().filter(|_| *finished),
            seconds: *seconds,
            progress: 1.0,
        }
    }
}

impl Status<'_> {
    /// The champion, or the best so far.
    pub fn best(&self) -> Option<&ScoredProgram> {
        self.champion
            .map(|champion| &champion.best)
            .or(self.findings.leader())
    }

    /// Where the best's score is from, in words.
    pub fn measured_on(&self) -> &'static str {
        match (self.experiment.settings.search.validation, self.champion) {
            (0, _) => "in training",
            (_, None) => "in validation",
            (_, Some(_)) => self.experiment.novelty().phrase(),
        }
    }

    pub fn is_seeded(&self) -> bool {
        !self.experiment.settings.search.seed_programs.is_empty()
    }

    pub fn json(&self) -> Value {
        let (work, generations) = (
            self.champion
                .map_or(self.findings.work, |champion| champion.work),
            self.findings.history.len(),
        );
        let best = self.best().map(|best| json!({"program": best.program, "size": best.size, "score": best.score, "generation": best.generation, "collisions": best.collisions, "crashes": best.crashes}));
        let tested = self
            .champion
            .map(|champion| champion.table(self.experiment).json());
        json!({
            "seed": self.experiment.settings.seed,
            "generations": generations,
            "evaluations": generations * self.experiment.settings.search.population,
            "episodes": work.episodes,
            "robot_steps": work.robot_steps,
            "seconds": self.seconds,
            "solved": self.findings.solved_at.is_some(),
            "seeded": self.is_seeded(),
            "best": best,
            "test": tested,
            "sizes": self.champion.map_or(&self.findings.front, |champion| &champion.front),
            "folder": self.path.map(Path::to_string_lossy),
        })
    }
}
