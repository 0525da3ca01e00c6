//! Programs by name: files, built-ins, baselines and run folders.

use crate::baselines;
use crate::builtin::{Builtin, PROGRAMS};
use crate::driver::{NamedProgram, Policy};
use crate::error::{Error, Result, suggest};
use crate::experiment::Experiment;
use crate::folder::{BEST_FILE, Folder, Stored};
use evorover_gp::{Individual, Layers, SyntaxError, parse, parse_layers, parse_many, print};
use evorover_maps::read_text;
use std::path::Path;

/// The programs that `name` stands for: a built-in, a baseline or `baselines`, a file, a run folder's champion, or a
/// program's own text. Only `baselines` and a `.txt` file, which is a list, give more than one.
pub fn load_programs(name: &str, experiment: &Experiment) -> Result<Vec<NamedProgram>> {
    let (vocabulary, path) = (
        &experiment.vocabulary,
        &evorover_maps::locate(Path::new(""), name),
    );
    let located = |place: &str, error: SyntaxError| Error::Input(format!("{place}:{error}"));
    let mut layers: Option<Vec<Layers>> = None;
    let mut notes = Vec::new();
    let teams = if let Some(builtin) = Builtin::find(PROGRAMS, name) {
        vec![parse(builtin.text, vocabulary).map_err(|error| located(name, error))?]
    } else if let Some(programs) = baselines::find(name, experiment) {
        return programs;
    } else if path.exists() {
        let path = if path.is_dir() {
            path.join(BEST_FILE)
        } else {
            path.into()
        };
        if let Some(run) = path
            .parent()
            .filter(|folder| path.ends_with(BEST_FILE) && Folder::is_run(folder))
        {
            notes = notes_on_run(run, experiment)?;
        }
        let text = read_text(&path)?;
        let teams = match path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            "layers" => {
                layers = Layers::parse(&text, vocabulary).ok();
                parse_layers(&text, vocabulary).map(|team| vec![team])
            }
            "txt" => parse_many(&text, vocabulary),
            _ => parse(&text, vocabulary).map(|team| vec![team]),
        };
        teams.map_err(|error| match parse_layers(&text, vocabulary) {
            Ok(_) => Error::Input(format!(
                "{} holds layers, so its name must end in .layers",
                path.display()
            )),
            Err(_) => {
                let why: String = notes.iter().map(|note| format!("\n{note}")).collect();
                Error::Input(format!("{}:{error}{why}", path.display()))
            }
        })?
    } else if name.contains('(') || vocabulary.lookup(name.trim()).is_ok() {
        vec![parse(name, vocabulary).map_err(|error| located("the program", error))?]
    } else {
        let known = PROGRAMS
            .iter()
            .map(|program| program.name)
            .chain(baselines::BASELINES.iter().map(|baseline| baseline.name));
        return Err(Error::Input(format!(
            "`{name}` is not a file, a run folder or a built-in program{}",
            suggest(name, known)
        )));
    };
    let (robots, several) = (experiment.settings.team.size, teams.len() > 1);
    if let Some(team) = teams
        .iter()
        .find(|team| team.len() != 1 && team.len() != robots)
    {
        return Err(Error::Input(format!(
            "{name}: this TEAM has {} trees, but `team.size` is {robots}",
            team.len()
        )));
    }
    for (layer, above) in layers.iter().flatten().flat_map(Layers::shadowed) {
        notes.push(format!(
            "{name}: the layer `{layer}` never fires, because `{above}` above it always does"
        ));
    }
    let named = |(i, team)| NamedProgram {
        name: if several {
            format!("{name}#{}", i + 1)
        } else {
            name.into()
        },
        policy: Policy::Trees(team),
        layers: layers.take(),
        notes: std::mem::take(&mut notes),
    };
    Ok(teams.into_iter().enumerate().map(named).collect())
}

