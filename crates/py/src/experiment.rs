//! A loaded experiment, and what Python can do with programs under it.

use crate::bridge::{Bridge, InputError, to_exception, warn};
use crate::measures;
use evorover::Workshop;
use evorover::export::{Export, TEST_STEPS};
use evorover::gp::{node_count, print, simplify};
use evorover::lab::{
    self, Assessment, CaseId, Cases, NamedProgram, Origin, Request, Source, Threads, View,
    load_program, load_programs,
};
use evorover::maps::{Cell, CellGrid};
use evorover::report::{Page, sections};
use evorover::sim::Frame;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::path::PathBuf;
use std::sync::Arc;

/// One episode of up to this many robot-steps takes less time than starting threads for it.
const MAX_BRIEF_STEPS: u64 = 100_000;

/// A loaded experiment. Each `program` of its methods is a program's text, name, file or run.
#[pyclass(frozen, module = "evorover._native")]
pub struct Experiment {
    pub inner: lab::Experiment,
    /// The worlds built so far, which are kept from one `evaluate` to the next.
    cases: Arc<Cases>,
}

impl From<lab::Experiment> for Experiment {
    fn from(inner: lab::Experiment) -> Self {
        Self {
            inner,
            cases: Arc::new(Cases::keeping_evaluations()),
        }
    }
}

/// How to read the maps, from a dictionary with these keys.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct MapHints {
    read_as: Option<String>,
    layers: Option<Vec<String>>,
    height: Option<f64>,
    despeckle: bool,
}

#[pymethods]
impl Experiment {
    /// Loads a preset, experiment file or run folder. The options are the command's.
    #[staticmethod]
    fn load(
        name: String,
        set: Vec<String>,
        robot: Option<String>,
        maps: Vec<PathBuf>,
        resolution: Option<f64>,
        start: Option<[f64; 2]>,
        hints: MapHints,
    ) -> PyResult<Self> {
        let read_as = hints.read_as.as_deref().map(str::parse).transpose();
        let request = Request {
            name,
            set,
            robot,
            maps,
            resolution,
            read_as: read_as.map_err(InputError::new_err::<String>)?,
            layers: hints.layers,
            height: hints.height,
            despeckle: hints.despeckle,
            start,
            seed: None,
        };
        let experiment = lab::Experiment::load(&request).map_err(to_exception)?;
        Ok(experiment.into())
    }

    /// Reads what `pack` wrote.
    #[staticmethod]
    fn unpack(text: &str) -> PyResult<Self> {
        Ok(lab::Experiment::unpack(text).map_err(to_exception)?.into())
    }

    /// The whole experiment as text, with its maps.
    fn pack(&self) -> PyResult<String> {
        self.inner.pack().map_err(to_exception)
    }

    /// The same experiment with another seed.
    fn with_seed(&self, seed: i64) -> PyResult<Self> {
        let Ok(seed) = u64::try_from(seed) else {
            return Err(InputError::new_err("the seed cannot be negative"));
        };
        Ok(Self {
            inner: self.inner.with_seed(seed),
            cases: self.cases.clone(),
        })
    }

    /// The same experiment on a grid. `blocked` has a byte for each cell, row by row from the top.
    fn on_grid(
        &self,
        blocked: &[u8],
        cols: usize,
        resolution: f64,
        start: Option<[f64; 2]>,
    ) -> PyResult<Self> {
        let cells = blocked.iter().map(|byte| match byte {
            0 => Cell::Free,
            _ => Cell::Occupied,
        });
        let grid = CellGrid {
            cols,
            cells: cells.collect(),
        };
        let map = grid
            .into_map(resolution, Frame::default(), start.map(Into::into), true)
            .map_err(InputError::new_err)?;

        let source = Source::new("grid".into(), Origin::Map(map.plan), map.notes);
        let experiment = self.inner.on_worlds(vec![source]).map_err(to_exception)?;
        Ok(experiment.into())
    }

    /// The names of the kinds of world and the maps.
    fn worlds(&self) -> Vec<String> {
        let sources = self.inner.sources.iter();
        sources.map(|source| source.name.clone()).collect()
    }

    /// What the user should know about the experiment.
    fn notes(&self) -> Vec<String> {
        self.inner.notes()
    }

