//! The programs, run as a user runs them. One module a command.

mod board;
mod book;
#[cfg(unix)]
mod browser;
mod endgame;
mod export;
mod engine;
mod harness;
mod interruptions;
mod other_engines;
mod plot;
mod program;
mod rate;
mod records;
mod selfplay;
mod spsa;
mod study;
mod tournament;
mod train;
mod tune;
mod view;
mod weights;
