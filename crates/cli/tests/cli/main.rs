//! The programs, run as a user runs them. One module a command.

#[cfg(unix)]
mod book;
mod browser;
mod harness;
mod program;
mod records;
mod selfplay;
mod view;
