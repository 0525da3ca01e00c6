//! TOML tables laid over one another, with a memory of where each key came from.

use crate::error::{Error, Result, suggest};
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

pub const BACKSLASH: &str =
    "inside double quotes \\ starts an escape, so write a path with / or in 'single quotes'";

#[derive(Clone, Debug, Default)]
pub struct ConfigLayer {
    pub table: Table,
    /// For each dotted key, "file:line" or the option that set it.
    origins: HashMap<String, String>,
    /// Those that were read for it.
    pub files: Vec<PathBuf>,
    pub history: History,
}

/// Who wrote a layer's keys, as far as that changes how they are treated.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// The keys that a user typed, and that did not come from a preset, a robot or a run folder.
    pub typed: BTreeSet<String>,
    /// The run folder's experiment file that it builds on, if any.
    pub stored_file: Option<PathBuf>,
    /// Whether the robot is still the one that this file spells out.
    pub has_stored_robot: bool,
    /// Keys that were written for an earlier robot, each with whether that robot had the same unit.
    pub for_other_robot: BTreeMap<String, bool>,
}

impl ConfigLayer {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            files: vec![path.into()],
            ..Self::parse(&path.to_string_lossy(), &evorover_maps::read_text(path)?)?
        })
    }

    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let breaks: Vec<usize> = text.match_indices('\n').map(|found| found.0).collect();
        let place =
            |offset: usize| format!("{name}:{}", breaks.partition_point(|&at| at < offset) + 1);
        let bad = |error: toml::de::Error| {
            let at = error.span().map_or(0, |span| span.start);
            let line = text
                .lines()
                .nth(breaks.partition_point(|&end| end < at))
                .unwrap_or("");
            let hint = if line.contains('\\') {
                format!("; {BACKSLASH}")
            } else {
                String::new()
            };
            Error::Input(format!("{}: {}{hint}", place(at), error.message()))
        };
        let spanned = DeTable::parse(text).map_err(bad)?;
        let mut origins = HashMap::from([(String::new(), name.to_string())]);
        note_table(spanned.get_ref(), "", &mut |key, offset| {
            drop(origins.insert(key.to_lowercase(), place(offset)))
        });
        let table =
            serde::Deserialize::deserialize(toml::de::Deserializer::from(spanned)).map_err(bad)?;
        let twice = |key| {
            Error::Input(format!(
                "{name}: `{key}` is given twice, in different letter case"
            ))
        };
        Ok(Self {
            table: lower_keys(table).map_err(twice)?,
            origins,
            ..Self::default()
        })
    }

    /// One value at a dotted key.
    pub fn single(key: &str, value: Value, origin: &str) -> Self {
        let key = key.to_lowercase();
        let nested = key.rsplit('.').fold(value, |inner, part| {
            Value::Table(Table::from_iter([(part.trim().to_string(), inner)]))
        });
        let Value::Table(table) = nested else {
            unreachable!("a key has at least one part")
        };
        let prefixes = key
            .match_indices('.')
            .map(|(at, _)| &key[..at])
            .chain([key.as_str()]);
        Self {
            table,
            origins: prefixes
                .map(|prefix| (prefix.to_string(), origin.to_string()))
                .collect(),
            ..Self::default()
        }
    }

    /// `KEY=VALUE`, where the value is TOML, a bare word, or a list of bare words.
    pub fn assignment(text: &str) -> Result<Self> {
        let origin = format!("--set {text}");
        let (key, value) = text.split_once('=').ok_or_else(|| {
            Error::Input(format!(
                "{origin}: expected KEY=VALUE, such as search.population=500"
            ))
        })?;
        if key.split('.').count() > 8 {
            return Err(Error::Input(format!("{origin}: no key has so many parts")));
        }
        let value = &super::spelling::without_numpy_wrappers(value);
        let word = |text: &str| {
            text.trim()
                .parse()
                .unwrap_or_else(|_| Value::String(text.trim().into()))
        };
        let value = match (
            value.trim().parse(),
            value
                .trim()
                .strip_prefix('[')
                .and_then(|rest| rest.strip_suffix(']')),
        ) {
            (Err(_), Some(items)) => Value::Array(items.split(',').map(word).collect()),
            (parsed, _) => parsed.unwrap_or_else(|_| word(value)),
        };
        let layer = Self::single(key.trim(), value, &origin);
        let twice = |key| {
            Error::Input(format!(
                "{origin}: `{key}` is given twice, in different letter case"
            ))
        };
        Ok(Self {
            table: lower_keys(layer.table).map_err(twice)?,
            ..layer
        })
    }

    /// Every `section.key`.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        let sections = self
            .table
            .iter()
            .filter_map(|(name, section)| Some((name, section.as_table()?)));
        sections.flat_map(|(name, section)| section.keys().map(move |key| format!("{name}.{key}")))
    }

    /// Whether it gives a `section.key`.
    pub fn has(&self, key: &str) -> bool {
        key.split_once('.')
            .is_some_and(|(section, key)| self.get(section, key).is_some())
    }

    pub fn remove(&mut self, key: &str) {
        if let Some((section, key)) = key.split_once('.')
            && let Some(Value::Table(section)) = self.table.get_mut(section)
        {
            section.remove(key);
        }
    }

    pub fn mark_as_typed(&mut self) {
        self.history.typed = self.keys().collect();
    }

    pub fn get(&self, section: &str, key: &str) -> Option<&Value> {
        self.table.get(section)?.get(key)
    }

    pub fn get_mut(&mut self, section: &str, key: &str) -> Option<&mut Value> {
        self.table.get_mut(section)?.get_mut(key)
    }

    /// Moves every key but `keep` into a table called `section`.
    pub fn nest_under(self, section: &str, keep: &[&str]) -> Self {
        let (mut table, inner): (Table, Table) = self
            .table
            .into_iter()
            .partition(|(key, _)| keep.contains(&key.as_str()));
        table.insert(section.into(), Value::Table(inner));
        let moved = |key: String| match key.split(['.', '[']).next() {
            Some(top) if keep.contains(&top) => key,
            _ => format!("{section}.{key}").trim_end_matches('.').into(),
        };
        Self {
            table,
            origins: self
                .origins
                .into_iter()
                .map(|(key, origin)| (moved(key), origin))
                .collect(),
            ..self
        }
    }

    /// Tables merge key by key; any other value replaces what was there.
    pub fn overlay(&mut self, above: Self) {
        fn merge(below: &mut Table, above: Table) {
            for (key, value) in above {
                match (below.get_mut(&key), value) {
                    (Some(Value::Table(inner)), Value::Table(more)) => merge(inner, more),
                    (_, value) => drop(below.insert(key, value)),
                }
            }
        }
        self.history
            .for_other_robot
            .retain(|key, _| !above.has(key));
        self.history
            .for_other_robot
            .extend(above.history.for_other_robot);
        self.history.typed.extend(above.history.typed);
        self.history.has_stored_robot |= above.history.has_stored_robot;
        self.history.stored_file = above
            .history
            .stored_file
            .or(self.history.stored_file.take());
        self.origins.retain(|key, _| {
            key.split_once('[')
                .is_none_or(|(list, _)| !above.origins.contains_key(list))
        });
        self.origins.extend(above.origins);
        self.files.extend(above.files);
        merge(&mut self.table, above.table);
    }

    /// An error about a key, at the place that last set it.
    pub fn fault(&self, key: &str, message: impl std::fmt::Display) -> Error {
        let key = key.to_lowercase();
        let prefixes = [key.as_str()]
            .into_iter()
            .chain(key.rmatch_indices(['.', '[']).map(|(at, _)| &key[..at]))
            .chain([""]);
        let origin = prefixes
            .filter_map(|prefix| self.origins.get(prefix))
            .next();
        Error::Input(format!(
            "{}: {message}",
            origin.map_or("the experiment", String::as_str)
        ))
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        serde_path_to_error::deserialize(Value::Table(self.table.clone())).map_err(|error| {
            let (key, message) = (error.path().to_string(), error.inner().message());
            // serde quotes the offending name, and then each one that it expected.
            let mut quoted = message.split('`').skip(1).step_by(2);
            let first = quoted.next().unwrap_or("");
            self.fault(
                &key,
                match message.split(" `").next() {
                    Some("unknown field") if key == "robot.robot" => {
                        "a robot file's keys go at its top, with no [robot]".into()
                    }
                    Some("unknown field") if !key.contains('.') => {
                        format!(
                            "unknown key `{key}` (most are in a section, as in `search.generations`){}",
                            suggest(first, quoted)
                        )
                    }
                    Some("unknown field") => format!("unknown key `{key}`{}", suggest(first, quoted)),
                    Some("unknown variant") => format!("`{key}` cannot be `{first}`{}", suggest(first, quoted)),
                    Some("missing field") => format!("`{key}.{first}` is missing"),
                    _ => format!("`{key}`: {}", plainly(message)),
                },
            )
        })
    }
}

