//! The crate through its public interface. One module a format.

mod binary;
mod books;
mod comments;
mod files;
mod labels;
mod log;
mod pgn;
mod round_trips;
mod support;
