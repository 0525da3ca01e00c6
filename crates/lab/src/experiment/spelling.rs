//! Accepts what people type: one word for a list of one, a file name for a map entry, and choices in any letter case.

use super::layers::ConfigLayer;
use crate::builtin::{Builtin, ROBOTS};
use evorover_maps::locate;
use std::path::Path;
use toml::{Table, Value};

/// The keys that hold lists.
const LISTS: [(&str, &str); 7] = [
    ("world", "kinds"),
    ("world", "maps"),
    ("robot", "inputs"),
    ("search", "seed_programs"),
    ("search", "mutations"),
    ("search", "functions"),
    ("search", "terminals"),
];

/// The keys that hold one of a few words, or a list of them.
const CHOICES: [(&str, &str); 9] = [
    ("task", "kind"),
    ("world", "kinds"),
    ("team", "mode"),
    ("team", "starts"),
    ("search", "selection"),
    ("search", "mutations"),
    ("robot", "contact"),
    ("robot", "slide"),
    ("robot", "inputs"),
];

/// Rewrites a layer in the one spelling that the settings are read from. File names are relative to `folder`.
pub fn normalise(layer: &mut ConfigLayer, folder: &Path) {
    for (section, key) in LISTS {
        if let Some(value) = layer
            .get_mut(section, key)
            .filter(|value| !value.is_array())
        {
            *value = Value::Array(vec![value.clone()]);
        }
    }
    for (section, key) in CHOICES {
        rewrite_texts(layer.get_mut(section, key), |word| {
            word.trim().to_lowercase().replace('_', "-").into()
        });
    }

    let file_or_name = |name: &str| {
        let path = locate(folder, name);
        if path.exists() {
            path.to_string_lossy().as_ref().into()
        } else {
            Value::from(name)
        }
    };
    rewrite_texts(layer.get_mut("search", "seed_programs"), file_or_name);
    rewrite_texts(
        layer.get_mut("robot", "model"),
        |name| match Builtin::find(ROBOTS, name) {
            Some(robot) => robot.name.into(),
            None => file_or_name(name),
        },
    );
    locate_maps(layer, folder);

    // The longest keys are `search.rounds[i].episodes` and the like, so this reaches them all.
    layer
        .table
        .iter_mut()
        .for_each(|(_, value)| make_whole(value));
}

fn locate_maps(layer: &mut ConfigLayer, folder: &Path) {
    rewrite_texts(layer.get_mut("world", "maps"), |file| {
        Value::Table(Table::from_iter([("file".to_string(), file.into())]))
    });
    let Some(Value::Array(entries)) = layer.get_mut("world", "maps") else {
        return;
    };
    for entry in entries.iter_mut().filter_map(Value::as_table_mut) {
        if let Some(Value::String(file)) = entry.get("file").cloned() {
            entry.insert(
                "file".into(),
                locate(folder, &file).to_string_lossy().as_ref().into(),
            );
            entry.entry("name").or_insert(file.into());
        }
    }
}

/// Rewrites a text, or each text in a list.
fn rewrite_texts(value: Option<&mut Value>, rewrite: impl Fn(&str) -> Value) {
    let values = match value {
        Some(Value::Array(items)) => items.as_mut_slice(),
        other => other.map(std::slice::from_mut).unwrap_or_default(),
    };
    for value in values {
        if let Some(text) = value.as_str() {
            *value = rewrite(text);
        }
    }
}

/// Turns `400.0` and `1e4` into whole numbers, which serve for counts and lengths alike.
fn make_whole(value: &mut Value) {
    match value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            *value = (*number as i64).into()
        }
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Table(table) => table.iter_mut().for_each(|(_, value)| make_whole(value)),
        _ => {}
    }
}

/// Takes the wrapper off each `np.float64(1.5)`, which is how NumPy prints a number into a command line.
pub fn without_numpy_wrappers(text: &str) -> String {
    let mut pieces = text.split("np.");
    let mut plain = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let unwrapped = piece.split_once('(').and_then(|(kind, rest)| {
            let (number, after) = rest.split_once(')')?;
            let is_number = kind.starts_with(['f', 'i', 'u']) && number.parse::<f64>().is_ok();
            is_number.then(|| format!("{number}{after}"))
        });
        plain += &unwrapped.unwrap_or_else(|| format!("np.{piece}"));
    }
    plain
}
