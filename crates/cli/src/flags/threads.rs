//! `--threads`.

use anyhow::{Result, bail};
use berolina_selfplay::all_cores;

use crate::exit::Usage;

const MAX_THREADS: usize = 1024;

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Threads {
    pub(crate) fn get(&self, configured: Option<usize>) -> Result<usize> {
        match self.threads.or(configured) {
            None => Ok(Self::cores().min(MAX_THREADS)),
            Some(threads @ 1..=MAX_THREADS) => Ok(threads),
            Some(threads) => {
                bail!(Usage::new(format!("threads must be from 1 to {MAX_THREADS}, not {threads}")))
            }
        }
    }

    /// The cores that this process may use.
    pub(crate) fn cores() -> usize {
        all_cores()
    }
}
