//! The programs, run as a user runs them. One module a command.

mod board;
#[cfg(unix)]
mod book;
mod browser;
mod endgame;
mod harness;
mod interruptions;
mod other_engines;
mod program;
mod rate;
mod records;
mod selfplay;
mod spsa;
mod study;
mod tournament;
mod train;
mod view;
mod plot;
mod tune;
mod weights;
