//! The programs, run as a user runs them. One module a command.

mod board;
#[cfg(unix)]
mod book;
mod browser;
mod harness;
mod other_engines;
mod program;
mod rate;
mod records;
mod selfplay;
mod tournament;
mod view;
