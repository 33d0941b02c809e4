//! Players, the one game loop, and the skeleton of a [`job`].
//!
//! A [`PlayerSpec`] describes a player, built in or outside, and every job takes one. A
//! [`PlayerPool`] plays games between such players under a [`Referee`], and a [`RunLog`] stores them.
//! [`SelfPlay`] and [`Duel`] join these into a file of games that can be resumed and extended.
//!
//! ```
//! use berolina_engine::Weights;
//! use berolina_io::Control;
//! use berolina_play::{Limit, Openings, PlayerSpec, RandomOpenings, SelfPlay};
//! use berolina_rules::Variant;
//!
//! # let scratch = tempfile::tempdir()?;
//! # let path = scratch.path().join("demo.games");
//! let (variant, seed, games) = (Variant::berolina(), 1, 4);
//! let player = PlayerSpec::builtin("plain", Weights::material(&variant), Limit::nodes(200));
//! let openings = Openings::random(&variant, seed, RandomOpenings::default());
//! let job = SelfPlay::by(&variant, player, seed, games);
//! assert_eq!(job.run(&path, &openings, &Control::default())?.games, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod builtin;
mod clock;
mod duel;
mod error;
mod forfeits;
mod head_to_head;
pub mod job;
mod limit;
mod live_board;
mod openings;
mod outside;
mod parallel;
mod pauses;
mod player;
mod player_config;
mod ponder;
mod pool;
mod referee;
mod run_log;
mod seconds;
mod selfplay;
mod shards;
mod spec;
mod spool;

pub use batch::Batch;
pub use clock::{ParseTimeControlError, TimeControl};
pub use duel::Duel;
pub use error::Error;
pub use head_to_head::{HeadToHead, Leg};
pub use limit::Limit;
pub use live_board::{LiveBoard, LiveGame};
pub use openings::{OpeningRule, OpeningSource, Openings, RandomOpenings, sorted_moves, start_of};
pub use parallel::all_cores;
pub use player_config::{PlayerConfig, PlayerError};
pub use pool::{Introduction, PlayerPool, Side};
pub use referee::{DrawRule, Referee, ResignRule};
pub use run_log::RunLog;
pub use seconds::Seconds;
pub use selfplay::{SelfPlay, Summary};
pub use shards::ShardFiles;
pub use spec::PlayerSpec;
