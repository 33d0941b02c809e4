//! The flags that commands share. Take one with `#[command(flatten)]`.
//!
//! A flag overrides the config file, which overrides the default; so most accessors take what the
//! config file said, or `None`.

mod book;
mod config;
mod fen;
mod list;
mod openings;
mod output;
mod pgn;
mod seed;
mod sprt;
mod threads;
mod variant;
mod weights;

use std::path::Path;

use berolina_records::text;

pub(crate) use book::BookFlag;
pub(crate) use config::{ConfigFile, ConfigFlag};
pub(crate) use fen::FenFlag;
pub(crate) use list::numbers;
pub(crate) use openings::OpeningFlags;
pub(crate) use output::{Force, OutFolder, check_name_of_records};
pub(crate) use pgn::{PgnFlags, SkipBad};
pub(crate) use seed::Seed;
pub(crate) use sprt::{SprtConfig, SprtFlags};
pub(crate) use threads::Threads;
pub(crate) use variant::{PawnFlags, VariantFlags, read_pawn};
pub(crate) use weights::{BUILTIN, ForeignWeights, Loaded, MATERIAL, WeightsFlag, is_keyword};

/// Reads a config, pawn or weights file, however it was saved.
pub(crate) fn read_settings_file(path: &Path) -> anyhow::Result<String> {
    Ok(text::read(path, text::MAX_SETTINGS_BYTES)?)
}
