//! `export`: writes a program as source code for a real robot.

use super::Context;
use super::messages::shell_quoted;
use super::options::On;
use clap::builder::PossibleValuesParser;
use evorover_export::{TARGETS, TEST_STEPS, Target};
use evorover_lab::Result;
use serde_json::json;
use std::path::PathBuf;

/// Write a program as code for a robot, with a self-test
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    evorover export runs/explore-1 --to c --out firmware\n  \
    evorover export bounce --on sweep --to ros2 --out evorover_controller")]
pub struct Export {
    /// A file, a built-in program or a run folder
    program: String,
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(TARGETS.iter().map(|target| target.name)))]
    to: String,
    /// The folder to write to. No file in it is overwritten
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The most steps that the self-test replays
    #[arg(
        long,
        value_name = "N",
        default_value_t = TEST_STEPS,
        value_parser = clap::value_parser!(u32).range(1..=100_000)
    )]
    test_steps: u32,
    #[command(flatten)]
    on: On,
}

impl Export {
    pub fn execute(self, context: &Context) -> Result<String> {
        let experiment = self.on.load(std::slice::from_ref(&self.program))?;
        let program = context.load_program(&self.program, &experiment)?;
        let target = self.to.to_lowercase();

        let export = evorover_export::Export::new(&program, &experiment, &target, self.test_steps)?;
        export.write(&self.out)?;

        let json = || {
            let files = export.files.iter().map(|(path, _)| path.to_string_lossy());
            json!({
                "files": files.collect::<Vec<_>>(),
                "state_bytes": export.state_sizes,
                "needs": export.needs,
            })
        };
        Ok(context.answer(json, || self.describe(&export, &target)))
    }

    fn describe(&self, export: &evorover_export::Export, target: &str) -> String {
        let state_sizes: Vec<String> = export.state_sizes.iter().map(usize::to_string).collect();
        let mut text = format!(
            "Wrote {} files in {}.\nState: {} bytes.\n",
            export.files.len(),
            self.out.display(),
            state_sizes.join(", ")
        );
        for need in &export.needs {
            text += &format!("The robot also needs {need}.\n");
        }

        let has_folder_per_robot = state_sizes.len() > 1;
        let folder = if has_folder_per_robot {
            shell_quoted(self.out.join("robot-1"))
        } else {
            shell_quoted(&self.out)
        };
        let test_command = Target::named(target)
            .expect("clap accepts only the targets")
            .test_command;
        text + &format!("Check it with: cd {folder} && {test_command}\n")
    }
}
