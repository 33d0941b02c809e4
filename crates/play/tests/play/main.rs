//! The crate through its public interface.

mod batches;
mod clocks;
mod evidence;
mod job;
mod openings;
