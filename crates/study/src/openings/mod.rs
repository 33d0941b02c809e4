//! Grows an opening tree from games.
//!
//! An [`OpeningSearch`] gives more games to the lines that might be best, and then measures the tree
//! in fresh games. Its [`Summary`] gives the moves and figures of any position in the tree.
//!
//! ```
//! use berolina_engine::Model;
//! use berolina_io::Control;
//! use berolina_study::openings::{OpeningSearch, Plan, Summary};
//! use berolina_rules::Variant;
//! use berolina_play::{Limit, PlayerSpec};
//!
//! # let folder = tempfile::tempdir()?;
//! let variant = Variant::berolina();
//! let player = PlayerSpec::builtin("engine", Model::default_for(&variant), Limit::nodes(50));
//! let mut plan = Plan::default();
//! plan.games = 10;
//! OpeningSearch::new(&variant, player, &plan, 1)?.run(&folder, &Control::default())?;
//!
//! let summary = Summary::read(&folder)?;
//! let first_moves = summary.moves_from(&variant.start());
//! assert_eq!(first_moves.iter().map(|first| first.games).sum::<u64>(), 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arena;
mod figures;
mod plan;
mod report;
mod run;
mod search;
#[cfg(test)]
mod simulation;
mod summary;
mod tree;

pub use plan::{Plan, Replies};
pub use run::{BOOK_FILE, OpeningSearch};
pub use summary::{Branch, MainLine, MoveScore, Summary};
