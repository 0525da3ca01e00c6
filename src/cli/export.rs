//! `export`.

use super::options::On;
use super::{Context, quoted};
use evorover_export::{TARGETS, TEST_STEPS};
use evorover_lab::Result;
use serde_json::json;
use std::path::PathBuf;

/// Write a program as code for a robot, with a self-test
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evorover export runs/explore-1 --to c --out firmware\n  evorover export bounce --on sweep --to ros2 --out evorover_controller"
)]
pub struct Export {
    /// A file, a built-in program or a run folder
    program: String,
    #[arg(long, ignore_case = true, value_parser = TARGETS.iter().map(|target| target.name).collect::<Vec<_>>())]
    to: String,
    /// The folder to write to. No file in it is overwritten
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The most steps that the self-test replays
    #[arg(long, value_name = "N", default_value_t = TEST_STEPS, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    test_steps: u32,
    #[command(flatten)]
    on: On,
}

impl Export {
    pub fn execute(self, context: &Context) -> Result<String> {
        let (experiment, target) = (
            self.on.load(std::slice::from_ref(&self.program))?,
            self.to.to_lowercase(),
        );
        let export = evorover_export::Export::new(
            &context.load_program(&self.program, &experiment)?,
            &experiment,
            &target,
            self.test_steps,
        )?;
        export.write(&self.out)?;
        let files: Vec<_> = export
            .files
            .iter()
            .map(|file| file.0.to_string_lossy())
            .collect();
        let sizes: Vec<String> = export.state_sizes.iter().map(usize::to_string).collect();
        let mut text = format!(
            "Wrote {} files in {}.\nState: {} bytes.\n",
            files.len(),
            self.out.display(),
            sizes.join(", ")
        );
        text.extend(
            export
                .needs
                .iter()
                .map(|need| format!("The robot also needs {need}.\n")),
        );
        let test = TARGETS
            .iter()
            .find(|known| known.name == target)
            .map_or("", |known| known.test_command);
        text += &format!(
            "Check it with: cd {} && {test}\n",
            quoted(if sizes.len() > 1 {
                self.out.join("robot-1")
            } else {
                self.out.clone()
            })
        );
        context.answer(
            || json!({"files": files, "state_bytes": export.state_sizes, "needs": export.needs}),
            || text,
        )
    }
}
