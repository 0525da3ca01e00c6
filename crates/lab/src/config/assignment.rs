//! Reads the `KEY=VALUE` of a `--set` option.

use super::layer::{ConfigLayer, lowercase_keys};
use crate::error::{Error, Result};
use toml::Value;

/// More than any real key has. It bounds the depth of the tables that are built.
const MAX_KEY_PARTS: usize = 8;

/// The layer of one `KEY=VALUE`. The value is TOML, a bare word, or a list of bare words.
pub fn assignment_layer(text: &str) -> Result<ConfigLayer> {
    let origin = format!("--set {text}");
    let Some((key, value)) = text.split_once('=') else {
        return Err(Error::Input(format!(
            "{origin}: expected KEY=VALUE, such as search.population=500"
        )));
    };
    if key.split('.').count() > MAX_KEY_PARTS {
        return Err(Error::Input(format!("{origin}: no key has so many parts")));
    }

    let value = parse_value(without_numpy_wrappers(value).trim());
    let mut layer = ConfigLayer::single(key.trim(), value, &origin);
    layer.table = lowercase_keys(layer.table, &origin)?;
    Ok(layer)
}

fn parse_value(text: &str) -> Value {
    if let Ok(value) = text.parse() {
        return value;
    }
    match text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    {
        Some(items) => Value::Array(items.split(',').map(parse_list_item).collect()),
        None => text.into(),
    }
}

fn parse_list_item(text: &str) -> Value {
    let text = text.trim();
    text.parse().unwrap_or_else(|_| text.into())
}

/// Turns each `np.float64(1.5)` into `1.5`. That is how NumPy prints a number, so scripts put it
/// into command lines by accident.
fn without_numpy_wrappers(text: &str) -> String {
    let mut pieces = text.split("np.");
    let mut plain = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        if let Some((type_name, rest)) = piece.split_once('(')
            && let Some((number, after)) = rest.split_once(')')
            && type_name.starts_with(['f', 'i', 'u'])
            && number.parse::<f64>().is_ok()
        {
            plain += number;
            plain += after;
        } else {
            plain += "np.";
            plain += piece;
        }
    }
    plain
}
