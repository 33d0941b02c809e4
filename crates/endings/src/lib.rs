//! Endgame tables: win, draw or loss and the distance to mate in every ending of up to four men,
//! for any pawn on each side.
//!
//! [`generate`] fills a folder, and [`Tables::open`] gives a handle on it that is cheap to clone and
//! to share between threads. [`Tables::solve`] solves one ending in memory instead.
//!
//! ```
//! use berolina_endings::{Tables, Verdict, generate};
//! use berolina_io::Control;
//! use berolina_rules::{Position, Variant};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! let variant = Variant::chess();
//! generate(folder, &variant, 3, &Control::default())?;
//! let tables = Tables::open(folder, [&variant])?;
//!
//! // A queen would stalemate, so the pawn becomes a rook.
//! let position = Position::from_fen(&variant, "8/k1P5/2K5/8/8/8/8/8 w - - 0 1")?;
//! assert_eq!(tables.probe(&position), Some(Verdict::Win { plies: 3 }));
//! assert_eq!(tables.best_move(&position), Some(position.parse_move("c8=R")?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod census;
mod error;
mod folder;
mod index;
mod material;
mod placement;
mod solve;
mod survey;
mod symmetry;
mod table;
mod tables;
mod three_men;
mod value;
mod verdict;
mod verify;

pub use census::{Census, Counts};
pub use error::Error;
pub use folder::{Generated, generate};
pub use material::{MAX_MEN, Material};
pub use survey::KingMap;
pub use tables::Tables;
pub use verdict::Verdict;
pub use verify::verify;
