//! A loaded experiment, and what can be done with programs under it.

use crate::bridge::{Bridge, raise, warn};
use evorover::export::{Export, TEST_STEPS};
use evorover::gp::{print, simplify};
use evorover::lab::{
    self, Assessment, Cases, NamedProgram, Origin, Request, Source, Threads, View, load_program,
    load_programs,
};
use evorover::maps::{Cell, CellGrid};
use evorover::report::{Page, sections};
use evorover::{Workshop, sim};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::path::PathBuf;
use std::sync::Arc;

/// What each episode's row of measures holds.
pub const COLUMNS: [&str; 6] = [
    "scores",
    "mean_scores",
    "last_gain",
    "collisions",
    "crashes",
    "robot_steps",
];

/// Rows of [`COLUMNS`] as native doubles, for `numpy.frombuffer`.
pub fn doubles(py: Python, rows: impl Iterator<Item = [f64; 6]>) -> Bound<PyByteArray> {
    PyByteArray::new(
        py,
        &rows
            .flatten()
            .flat_map(f64::to_ne_bytes)
            .collect::<Vec<u8>>(),
    )
}

#[pyclass(frozen, module = "evorover._native")]
pub struct Experiment(pub lab::Experiment, Arc<Cases>);

impl From<lab::Experiment> for Experiment {
    fn from(experiment: lab::Experiment) -> Self {
        Self(experiment, Arc::new(Cases::keeping_evaluations()))
    }
}

impl Experiment {
    fn program(&self, text: &str) -> PyResult<NamedProgram> {
        let program = load_program(text, &self.0).map_err(raise)?;
        Python::attach(|py| warn(py, &program.notes))?;
        Ok(if text.contains('(') {
            NamedProgram {
                name: "the program".into(),
                ..program
            }
        } else {
            program
        })
    }

    fn first_case(&self) -> lab::Result<lab::CaseId> {
        Ok(self.0.evaluation_cases(Some(1))?[0])
    }
}

#[pymethods]
impl Experiment {
    #[staticmethod]
    fn load(
        name: String,
        set: Vec<String>,
        robot: Option<String>,
        maps: Vec<PathBuf>,
        resolution: Option<f64>,
        start: Option<[f64; 2]>,
    ) -> PyResult<Self> {
        lab::Experiment::load(&Request {
            name,
            set,
            robot,
            maps,
            resolution,
            start,
            seed: None,
        })
        .map(Self::from)
        .map_err(raise)
    }

    #[staticmethod]
    fn unpack(text: &str) -> PyResult<Self> {
        lab::Experiment::unpack(text).map(Self::from).map_err(raise)
    }

    fn pack(&self) -> PyResult<String> {
        self.0.pack().map_err(raise)
    }

    fn with_seed(&self, seed: i64) -> PyResult<Self> {
        let seed = u64::try_from(seed)
            .map_err(|_| raise(lab::Error::Input("the seed cannot be negative".into())))?;
        Ok(Self(self.0.with_seed(seed), self.1.clone()))
    }

    /// `blocked` has a byte for each cell, row by row from the top.
    fn on_grid(
        &self,
        blocked: &[u8],
        cols: usize,
        resolution: f64,
        start: Option<[f64; 2]>,
    ) -> PyResult<Self> {
        let grid = CellGrid {
            cols,
            cells: blocked
                .iter()
                .map(|&cell| {
                    if cell == 0 {
                        Cell::Free
                    } else {
                        Cell::Occupied
                    }
                })
                .collect(),
        };
        let map = grid
            .into_map(
                resolution,
                sim::Frame::default(),
                start.map(Into::into),
                true,
            )
            .map_err(|cause| raise(lab::Error::Input(cause)))?;
        let source = Source::new("grid".into(), Origin::Map(map.plan), map.notes);
        self.0
            .on_worlds(vec![source])
            .map(Self::from)
            .map_err(raise)
    }

    fn worlds(&self) -> Vec<String> {
        self.0
            .sources
            .iter()
            .map(|source| source.name.clone())
            .collect()
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    /// The measures, and the count of programs that they are for.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        programs: Vec<String>,
        episodes: Option<usize>,
        threads: Option<usize>,
    ) -> PyResult<(Bound<'py, PyByteArray>, usize)> {
        let (experiment, bridge) = (&self.0, Bridge::default());
        let cases = experiment.evaluation_cases(episodes).map_err(raise)?;
        let load = |(i, text): (usize, &String)| {
            load_programs(text, experiment).map_err(|error| match programs.len() {
                1 => error,
                _ => lab::Error::Input(format!("programs[{i}]: {error}")),
            })
        };
        let loaded = py
            .detach(|| {
                programs
                    .iter()
                    .enumerate()
                    .map(load)
                    .collect::<lab::Result<Vec<_>>>()
            })
            .map_err(raise)?;
        let loaded: Vec<NamedProgram> = loaded.into_iter().flatten().collect();
        loaded
            .iter()
            .try_for_each(|program| warn(py, &program.notes))?;
        let is_brief = loaded.len() == 1
            && cases.len() == 1
            && experiment.settings.usual_steps() * experiment.settings.team.size as u64 <= 100_000;
        let own = Threads {
            stop: bridge.stop.clone(),
            cases: self.1.clone(),
        };
        let assess = || Assessment::new(experiment, loaded, cases, &own);
        // Starting threads would take longer than one short episode.
        let assessment = if is_brief {
            py.detach(assess).map_err(raise)?
        } else {
            bridge.wait(py, || {
                Workshop {
                    threads,
                    ..Workshop::default()
                }
                .install(|_| assess())
            })?
        };
        let row = |episode: &lab::EpisodeResult| {
            lab::Measures::COLUMNS.map(|(_, read)| read(&episode.measures))
        };
        Ok((
            doubles(py, assessment.results.iter().flatten().map(row)),
            assessment.programs.len(),
        ))
    }

    /// The program's text on one line, and its size.
    fn parse(&self, program: &str, simplified: bool) -> PyResult<(String, usize)> {
        let (program, vocabulary) = (self.program(program)?, &self.0.vocabulary);
        let trees = program.team().map_err(raise)?.iter().map(|tree| {
            if simplified {
                simplify(tree, vocabulary)
            } else {
                tree.clone()
            }
        });
        let team: Vec<_> = trees.collect();
        Ok((print(&team, vocabulary), evorover::gp::node_count(&team)))
    }

    fn show(&self, program: &str, view: &str) -> PyResult<String> {
        View::named(view)
            .map_err(raise)?
            .render(&self.program(program)?, &self.0)
            .map_err(raise)
    }

    /// Gives what the robot needs beside its ranges.
    fn export(&self, program: &str, target: &str, out: PathBuf) -> PyResult<Vec<String>> {
        let export =
            Export::new(&self.program(program)?, &self.0, target, TEST_STEPS).map_err(raise)?;
        export.write(&out).map(|()| export.needs).map_err(raise)
    }

    fn picture(&self, py: Python, program: &str) -> PyResult<String> {
        let program = self.program(program)?;
        py.detach(|| {
            sections::episode(&self.0, self.first_case()?, &program.policy, "")
                .map(|figure| figure.svg().into())
        })
        .map_err(raise)
    }

    fn replay(&self, py: Python, program: &str) -> PyResult<String> {
        let (program, mut page) = (self.program(program)?, Page::default());
        py.detach(|| {
            page.replay(&self.0, self.first_case()?, &program)
                .map(|()| page.html())
        })
        .map_err(raise)
    }
}
