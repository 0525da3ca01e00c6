//! Makes sense of results.
//!
//! [`stats`] has the confidence intervals and tests, and a [`Table`] shows rows as text, CSV or
//! JSON. A [`Study`] is the finished runs of one experiment under many seeds. The other modules put
//! studies side by side in tables, and test whether they differ.

mod comparison;
pub mod stats;
mod study;
mod study_tables;
mod table;

pub use comparison::Comparison;
pub use study::{MEASURES, Study};
pub use study_tables::{results_table, studies_json, summary_table};
pub use table::{Table, readable};
