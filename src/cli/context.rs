//! What every command is given: the global options, and what depends on them.

use super::messages::{NotePrinter, print_notes};
use crate::Workshop;
use evorover_lab::{Cluster, Experiment, NamedProgram, Result, load_program, load_programs};
use serde::Serialize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

/// The global options of one command line.
pub struct Context {
    json: bool,
    threads: Option<usize>,
    cluster: Option<Cluster>,
    /// Made on first use, so that Ctrl-C simply ends a command that has nothing to save.
    stop: OnceLock<Arc<AtomicBool>>,
}

impl Context {
    pub fn new(json: bool, threads: Option<usize>, cluster: Option<Cluster>) -> Self {
        Self {
            json,
            threads,
            cluster,
            stop: OnceLock::new(),
        }
    }

    /// A workshop on the chosen threads or cluster, which prints its notes.
    pub fn workshop(&self) -> Workshop<'_> {
        Workshop {
            threads: self.threads,
            cluster: self.cluster.as_ref(),
            observer: &NotePrinter,
            ..Workshop::default()
        }
    }

    /// The same, but from now on Ctrl-C and SIGTERM stop its work cleanly and do not kill it.
    pub fn interruptible_workshop(&self) -> Workshop<'_> {
        Workshop {
            stop: self.stop.get_or_init(flag_set_by_signals).clone(),
            ..self.workshop()
        }
    }

    /// A command's output, as JSON or as text. Only the one that was asked for is made.
    pub fn answer<J: Serialize>(
        &self,
        json: impl FnOnce() -> J,
        text: impl FnOnce() -> String,
    ) -> String {
        if self.json {
            serde_json::to_string(&json()).expect("an answer is plain data") + "\n"
        } else {
            text()
        }
    }

    /// Loads all the programs that some names stand for, and prints the notes on them.
    pub fn load_programs(
        &self,
        names: &[String],
        experiment: &Experiment,
    ) -> Result<Vec<NamedProgram>> {
        // Loading a baseline may tune it, which is work for the threads.
        let programs = self.workshop().install(|_| {
            let mut programs = Vec::new();
            for name in names {
                programs.extend(load_programs(name, experiment)?);
            }
            Ok(programs)
        })?;
        print_notes(programs.iter().flat_map(|program| &program.notes));
        Ok(programs)
    }

    /// Loads one program, and prints the notes on it.
    pub fn load_program(&self, name: &str, experiment: &Experiment) -> Result<NamedProgram> {
        let program = self
            .workshop()
            .install(|_| load_program(name, experiment))?;
        print_notes(&program.notes);
        Ok(program)
    }
}

fn flag_set_by_signals() -> Arc<AtomicBool> {
    let flag = Arc::<AtomicBool>::default();
    let handlers_flag = flag.clone();
    // If no handler can be set, a signal kills the process, and a run resumes from its checkpoint.
    let _ = ctrlc::set_handler(move || handlers_flag.store(true, Ordering::Relaxed));
    flag
}
