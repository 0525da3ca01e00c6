//! One layer of an experiment: a TOML table that remembers where each of its keys was written.

use crate::error::{Error, Result};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

/// Advice for a Windows path that was written in a TOML string.
pub const BACKSLASH_HINT: &str =
    "inside double quotes \\ starts an escape, so write a path with / or in 'single quotes'";

/// The settings from one file or option, or from several that have been merged.
///
/// All keys are in lower case. Methods take them dotted, as in `search.population`.
#[derive(Clone, Debug, Default)]
pub struct ConfigLayer {
    pub table: Table,
    /// For each dotted key, the `file:line` or the option that set it. The empty key stands for the
    /// whole layer.
    origins: HashMap<String, String>,
    /// The files that the layer was read from.
    pub files: Vec<PathBuf>,
    pub authorship: Authorship,
}

/// Who wrote a layer's keys, as far as that changes how they are treated.
#[derive(Clone, Debug, Default)]
pub struct Authorship {
    /// The keys that a user typed, as opposed to those from a preset, a robot or a run folder.
    pub typed_keys: BTreeSet<String>,
    /// The experiment file of the run folder that the layer builds on, if any.
    pub stored_file: Option<PathBuf>,
    /// Whether the robot is still the one that `stored_file` spells out.
    pub has_stored_robot: bool,
    /// The keys that were written for a robot that a later layer has replaced.
    pub for_earlier_robot: BTreeMap<String, EarlierRobot>,
}

/// What is remembered of a robot that has been replaced.
#[derive(Clone, Copy, Debug)]
pub struct EarlierRobot {
    /// Whether it had the same unit of length as the robot that replaced it.
    pub has_same_unit: bool,
}

impl ConfigLayer {
    /// Reads a TOML file.
    pub fn read(path: &Path) -> Result<Self> {
        let text = evorover_maps::read_text(path)?;
        let mut layer = Self::parse(&path.to_string_lossy(), &text)?;
        layer.files.push(path.into());
        Ok(layer)
    }

    /// Parses TOML. Messages call the text by `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let document = Document::new(name, text);
        let spanned = DeTable::parse(text).map_err(|error| document.syntax_error(&error))?;

        let mut origins = HashMap::from([(String::new(), name.to_string())]);
        document.record_origins(spanned.get_ref(), "", &mut origins);

