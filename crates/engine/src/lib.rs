//! Evaluation, weights and search, for any pawn.
//!
//! [`Weights`] give a value to each [`Term`]; a [`Searcher`] plays with them, and a [`Tracer`]
//! shows a tuner how they apply to a position. A [`Network`] plays better, and a [`Model`] is either.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use berolina_engine::{Limits, Score, Searcher, Weights};
//! use berolina_rules::{Game, Position, Variant};
//!
//! let variant = Variant::berolina();
//! let game = Game::new(Position::from_fen(&variant, "7k/8/6K1/8/8/8/8/R7 w - - 0 1")?);
//! let mut searcher = Searcher::new(&Weights::builtin(&variant), 16);
//!
//! let found = searcher.search(&game, &Limits::nodes(1000), &AtomicBool::new(false), &mut |_| {});
//! assert_eq!(found.best_move.map(|mv| mv.to_string()).as_deref(), Some("a1a8"));
//! assert_eq!(found.score, Score::Mate(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod constants;
mod eval;
mod evaluate;
mod mate;
mod memory;
mod model;
pub mod network;
mod score;
mod search;
mod terms;
mod weights;

pub use bench::{Bench, bench, bench_model, search_signature};
pub use berolina_endings::Tables;
pub use berolina_rules::Score;
pub use constants::{ConstantError, SearchConstant};
pub use eval::{Tally, Trace, Tracer};
pub use mate::mate_keys;
pub use model::{Model, ModelError};
pub use network::{Network, NetworkError, WdlModel};
pub use search::{Clock, Limits, SearchInfo, SearchResult, Searcher};
pub use terms::{Axis, Family, Shape, Term};
pub use weights::{Value, Weights};
