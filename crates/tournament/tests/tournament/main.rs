//! Tournaments from end to end, with mock engines for the faults.

mod arena;
mod faults;
mod mock;
mod quirks;
mod ratings;
mod resume;
