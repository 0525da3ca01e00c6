//! Tests of the crate through its public interface, in one module for each of its folders.

mod analysis;
mod fixtures;
mod reference;
mod rules;
mod steering;
mod syntax;
mod tree;
mod variation;
mod views;
mod vm;
