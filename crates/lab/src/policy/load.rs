//! Finds programs by name: built-in programs, baselines, files and run folders.

use super::baselines::{self, BASELINES};
use super::{NamedProgram, Policy};
use crate::config::{Builtin, PROGRAMS};
use crate::error::{Error, Result, suggest};
use crate::experiment::Experiment;
use crate::store::{BEST_FILE, Folder, Stored};
use evorover_gp::{
    Individual, Layers, Vocabulary, is_rules, parse, parse_layers, parse_many, parse_rules,
};
use evorover_maps::read_text;
use std::path::Path;

/// Loads the programs that `name` stands for.
///
/// It is tried as a built-in program, a baseline, a file, a run folder, and last as a program's own
/// text. Only `baselines` and a `.txt` file, which is a list, give more than one program.
pub fn load_programs(name: &str, experiment: &Experiment) -> Result<Vec<NamedProgram>> {
    let vocabulary = &experiment.vocabulary;
    let path = evorover_maps::locate(Path::new(""), name);

    let parsed = if let Some(builtin) = Builtin::find(PROGRAMS, name) {
        Parsed::from_text(builtin.text, name, vocabulary)?
    } else if let Some(programs) = baselines::find(name, experiment) {
        return programs;
    } else if path.is_dir() {
        Parsed::from_file(&path.join(BEST_FILE), experiment)?
    } else if path.exists() {
        Parsed::from_file(&path, experiment)?
    } else if name.contains('(') || is_rules(name) || vocabulary.lookup(name.trim()).is_ok() {
        Parsed::from_text(name, "the program", vocabulary)?
    } else {
        return Err(unknown_program(name));
    };

    let robots = experiment.settings.team.size;
    for trees in parsed.individuals.iter().map(Vec::len) {
        if trees != 1 && trees != robots {
            return Err(Error::Input(format!(
                "{name}: this TEAM has {trees} trees, but `team.size` is {robots}"
            )));
        }
    }
    Ok(parsed.into_named(name))
}

/// The same as [`load_programs`], where `name` must stand for exactly one program.
pub fn load_program(name: &str, experiment: &Experiment) -> Result<NamedProgram> {
    let mut programs = load_programs(name, experiment)?;
    match programs.len() {
        1 => Ok(programs.remove(0)),
        count => Err(Error::Input(format!(
            "{name} holds {count} programs, and this needs one"
        ))),
    }
}

/// Parses a program that evorover printed itself, as into a checkpoint.
pub fn parse_stored(text: &str, experiment: &Experiment) -> Result<Individual> {
    parse(text, &experiment.vocabulary)
        .map_err(|error| Error::Input(format!("a stored program: {error}")))
}

fn unknown_program(name: &str) -> Error {
    let programs = PROGRAMS.iter().map(|program| program.name);
    let baselines = BASELINES.iter().map(|baseline| baseline.name);
    let hint = suggest(name, programs.chain(baselines));
    Error::Input(format!(
        "`{name}` is not a file, a run folder or a built-in program{hint}"
    ))
}

/// The programs of one text or file, before they are named.
struct Parsed {
    individuals: Vec<Individual>,
    layers: Option<Vec<Layers>>,
    notes: Vec<String>,
}

impl Parsed {
    /// Parses one program. A syntax error is reported as being in `place`.
    fn from_text(text: &str, place: &str, vocabulary: &Vocabulary) -> Result<Self> {
        let notation = if is_rules(text) { parse_rules } else { parse };
        let individual =
            notation(text, vocabulary).map_err(|error| Error::Input(format!("{place}:{error}")))?;
        Ok(Self {
            individuals: vec![individual],
            layers: None,
            notes: Vec::new(),
        })
    }

