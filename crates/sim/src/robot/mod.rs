//! Robots: a model is data, and a [`Robot`] is a model checked and laid out for the step loop.

mod layout;
mod model;

pub(crate) use layout::{Bank, Sheaf};
pub use layout::{InputKind, Motion, Robot};
pub use model::{Action, Contact, Fault, InputGroup, Minimum, Model, Sensor, Slide, within};
