//! Generators of floor plans. Each gives the same plan for the same random stream.

mod buildings;
mod ito;
mod koza;

pub use buildings::{field, home, office};
pub use ito::{hall, maze, room};
pub use koza::{irregular, koza_room};
