//! Breeds small, readable programs for range-sensing robots by genetic programming.

pub mod cli;
mod reproduce;
mod workshop;

pub use workshop::Workshop;
pub use {
    evorover_export as export, evorover_gp as gp, evorover_lab as lab, evorover_maps as maps,
    evorover_report as report, evorover_sim as sim,
};