    /// Reads a file in the notation that its extension says.
    fn from_file(path: &Path, experiment: &Experiment) -> Result<Self> {
        let notes = match path.parent() {
            Some(folder) if path.ends_with(BEST_FILE) && Folder::is_run(folder) => {
                notes_on_run(folder, experiment)?
            }
            _ => Vec::new(),
        };

        let text = read_text(path)?;
        let vocabulary = &experiment.vocabulary;
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let mut layers = None;
        let individuals = match extension.to_lowercase().as_str() {
            extension if extension == "rules" || is_rules(&text) => {
                parse_rules(&text, vocabulary).map(|individual| vec![individual])
            }
            "layers" => {
                layers = Layers::parse(&text, vocabulary).ok();
                parse_layers(&text, vocabulary).map(|individual| vec![individual])
            }
            "txt" => parse_many(&text, vocabulary),
            _ => parse(&text, vocabulary).map(|individual| vec![individual]),
        };

        let file = path.display();
        match individuals {
            Ok(individuals) => Ok(Self {
                individuals,
                layers,
                notes,
            }),
            Err(_) if parse_layers(&text, vocabulary).is_ok() => Err(Error::Input(format!(
                "{file} holds layers, so its name must end in .layers"
            ))),
            Err(error) => {
                // The notes may explain the error, as when the run had another robot.
                let notes: String = notes.iter().map(|note| format!("\n{note}")).collect();
                Err(Error::Input(format!("{file}:{error}{notes}")))
            }
        }
    }

    /// Names the programs `name`, or `name#1`, `name#2` and so on. The first takes the notes.
    fn into_named(mut self, name: &str) -> Vec<NamedProgram> {
        for (layer, above) in self.layers.iter().flatten().flat_map(Layers::shadowed) {
            self.notes.push(format!(
                "{name}: the layer `{layer}` never fires, because `{above}` above it always does"
            ));
        }

        let is_list = self.individuals.len() > 1;
        let mut programs = Vec::new();
        for (number, individual) in (1..).zip(self.individuals) {
            programs.push(NamedProgram {
                name: if is_list {
                    format!("{name}#{number}")
                } else {
                    name.into()
                },
                policy: Policy::Trees(individual),
                layers: self.layers.take(),
                notes: std::mem::take(&mut self.notes),
            });
        }
        programs
    }
}

/// What the user should know before using the `best.lisp` of a run under `experiment`.
fn notes_on_run(folder: &Path, experiment: &Experiment) -> Result<Vec<String>> {
    let name = folder.display();
    let best_text = read_text(&folder.join(BEST_FILE));
    let run = match Stored::read(folder) {
        Ok(run) => run,
        Err(cause) => {
            let note =
                format!("{name} is damaged, so {BEST_FILE} may not be its champion: {cause}");
            return Ok(vec![note]);
        }
    };

    let is_finished = run.checkpoint.finished;
    let Ok(best_text) = best_text else {
        let state = if is_finished {
            "is damaged"
        } else {
            "has not finished"
        };
        return Err(Error::Input(format!(
            "{name} {state}, and has no {BEST_FILE}; `evorover resume {name}` writes it"
        )));
    };

    let mut notes = run.notes.clone();
    if !is_finished {
        notes.push(format!(
            "{name} has not finished, so this is only its best so far; \
             `evorover resume {name}` goes on"
        ));
    } else if !is_champion_of(&run, &best_text)? {
        notes.push(format!(
            "{BEST_FILE} in {name} was edited or damaged: \
             it is not the champion that the run reports"
        ));
    }
    notes.extend(note_on_other_robot(&run, experiment));
    Ok(notes)
}

fn is_champion_of(run: &Stored, text: &str) -> Result<bool> {
    let status = run.status();
    let champion = status.best().map(|best| best.team(&run.experiment));
    Ok(champion.transpose()? == parse(text, &run.experiment.vocabulary).ok())
}

fn note_on_other_robot(run: &Stored, experiment: &Experiment) -> Option<String> {
    if experiment.has_robot_of(&run.experiment) {
        return None;
    }

    let bred_for = &run.experiment.settings.robot.model;
    let used_on = match &experiment.settings.robot.model {
        model if model == bred_for => "that robot with other settings",
        model => model,
    };
    Some(format!(
        "{} was bred for the robot {bred_for}, and is used here on {used_on}",
        run.path.display()
    ))
}
