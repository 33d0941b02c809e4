//! The crate through its public interface.

mod batches;
mod clocks;
mod job;
mod openings;
