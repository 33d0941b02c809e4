//! The names of the files in a match's folder.

pub(crate) const LOG_FILE: &str = "match.games";
pub(crate) const SPOOL_FILE: &str = "unsorted.games";
pub(crate) const PGN_FILE: &str = "games.pgn";
pub(crate) const SAMPLE_FILE: &str = "games.html";
