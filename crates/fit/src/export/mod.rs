//! Weights as source code for another engine.

mod arrays;
mod evaluator;
mod language;

pub use arrays::arrays;
pub use evaluator::{NotTables, evaluator};
pub use language::Language;