/// serde's message without Rust's names for types.
fn plainly(message: &str) -> String {
    let words = [
        ("usize", "a whole number, 0 or more"),
        ("u64", "a whole number, 0 or more"),
        ("u32", "a whole number, 0 or more"),
    ];
    let words = words
        .into_iter()
        .chain([("f64", "a number"), ("a sequence", "a list in [ ]")]);
    words.fold(message.to_string(), |text, (rust, plain)| {
        text.replace(&format!("expected {rust}"), &format!("expected {plain}"))
    })
}

fn lower_keys(table: Table) -> std::result::Result<Table, String> {
    fn lower(value: Value) -> std::result::Result<Value, String> {
        Ok(match value {
            Value::Table(table) => Value::Table(lower_keys(table)?),
            Value::Array(items) => Value::Array(
                items
                    .into_iter()
                    .map(lower)
                    .collect::<std::result::Result<_, _>>()?,
            ),
            other => other,
        })
    }
    let mut lowered = Table::new();
    for (key, value) in table {
        if lowered.insert(key.to_lowercase(), lower(value)?).is_some() {
            return Err(key);
        }
    }
    Ok(lowered)
}

fn note_table(table: &DeTable, prefix: &str, note: &mut impl FnMut(&str, usize)) {
    for (key, value) in table {
        let path = format!("{prefix}{}", key.get_ref());
        note(&path, key.span().start);
        match value.get_ref() {
            DeValue::Table(inner) => note_table(inner, &format!("{path}."), note),
            DeValue::Array(items) => {
                for (i, item) in items.iter().enumerate().take(1024) {
                    note(&format!("{path}[{i}]"), item.span().start);
                    if let DeValue::Table(inner) = item.get_ref() {
                        note_table(inner, &format!("{path}[{i}]."), note);
                    }
                }
            }
            _ => {}
        }
    }
}
