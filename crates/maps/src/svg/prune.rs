//! Cuts an SVG file down to its shapes, and checks how far they expand, before the library sees it.

use crate::MapError;
use crate::file::MAX_MEGABYTES;
use crate::xml::{self, MAX_DEPTH};
use roxmltree::{Document, Node, NodeId};
use std::collections::HashMap;
use std::path::Path;

/// These show no wall. Most can also refer to one another, and so multiply a file's size.
const IGNORED: [&str; 7] = [
    "text", "image", "marker", "pattern", "mask", "clipPath", "filter",
];

/// What one element costs besides its attributes, as bytes of a file.
const ELEMENT_COST: u64 = 100;

/// The larger a curve is, the more pieces it is drawn in. This bounds its size in user units.
const MAX_NUMBER: f64 = 1e9;

/// The most tests of a style rule against an element.
const MAX_STYLE_TESTS: u64 = 200_000_000;

/// The text of the file with all but its shapes blanked out, and with a user unit for each pixel.
pub(super) fn shapes_only(path: &Path, text: &str) -> Result<String, MapError> {
    let document = xml::parse(path, text)?;
    let root = document.root_element();
    if root.tag_name().name() != "svg" {
        let cause = format!("this starts with <{}>, not <svg>", root.tag_name().name());
        return Err(xml::error_at(path, root, cause));
    }
    if let Some(node) = root.descendants().find(has_huge_number) {
        let cause = format!("this shape is past the limit of {MAX_NUMBER:e} units");
        return Err(xml::error_at(path, node, cause));
    }
    check_expansion(&document).map_err(|cause| MapError::in_file(path, cause))?;

    // With no width and height, the library takes the page's size from `viewBox`.
    let page_size = root.attributes().filter(|attribute| {
        root.has_attribute("viewBox") && matches!(attribute.name(), "width" | "height")
    });
    let ignored = root
        .descendants()
        .filter(is_ignored)
        .map(|node| node.range());
    let ranges = page_size.map(|attribute| attribute.range()).chain(ignored);
    Ok(xml::blanked(text, ranges))
}

fn is_ignored(node: &Node) -> bool {
    // A gradient that has only its first stop is a plain colour.
    let is_stop = |node: Node| node.has_tag_name("stop");
    let is_later_stop = is_stop(*node) && node.prev_sibling_element().is_some_and(is_stop);
    is_later_stop || IGNORED.contains(&node.tag_name().name())
}

fn has_huge_number(node: &Node) -> bool {
    let values = ["d", "r", "rx", "ry", "stroke-width"].map(|name| node.attribute(name));
    let is_separator = |symbol: char| !matches!(symbol, '0'..='9' | '.' | 'e' | 'E' | '+');
    let mut words = values
        .into_iter()
        .flatten()
        .flat_map(|value| value.split(is_separator));
    words.any(|word| word.parse().is_ok_and(|number: f64| number >= MAX_NUMBER))
}

fn check_expansion(document: &Document) -> Result<(), String> {
    let mut expansion = Expansion::default();
    for node in document.descendants() {
        if let Some(id) = node.attribute("id") {
            expansion.targets.entry(id).or_default().push(node);
        }
    }
    let size = expansion.size_of(document.root_element(), 0)?;

    let styles = document
        .descendants()
        .filter(|node| node.has_tag_name("style"));
    let sheets = styles
        .flat_map(|style| style.children())
        .filter_map(|child| child.text());
    let rule_count: usize = sheets
        .map(|sheet| sheet.matches(['{', ',', ';']).count())
        .sum();
    if rule_count as u64 * (size / ELEMENT_COST) > MAX_STYLE_TESTS {
        return Err("it has too many style rules for its number of shapes".into());
    }
    Ok(())
}

/// Measures elements as they would be with each `use` written out.
#[derive(Default)]
struct Expansion<'a> {
    /// The elements that have each id. A sound file has one.
    targets: HashMap<&'a str, Vec<Node<'a, 'a>>>,
    sizes: HashMap<NodeId, u64>,
}

impl<'a> Expansion<'a> {
    fn size_of(&mut self, node: Node<'a, 'a>, depth: usize) -> Result<u64, String> {
        if let Some(&size) = self.sizes.get(&node.id()) {
            return Ok(size);
        }
        if depth > MAX_DEPTH {
            return Err(format!(
                "its `use` elements refer to themselves, or nest past the limit of {MAX_DEPTH} deep"
            ));
        }

        let attributes = node
            .attributes()
            .map(|attribute| attribute.value().len() as u64);
        // An arc is written out as many curves.
        let arc_count = node
            .attribute("d")
            .map_or(0, |data| data.matches(['a', 'A']).count());
        let mut size = ELEMENT_COST * (1 + arc_count as u64) + attributes.sum::<u64>();
        let children = node.children().filter(Node::is_element);
        for part in children.chain(self.targets_of(node)) {
            if !is_ignored(&part) {
                size += self.size_of(part, depth + 1)?;
            }
            if size > MAX_MEGABYTES << 20 {
                return Err(format!(
                    "its shapes expand past the limit of {MAX_MEGABYTES} MB"
                ));
            }
        }
        self.sizes.insert(node.id(), size);
        Ok(size)
    }

    fn targets_of(&self, node: Node<'a, 'a>) -> Vec<Node<'a, 'a>> {
        let links = node
            .attributes()
            .filter(|attribute| attribute.name() == "href");
        let ids = links.filter_map(|link| link.value().trim().strip_prefix('#'));
        let targets = ids
            .filter(|_| !node.has_tag_name("a"))
            .filter_map(|id| self.targets.get(id));
        targets.flatten().copied().collect()
    }
}
