//! Generated worlds.

mod ito;
mod koza;
mod office;

pub use ito::{hall, maze, room};
pub use koza::{irregular, koza_room};
pub use office::office;
