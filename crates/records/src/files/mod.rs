//! Streams over any list of files, whatever their formats. Each file is opened once.

mod data;
mod games;
mod repeats;
mod results;
mod source;
mod walk;

pub use data::{DataFiles, Datum};
pub use games::GameFiles;
pub use results::{GameSummary, ResultFiles};
pub use source::FileKind;
