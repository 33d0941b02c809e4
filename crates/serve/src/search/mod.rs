//! The requests that set an engine thinking.

mod analyse;
mod engine;
mod job;
mod levels;
mod review;

pub(crate) use analyse::Analyse;
pub(crate) use job::{Job, Searches};
pub(crate) use levels::{ChooseMove, LEVELS};
pub(crate) use review::Review;
