//! The programs, run as a user runs them. One module a command.

mod any_engine;
mod board;
mod book;
#[cfg(unix)]
mod browser;
mod changes;
mod distill;
mod endgame;
mod engine;
mod evaluators;
mod export;
mod files;
mod folders;
mod handicap;
mod harness;
mod interruptions;
mod match_options;
mod network;
mod openings;
mod other_engines;
mod plot;
mod program;
mod rate;
mod records;
mod released;
mod selfplay;
mod serve;
mod spsa;
mod study;
mod study_from;
mod tables;
mod tournament;
mod train;
mod tune;
mod view;
mod weights;
