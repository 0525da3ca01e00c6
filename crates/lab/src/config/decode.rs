//! Decodes a layer into settings, with messages in the user's terms.
//!
//! The `toml` crate reports what serde found wrong only as English text. This module has its own
//! small deserializer, so that it gets a structured [`DecodeError`] to word a message from.

use super::layer::ConfigLayer;
use crate::error::suggest;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeOwned, Deserializer, Error as _, Expected, IntoDeserializer, Unexpected,
    Visitor,
};
use std::fmt::Display;
use toml::{Table, Value};

/// Decodes a whole layer. An error names the key, and the place that set it.
pub fn decode<T: DeserializeOwned>(layer: &ConfigLayer) -> crate::Result<T> {
    let root = Value::Table(layer.table.clone());
    serde_path_to_error::deserialize(ValueDeserializer { value: &root }).map_err(|error| {
        let key = error.path().to_string();
        layer.error_at(&key, error.inner().message(&key))
    })
}

/// What is wrong with one value.
#[derive(Debug, thiserror::Error)]
enum DecodeError {
    #[error("unknown field `{name}`")]
    UnknownField {
        name: String,
        choices: &'static [&'static str],
    },
    #[error("unknown variant `{name}`")]
    UnknownVariant {
        name: String,
        choices: &'static [&'static str],
    },
    #[error("missing field `{name}`")]
    MissingField { name: &'static str },
    #[error("invalid type: {found}, expected {expected}")]
    InvalidType { found: String, expected: String },
    #[error("invalid value: {found}, expected {expected}")]
    InvalidValue { found: String, expected: String },
    #[error("{0}")]
    Other(String),
}

impl DecodeError {
    /// The message for a user, given the dotted key at which decoding failed.
    fn message(&self, key: &str) -> String {
        match self {
            Self::UnknownField { .. } if key == "robot.robot" => {
                "a robot file's keys go at its top, with no [robot]".into()
            }
            Self::UnknownField { name, choices } => {
                let hint = if key.contains('.') {
                    ""
                } else {
                    " (most are in a section, as in `search.generations`)"
                };
                let suggestion = suggest(name, choices.iter().copied());
                format!("unknown key `{key}`{hint}{suggestion}")
            }
            Self::UnknownVariant { name, choices } => {
                let suggestion = suggest(name, choices.iter().copied());
                format!("`{key}` cannot be `{name}`{suggestion}")
            }
            Self::MissingField { name } => format!("`{key}.{name}` is missing"),
            _ => format!("`{key}`: {self}"),
        }
    }

    /// Describes what was expected in plain words, where serde would name a Rust type.
    fn expecting(mut self, description: &str) -> Self {
        if let Self::InvalidType { expected, .. } | Self::InvalidValue { expected, .. } = &mut self
        {
            *expected = description.into();
        }
        self
    }
}

impl de::Error for DecodeError {
    fn custom<T: Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn unknown_field(name: &str, choices: &'static [&'static str]) -> Self {
        Self::UnknownField {
            name: name.into(),
            choices,
        }
    }

    fn unknown_variant(name: &str, choices: &'static [&'static str]) -> Self {
        Self::UnknownVariant {
            name: name.into(),
            choices,
        }
    }

    fn missing_field(name: &'static str) -> Self {
        Self::MissingField { name }
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::InvalidType {
            found: found.to_string(),
            expected: expected.to_string(),
        }
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::InvalidValue {
            found: found.to_string(),
            expected: expected.to_string(),
        }
    }
}

/// Reads a TOML value as the `toml` crate does, but fails with a [`DecodeError`].
struct ValueDeserializer<'de> {
    value: &'de Value,
}

