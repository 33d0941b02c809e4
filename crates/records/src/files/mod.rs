//! Streams over any list of files, whatever their formats. Each file is opened once.

mod folder;
mod item;
mod pgn_items;
mod repeats;
mod source;
mod stream;
mod summary;

pub(crate) use folder::all_game_files;
pub use folder::game_files;
pub use item::Datum;
pub use stream::{DataFiles, Files, GameFiles};
pub use summary::{GameSummary, ResultFiles};
