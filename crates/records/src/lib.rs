//! Games and positions on disk: a compact binary log, PGN, EPD, books and labelled positions.
//!
//! Every format reads into, and writes from, one [`GameRecord`]. [`GameFiles`] streams games from
//! files of any format, [`DataFiles`] streams labelled positions too, and [`GameLog`] is the file
//! that a long run appends to and resumes from. Every reader takes a file, a pipe or `-`, plain or
//! compressed. Each [`Error`] names the file, the place and the cause.
//!
//! ```
//! use berolina_records::{Ending, GameRecord, GamesReader, GamesWriter, Header, Ply, pgn};
//! use berolina_rules::{GameResult, Variant};
//!
//! let variant = Variant::berolina();
//! let mut game = GameRecord::new(variant.clone(), variant.start());
//! game.push(Ply::new(variant.start().parse_move("e2c4")?));
//! game.finish(Some(GameResult::WhiteWins), Ending::Resignation);
//!
//! let mut bytes = Vec::new();
//! GamesWriter::new(&mut bytes, &Header::new(variant, 1))?.write(&game)?;
//!
//! let mut text = Vec::new();
//! for stored in GamesReader::new(&bytes[..], "example.games")? {
//!     pgn::write(&mut text, &stored?)?;
//! }
//! assert!(text.ends_with(b"1. e2c4 {resignation} 1-0\n\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binary;
mod book;
mod convert;
mod ending;
mod epd;
mod error;
mod export;
mod files;
mod identity;
mod labels;
mod likeness;
mod note;
mod options;
mod pawn_text;
pub mod pgn;
mod ply;
mod read_ahead;
mod record;
mod scan;
mod totals;
pub mod view;

pub use binary::{GameLog, GamesReader, GamesWriter, Header, Shard, merge};
pub use book::{Book, Opening};
pub use convert::{FileKind, Keep, Recovery, convert, recover};
pub use ending::{Ending, Fault};
pub use epd::{parse_epd, to_epd};
pub use error::{Error, ErrorKind};
pub use export::{Export, Exported, Positions, TableFormat};
pub use files::{DataFiles, Datum, Files, GameFiles, GameSummary, ResultFiles, game_files};
pub use identity::{DistinctGames, GameId};
pub use labels::{LabelReader, LabelledPosition, is_quiet};
pub use likeness::Likeness;
pub use note::Note;
pub use options::ReadOptions;
pub use ply::Ply;
pub use record::GameRecord;
pub use totals::Totals;