impl<'de> Deserializer<'de> for ValueDeserializer<'de> {
    type Error = DecodeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        match self.value {
            Value::Boolean(flag) => visitor.visit_bool(*flag),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::String(text) => visitor.visit_str(text),
            Value::Datetime(datetime) => visitor.visit_string(datetime.to_string()),
            Value::Array(items) => visit_list(items, visitor),
            Value::Table(table) => visitor.visit_map(entries(table)),
        }
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        self.deserialize_u64(visitor)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        self.deserialize_any(visitor)
            .map_err(|error| error.expecting("a whole number, 0 or more"))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        self.deserialize_any(visitor)
            .map_err(|error| error.expecting("a number"))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        match self.value {
            Value::Array(items) => visit_list(items, visitor),
            _ => self
                .deserialize_any(visitor)
                .map_err(|error| error.expecting("a list in [ ]")),
        }
    }

    /// TOML has no null, so a value that is present is always `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, DecodeError> {
        visitor.visit_newtype_struct(self)
    }

    /// A variant is its name, or a table with its name as the only key.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DecodeError> {
        match self.value {
            Value::String(name) => visitor.visit_enum(name.as_str().into_deserializer()),
            Value::Table(table) => match table.len() {
                0 => Err(DecodeError::custom(
                    "wanted exactly 1 element, found 0 elements",
                )),
                1 => visitor.visit_enum(MapAccessDeserializer::new(entries(table))),
                _ => Err(DecodeError::custom(
                    "wanted exactly 1 element, more than 1 element",
                )),
            },
            _ => Err(DecodeError::invalid_type(
                Unexpected::UnitVariant,
                &"string only",
            )),
        }
    }

    /// Reads the contents of a variant that holds nothing, as in `{ maze = {} }`.
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        match self.value {
            Value::Array(items) if items.is_empty() => visitor.visit_unit(),
            Value::Table(table) if table.is_empty() => visitor.visit_unit(),
            Value::Array(_) => Err(DecodeError::custom("expected empty array")),
            Value::Table(_) => Err(DecodeError::custom("expected empty table")),
            other => Err(DecodeError::custom(format!(
                "expected table, found {}",
                other.type_str()
            ))),
        }
    }

    serde::forward_to_deserialize_any! {
        bool u8 u16 i8 i16 i32 i64 f32 char str string bytes byte_buf
        map struct unit_struct tuple tuple_struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, DecodeError> for ValueDeserializer<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Shows a list to `visitor`, and fails if that leaves some items unread.
fn visit_list<'de, V: Visitor<'de>>(
    items: &'de [Value],
    visitor: V,
) -> Result<V::Value, DecodeError> {
    let mut unread = SeqDeserializer::new(items.iter().map(|value| ValueDeserializer { value }));
    let list = visitor.visit_seq(&mut unread)?;
    match unread.end() {
        Ok(()) => Ok(list),
        Err(_) => Err(DecodeError::invalid_length(
            items.len(),
            &"fewer elements in array",
        )),
    }
}

fn entries(table: &Table) -> impl de::MapAccess<'_, Error = DecodeError> {
    let entries = table
        .iter()
        .map(|(key, value)| (key.as_str(), ValueDeserializer { value }));
    MapDeserializer::new(entries)
}

#[cfg(test)]
mod tests {
    use crate::{Experiment, Request};

    /// The message for one wrong `--set`, without the option at its start.
    fn message_for(assignment: &str) -> String {
        let Err(error) = Experiment::load(&Request::new("koza").set(assignment)) else {
            panic!("{assignment} was accepted");
        };
        error
            .to_string()
            .replace(&format!("--set {assignment}: "), "")
    }

    #[test]
    fn an_unknown_key_or_choice_gets_a_suggestion() {
        assert_eq!(
            message_for("search.populaton=5"),
            "unknown key `search.populaton`; did you mean `population`?"
        );
        assert_eq!(
            message_for("team.mode=shard"),
            "`team.mode` cannot be `shard`; did you mean `shared`?"
        );
    }

    #[test]
    fn a_missing_key_is_named_in_full() {
        assert_eq!(
            message_for("search.rounds=[{keep=1,length=1}]"),
            "`search.rounds[0].episodes` is missing"
        );
    }

    #[test]
    fn types_are_described_in_plain_words() {
        assert_eq!(
            message_for("team.size=-1"),
            "`team.size`: invalid value: integer `-1`, expected a whole number, 0 or more"
        );
        assert_eq!(
            message_for("world.outline=3"),
            "`world.outline`: invalid type: integer `3`, expected a list in [ ]"
        );
        assert_eq!(
            message_for("world.outline=[[0,true]]"),
            "`world.outline[0][1]`: invalid type: boolean `true`, expected a number"
        );
    }
}
