//! Tuning an engine's constants or options by games: simultaneous perturbation stochastic approximation.
//!
//! In each pair of games every constant is pushed up or down at random for one player, and the
//! opposite way for the other. The constants then move a little towards the winner's.

mod parameters;
mod plan;
mod report;
mod run;
mod summary;
mod walk;

pub use plan::Plan;
pub use run::Spsa;
pub use summary::{Constant, Summary};