    /// Runs programs, and returns a buffer of their measures and the number of programs.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        programs: Vec<String>,
        episodes: Option<usize>,
        threads: Option<usize>,
    ) -> PyResult<(Bound<'py, PyByteArray>, usize)> {
        let cases = self
            .inner
            .evaluation_cases(episodes)
            .map_err(to_exception)?;
        let programs = py
            .detach(|| self.load_programs(&programs))
            .map_err(to_exception)?;
        for program in &programs {
            warn(py, &program.notes)?;
        }

        let assessment = self.assess(py, programs, cases, threads)?;
        let results = assessment.results.iter().flatten();
        let buffer = measures::to_buffer(py, results.map(|result| &result.measures));
        Ok((buffer, assessment.programs.len()))
    }

    /// Returns a program's text on one line, and its size.
    fn parse(&self, py: Python, program: &str, simplified: bool) -> PyResult<(String, usize)> {
        let vocabulary = &self.inner.vocabulary;
        let program = self.load_program(py, program)?;
        let mut trees = program.team().map_err(to_exception)?.clone();
        if simplified {
            for tree in &mut trees {
                *tree = simplify(tree, vocabulary);
            }
        }
        Ok((print(&trees, vocabulary), node_count(&trees)))
    }

    /// A program in one of the forms of the command's `show --as`.
    fn show(&self, py: Python, program: &str, view: &str) -> PyResult<String> {
        let view = View::named(view).map_err(to_exception)?;
        let program = self.load_program(py, program)?;
        view.render(&program, &self.inner).map_err(to_exception)
    }

    /// Writes a program as code, and returns what the robot needs beside its range readings.
    fn export(
        &self,
        py: Python,
        program: &str,
        target: &str,
        out: PathBuf,
    ) -> PyResult<Vec<String>> {
        let program = self.load_program(py, program)?;
        let export =
            Export::new(&program, &self.inner, target, TEST_STEPS).map_err(to_exception)?;
        export.write(&out).map_err(to_exception)?;
        Ok(export.needs)
    }

    /// One episode's path, as SVG.
    fn picture(&self, py: Python, program: &str) -> PyResult<String> {
        let program = self.load_program(py, program)?;
        let draw = || {
            let figure = sections::episode(&self.inner, self.first_case()?, &program.policy, "")?;
            Ok(figure.svg().into())
        };
        py.detach(draw).map_err(to_exception)
    }

    /// An HTML page that plays one episode.
    fn replay(&self, py: Python, program: &str) -> PyResult<String> {
        let program = self.load_program(py, program)?;
        let record = || {
            let mut page = Page::default();
            page.replay(&self.inner, self.first_case()?, &program)?;
            Ok(page.html())
        };
        py.detach(record).map_err(to_exception)
    }
}

impl Experiment {
    /// Loads one program, and passes the notes on it on as warnings.
    fn load_program(&self, py: Python, source: &str) -> PyResult<NamedProgram> {
        let mut program = load_program(source, &self.inner).map_err(to_exception)?;
        warn(py, &program.notes)?;

        // A program given as text would be named by that text, which is too long for a caption.
        if source.contains('(') {
            program.name = "the program".into();
        }
        Ok(program)
    }

    /// Loads all the programs that `sources` stand for. An error says which source it is in.
    fn load_programs(&self, sources: &[String]) -> lab::Result<Vec<NamedProgram>> {
        let mut programs = Vec::new();
        for (index, source) in sources.iter().enumerate() {
            match load_programs(source, &self.inner) {
                Ok(loaded) => programs.extend(loaded),
                Err(error) if sources.len() == 1 => return Err(error),
                Err(error) => return Err(lab::Error::Input(format!("programs[{index}]: {error}"))),
            }
        }
        Ok(programs)
    }

    fn assess(
        &self,
        py: Python,
        programs: Vec<NamedProgram>,
        cases: Vec<CaseId>,
        thread_count: Option<usize>,
    ) -> PyResult<Assessment> {
        let settings = &self.inner.settings;
        let is_one_episode = programs.len() == 1 && cases.len() == 1;
        let is_brief =
            is_one_episode && settings.usual_steps() * settings.team.size as u64 <= MAX_BRIEF_STEPS;

        let bridge = Bridge::default();
        let threads = Threads {
            stop: bridge.stop.clone(),
            cases: self.cases.clone(),
        };
        let assess = || Assessment::new(&self.inner, programs, cases, &threads);
        if is_brief {
            return py.detach(assess).map_err(to_exception);
        }

        let workshop = Workshop {
            threads: thread_count,
            ..Workshop::default()
        };
        bridge.wait(py, || workshop.install(|_| assess()))
    }

    /// The case that pictures and replays show.
    fn first_case(&self) -> lab::Result<CaseId> {
        Ok(self.inner.evaluation_cases(Some(1))?[0])
    }
}
