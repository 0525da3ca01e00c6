//! Tables of results, and their forms as text, CSV and JSON.

use serde::Serialize;
use serde_json::Value;

/// Named columns of JSON values. Every row has one cell for each column, and an empty cell is null.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

impl Table {
    /// A table from cells that are matched to columns by position. Prefer [`Self::of`].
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

    /// A table of structs or maps, with a column for each field in order of first appearance.
    ///
    /// # Panics
    ///
    /// If a record does not serialize as named fields.
    pub fn of(records: impl IntoIterator<Item = impl Serialize>) -> Self {
        let mut table = Self::default();
        for record in records {
            let Ok(Value::Object(fields)) = serde_json::to_value(record) else {
                panic!("a row must have named fields")
            };

            let mut row = vec![Value::Null; table.columns.len()];
            for (name, value) in fields {
                if let Some(column) = table.column_index(&name) {
                    row[column] = value;
                } else {
                    table.columns.push(name);
                    row.push(value);
                }
            }
            table.rows.push(row);
        }

        // Earlier rows lack the columns that later ones brought in.
        for row in &mut table.rows {
            row.resize(table.columns.len(), Value::Null);
        }
        table
    }

    /// The same as [`Self::of`], but with the columns of `example` even if there are no records.
    pub(crate) fn with_header_of<T: Serialize>(
        example: T,
        records: impl IntoIterator<Item = T>,
    ) -> Self {
        let mut table = Self::of(std::iter::once(example).chain(records));
        table.rows.remove(0);
        table
    }

    /// Adds a column whose name is not known in advance, before the existing column `next`. Unlike
    /// the fields of a record, two such columns may have the same name.
    pub(crate) fn insert_column_before(
        &mut self,
        next: &str,
        name: String,
        cells: impl IntoIterator<Item = impl Into<Value>>,
    ) {
        let index = self.column_index(next).expect("the next column exists");
        self.columns.insert(index, name);
        for (row, cell) in self.rows.iter_mut().zip(cells) {
            row.insert(index, cell.into());
        }
    }

    /// The table without the columns that are empty in every row.
    pub fn trimmed(mut self) -> Self {
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_null()) {
                self.columns.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }

    /// The columns' names for people. A column that ends in `margin` holds the half-width of the
    /// 95% confidence interval of the column before it.
    pub fn headings(&self) -> Vec<String> {
        let heading = |column: &String| {
            if column.ends_with("margin") {
                "±95%".into()
            } else {
                column.clone()
            }
        };
        self.columns.iter().map(heading).collect()
    }

    /// Whether each column holds text, and so is aligned on the left.
    pub fn text_columns(&self) -> Vec<bool> {
        let holds_text = |column: usize| self.rows.iter().any(|row| row[column].is_string());
        (0..self.columns.len()).map(holds_text).collect()
    }

    /// The table in aligned columns, for a terminal.
    pub fn text(&self) -> String {
        let mut lines = vec![self.headings()];
        for row in &self.rows {
            lines.push(row.iter().map(readable).collect());
        }

        let mut widths = vec![0; self.columns.len()];
        for line in &lines {
            for (width, cell) in widths.iter_mut().zip(line) {
                *width = cell.chars().count().max(*width);
            }
        }

        let is_text = self.text_columns();
        let align = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.chars().count());
            if is_text[column] {
                format!("{cell}{padding}")
            } else {
                format!("{padding}{cell}")
            }
        };
        let mut text = String::new();
        for line in &lines {
            let cells: Vec<String> = line.iter().enumerate().map(align).collect();
            text += cells.join("  ").trim_end();
            text += "\n";
        }
        text
    }

    /// The table as CSV, with numbers at full precision.
    pub fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |record: Vec<String>| {
            writer
                .write_record(record)
                .expect("rows are as long as the header")
        };

        write(
            self.columns
                .iter()
                .map(|name| escape_formula(name))
                .collect(),
        );
        for row in &self.rows {
            write(row.iter().map(csv_cell).collect());
        }

        let bytes = writer.into_inner().expect("memory takes any write");
        String::from_utf8(bytes).expect("cells are text")
    }

    /// The table as a JSON list, with an object for each row.
    pub fn json(&self) -> Value {
        let object = |row: &Vec<Value>| {
            let fields = self.columns.iter().cloned().zip(row.iter().cloned());
            Value::Object(fields.collect())
        };
        self.rows.iter().map(object).collect()
    }

    fn column_index(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }
}

/// A cell as people read it: on one line, and with no more digits than are useful.
pub fn readable(cell: &Value) -> String {
    match cell {
        Value::Null => "-".into(),
        Value::String(text) => text.replace(char::is_control, " "),
        _ if cell.is_f64()
            && let Some(number) = cell.as_f64() =>
        {
            readable_number(number)
        }
        _ => cell.to_string(),
    }
}

fn readable_number(number: f64) -> String {
    let would_round_to_zero = number != 0.0 && number.abs() < 0.0005;
    if number.abs() >= 100.0 {
        format!("{number:.0}")
    } else if would_round_to_zero {
        format!("{number:.1e}")
    } else {
        format!("{number:.3}")
    }
}

fn csv_cell(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => escape_formula(text),
        other => other.to_string(),
    }
}

/// Puts a quote before text that a spreadsheet would otherwise run as a formula.
fn escape_formula(text: &str) -> String {
    let starts_like_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    let is_number = text.parse::<f64>().is_ok();
    if starts_like_formula && !is_number {
        format!("'{text}")
    } else {
        text.into()
    }
}
