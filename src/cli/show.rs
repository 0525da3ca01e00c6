//! `show`.

use super::Context;
use super::options::On;
use evorover_gp::{Individual, node_count, simplify};
use evorover_lab::{Result, View};
use serde_json::json;

/// Print a program so that people can read it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evorover show runs/explore-1 --as rules\n  evorover show ito-best --on ito --simplify --as dot | dot -Tsvg > tree.svg"
)]
pub struct Show {
    /// A file, a built-in program or a run folder
    program: String,
    /// Remove what can never matter. The actions stay exactly the same
    #[arg(long)]
    simplify: bool,
    /// Indented Lisp, if/else rules, subsumption layers, or a Graphviz graph
    #[arg(long = "as", value_name = "FORM", default_value = View::NAMES[0], ignore_case = true, value_parser = View::NAMES)]
    view: String,
    #[command(flatten)]
    on: On,
}

impl Show {
    pub fn execute(self, context: &Context) -> Result<String> {
        let experiment = self.on.load(std::slice::from_ref(&self.program))?;
        let mut program = context.load_program(&self.program, &experiment)?;
        if self.simplify {
            let team: Individual = program
                .team()?
                .iter()
                .map(|tree| simplify(tree, &experiment.vocabulary))
                .collect();
            program = evorover_lab::NamedProgram::new(program.name, team);
        }
        let (text, team) = (
            View::named(&self.view)?.render(&program, &experiment)?,
            program.team()?,
        );
        let json = json!({"name": program.name, "size": node_count(team), "program": evorover_gp::print(team, &experiment.vocabulary), "text": text});
        context.answer(|| json, || text)
    }
}
