//! The `.games` format: a header that names the run, then one checked frame for each game.

mod codec;
mod frame;
mod header;
mod log;
mod merge;
mod reader;
mod system;
mod writer;

pub(crate) use frame::MAGIC;
pub use header::{Header, Shard};
pub use log::GameLog;
pub use merge::merge;
pub use reader::GamesReader;
pub use writer::GamesWriter;
