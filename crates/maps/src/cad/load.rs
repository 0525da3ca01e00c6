//! Loads a DXF file, which is a list of pairs of lines: a group code and its value.
//!
//! The pairs are tidied and counted before the library sees them. It stops at a blank line, knows
//! keywords only in capitals, misplaces a bad number in an entity, and has no limits of its own.

use crate::MapError;
use crate::file::check_size;
use dxf::{Drawing, DxfError, ExpectedType};
use std::collections::HashSet;
use std::path::Path;

/// The most entities, blocks and table entries in a file.
const MAX_ITEMS: usize = 500_000;

/// The most pairs in a file. Only a file of empty values has so many within its limit of size.
const MAX_PAIRS: usize = 8_000_000;

/// For each item the library searches a list of all names. This is the most of that work.
const MAX_NAME_TESTS: usize = 1_000_000_000;

/// The sections that walls and their unit come from.
const SECTIONS: [&str; 4] = ["HEADER", "TABLES", "BLOCKS", "ENTITIES"];

/// The group codes that this module looks at.
const ITEM: u16 = 0;
const NAME: u16 = 2;
const VARIABLE: u16 = 9;
const APPLICATION_GROUP: u16 = 102;
const COMMENT: u16 = 999;
const EXTENDED_DATA: u16 = 1000;

/// The codes of the names of blocks, dimension styles, line types, text styles and layers.
const NAMES: [u16; 5] = [NAME, 3, 6, 7, 8];

struct Pair<'a> {
    code: u16,
    value: &'a [u8],
    /// The line of the code, counted from 1.
    line: usize,
}

impl Pair<'_> {
    /// Whether the value is a number, if its code calls for one.
    fn has_sound_value(&self) -> bool {
        let is_number = || str::from_utf8(self.value).is_ok_and(|text| text.parse::<f64>().is_ok());
        match ExpectedType::new(self.code.into()) {
            Some(ExpectedType::Str | ExpectedType::Binary) | None => true,
            Some(_) => is_number(),
        }
    }

    fn is_keyword(&self, keyword: &str) -> bool {
        self.code == ITEM && self.value.eq_ignore_ascii_case(keyword.as_bytes())
    }
}

pub(super) fn load(path: &Path) -> Result<Drawing, MapError> {
    check_size(path)?;
    // Files from before 2007 are not UTF-8. The library decodes each by its version.
    let bytes = std::fs::read(path)
        .map_err(|error| MapError::in_file(path, format!("cannot read the file: {error}")))?;
    if bytes.starts_with(b"AutoCAD") || bytes.starts_with(b"AC10") {
        let cause = "this is a binary drawing; save it as ASCII DXF";
        return Err(MapError::in_file(path, cause));
    }

    let mut pairs = split_pairs(path, &bytes)?;
    keep_only(&mut pairs, ["SECTION", "ENDSEC"], &SECTIONS);
    keep_only(&mut pairs, ["TABLE", "ENDTAB"], &["LAYER"]);
    drop_applications_data(&mut pairs);
    if let Some(pair) = pairs.iter().find(|pair| !pair.has_sound_value()) {
        let value = String::from_utf8_lossy(pair.value);
        let cause = format!("group code {} needs a number, not `{value:.40}`", pair.code);
        return Err(MapError::on_line(path, pair.line + 1, cause));
    }
    check_counts(&pairs).map_err(|cause| MapError::in_file(path, cause))?;

    Drawing::load(&mut joined(&pairs).as_slice()).map_err(|error| {
        let (tidy_line, fault) = describe(&error);
        let cause = format!("this DXF file is damaged: {fault}");
        let index = tidy_line.and_then(|line| line.checked_sub(1));
        match index.and_then(|index| Some(pairs.get(index / 2)?.line + index % 2)) {
            Some(line) => MapError::on_line(path, line, cause),
            None => MapError::in_file(path, cause),
        }
    })
}

