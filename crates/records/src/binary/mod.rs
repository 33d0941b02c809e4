//! The `.games` format: a header that names the run, then one checked frame for each game.

mod codec;
mod frame;
mod header;
mod log;
mod merge;
mod reader;
mod system;
mod writer;

pub use header::{Header, Shard};
pub use log::GameLog;
pub use merge::merge;
pub use reader::GamesReader;
pub use writer::GamesWriter;

/// The line endings show when a transfer in text mode has changed the file.
pub(crate) const MAGIC: &[u8] = b"BRLG\r\n\x1A\n";

const VERSION: u16 = 1;