        let table = Table::deserialize(toml::de::Deserializer::from(spanned))
            .map_err(|error| document.syntax_error(&error))?;
        Ok(Self {
            table: lowercase_keys(table, name)?,
            origins,
            ..Self::default()
        })
    }

    /// A layer that gives one value. Messages say that it came from `origin`.
    pub fn single(key: &str, value: Value, origin: &str) -> Self {
        let key = key.to_lowercase();
        let nested = key.rsplit('.').fold(value, |inner, part| {
            Value::Table(Table::from_iter([(part.trim().to_string(), inner)]))
        });
        let Value::Table(table) = nested else {
            unreachable!("a key has at least one part")
        };

        let sections = key.match_indices('.').map(|(dot, _)| &key[..dot]);
        let origins = sections
            .chain([key.as_str()])
            .map(|path| (path.to_string(), origin.to_string()))
            .collect();
        Self {
            table,
            origins,
            ..Self::default()
        }
    }

    /// Every `section.key` that the layer gives.
    pub fn keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        for (section, value) in &self.table {
            if let Value::Table(table) = value {
                keys.extend(table.keys().map(|name| format!("{section}.{name}")));
            }
        }
        keys
    }

    /// Whether the layer gives a `section.key`.
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The value of a `section.key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let (section, name) = key.split_once('.')?;
        self.table.get(section)?.get(name)
    }

    /// The value of a `section.key`, to be changed.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let (section, name) = key.split_once('.')?;
        self.table.get_mut(section)?.get_mut(name)
    }

    /// The value of a `section.key`, if it is a number.
    pub fn number(&self, key: &str) -> Option<f64> {
        as_number(self.get(key)?)
    }

    /// Removes a `section.key`.
    pub fn remove(&mut self, key: &str) {
        if let Some((section, name)) = key.split_once('.')
            && let Some(Value::Table(table)) = self.table.get_mut(section)
        {
            table.remove(name);
        }
    }

    /// Records that a user typed all of the layer's keys.
    pub fn mark_as_typed(&mut self) {
        self.authorship.typed_keys = self.keys().into_iter().collect();
    }

    /// Moves every top-level key into a new `section`, except those that are named in `left_out`.
    pub fn nest_under(self, section: &str, left_out: &[&str]) -> Self {
        let (mut table, nested): (Table, Table) = self
            .table
            .into_iter()
            .partition(|(key, _)| left_out.contains(&key.as_str()));
        table.insert(section.into(), Value::Table(nested));

        let new_key = |key: String| match key.split(['.', '[']).next() {
            Some(top) if left_out.contains(&top) => key,
            _ => format!("{section}.{key}").trim_end_matches('.').into(),
        };
        let origins = self
            .origins
            .into_iter()
            .map(|(key, origin)| (new_key(key), origin))
            .collect();
        Self {
            table,
            origins,
            ..self
        }
    }

    /// Merges in a layer that takes precedence. Tables merge key by key, and any other value
    /// replaces what was there.
    pub fn overlay(&mut self, above: Self) {
        self.authorship
            .for_earlier_robot
            .retain(|key, _| !above.has(key));
        self.authorship.extend(above.authorship);

        // A list is replaced whole, so the origins of its old items no longer apply.
        let is_in_replaced_list = |key: &str| {
            key.split_once('[')
                .is_some_and(|(list, _)| above.origins.contains_key(list))
        };
        self.origins.retain(|key, _| !is_in_replaced_list(key));
        self.origins.extend(above.origins);

        self.files.extend(above.files);
        merge_tables(&mut self.table, above.table);
    }

    /// Puts before `message` the place that last set `key`, or else the nearest table or list that
    /// holds it.
    pub fn message_at(&self, key: &str, message: impl Display) -> String {
        let key = key.to_lowercase();
        let enclosing = key.rmatch_indices(['.', '[']).map(|(end, _)| &key[..end]);
        let origin = std::iter::once(key.as_str())
            .chain(enclosing)
            .chain([""])
            .find_map(|path| self.origins.get(path))
            .map_or("the experiment", String::as_str);
        format!("{origin}: {message}")
    }

    /// An error about `key`, placed as by [`Self::message_at`].
    pub fn error_at(&self, key: &str, message: impl Display) -> Error {
        Error::Input(self.message_at(key, message))
    }
}

impl Authorship {
    fn extend(&mut self, above: Self) {
        self.for_earlier_robot.extend(above.for_earlier_robot);
        self.typed_keys.extend(above.typed_keys);
        self.has_stored_robot |= above.has_stored_robot;
        if above.stored_file.is_some() {
            self.stored_file = above.stored_file;
        }
    }
}

/// The value of a TOML integer or float.
pub fn as_number(value: &Value) -> Option<f64> {
    match *value {
        Value::Integer(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}

fn merge_tables(below: &mut Table, above: Table) {
    for (key, value) in above {
        match (below.get_mut(&key), value) {
            (Some(Value::Table(lower)), Value::Table(upper)) => merge_tables(lower, upper),
            (_, value) => {
                below.insert(key, value);
            }
        }
    }
}

/// Puts the keys at every depth in lower case. Fails, naming `origin`, if two become the same.
pub fn lowercase_keys(table: Table, origin: &str) -> Result<Table> {
    let mut lowered = Table::new();
    for (key, value) in table {
        let value = lowercase_keys_within(value, origin)?;
        if lowered.insert(key.to_lowercase(), value).is_some() {
            return Err(Error::Input(format!(
                "{origin}: `{key}` is given twice, in different letter case"
            )));
        }
    }
    Ok(lowered)
}

fn lowercase_keys_within(value: Value, origin: &str) -> Result<Value> {
    match value {
        Value::Table(table) => lowercase_keys(table, origin).map(Value::Table),
        Value::Array(items) => items
            .into_iter()
            .map(|item| lowercase_keys_within(item, origin))
            .collect::<Result<_>>()
            .map(Value::Array),
        other => Ok(other),
    }
}

/// A TOML text, for turning byte offsets into line numbers.
struct Document<'a> {
    name: &'a str,
    text: &'a str,
    newline_offsets: Vec<usize>,
}

impl<'a> Document<'a> {
    /// Later items of a list are reported at the list's own line, which bounds the memory used.
    const MAX_LOCATED_ITEMS: usize = 1024;

    fn new(name: &'a str, text: &'a str) -> Self {
        Self {
            name,
            text,
            newline_offsets: text.match_indices('\n').map(|(offset, _)| offset).collect(),
        }
    }

    fn line_index(&self, offset: usize) -> usize {
        self.newline_offsets
            .partition_point(|&newline| newline < offset)
    }

    /// The `name:line` of an offset.
    fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line_index(offset) + 1)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        let line = self.text.lines().nth(self.line_index(offset)).unwrap_or("");

        let mut message = format!("{}: {}", self.place(offset), error.message());
        if line.contains('\\') {
            message += &format!("; {BACKSLASH_HINT}");
        }
        Error::Input(message)
    }

    /// Records the place of every key and list item in `table`, whose own keys start with `prefix`.
    fn record_origins(&self, table: &DeTable, prefix: &str, origins: &mut HashMap<String, String>) {
        for (name, value) in table {
            let key = format!("{prefix}{}", name.get_ref());
            origins.insert(key.to_lowercase(), self.place(name.span().start));

            match value.get_ref() {
                DeValue::Table(inner) => self.record_origins(inner, &format!("{key}."), origins),
                DeValue::Array(items) => {
                    for (index, item) in items.iter().enumerate().take(Self::MAX_LOCATED_ITEMS) {
                        let item_key = format!("{key}[{index}]");
                        origins.insert(item_key.to_lowercase(), self.place(item.span().start));
                        if let DeValue::Table(inner) = item.get_ref() {
                            self.record_origins(inner, &format!("{item_key}."), origins);
                        }
                    }
                }
                _ => {}
            }
        }
    }
}
