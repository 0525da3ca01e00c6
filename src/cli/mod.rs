//! The command line.
//!
//! Each subcommand has a module, and returns the text for stdout. Only [`main`] prints that text or
//! an error. The doc comments on the commands and their fields are the text of `--help`.

mod compare;
mod context;
mod eval;
mod export;
mod list;
mod map;
mod messages;
mod new;
mod options;
mod parse;
mod progress;
mod report;
mod reproduce;
mod run;
mod run_summary;
mod show;

use clap::{CommandFactory, Parser, Subcommand};
use context::Context;
use evorover_lab::{Cluster, Error, Result};
use std::ffi::OsString;
use std::io::{ErrorKind, Write};

/// A function that connects to the cluster at an address. The Python package supplies one.
pub type Connect<'a> = &'a (dyn Fn(&str) -> Result<Cluster> + Sync);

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

/// Runs a command line, and returns the exit code: 0 for success, 2 for bad input, 1 otherwise.
///
/// `args` starts with the program's name. Without `connect`, `--scheduler` is refused.
pub fn main(args: impl IntoIterator<Item = OsString>, connect: Option<Connect>) -> u8 {
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        // This is also how `--help` and `--version` arrive.
        Err(usage) => {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };

    let Err(error) = cli.execute(connect).and_then(|text| print(&text)) else {
        return 0;
    };
    let _ = writeln!(std::io::stderr(), "error: {error}");
    match error {
        Error::Input(_) => 2,
        Error::Failure(_) | Error::Interrupted => 1,
    }
}

impl Cli {
    fn execute(self, connect: Option<Connect>) -> Result<String> {
        let context = &Context::new(self.json, self.threads, self.cluster(connect)?);
        match self.command {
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
            Command::List => Ok(list::execute(context)),
            Command::Completions { shell } => Ok(completions(shell)),
        }
    }

    /// Connects to the cluster that `--scheduler` names, if it was given.
    fn cluster(&self, connect: Option<Connect>) -> Result<Option<Cluster>> {
        let Some(address) = &self.scheduler else {
            return Ok(None);
        };

        let does_runs = matches!(
            self.command,
            Command::Run(_) | Command::Resume(_) | Command::Reproduce(_)
        );
        if !does_runs {
            let message = "--scheduler is for run, resume and reproduce";
            return Err(Error::Input(message.into()));
        }
        let Some(connect) = connect else {
            let message =
                "--scheduler needs the Python package's command: pip install 'evorover[dask]'";
            return Err(Error::Input(message.into()));
        };
        connect(address).map(Some)
    }
}

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "evorover", &mut script);
    String::from_utf8_lossy(&script).into()
}

/// Writes to stdout. A reader that has stopped reading, as `head` does, is not an error.
fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout();
    let written = stdout.write_all(text.as_bytes());
    match written.and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Failure(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}
