//! The one game loop, which self-play, training, matches and studies all use.
//!
//! A [`PlayerSpec`] describes a player, built in or outside, and every job takes one. A [`Referee`]
//! plays one game between [`Player`]s, and [`run_in_order`] plays many at once. [`SelfPlay`] and
//! [`Duel`] join these to a file of games that can be resumed and extended.
//!
//! ```
//! use berolina_engine::Weights;
//! use berolina_io::Control;
//! use berolina_rules::Variant;
//! use berolina_play::{Openings, RandomOpenings, SelfPlay};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let path = scratch.path().join("demo.games");
//! let variant = Variant::parse("berolina", &[])?;
//! let weights = Weights::material(&variant);
//! let (seed, games, nodes) = (1, 4, 200);
//!
//! let openings = Openings::random(&variant, seed, RandomOpenings::default());
//! let job = SelfPlay::new(&variant, &weights, seed, games, nodes);
//! let summary = job.run(&path, &openings, &Control::default())?;
//! assert_eq!(summary.games, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjudication;
mod batch;
mod builtin;
mod clock;
mod duel;
mod error;
mod forfeits;
mod identity;
mod limit;
mod live_board;
mod mating_material;
mod near_best;
mod openings;
mod outside;
mod parallel;
mod pauses;
mod pinned;
mod player;
mod playouts;
mod ponder;
mod pool;
mod referee;
mod run_log;
mod seconds;
mod selfplay;
mod shards;
mod spec;
mod spool;

pub use adjudication::{DrawRule, ResignRule};
pub use builtin::BuiltinPlayer;
pub use clock::{Clock, ParseTimeControlError, TimeControl};
pub use duel::Duel;
pub use error::Error;
pub use limit::Limit;
pub use near_best::OpeningRule;
pub use openings::{OpeningSource, Openings, RandomOpenings};
pub use parallel::{ThreadError, all_cores, run_in_order};
pub use player::{Forfeit, Player, Reply, Turn};
pub use referee::{ConsultingReferee, Referee, Seat};
pub use selfplay::{SelfPlay, Summary};
pub use spec::PlayerSpec;

// What the workspace's jobs are built from.
#[doc(hidden)]
pub use {
    identity::{Identity, ModelId},
    live_board::{LiveBoard, LiveGame},
    near_best::sorted_moves,
    pinned::PinnedPlayer,
    playouts::{Conditions, Playout, Playouts, book_of, line_from, score_by_opening},
    pool::{Introduction, PlayerPool, Side},
    run_log::{LogSettings, RunLog},
    seconds::Seconds,
    shards::ShardFiles,
};
