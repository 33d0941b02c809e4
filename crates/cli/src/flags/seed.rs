//! `--seed`.

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Seed {
    /// The seed of every random choice [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Seed {
    /// The seed, which this also prints.
    pub(crate) fn get(&self, configured: Option<u64>, console: &Console) -> u64 {
        let seed = self.seed.or(configured).unwrap_or(1);
        console.note(format_args!("Seed {seed}"));
        seed
    }
}
