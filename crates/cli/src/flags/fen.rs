//! `--fen`.

use anyhow::{Context, Result};
use berolina_rules::{Position, Variant};

#[derive(clap::Args)]
pub(crate) struct FenFlag {
    /// The position [default: the start]
    #[arg(long)]
    fen: Option<String>,
}

impl FenFlag {
    pub(crate) fn get(&self, variant: &Variant) -> Result<Position> {
        Position::from_fen(variant, self.fen.as_deref().unwrap_or(Position::START_FEN))
            .context("--fen")
    }
}
