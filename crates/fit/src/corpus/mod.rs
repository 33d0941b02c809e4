//! Training games from any mixture of record files, PGN and labelled positions.
//!
//! Nothing here knows an evaluation, so the linear tuner and the network's trainer share it.

mod census;
mod files;
mod game;
mod lookahead;
mod runs;
mod viewpoint;

pub(crate) use self::census::{Census, Place, Size, key_of};
pub use self::files::Corpus;
pub(crate) use self::game::{Games, TrainingGame, in_memory, take};
