//! `show`: prints a program in one of several forms.

use super::Context;
use super::options::On;
use evorover_gp::{node_count, print, simplify};
use evorover_lab::{NamedProgram, Result, View};
use serde_json::json;

/// Print a program so that people can read it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    evorover show runs/explore-1 --as rules\n  \
    evorover show ito-best --on ito --simplify --as dot | dot -Tsvg > tree.svg")]
pub struct Show {
    /// A file, a built-in program or a run folder
    program: String,
    /// Remove what can never matter. The actions stay exactly the same
    #[arg(long)]
    simplify: bool,
    /// Indented Lisp, if/else rules, subsumption layers, or a Graphviz graph
    #[arg(
        long = "as",
        value_name = "FORM",
        default_value = View::NAMES[0],
        ignore_case = true,
        value_parser = View::NAMES
    )]
    view: String,
    #[command(flatten)]
    on: On,
}

impl Show {
    pub fn execute(self, context: &Context) -> Result<String> {
        let experiment = self.on.load(std::slice::from_ref(&self.program))?;
        let vocabulary = &experiment.vocabulary;
        let mut program = context.load_program(&self.program, &experiment)?;
        if self.simplify {
            let trees = program.team()?.iter();
            let simplified = trees.map(|tree| simplify(tree, vocabulary)).collect();
            program = NamedProgram::new(program.name, simplified);
        }

        let text = View::named(&self.view)?.render(&program, &experiment)?;
        let trees = program.team()?;
        let json = json!({
            "name": program.name,
            "size": node_count(trees),
            "program": print(trees, vocabulary),
            "text": text,
        });
        Ok(context.answer(|| json, || text))
    }
}
