//! `--variant` and `--pawn`, for a command that takes its variant from the games it reads.

use anyhow::Result;
use berolina_records::ReadOptions;

use super::VariantFlags;

#[derive(clap::Args)]
#[command(mut_arg("variant", |arg| arg.help("The variant of PGN games that name none [default: chess]")))]
pub(crate) struct PgnFlags {
    #[command(flatten)]
    variant: VariantFlags,
}

impl PgnFlags {
    pub(crate) fn options(&self) -> Result<ReadOptions> {
        Ok(ReadOptions::default()
            .with_variant(self.variant.given()?)
            .with_pawns(&self.variant.pawns()?))
    }
}
