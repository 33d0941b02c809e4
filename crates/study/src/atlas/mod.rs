//! The atlas: one page that sets the solved endings of several pawns side by side.
//!
//! It covers every ending with a pawn that the tables hold, and tests the rules of thumb of
//! orthodox chess on them.
//!
//! ```
//! use berolina_endings::{Tables, generate};
//! use berolina_io::Control;
//! use berolina_rules::{Pawn, Variant};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! let (pawns, control) = (Pawn::builtin(), Control::default());
//! let variants = pawns.clone().map(Variant::symmetric);
//! for variant in &variants {
//!     generate(folder, variant, 3, &control)?;
//! }
//! let page = berolina_study::atlas::page(&Tables::open(folder, &variants)?, &pawns, &control)?;
//! assert!(page.to_html()?.contains("KPvK"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chapter;
mod contrast;
mod maxims;
mod page;

pub use page::page;
