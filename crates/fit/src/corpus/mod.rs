//! Training games from any mixture of record files, PGN and labelled positions.
//!
//! Nothing here knows an evaluation, so the linear tuner and the network's trainer share it.

mod census;
mod file;
mod files;
mod game;
mod lookahead;
mod order;
mod repeats;
mod scores;
mod sides;
mod viewpoint;

pub(crate) use self::census::{Census, GameKey, Place, Size};
pub use self::files::Corpus;
pub(crate) use self::game::{Games, TrainingGame, in_memory, take};
