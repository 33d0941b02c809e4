//! Streams over any list of files, whatever their formats. Each file is opened once.

mod item;
mod repeats;
mod source;
mod stream;
mod summary;

pub use item::Datum;
pub use stream::{DataFiles, Files, GameFiles};
pub use summary::{GameSummary, ResultFiles};
