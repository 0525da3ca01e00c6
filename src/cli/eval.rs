//! `eval`: scores programs, and can save a trace, picture, map or report of what they did.

use super::Context;
use super::messages::print_notes;
use super::options::On;
use evorover_lab::{
    Assessment, Detail, Error, Experiment, NamedProgram, ProgramSummary, Result, Settings, Staged,
    Table, Threads, Trace, check_outputs,
};
use evorover_report::{Format, eval_report, save_built_map, save_episode};
use serde::Serialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Score programs on the same worlds, starts and noise
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    evorover eval koza-best mataric --on koza\n  \
    evorover eval runs/explore-1 baselines --episodes 100 --report eval.html")]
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
    /// Write the map that the robots built in that episode as a ROS map (.yaml, with a .pgm beside
    /// it)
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
        // A bad name for an output is refused before any work is done.
        if let Some(image) = &self.image {
            Format::of(image)?;
        }
        let experiment = self.on.load(&self.programs)?;
        self.check_outputs(&experiment)?;
        print_notes(&experiment.notes_on_reach()?);

        let programs = context.load_programs(&self.programs, &experiment)?;
        let results = context
            .workshop()
            .install(|threads| self.evaluate(&experiment, &programs, threads))?;

        let text = || {
            let table = if self.stress {
                results.table_by_condition()
            } else {
                results.usual.table()
            };
            if self.csv {
                table.csv()
            } else {
                table.trimmed().text()
            }
        };
        Ok(context.answer(|| results.json(&experiment.settings), text))
    }

    /// Refuses an output that would replace an input or another output.
    fn check_outputs(&self, experiment: &Experiment) -> Result<()> {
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
        let inputs: Vec<PathBuf> = self.programs.iter().map(PathBuf::from).collect();
        check_outputs(&outputs, Some(experiment), &inputs)
    }

    /// Runs all the episodes, and writes the files that were asked for.
    fn evaluate(
        &self,
        experiment: &Experiment,
        programs: &[NamedProgram],
        threads: &Threads,
    ) -> Result<Results> {
        if programs.is_empty() {
            let message = "no baseline suits this robot: they need to go forward and turn";
            return Err(Error::Input(message.into()));
        }
        let assess = |experiment: &Experiment| {
            let cases = experiment.evaluation_cases(self.episodes)?;
            Assessment::new(experiment, programs.to_vec(), cases, threads)
        };

        let usual = assess(experiment)?;
        self.write_files(experiment, &usual)?;

        let mut stressed = Vec::new();
        if self.stress {
            for (condition, harder) in experiment.stresses()? {
                stressed.push(Stressed {
                    condition,
                    assessment: assess(&harder)?,
                });
            }
        }
        Ok(Results { usual, stressed })
    }

    fn write_files(&self, experiment: &Experiment, assessment: &Assessment) -> Result<()> {
        let first_case = || experiment.case(assessment.cases[0]);
        let policy = &assessment.programs[0].policy;

        if let Some(path) = &self.trace {
            check_trace_size(experiment, assessment.results[0][0].measures.robot_steps)?;
            let trace = Trace::record(experiment, first_case()?, policy, Detail::ALL);
            let mut staged = Staged::default();
            staged.add_with(path, |out| trace.write_json(out))?;
            staged.commit()?;
        }
        if let Some(path) = &self.image {
            let case = first_case()?;
            let poses_only = Detail {
                robots: 0,
                ..Detail::within(&case, 100_000)
            };
            save_episode(&Trace::record(experiment, case, policy, poses_only), path)?;
        }
        if let Some(path) = &self.save_map {
            save_built_map(experiment, &first_case()?, policy, path)?;
        }
        if let Some(path) = &self.report {
            eval_report(experiment, assessment)?.save(path)?;
        }
        Ok(())
    }
}

/// Refuses to trace an episode so long that it might exhaust the memory.
fn check_trace_size(experiment: &Experiment, robot_steps: u64) -> Result<()> {
    /// A trace of this many readings takes about a gigabyte.
    const MAX_READINGS: u64 = 15_000_000;
    /// A step's pose and lists take as much memory as this many readings.
    const STEP_OVERHEAD: u64 = 10;

    let readings_per_step = experiment.robot.model.sensors.len() as u64 + STEP_OVERHEAD;
    if robot_steps * readings_per_step > MAX_READINGS {
        return Err(Error::Input(format!(
            "the trace is past the limit of {MAX_READINGS} readings; \
             lower `task.steps` or `team.size`"
        )));
    }
    Ok(())
}

/// How the programs did in the experiment as it is, and under each condition of `--stress`.
struct Results {
    usual: Assessment,
    stressed: Vec<Stressed>,
}

struct Stressed {
    condition: String,
    assessment: Assessment,
}

impl Results {
    /// The rows of every assessment, each led by the name of its condition.
    fn table_by_condition(&self) -> Table {
        #[derive(Serialize)]
        struct Row<'a> {
            condition: &'a str,
            #[serde(flatten)]
            figures: Value,
        }

        let mut rows = Vec::new();
        let mut add_rows = |condition, assessment: &Assessment| {
            if let Value::Array(records) = assessment.table().json() {
                rows.extend(
                    records
                        .into_iter()
                        .map(|figures| Row { condition, figures }),
                );
            }
        };
        add_rows("usual", &self.usual);
        for stressed in &self.stressed {
            add_rows(&stressed.condition, &stressed.assessment);
        }
        Table::of(rows)
    }

    fn json<'a>(&'a self, settings: &'a Settings) -> ResultsJson<'a> {
        let mut robot_steps = self.usual.robot_steps();
        let mut stress = Vec::new();
        for stressed in &self.stressed {
            robot_steps += stressed.assessment.robot_steps();
            stress.push(StressedJson {
                condition: &stressed.condition,
                results: stressed.assessment.summaries(),
            });
        }
        ResultsJson {
            robot_steps,
            results: self.usual.summaries(),
            stress,
            settings,
        }
    }
}

/// What `--json` prints. It borrows the episodes, since there may be millions.
#[derive(Serialize)]
struct ResultsJson<'a> {
    robot_steps: u64,
    results: Vec<ProgramSummary<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stress: Vec<StressedJson<'a>>,
    settings: &'a Settings,
}

#[derive(Serialize)]
struct StressedJson<'a> {
    condition: &'a str,
    results: Vec<ProgramSummary<'a>>,
}