/// The pairs up to and including the one that ends the file.
fn split_pairs<'a>(path: &Path, bytes: &'a [u8]) -> Result<Vec<Pair<'a>>, MapError> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let mut lines = (1..).zip(
        bytes
            .split(|&byte| byte == line_end)
            .map(<[u8]>::trim_ascii),
    );

    let mut pairs = Vec::new();
    while let Some((line, code)) = lines.find(|(_, text)| !text.is_empty()) {
        let Some(code) = str::from_utf8(code).ok().and_then(|code| code.parse().ok()) else {
            let cause = "this is not an ASCII DXF file: a group code was expected here";
            return Err(MapError::on_line(path, line, cause));
        };
        let Some((_, value)) = lines.next() else {
            break;
        };
        let pair = Pair { code, value, line };
        let is_last = pair.is_keyword("EOF");
        if code != COMMENT {
            pairs.push(pair);
        }
        if pairs.len() > MAX_PAIRS {
            let cause = format!("the drawing is past the limit of {MAX_PAIRS} group codes");
            return Err(MapError::on_line(path, line, cause));
        }
        if is_last {
            return Ok(pairs);
        }
    }
    let cause = "the file is cut off, or is no DXF file: it does not end with EOF";
    Err(MapError::in_file(path, cause))
}

/// Of the parts that lie between two keywords, keeps only those with these `names`. The rest hold no
/// walls, and the library refuses some that are sound, such as the dimension styles of release 12.
fn keep_only(pairs: &mut Vec<Pair>, [opening, closing]: [&str; 2], names: &[&str]) {
    let is_named = |pair: &Pair| {
        names
            .iter()
            .any(|name| pair.value.eq_ignore_ascii_case(name.as_bytes()))
    };
    let mut is_wanted = true;
    let mut flags = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        if pair.is_keyword(opening) {
            is_wanted = pairs.get(index + 1).is_some_and(is_named);
        }
        flags.push(is_wanted);
        is_wanted |= pair.is_keyword(closing);
    }

    let mut flags = flags.into_iter();
    pairs.retain(|_| flags.next() == Some(true));
}

/// Drops applications' own data, which may nest without limit.
fn drop_applications_data(pairs: &mut Vec<Pair>) {
    let mut is_in_group = false;
    pairs.retain(|pair| {
        if matches!(pair.code, ITEM | APPLICATION_GROUP) {
            is_in_group = pair.code == APPLICATION_GROUP && pair.value.starts_with(b"{");
        }
        !is_in_group && pair.code != APPLICATION_GROUP && pair.code < EXTENDED_DATA
    });
}

fn check_counts(pairs: &[Pair]) -> Result<(), String> {
    let item_count = pairs.iter().filter(|pair| pair.code == ITEM).count();
    if item_count > MAX_ITEMS {
        return Err(format!(
            "the drawing is past the limit of {MAX_ITEMS} entities; save only the walls of one floor"
        ));
    }

    let names = pairs.iter().filter(|pair| NAMES.contains(&pair.code));
    let name_count = names.map(|pair| pair.value).collect::<HashSet<_>>().len();
    if item_count * name_count > MAX_NAME_TESTS {
        return Err("the drawing has too many layers, blocks and styles; purge it".into());
    }
    Ok(())
}

/// The pairs as a file again, with keywords in capitals.
fn joined(pairs: &[Pair]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut names_section = false;
    let mut names_version = false;
    for pair in pairs {
        bytes.extend(format!("{}\n", pair.code).bytes());
        if matches!(pair.code, ITEM | VARIABLE) || names_section || names_version {
            bytes.extend(pair.value.to_ascii_uppercase());
        } else {
            bytes.extend(pair.value);
        }
        bytes.push(b'\n');
        names_section = pair.is_keyword("SECTION") || pair.is_keyword("TABLE");
        names_version = pair.value.eq_ignore_ascii_case(b"$ACADVER");
    }
    bytes
}

/// The line of the tidied file that an error is on, and what is wrong there.
fn describe(error: &DxfError) -> (Option<usize>, String) {
    use DxfError::*;
    match error {
        ParseFloatError(_, line) | ParseIntError(_, line) | ParseError(line) => {
            (Some(*line), "a number was expected".into())
        }
        UnexpectedCode(_, line)
        | UnexpectedEnumValue(line)
        | ExpectedTableType(line)
        | WrongValueType(line) => (Some(*line), "this does not belong here".into()),
        UnexpectedCodePair(pair, expected) => (Some(pair.offset), expected.clone()),
        other => (None, other.to_string()),
    }
}