/// What to know before using a run's `best.lisp` under `experiment`.
fn notes_on_run(folder: &Path, experiment: &Experiment) -> Result<Vec<String>> {
    let name = folder.display();
    let text = read_text(&folder.join(BEST_FILE));
    let run = match Stored::read(folder) {
        Ok(run) => run,
        Err(cause) => {
            return Ok(vec![format!(
                "{name} is damaged, so {BEST_FILE} may not be its champion: {cause}"
            )]);
        }
    };
    let Ok(text) = text else {
        let state = if run.checkpoint.finished {
            "is damaged"
        } else {
            "has not finished"
        };
        return Err(Error::Input(format!(
            "{name} {state}, and has no {BEST_FILE}; `evorover resume {name}` writes it"
        )));
    };

    let mut notes = run.notes.clone();
    if !run.checkpoint.finished {
        notes.push(format!(
            "{name} has not finished, so this is only its best so far; `evorover resume {name}` goes on"
        ));
    } else if run
        .status()
        .best()
        .map(|best| best.team(&run.experiment))
        .transpose()?
        != parse(&text, &run.experiment.vocabulary).ok()
    {
        notes.push(format!("{BEST_FILE} in {name} was edited or damaged: it is not the champion that the run reports"));
    }
    if !experiment.has_robot_of(&run.experiment) {
        let [bred_for, used_on] =
            [&run.experiment, experiment].map(|experiment| &experiment.settings.robot.model);
        let other = if bred_for == used_on {
            "that robot with other settings"
        } else {
            used_on
        };
        notes.push(format!(
            "{name} was bred for the robot {bred_for}, and is used here on {other}"
        ));
    }
    Ok(notes)
}

/// As [`load_programs`], where there must be exactly one.
pub fn load_program(name: &str, experiment: &Experiment) -> Result<NamedProgram> {
    let mut programs = load_programs(name, experiment)?;
    let count = programs.len();
    programs
        .pop()
        .filter(|_| count == 1)
        .ok_or_else(|| Error::Input(format!("{name} holds {count} programs, and this needs one")))
}

impl Experiment {
    /// The programs that `search.seed_programs` names.
    pub fn seed_programs(&self) -> Result<Vec<Individual>> {
        let mut teams = Vec::new();
        for name in &self.settings.search.seed_programs {
            let fix = "`--set search.seed_programs=baselines` suits any robot";
            let programs = load_programs(name, self)
                .map_err(|error| Error::Input(format!("`search.seed_programs`: {error} ({fix})")));
            for program in programs? {
                match program.policy {
                    Policy::Trees(team) if team.iter().all(|tree| self.limits().allow(tree)) => {
                        teams.push(team)
                    }
                    Policy::Trees(_) if name == baselines::ALL => {}
                    Policy::Trees(team) => {
                        let (size, depth) = team.iter().fold((0, 0), |most, tree| {
                            (tree.size().max(most.0), tree.depth().max(most.1))
                        });
                        let cause = format!(
                            "has {size} nodes and depth {depth}; raise `search.max_size` and `search.max_depth` to hold it"
                        );
                        return Err(Error::Input(format!(
                            "the seed program {} {cause}",
                            program.name
                        )));
                    }
                    Policy::Frontier => {
                        return Err(Error::Input(
                            "`frontier` is native code, so it cannot seed a search".into(),
                        ));
                    }
                }
            }
        }
        Ok(teams)
    }

    /// Those programs as text, which no later change to a file can alter. A baseline keeps its name, since the
    /// settings hold its text, and so another robot gets its own.
    pub(crate) fn seed_texts(&self) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for name in &self.settings.search.seed_programs {
            if baselines::BASELINES
                .iter()
                .any(|baseline| baseline.name == name)
                || name == baselines::ALL
            {
                texts.push(name.clone());
                continue;
            }
            for program in load_programs(name, self)? {
                texts.push(print(program.team()?, &self.vocabulary));
            }
        }
        Ok(texts)
    }

    /// Programs that we printed ourselves.
    pub(crate) fn parse_stored(&self, texts: &[String]) -> Result<Vec<Individual>> {
        texts
            .iter()
            .map(|text| {
                parse(text, &self.vocabulary)
                    .map_err(|error| Error::Input(format!("a stored program: {error}")))
            })
            .collect()
    }
}
