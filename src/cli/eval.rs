//! `eval`.

use super::Context;
use super::options::On;
use evorover_lab::{
    Assessment, Detail, Error, Experiment, NamedProgram, ProgramSummary, Result, Settings, Staged,
    Table, Threads, Trace, check_outputs,
};
use evorover_report::{Format, eval_report, save_built_map, save_episode};
use serde::Serialize;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
struct Answer<'a> {
    robot_steps: u64,
    results: Vec<ProgramSummary<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stress: Vec<Stressed<'a>>,
    settings: &'a Settings,
}

#[derive(Serialize)]
struct Stressed<'a> {
    condition: &'a str,
    results: Vec<ProgramSummary<'a>>,
}

/// Score programs on the same worlds, starts and noise
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evorover eval koza-best mataric --on koza\n  evorover eval runs/explore-1 baselines --episodes 100 --report eval.html"
)]
pub struct Eval {
    /// Files, built-in programs, run folders, or `baselines`
    #[arg(required = true)]
    programs: Vec<String>,
    /// Episodes on each kind of world or map [default: 20, or 1 if all would be alike]
    #[arg(long, value_name = "N")]
    episodes: Option<usize>,
    /// Repeat with more noise, with dropouts, and with fewer robots
    #[arg(long)]
    stress: bool,
    /// Print the table as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Write the first program's first episode as JSON
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Draw that episode as .svg, .png or an animated .gif
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Write the map that the robots built in that episode as a ROS map (.yaml, with a .pgm beside it)
    #[arg(long, value_name = "FILE")]
    save_map: Option<PathBuf>,
    /// Write an HTML report with a replay
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    on: On,
}

impl Eval {
    pub fn execute(self, context: &Context) -> Result<String> {
        self.image.as_deref().map(Format::of).transpose()?;
        let experiment = self.on.load(&self.programs)?;
        let map_image = self
            .save_map
            .as_ref()
            .map(|yaml| yaml.with_extension("pgm"));
        let outputs = [
            &self.trace,
            &self.image,
            &self.save_map,
            &map_image,
            &self.report,
        ];
        let outputs: Vec<&Path> = outputs.into_iter().filter_map(Option::as_deref).collect();
        check_outputs(
            &outputs,
            Some(&experiment),
            &self.programs.iter().map(PathBuf::from).collect::<Vec<_>>(),
        )?;
        experiment
            .notes_on_reach()?
            .iter()
            .for_each(|note| super::note(note));
        let programs = context.load_programs(&self.programs, &experiment)?;
        let (usual, stressed) = context
            .workshop()
            .install(|threads| self.assess(&experiment, programs, threads))?;
        let mut table = usual.table();
        if self.stress {
            let all = [("usual", &usual)].into_iter().chain(
                stressed
                    .iter()
                    .map(|(name, assessment)| (name.as_str(), assessment)),
            );
            let rows = all.flat_map(|(name, assessment)| {
                assessment
                    .table()
                    .rows
                    .into_iter()
                    .map(move |row| [vec![json!(name)], row].concat())
            });
            table = Table::new(["condition".to_string()].iter().chain(&table.columns), rows);
        }
        let json = || Answer {
            robot_steps: usual.robot_steps()
                + stressed.iter().map(|one| one.1.robot_steps()).sum::<u64>(),
            results: usual.summaries(),
            stress: stressed
                .iter()
                .map(|(condition, one)| Stressed {
                    condition,
                    results: one.summaries(),
                })
                .collect(),
            settings: &experiment.settings,
        };
        context.answer(json, || {
            if self.csv {
                table.csv()
            } else {
                table.trimmed().text()
            }
        })
    }

    fn assess(
        &self,
        experiment: &Experiment,
        programs: Vec<NamedProgram>,
        threads: &Threads,
    ) -> Result<(Assessment, Vec<(String, Assessment)>)> {
        if programs.is_empty() {
            return Err(Error::Input(
                "no baseline suits this robot: they need to go forward and turn".into(),
            ));
        }
        let usual = Assessment::new(
            experiment,
            programs.clone(),
            experiment.evaluation_cases(self.episodes)?,
            threads,
        )?;
        self.write_files(experiment, &usual)?;
        let stressed = if self.stress {
            experiment.stresses()?
        } else {
            Vec::new()
        }
        .into_iter()
        .map(|(name, harder)| {
            Ok((
                name,
                Assessment::new(
                    &harder,
                    programs.clone(),
                    harder.evaluation_cases(self.episodes)?,
                    threads,
                )?,
            ))
        });
        Ok((usual, stressed.collect::<Result<_>>()?))
    }

    fn write_files(&self, experiment: &Experiment, assessment: &Assessment) -> Result<()> {
        /// A trace of this many readings takes about a gigabyte. A step's pose and lists weigh as much as ten.
        const MOST_READINGS: u64 = 15_000_000;
        let (case, policy) = (
            || experiment.case(assessment.cases[0]),
            &assessment.programs[0].policy,
        );
        if let Some(path) = &self.trace {
            if assessment.results[0][0].measures.robot_steps
                * (experiment.robot.model.sensors.len() as u64 + 10)
                > MOST_READINGS
            {
                return Err(Error::Input(format!(
                    "the trace is past the limit of {MOST_READINGS} readings; lower `task.steps` or `team.size`"
                )));
            }
            let trace = Trace::record(experiment, case()?, policy, Detail::ALL);
            let mut staged = Staged::default();
            staged.add_with(path, |out| trace.write_json(out))?;
            staged.commit()?;
        }
        if let Some(path) = &self.image {
            let case = case()?;
            let detail = Detail {
                robots: 0,
                ..Detail::within(&case, 100_000)
            };
            save_episode(&Trace::record(experiment, case, policy, detail), path)?;
        }
        if let Some(path) = &self.save_map {
            save_built_map(experiment, &case()?, policy, path)?;
        }
        self.report
            .iter()
            .try_for_each(|path| eval_report(experiment, assessment)?.save(path))
    }
}
