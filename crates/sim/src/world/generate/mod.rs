//! Generators of floor plans. Each gives the same plan for the same random stream.

mod ito;
mod koza;
mod office;

pub use ito::{hall, maze, room};
pub use koza::{irregular, koza_room};
pub use office::office;
