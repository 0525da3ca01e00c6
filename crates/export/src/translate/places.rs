//! Translates what is stored: the robot's settings, the state's fields and local arrays.

use super::ir::{Expr, Field, Home, Kind, Operator, Place, Table};
use super::items::{Fault, kind_of, outside, text_of};
use super::scope::Binding;
use super::{Translator, fold};
use serde_json::Value;
use syn::Type;

/// The name of the field that holds one row of an array of arrays.
///
/// Rows are kept apart so that those which nothing reads can be dropped.
pub fn row_name(field: &str, row: usize) -> String {
    format!("{field}_{row}")
}

impl Translator<'_> {
    /// The left side of an assignment.
    pub fn place(&mut self, code: &syn::Expr) -> Result<Place, Fault> {
        let target = match code {
            syn::Expr::Field(_) => self.stored(code)?,
            _ => self.expression(code)?,
        };
        match target {
            Expr::Read(place) if place.home != Home::Table => Ok(place),
            _ => outside(code),
        }
    }

    /// The value of a field or an element.
    pub fn stored_value(&mut self, code: &syn::Expr) -> Result<Expr, Fault> {
        Ok(match self.stored(code)? {
            Expr::Read(Place {
                home: Home::State,
                name,
                kind,
                index: None,
            }) if !self.changing.contains(&name) => {
                if kind == Kind::Truth {
                    Expr::Truth(false)
                } else {
                    Expr::Number(0)
                }
            }
            value => value,
        })
    }

    /// A field or a variable, with its indices.
    fn stored(&mut self, code: &syn::Expr) -> Result<Expr, Fault> {
        let mut base = code;
        let mut indices = Vec::new();
        while let syn::Expr::Index(element) = base {
            indices.insert(0, self.expression(&element.index)?);
            base = &element.expr;
        }
        let (owner, member) = match base {
            syn::Expr::Field(field) => (text_of(&field.base), Some(text_of(&field.member))),
            variable => (text_of(variable), None),
        };

        let value = match (self.scope.find(&owner).cloned(), member) {
            (Some(Binding::Config), Some(name)) => self.setting(&name, indices),
            (Some(Binding::State), Some(name)) => self.field(&name, indices)?,
            (Some(Binding::Variable(slice)), None) if slice.home == Home::State => {
                self.field(&slice.name, indices)?
            }
            (Some(Binding::Variable(array)), None) if indices.len() == 1 => {
                Some(Expr::Read(array.at(indices.remove(0))))
            }
            _ => None,
        };
        value.map_or_else(|| outside(code), Ok)
    }

    /// A setting is a constant, unless an index that is not known makes it a table.
    fn setting(&mut self, name: &str, indices: Vec<Expr>) -> Option<Expr> {
        let setting = self.settings.get(name)?;
        let mut index = Expr::Number(0);
        let mut part = setting;
        for next in indices {
            let length = part.as_array().map_or(0, Vec::len);
            let start = fold::binary(Operator::Multiply, index, Expr::Number(length as i32));
            index = fold::binary(Operator::Add, start, next);
            part = &part[0];
        }
        match part {
            Value::Bool(truth) if setting.is_boolean() => return Some(Expr::Truth(*truth)),
            Value::Number(_) | Value::Null => {}
            _ => return None,
        }

        let values = flatten(setting)?;
        if let Expr::Number(known) = index
            && let Some(&value) = values.get(known as usize)
        {
            return Some(Expr::Number(value));
        }
        if values.iter().all(|&value| value == values[0]) {
            return Some(Expr::Number(values.first().copied().unwrap_or(0)));
        }
        if self.module.table(name).is_none() {
            self.module.tables.push(Table {
                name: name.into(),
                values,
            });
        }
        Some(Expr::Read(Place::number(Home::Table, name).at(index)))
    }

    fn field(&mut self, name: &str, indices: Vec<Expr>) -> Result<Option<Expr>, Fault> {
        let (field, index) = match &indices[..] {
            [] => (self.declare_field(name, None)?, None),
            [index] => (self.declare_field(name, None)?, Some(index)),
            [Expr::Number(row @ 0..), index] => {
                (self.declare_field(name, Some(*row as usize))?, Some(index))
            }
            _ => return Ok(None),
        };
        let place = Place {
            home: Home::State,
            name: field.name,
            kind: field.kind,
            index: index.cloned().map(Box::new),
        };
        Ok((field.length.is_some() == index.is_some()).then_some(Expr::Read(place)))
    }

    /// Adds a field, or one row of it, to the state.
    pub fn declare_field(&mut self, name: &str, row: Option<usize>) -> Result<Field, Fault> {
        let unknown = || format!("the state has no `{name}`, or its length is not given");
        let (name, stored) = match (self.items.fields.get(name).ok_or_else(unknown)?, row) {
            (Type::Array(rows), Some(row)) => (row_name(name, row), &*rows.elem),
            (whole, _) => (name.to_string(), whole),
        };
        let (kind, length) = match stored {
            Type::Array(array) => (kind_of(&array.elem)?, Some(self.length(&array.len)?)),
            _ if let Some(element) = element_of_vec(stored) => (
                kind_of(element)?,
                Some(*self.lengths.get(&name).ok_or_else(unknown)?),
            ),
            plain => (kind_of(plain)?, None),
        };

        let field = Field { name, kind, length };
        if self
            .module
            .fields
            .iter()
            .all(|other| other.name != field.name)
        {
            self.module.fields.push(field.clone());
        }
        Ok(field)
    }
}

/// All the numbers in nested lists, row by row. It is `None` if anything else is there.
fn flatten(setting: &Value) -> Option<Vec<i32>> {
    match setting {
        Value::Array(parts) => Some(
            parts
                .iter()
                .map(flatten)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        ),
        number => Some(vec![number.as_i64()?.try_into().ok()?]),
    }
}

fn element_of_vec(stored: &Type) -> Option<&Type> {
    if let Type::Path(path) = stored
        && let Some(last) = path.path.segments.last()
        && last.ident == "Vec"
        && let syn::PathArguments::AngleBracketed(generics) = &last.arguments
        && let Some(syn::GenericArgument::Type(element)) = generics.args.first()
    {
        return Some(element);
    }
    None
}
