//! Tuning the search's constants by games: simultaneous perturbation stochastic approximation.
//!
//! In each pair of games every constant is pushed up or down at random for one player, and the
//! opposite way for the other. The constants then move a little towards the winner's.

mod plan;
mod report;
mod run;
mod walk;

pub use plan::Plan;
pub use run::{Constant, Spsa, Summary};
