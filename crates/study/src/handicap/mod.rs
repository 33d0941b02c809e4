//! Finds a start that makes two unequal armies even.
//!
//! A [`HandicapSearch`] tries the usual handicaps or a list of your own, spends its games on those
//! that may be nearest to even, and then measures its choice in fresh games with both colours.
//!
//! ```
//! use berolina_engine::Model;
//! use berolina_study::handicap::{HandicapSearch, Plan};
//! use berolina_io::Control;
//! use berolina_rules::Variant;
//! use berolina_play::{Limit, PlayerSpec};
//!
//! # let folder = tempfile::tempdir()?;
//! let variant = Variant::parse("berolina-vs-chess", &[])?;
//! let player = PlayerSpec::builtin("engine", Model::default_for(&variant), Limit::nodes(50));
//! let mut plan = Plan::default();
//! plan.games = 8;
//!
//! let list = "chess gives its f-pawn\nchess gives its queen";
//! let search = HandicapSearch::new(&variant, player, &plan, 1)?.with_list(list, "my list")?;
//! let summary = search.run(&folder, &Control::default())?;
//! assert_eq!(summary.handicap, "chess gives its f-pawn");
//! assert_eq!(summary.starts[1].fen, "rnbqkbnr/pppppppp/8/8/8/8/PPPPP1PP/RNBQKBNR w KQkq - 0 1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arena;
mod belief;
#[expect(clippy::module_inception, reason = "it holds the type of that name")]
mod handicap;
mod list;
mod plan;
mod report;
mod run;
mod search;
#[cfg(test)]
mod simulation;
mod summary;
mod usual;

pub use plan::Plan;
pub use run::HandicapSearch;
pub use summary::{Candidate, Rejected, Start, Summary, Verdict};
