//! The watched runs, and the games of those that are matches.

mod catalogue;
mod games;
mod runs;

pub(crate) use games::Games;
pub(crate) use runs::Runs;
