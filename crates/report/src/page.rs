//! An HTML page made of sections. It holds its own style and scripts, so it works offline.

use crate::replay;
use askama::Template;
use evorover_lab::{CaseId, Experiment, NamedProgram, Result, Table, write_file};
use std::path::Path;

// `page.html` inserts these as they are, so they need not avoid the template's syntax.
const STYLE: &str = include_str!("../templates/page.css");
const PAGE_SCRIPT: &str = include_str!("../templates/page.js");
const REPLAY_SCRIPT: &str = include_str!("../templates/replay.js");

/// A picture or chart, with its caption.
pub struct Figure {
    pub(crate) caption: String,
    /// This goes into the page as it is, so any of the user's text in it must be escaped already.
    pub(crate) svg: String,
    /// A chart's data, which the reader can save.
    pub(crate) csv: Option<String>,
}

impl Figure {
    /// The figure as a standalone SVG document.
    pub fn svg(&self) -> &str {
        &self.svg
    }
}

/// One block of a section.
pub enum Content {
    /// A paragraph.
    Text(String),
    /// A caption, and the code that is folded away under it.
    Code(String, String),
    Table(Table),
    /// Figures laid out in a grid.
    Figures(Vec<Figure>),
    /// The JSON of a recorded episode, as [`Page::replay`] makes it. A page holds at most one.
    Replay(String),
}

/// A heading and the blocks under it.
pub struct Section {
    title: String,
    blocks: Vec<Content>,
}

/// A report, ready to be written as one HTML file.
#[derive(Default, Template)]
#[template(path = "page.html")]
pub struct Page {
    pub title: String,
    /// The summary under the title.
    pub lede: String,
    /// Names and values, shown in a row under the summary.
    pub facts: Vec<(&'static str, String)>,
    pub sections: Vec<Section>,
    /// Whether the page reloads itself, as it should while its run goes on.
    pub live: bool,
}

impl Page {
    /// Adds a section that opens with the paragraph `intro`.
    pub fn section(
        &mut self,
        title: &str,
        intro: impl Into<String>,
        blocks: impl IntoIterator<Item = Content>,
    ) {
        let intro = Content::Text(intro.into());
        self.sections.push(Section {
            title: title.into(),
            blocks: std::iter::once(intro).chain(blocks).collect(),
        });
    }

    /// Records a program's episode on one case, and adds a section that plays it.
    pub fn replay(
        &mut self,
        experiment: &Experiment,
        id: CaseId,
        program: &NamedProgram,
    ) -> Result<()> {
        let trace = replay::record(experiment, experiment.case(id)?, &program.policy);
        let json = replay::to_json(experiment, &trace, &program.policy);

        let mut intro = format!(
            "A recording of {} on {}. The lit lines chose the current action.",
            program.name, experiment.sources[id.source].name
        );
        if trace.every > 1 {
            intro += &format!(" One step in {} is shown.", trace.every);
        }
        self.section("Replay", intro, [Content::Replay(json)]);
        Ok(())
    }

    /// The whole HTML document.
    pub fn html(&self) -> String {
        self.render().expect("the template only formats text")
    }

    /// Writes the HTML document to a file.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_file(path, self.html())
    }
}
