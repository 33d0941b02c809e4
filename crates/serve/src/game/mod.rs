//! The rules, as the page needs them.

mod evaluation;
mod export;
mod import;
mod insight;
mod position;
mod tree;

pub(crate) use evaluation::{Evaluation, Judgement};
pub(crate) use export::export;
pub(crate) use import::import;
pub(crate) use insight::insight;
pub(crate) use position::{GameSoFar, Step, describe};
