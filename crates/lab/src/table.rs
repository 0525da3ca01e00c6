//! Tables, as text, CSV and JSON.

use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

/// A cell for people to read.
pub fn readable(cell: &Value) -> String {
    match (cell, cell.as_f64()) {
        (Value::Null, _) => "-".into(),
        (Value::String(text), _) => text.replace(char::is_control, " "),
        (_, Some(number)) if cell.is_f64() && number.abs() >= 100.0 => format!("{number:.0}"),
        (_, Some(number)) if cell.is_f64() && number != 0.0 && number.abs() < 0.0005 => {
            format!("{number:.1e}")
        }
        (_, Some(number)) if cell.is_f64() => format!("{number:.3}"),
        _ => cell.to_string(),
    }
}

impl Table {
    pub fn new(
        columns: impl IntoIterator<Item = impl ToString>,
        rows: impl IntoIterator<Item = Vec<Value>>,
    ) -> Self {
        Self {
            columns: columns
                .into_iter()
                .map(|column| column.to_string())
                .collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// A table of structs or maps, with a column for each field in the order that they first appear.
    pub fn of(records: impl IntoIterator<Item = impl serde::Serialize>) -> Self {
        let mut table = Self::default();
        for record in records {
            let Ok(Value::Object(fields)) = serde_json::to_value(record) else {
                panic!("a row must have named fields")
            };
            let mut row = vec![Value::Null; table.columns.len()];
            for (name, value) in fields {
                match table.columns.iter().position(|column| *column == name) {
                    Some(column) => row[column] = value,
                    None => {
                        table.columns.push(name);
                        row.push(value);
                    }
                }
            }
            table.rows.push(row);
        }
        for row in &mut table.rows {
            row.resize(table.columns.len(), Value::Null);
        }
        table
    }

    /// Without the columns that are empty in every row.
    pub fn trimmed(mut self) -> Self {
        for i in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[i].is_null()) {
                self.columns.remove(i);
                self.rows.iter_mut().for_each(|row| drop(row.remove(i)));
            }
        }
        self
    }

    /// A margin is the half-width of the 95% interval of the column before it.
    pub fn headings(&self) -> Vec<String> {
        self.columns
            .iter()
            .map(|column| {
                if column.ends_with("margin") {
                    "±95%".into()
                } else {
                    column.clone()
                }
            })
            .collect()
    }

    pub fn text_columns(&self) -> Vec<bool> {
        (0..self.columns.len())
            .map(|i| self.rows.iter().any(|row| row[i].is_string()))
            .collect()
    }

    pub fn text(&self) -> String {
        let lines: Vec<Vec<String>> = [self.headings()]
            .into_iter()
            .chain(
                self.rows
                    .iter()
                    .map(|row| row.iter().map(readable).collect()),
            )
            .collect();
        let widths: Vec<usize> = (0..self.columns.len())
            .map(|i| {
                lines
                    .iter()
                    .map(|line| line[i].chars().count())
                    .max()
                    .unwrap_or(0)
            })
            .collect();
        let is_text = self.text_columns();
        let cell = |(i, cell): (usize, &String)| {
            let padding = " ".repeat(widths[i] - cell.chars().count());
            if is_text[i] {
                format!("{cell}{padding}")
            } else {
                format!("{padding}{cell}")
            }
        };
        lines
            .iter()
            .map(|line| {
                line.iter()
                    .enumerate()
                    .map(cell)
                    .collect::<Vec<_>>()
                    .join("  ")
                    .trim_end()
                    .to_string()
                    + "\n"
            })
            .collect()
    }

    pub fn csv(&self) -> String {
        // A spreadsheet would run text that starts like a formula.
        let inert = |text: &String| {
            let formula =
                text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
            if formula {
                format!("'{text}")
            } else {
                text.clone()
            }
        };
        let cell = |cell: &Value| match cell {
            Value::Null => String::new(),
            Value::String(text) => inert(text),
            other => other.to_string(),
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        for record in [self.columns.iter().map(inert).collect::<Vec<_>>()]
            .into_iter()
            .chain(self.rows.iter().map(|row| row.iter().map(cell).collect()))
        {
            writer
                .write_record(record)
                .expect("rows are as long as the header");
        }
        String::from_utf8(writer.into_inner().expect("memory takes any write"))
            .expect("cells are text")
    }

    /// A list of objects.
    pub fn json(&self) -> Value {
        self.rows
            .iter()
            .map(|row| {
                Value::Object(
                    self.columns
                        .iter()
                        .cloned()
                        .zip(row.iter().cloned())
                        .collect(),
                )
            })
            .collect()
    }
}
