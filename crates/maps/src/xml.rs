//! Parses the XML of SVG and SDF files, within limits, and gives errors their lines.

use crate::file::{MAX_MEGABYTES, check_size};
use crate::{MapError, read_text};
use roxmltree::{Document, Node, ParsingOptions};
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

/// The deepest that elements may nest.
pub(crate) const MAX_DEPTH: usize = 100;

/// The most elements and texts in a file.
const MAX_NODES: u32 = 4_000_000;

/// The most attributes of one element, and the most namespaces.
const MAX_NAMES: u32 = 1000;

/// The text of an XML file, ready to [`parse`].
pub(crate) fn read(path: &Path) -> Result<String, MapError> {
    check_size(path)?;
    let mut text = read_text(path)?;
    check_entities(&text).map_err(|cause| MapError::in_file(path, cause))?;

    // XML allows nothing before its declaration, but people put blank lines and comments there.
    if let Some(start) = text.find("<?xml ")
        && let Some(length) = text[start..].find("?>")
    {
        text = blanked(&text, std::iter::once(start..start + length + 2));
    }
    Ok(text)
}

/// No external entity is ever loaded.
pub(crate) fn parse<'a>(path: &Path, text: &'a str) -> Result<Document<'a>, MapError> {
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: MAX_NODES,
        attributes_limit: MAX_NAMES,
        namespaces_limit: MAX_NAMES,
        entity_resolver: None,
    };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        if error == roxmltree::Error::NodesLimitReached {
            let cause = format!("it is past the limit of {MAX_NODES} nodes, or {MAX_DEPTH} deep");
            return MapError::in_file(path, cause);
        }
        let cause = format!("this is not well-formed XML: {error}");
        MapError::on_line(path, error.pos().row, cause)
    })?;

    let is_too_deep = |node: &Node| node.ancestors().nth(MAX_DEPTH + 1).is_some();
    if let Some(node) = document.descendants().find(is_too_deep) {
        let cause = format!("the elements nest past the limit of {MAX_DEPTH} deep");
        return Err(error_at(path, node, cause));
    }
    Ok(document)
}

/// An error about the line on which `node` starts.
pub(crate) fn error_at(path: &Path, node: Node, cause: impl Display) -> MapError {
    let position = node.document().text_pos_at(node.range().start);
    MapError::on_line(path, position.row, cause)
}

/// The text with spaces in some ranges, which are in order of their starts. Lines keep their numbers.
pub(crate) fn blanked(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut result = String::with_capacity(text.len());
    for range in ranges {
        if range.start >= result.len() {
            result += &text[result.len()..range.start];
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            result.extend(text[range].bytes().map(blank));
        }
    }
    let rest = &text[result.len()..];
    result + rest
}

/// Drawing programs define entities for namespaces and styles. Any other kind could make a small
/// file expand without bound.
fn check_entities(text: &str) -> Result<(), String> {
    let mut longest = 0;
    for definition in text.split("<!ENTITY").skip(1) {
        let quoted = definition.trim_start_matches(|symbol| !matches!(symbol, '"' | '\''));
        let value = quoted
            .split_at_checked(1)
            .and_then(|(quote, rest)| rest.split_once(quote));
        match value {
            Some((value, _)) if !value.contains(['&', '<']) => longest = longest.max(value.len()),
            _ => return Err("an XML entity holds markup or another entity; write it out".into()),
        }
    }

    // Each use is looked up among all the definitions.
    let cost_of_use = longest + text.matches("<!ENTITY").count();
    if (cost_of_use * text.matches('&').count()) as u64 > MAX_MEGABYTES << 20 {
        return Err(format!(
            "its XML entities expand past the limit of {MAX_MEGABYTES} MB"
        ));
    }
    Ok(())
}
