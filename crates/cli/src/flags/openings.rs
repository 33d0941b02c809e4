//! `--plies` and `--max-imbalance`.

use berolina_selfplay::RandomOpenings;

#[derive(clap::Args)]
pub(crate) struct OpeningFlags {
    /// Random plies in an opening [default: 8]
    #[arg(long, value_name = "N")]
    plies: Option<u8>,

    /// The most material, in centipawns, that those plies may give away [default: 90]
    #[arg(long, value_name = "CP")]
    max_imbalance: Option<u32>,
}

impl OpeningFlags {
    /// The settings, with those that the flags give replaced.
    pub(crate) fn over(&self, mut settings: RandomOpenings) -> RandomOpenings {
        settings.plies = self.plies.unwrap_or(settings.plies);
        settings.max_imbalance = self.max_imbalance.unwrap_or(settings.max_imbalance);
        settings
    }
}
