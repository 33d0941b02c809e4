//! Training data in memory.

mod block;
mod builder;
mod codes;
mod dataset;
mod differences;
pub(crate) mod tiles;
mod tracing;
mod writer;

pub(crate) use self::block::{Block, Counts, Groups, Label, Taper};
pub(crate) use self::builder::build;
pub(crate) use self::codes::{COUNTS, Code, LANES};
pub use self::dataset::Dataset;
pub(crate) use self::dataset::Usage;
