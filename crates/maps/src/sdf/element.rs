//! An element of an SDF file, whose values are checked as they are taken.

use crate::{MapError, xml};
use roxmltree::Node;
use std::fmt::Display;
use std::path::Path;

/// Every number must be nearer to zero than this.
const NUMBER_LIMIT: f64 = 1e5;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    /// The file that it is in.
    pub path: &'a Path,
}

impl<'a> Element<'a> {
    pub fn new(node: Node<'a, 'a>, path: &'a Path) -> Self {
        Self { node, path }
    }

    /// In lower case.
    pub fn tag(self) -> String {
        self.node.tag_name().name().to_lowercase()
    }

    pub fn is(self, tag: &str) -> bool {
        self.node.tag_name().name().eq_ignore_ascii_case(tag)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let elements = self.node.children().filter(Node::is_element);
        elements.map(move |node| Self { node, ..self })
    }

    pub fn all(self, tag: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is(tag))
    }

    pub fn child(self, tag: &str) -> Option<Self> {
        self.all(tag).next()
    }

    /// An attribute, unless it is missing or empty.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let mut attributes = self.node.attributes();
        let attribute = attributes.find(|attribute| attribute.name().eq_ignore_ascii_case(name))?;
        Some(attribute.value().trim()).filter(|value| !value.is_empty())
    }

    /// An `include` has its name in a child, and all else in an attribute.
    pub fn name(self) -> Option<&'a str> {
        self.attribute("name")
            .or_else(|| Some(self.child("name")?.text()))
    }

    pub fn text(self) -> &'a str {
        let texts = self.node.children().filter(Node::is_text);
        let mut texts = texts.filter_map(|node| node.text()).map(str::trim);
        texts.find(|text| !text.is_empty()).unwrap_or("")
    }

    /// Its text as exactly `COUNT` numbers.
    pub fn numbers<const COUNT: usize>(self) -> Result<[f64; COUNT], MapError> {
        let parse = |word: &str| {
            word.parse()
                .ok()
                .filter(|number: &f64| number.abs() < NUMBER_LIMIT)
        };
        let numbers: Option<Vec<f64>> = self.text().split_whitespace().map(parse).collect();
        numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or_else(|| {
                let amount = match COUNT {
                    1 => "one number".into(),
                    _ => format!("{COUNT} numbers with spaces between"),
                };
                self.error(format!(
                    "<{}> must hold {amount}, within ±{NUMBER_LIMIT}, not `{:.80}`",
                    self.tag(),
                    self.text()
                ))
            })
    }

    /// The lengths in the child `tag`, none of them negative.
    pub fn lengths<const COUNT: usize>(self, tag: &str) -> Result<[f64; COUNT], MapError> {
        let Some(child) = self.child(tag) else {
            return Err(self.error(format!("<{}> needs a <{tag}>", self.tag())));
        };
        let lengths = child.numbers()?;
        if lengths.iter().any(|&length| length < 0.0) {
            return Err(child.error(format!("<{tag}> cannot be negative")));
        }
        Ok(lengths)
    }

    pub fn error(self, cause: impl Display) -> MapError {
        xml::error_at(self.path, self.node, cause)
    }
}
