//! Weights, matches and balance studies for Berolina chess and related pawns.
//!
//! This crate gathers the few items that the three uses need. Each job takes a [`Control`], through
//! which it reports [`Event`]s and can be cancelled, and works in a folder from which it resumes.
//!
//! | to | start from |
//! |---|---|
//! | generate tuned weights | [`weights::Training`], or [`weights::SelfPlay`] and then [`weights::Tuner`] |
//! | run a match or a tournament | [`tournament::Tournament`], between [`PlayerSpec`]s |
//! | study a variant's balance | [`study::Study`], or [`study::Review`] for games that exist |
//! | even two armies, or find the best openings | [`handicap::HandicapSearch`], [`openings::OpeningSearch`] |
//!
//! ```
//! use berolina::tournament::Tournament;
//! use berolina::{Control, Limit, PlayerSpec, Variant, Weights};
//!
//! # let folder = tempfile::tempdir()?;
//! let variant = Variant::berolina();
//! let players = vec![
//!     PlayerSpec::builtin("tuned", Weights::builtin(&variant), Limit::nodes(100)),
//!     PlayerSpec::builtin("plain", Weights::material(&variant), Limit::nodes(100)),
//! ];
//! let summary = Tournament::new(variant, players, 2).run(&folder, &Control::default())?;
//! assert_eq!(summary.games, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Everything else is in the crates that these items come from, such as `berolina-rules`. With
//! `default-features = false`, this one leaves out the two programs and all that only they need.

pub use berolina_engine::{Limits, Model, Network, Searcher, Tables, Weights};
pub use berolina_io::{Control, Event};
pub use berolina_play::{Limit, PlayerSpec, TimeControl};
pub use berolina_protocol::{EngineSettings, Protocol};
pub use berolina_records::{GameFiles, GameRecord, ReadOptions};
pub use berolina_rules::{Change, Color, Game, GameResult, Move, Pawn, Position, Score, Variant};

/// Self-play, fitting weights to games, and the loops that improve an engine.
pub mod weights {
    pub use berolina_fit::linear::{Settings as TunerSettings, Tuner};
    pub use berolina_play::{Openings, RandomOpenings, SelfPlay};
    pub use berolina_train::spsa::{Plan as SpsaPlan, Spsa};
    pub use berolina_train::{Error, Plan, Summary, Training};
}

/// Networks for Fairy-Stockfish.
pub mod distill {
    pub use berolina_protocol::FairyVariant;
    pub use berolina_train::Error;
    pub use berolina_train::distill::{Distillation, Plan, Summary};
}

/// Matches, sequential tests and ratings.
pub mod tournament {
    pub use berolina_stats::{EloModel, Interval, Sprt};
    pub use berolina_tournament::{Error, Format, Ratings, Summary, Tournament};
}

/// Is a variant balanced?
pub mod study {
    pub use berolina_study::balance::{Budget, Opening, Plan, Review, Study, Summary};
    pub use berolina_study::{Adaptation, Error};
}

/// Which start makes two unequal armies even?
///
/// ```
/// use berolina::handicap::{HandicapSearch, Plan};
/// use berolina::{Control, Limit, Model, PlayerSpec, Variant};
///
/// # let folder = tempfile::tempdir()?;
/// let variant = Variant::parse("berolina-vs-chess", &[])?;
/// let player = PlayerSpec::builtin("engine", Model::default_for(&variant), Limit::nodes(50));
/// let mut plan = Plan::default();
/// plan.games = 8;
/// let summary = HandicapSearch::new(&variant, player, &plan, 1)?.run(&folder, &Control::default())?;
/// println!("{}", summary.answer);
/// assert_eq!(summary.starts[1].variant, "chess-vs-berolina");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod handicap {
    pub use berolina_study::Error;
    pub use berolina_study::handicap::{HandicapSearch, Plan, Start, Summary, Verdict};
}

/// Which openings are best?
///
/// ```
/// use berolina::openings::{OpeningSearch, Plan};
/// use berolina::{Control, Limit, Model, PlayerSpec, Variant};
///
/// # let folder = tempfile::tempdir()?;
/// let variant = Variant::berolina();
/// let player = PlayerSpec::builtin("engine", Model::default_for(&variant), Limit::nodes(50));
/// let mut plan = Plan::default();
/// plan.games = 8;
/// let summary = OpeningSearch::new(&variant, player, &plan, 1)?.run(&folder, &Control::default())?;
/// println!("{}", summary.answer);
/// assert_eq!(summary.moves_from(&variant.start()), summary.moves);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod openings {
    pub use berolina_study::Error;
    pub use berolina_study::openings::{MoveScore, OpeningSearch, Plan, Summary};
}
