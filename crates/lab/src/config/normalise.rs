//! Rewrites the many ways to type a setting into the one form that is decoded.
//!
//! People may give one word for a list of one, a file name for a map entry, a choice in any letter
//! case, and `1e4` for a count.

use super::builtin::{Builtin, ROBOTS};
use super::layer::ConfigLayer;
use evorover_maps::locate;
use std::path::Path;
use toml::{Table, Value};

/// The keys that hold lists.
const LIST_KEYS: [&str; 7] = [
    "world.kinds",
    "world.maps",
    "robot.inputs",
    "search.seed_programs",
    "search.mutations",
    "search.functions",
    "search.terminals",
];

/// The keys that hold one of a few words, or a list of such words.
const CHOICE_KEYS: [&str; 10] = [
    "task.kind",
    "world.kinds",
    "team.mode",
    "team.starts",
    "search.selection",
    "search.mutations",
    "robot.contact",
    "robot.slide",
    "robot.odometry",
    "robot.inputs",
];

/// Puts a layer in its normal form. Its file names are relative to `folder` before, and to the
/// working folder afterwards.
pub fn normalise(layer: &mut ConfigLayer, folder: &Path) {
    for key in LIST_KEYS {
        if let Some(value) = layer.get_mut(key)
            && !value.is_array()
        {
            *value = Value::Array(vec![value.clone()]);
        }
    }
    for key in CHOICE_KEYS {
        rewrite_strings(layer, key, |word| {
            word.trim().to_lowercase().replace('_', "-").into()
        });
    }

    rewrite_strings(layer, "search.seed_programs", |name| {
        path_or_name(folder, name)
    });
    rewrite_strings(layer, "robot.model", |name| {
        match Builtin::find(ROBOTS, name) {
            Some(robot) => robot.name.into(),
            None => path_or_name(folder, name),
        }
    });
    normalise_maps(layer, folder);

    for (_, value) in layer.table.iter_mut() {
        make_whole_numbers(value);
    }
}

/// The path of the file `name` if there is one. Otherwise `name` is left to mean something else.
fn path_or_name(folder: &Path, name: &str) -> Value {
    let path = locate(folder, name);
    if path.exists() {
        path.to_string_lossy().as_ref().into()
    } else {
        name.into()
    }
}

/// Makes each map a table with a path and a name. The name is by default the file as it was typed.
fn normalise_maps(layer: &mut ConfigLayer, folder: &Path) {
    rewrite_strings(layer, "world.maps", |file| {
        Value::Table(Table::from_iter([("file".to_string(), file.into())]))
    });

    let Some(Value::Array(entries)) = layer.get_mut("world.maps") else {
        return;
    };
    for entry in entries.iter_mut().filter_map(Value::as_table_mut) {
        if let Some(Value::String(file)) = entry.get("file").cloned() {
            let path = locate(folder, &file);
            entry.insert("file".into(), path.to_string_lossy().as_ref().into());
            entry.entry("name").or_insert(file.into());
        }
    }
}

/// Rewrites the string at `key`, or each string in the list there.
fn rewrite_strings(layer: &mut ConfigLayer, key: &str, rewrite: impl Fn(&str) -> Value) {
    let values = match layer.get_mut(key) {
        Some(Value::Array(items)) => items.as_mut_slice(),
        Some(value) => std::slice::from_mut(value),
        None => return,
    };
    for value in values {
        if let Some(text) = value.as_str() {
            *value = rewrite(text);
        }
    }
}

/// Turns floats such as `400.0` and `1e4` into integers, which serve for counts and lengths alike.
fn make_whole_numbers(value: &mut Value) {
    /// Every whole number below this is exact as a float.
    const EXACT_LIMIT: f64 = 1e15;

    match value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() < EXACT_LIMIT => {
            *value = Value::Integer(*number as i64);
        }
        Value::Array(items) => {
            for item in items {
                make_whole_numbers(item);
            }
        }
        Value::Table(table) => {
            for (_, item) in table.iter_mut() {
                make_whole_numbers(item);
            }
        }
        _ => {}
    }
}
