//! One offline page, made of sections.

use crate::scene::Scene;
use askama::Template;
use evorover_lab::{Result, Table, write_file};
use std::path::Path;

/// A picture or chart. Its SVG is ours, with any of the user's text escaped.
pub struct Figure {
    pub(crate) caption: String,
    pub(crate) svg: String,
    pub(crate) csv: Option<String>,
}

impl Figure {
    pub fn svg(&self) -> &str {
        &self.svg
    }
}

impl Scene {
    pub fn figure(&self, caption: impl Into<String>) -> Figure {
        Figure {
            caption: caption.into(),
            svg: self.svg(),
            csv: None,
        }
    }
}

pub enum Content {
    Text(String),
    /// Folded away under a caption.
    Code(String, String),
    Table(Table),
    Figures(Vec<Figure>),
    /// From [`replay`](crate::replay). A page holds at most one.
    Replay(String),
}

pub struct Section {
    title: String,
    blocks: Vec<Content>,
}

#[derive(Default, Template)]
#[template(path = "page.html")]
pub struct Page {
    pub title: String,
    pub lede: String,
    pub facts: Vec<(&'static str, String)>,
    pub sections: Vec<Section>,
    /// Whether it reloads itself.
    pub live: bool,
}

impl Page {
    pub fn section(
        &mut self,
        title: &str,
        intro: impl Into<String>,
        blocks: impl IntoIterator<Item = Content>,
    ) {
        self.sections.push(Section {
            title: title.into(),
            blocks: [Content::Text(intro.into())]
                .into_iter()
                .chain(blocks)
                .collect(),
        });
    }

    pub fn html(&self) -> String {
        self.render().expect("the template only formats text")
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        write_file(path, self.html())
    }
}
