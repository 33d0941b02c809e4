//! `--variant`, `--pawn` and `--skip-bad`, for a command that takes its variant from the games it reads.

use anyhow::Result;
use berolina_records::ReadOptions;

use super::VariantFlags;

#[derive(clap::Args)]
#[command(mut_arg("variant", |arg| arg.help("The variant of PGN games that name none [default: chess]")))]
pub(crate) struct PgnFlags {
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    skip_bad: SkipBad,
}

/// For a command that reads games, and has its own use for `--variant` or none.
#[derive(clap::Args)]
pub(crate) struct SkipBad {
    /// Pass over the games that cannot be read, and count them
    #[arg(long)]
    pub(crate) skip_bad: bool,
}

impl SkipBad {
    pub(crate) fn options(&self) -> ReadOptions {
        ReadOptions::default().with_skip_bad(self.skip_bad)
    }
}

impl PgnFlags {
    pub(crate) fn options(&self) -> Result<ReadOptions> {
        Ok(self
            .skip_bad
            .options()
            .with_variant(self.variant.given()?)
            .with_pawns(&self.variant.pawns()?))
    }
}
