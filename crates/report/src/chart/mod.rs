//! Charts as standalone SVG, each with its data as CSV.

mod axis;
mod histograms;
mod intervals;
mod plot;
mod series;
mod sheet;

pub use histograms::histograms;
pub use intervals::intervals;
pub use plot::plot;
pub use series::{Series, SeriesStyle};
