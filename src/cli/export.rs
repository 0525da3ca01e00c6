//! `export`: writes a program as source code for a real robot.

use super::Context;
use super::messages::shell_quoted;
use super::options::On;
use clap::builder::PossibleValuesParser;
use evorover_export::{Size, TARGETS, TEST_STEPS, Target};
use evorover_lab::Result;
use serde_json::json;
use std::path::PathBuf;

/// Write a program as code for a robot, with a self-test
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    evorover export runs/explore-1 --to c --out firmware\n  \
    evorover export bounce --on sweep --to ros2 --out evorover_controller\n  \
    evorover export bounce --on sweep --robot sonar-car --to arduino --out EvoroverController")]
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
        let target = Target::named(&self.to.to_lowercase())?;

        let export =
            evorover_export::Export::new(&program, &experiment, target.name, self.test_steps)?;
        export.write(&self.out)?;

        let json = || {
            let files = export.files.iter().map(|(path, _)| path.to_string_lossy());
            json!({
                "files": files.collect::<Vec<_>>(),
                "state_bytes": export.state_sizes,
                "flash_bytes": export.sizes.iter().map(|size| size.flash).collect::<Vec<_>>(),
                "ram_bytes": export.sizes.iter().map(|size| size.ram).collect::<Vec<_>>(),
                "needs": export.needs,
            })
        };
        Ok(context.answer(json, || self.describe(&export, target)))
    }

    fn describe(&self, export: &evorover_export::Export, target: &Target) -> String {
        let each_robots = |bytes: fn(&Size) -> usize| {
            let counts = export.sizes.iter().map(|size| bytes(size).to_string());
            counts.collect::<Vec<_>>().join(", ")
        };
        let mut text = format!(
            "Wrote {} files in {}.\nIt takes up to {} bytes of flash and {} of RAM {}.\n",
            export.files.len(),
            self.out.display(),
            each_robots(|size| size.flash),
            each_robots(|size| size.ram),
            target.sized_for
        );
        for need in &export.needs {
            text += &format!("The robot also needs {need}.\n");
        }

        let has_folder_per_robot = export.sizes.len() > 1;
        let folder = if has_folder_per_robot {
            shell_quoted(self.out.join("robot-1"))
        } else {
            shell_quoted(&self.out)
        };
        text + &format!("Check it with: cd {folder} && {}\n", target.test_command)
    }
}
