//! Matches and tournaments between the built-in engine and UCI or XBoard programs.
//!
//! A [`Tournament`] plays each opening with both colours, logs every game in its folder, and derives
//! the PGN, the report and the [`Summary`] from that log. Running it again resumes or extends it.
//! A [`Pool`] rates the players of any PGN and of any matches.
//!
//! ```
//! use berolina_engine::Weights;
//! use berolina_io::Control;
//! use berolina_rules::Variant;
//! use berolina_play::{Limit, PlayerSpec};
//! use berolina_tournament::Tournament;
//!
//! # let folder = tempfile::tempdir()?;
//! let variant = Variant::berolina();
//! let players = vec![
//!     PlayerSpec::builtin("slow", Weights::material(&variant), Limit::nodes(400)),
//!     PlayerSpec::builtin("fast", Weights::material(&variant), Limit::nodes(100)),
//! ];
//! let summary = Tournament::new(variant, players, 4).run(folder.path(), &Control::default())?;
//! assert_eq!(summary.games, 4);
//! println!("{summary}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod broadcast;
mod error;
mod files;
mod findings;
mod pool;
mod publish;
mod ratings;
mod report;
mod run;
mod sample;
mod schedule;
mod standings;
mod summary;
mod tags;
mod tally;
mod text;
mod tournament;

pub use error::Error;
pub use pool::{Pool, PoolResults};
pub use ratings::{RatedPlayer, Ratings};
pub use run::Prepared;
pub use schedule::Format;
pub use summary::{Forfeit, PairStatistics, Pairing, SprtState, Summary};
pub use tournament::Tournament;
