//! The programs, run as a user runs them. One module a command.

mod harness;
mod program;
