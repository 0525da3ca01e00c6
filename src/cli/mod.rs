//! The command line. A command returns what goes to stdout, and errors are printed in one place.

mod compare;
mod eval;
mod export;
mod list;
mod map;
mod new;
mod options;
mod progress;
mod report;
mod reproduce;
mod run;
mod show;

use clap::{CommandFactory, Parser, Subcommand};
use evorover_lab::{Cluster, Error, Experiment, NamedProgram, Result, load_program, load_programs};
use std::ffi::OsString;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

/// Breeds small, readable programs for range-sensing robots by genetic programming.
#[derive(Parser)]
#[command(
    name = "evorover",
    bin_name = "evorover",
    version,
    after_help = "Example:\n  evorover run koza\n  evorover help run"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object and nothing else
    #[arg(long, global = true)]
    json: bool,
    /// Threads to use [default: one for each core]. The results do not depend on it
    #[arg(long, global = true, value_name = "N")]
    threads: Option<usize>,
    /// Do runs on the Dask cluster at this address. This needs the Python package's command
    #[arg(long, global = true, value_name = "ADDRESS")]
    scheduler: Option<String>,
}

/// Connects to the cluster at an address.
pub type Connect<'a> = &'a (dyn Fn(&str) -> Result<Cluster> + Sync);

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Resume(run::Resume),
    Eval(eval::Eval),
    Compare(compare::Compare),
    Reproduce(reproduce::Reproduce),
    Report(report::Report),
    Show(show::Show),
    Export(export::Export),
    Map(map::Map),
    New(new::New),
    /// List the presets, robots and built-in programs
    #[command(after_help = "Example:\n  evorover list")]
    List,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  echo 'source <(evorover completions bash)' >> ~/.bashrc")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// What every command is given.
struct Context {
    cluster: Option<Cluster>,
    stop: OnceLock<Arc<AtomicBool>>,
    json: bool,
    threads: Option<usize>,
}

impl Context {
    fn workshop(&self) -> crate::Workshop<'_> {
        crate::Workshop {
            threads: self.threads,
            cluster: self.cluster.as_ref(),
            observer: &Notes,
            ..Default::default()
        }
    }

    /// A flag that Ctrl-C or SIGTERM sets, in place of ending the process.
    fn stop_on_signal(&self) -> Arc<AtomicBool> {
        let install = || {
            let stop = Arc::<AtomicBool>::default();
            let flag = stop.clone();
            let _ = ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed));
            stop
        };
        self.stop.get_or_init(install).clone()
    }

    fn answer<J: serde::Serialize>(
        &self,
        json: impl FnOnce() -> J,
        text: impl FnOnce() -> String,
    ) -> Result<String> {
        Ok(if self.json {
            serde_json::to_string(&json()).expect("an answer is plain data") + "\n"
        } else {
            text()
        })
    }

    /// Loads programs on this command's threads, since baselines may need tuning, and prints the notes on them.
    fn load_programs(
        &self,
        names: &[String],
        experiment: &Experiment,
    ) -> Result<Vec<NamedProgram>> {
        let load = |_: &_| {
            names
                .iter()
                .map(|name| load_programs(name, experiment))
                .collect::<Result<Vec<_>>>()
        };
        let programs = self.workshop().install(load)?.concat();
        programs
            .iter()
            .flat_map(|program| &program.notes)
            .for_each(|text| note(text));
        Ok(programs)
    }

    fn load_program(&self, name: &str, experiment: &Experiment) -> Result<NamedProgram> {
        let program = self
            .workshop()
            .install(|_| load_program(name, experiment))?;
        program.notes.iter().for_each(|text| note(text));
        Ok(program)
    }
}

/// Prints notes, and shows no progress.
struct Notes;

impl evorover_lab::Observer for Notes {
    fn note(&self, message: &str) {
        note(message);
    }
}

/// A path or name as a shell would need it typed.
fn quoted(word: impl AsRef<std::ffi::OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    shlex::try_quote(&word).map_or_else(|_| word.to_string(), Into::into)
}

fn note(message: &str) {
    let _ = writeln!(std::io::stderr(), "note: {message}");
}

fn execute(
    Cli {
        command,
        json,
        threads,
        scheduler,
    }: Cli,
    connect: Option<Connect>,
) -> Result<String> {
    let no_dask = || {
        Error::Input(
            "--scheduler needs the Python package's command: pip install 'evorover[dask]'".into(),
        )
    };
    if scheduler.is_some()
        && !matches!(
            command,
            Command::Run(_) | Command::Resume(_) | Command::Reproduce(_)
        )
    {
        return Err(Error::Input(
            "--scheduler is for run, resume and reproduce".into(),
        ));
    }
    let cluster = scheduler
        .map(|address| connect.ok_or_else(no_dask)?(&address))
        .transpose()?;
    let context = &Context {
        cluster,
        json,
        threads,
        stop: OnceLock::new(),
    };
    match command {
        Command::Run(command) => command.execute(context),
        Command::Resume(command) => command.execute(context),
        Command::Eval(command) => command.execute(context),
        Command::Compare(command) => command.execute(context),
        Command::Reproduce(command) => command.execute(context),
        Command::Report(command) => command.execute(context),
        Command::Show(command) => command.execute(context),
        Command::Export(command) => command.execute(context),
        Command::Map(command) => command.execute(context),
        Command::New(command) => command.execute(context),
        Command::List => list::execute(context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "evorover", &mut script);
            Ok(String::from_utf8_lossy(&script).into())
        }
    }
}

/// Runs a command line, and gives the exit code: 0, 2 for bad input, and 1 otherwise.
pub fn main(args: impl IntoIterator<Item = OsString>, connect: Option<Connect>) -> u8 {
    let printed = match Cli::try_parse_from(args) {
        Ok(cli) => execute(cli, connect).and_then(|text| {
            match std::io::stdout()
                .write_all(text.as_bytes())
                .and_then(|()| std::io::stdout().flush())
            {
                Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                    Err(Error::Failure(format!("cannot write the result: {error}")))
                }
                _ => Ok(()),
            }
        }),
        Err(usage) => {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let Err(error) = printed else { return 0 };
    let _ = writeln!(std::io::stderr(), "error: {error}");
    if matches!(error, Error::Input(_)) {
        2
    } else {
        1
    }
}
