//! Statistics for game results: Elo with its interval, sequential tests, ratings, and the means and
//! regressions of a balance study.
//!
//! The crate knows no chess. Every function is deterministic and gives the same bits on any
//! platform.
//!
//! ```
//! use berolina_stats::{EloModel, PairCounts, Sprt, Verdict};
//!
//! // Pairs of games in which the first player scored 0, ½, 1, 1½ and 2 points.
//! let pairs = PairCounts::new([11, 52, 118, 87, 32]);
//! let estimate = pairs.estimate().expect("there are pairs");
//! assert_eq!(estimate.to_string(), "+44.8 Elo (95% interval +25.2 to +64.8)");
//!
//! let test = Sprt::new(0.0, 10.0, EloModel::Logistic)?;
//! assert_eq!(test.verdict(test.llr(&pairs)), Verdict::H1);
//! # Ok::<(), berolina_stats::Error>(())
//! ```

mod clusters;
mod elo;
mod error;
mod estimate;
mod interval;
mod lead;
mod mean;
mod newton;
mod normal;
mod normalized;
mod pairs;
mod planning;
mod ratings;
mod regression;
mod sprt;
mod trend;

pub use clusters::Clusters;
pub use elo::{elo_from_score, score_from_elo};
pub use error::Error;
pub use estimate::Estimate;
pub use interval::Interval;
pub use lead::Lead;
pub use mean::Mean;
pub use normalized::normalized_elo;
pub use pairs::{EloEstimate, PairCounts};
pub use planning::{holm, observations_needed};
pub use ratings::{Rating, RatingFit, Results, Strength};
pub use regression::{Regression, RegressionFit};
pub use sprt::{EloModel, Sprt, Verdict};
pub use trend::trend;
