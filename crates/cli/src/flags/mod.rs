//! The flags that commands share. Take one with `#[command(flatten)]`.
//!
//! A flag overrides the config file, which overrides the default. A command with a config hands
//! these to `Config::fill` before it uses them.

mod adjudication;
mod book;
mod engine;
mod evaluator;
mod fen;
mod limit;
mod list;
mod log;
mod openings;
mod output;
mod pgn;
mod playing;
mod seed;
mod sprt;
mod tables;
mod threads;
mod variant;
mod weights;

pub(crate) use adjudication::AdjudicationFlags;
pub(crate) use book::BookFlag;
pub(crate) use engine::{EngineFlag, OutsideFlags};
pub(crate) use evaluator::{Evaluator, EvaluatorFlag};
pub(crate) use fen::FenFlag;
pub(crate) use limit::LimitFlags;
pub(crate) use list::{assignment, numbers};
pub(crate) use openings::OpeningFlags;
pub(crate) use output::{Force, OutFolder, check_game_log, extension};
pub(crate) use pgn::{PgnFlags, SkipBad};
pub(crate) use playing::PlayingFlags;
pub(crate) use seed::Seed;
pub(crate) use sprt::SprtFlags;
pub(crate) use tables::TablesFlag;
pub(crate) use threads::Threads;
pub(crate) use variant::{PawnFlags, VariantFlags};
pub(crate) use weights::{
    BUILTIN, BUILTIN_0_1, ForeignWeights, Loaded, MATERIAL, NETWORK, WeightsFlag,
};
