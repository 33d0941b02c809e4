//! The rules, as the page needs them.

mod evaluation;
mod export;
mod import;
mod insight;
mod notes;
mod pawns;
mod position;
mod rules;
mod solved;
mod tree;
mod typed;

pub(crate) use evaluation::{Evaluation, Judgement};
pub(crate) use export::export;
pub(crate) use import::{import, stored};
pub(crate) use insight::insight;
pub(crate) use position::{GameSoFar, Step, describe, steps};
pub(crate) use rules::{draw_start, explain_rules};
pub(crate) use typed::read_move;
