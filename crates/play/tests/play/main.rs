//! The crate through its public interface.

mod batches;
mod clocks;
mod openings;
mod parallel;
mod referee;
