//! `--seed`.

use anyhow::Result;

use crate::config::{Config, Configurable};
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Seed {
    /// The seed of every random choice [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Configurable for Seed {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.seed = self.seed.or(config.key("seed")?);
        Ok(())
    }
}

impl Seed {
    pub(crate) fn is_given(&self) -> bool {
        self.seed.is_some()
    }

    /// The seed, which this also prints.
    pub(crate) fn get(&self, console: &Console) -> u64 {
        let seed = self.seed.unwrap_or(1);
        console.note(format_args!("Seed {seed}"));
        seed
    }
}
