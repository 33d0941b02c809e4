//! `--threads`.

use anyhow::{Result, bail};
use berolina_play::all_cores;

use crate::config::{Config, Configurable};
use crate::exit::Usage;

const MAX_THREADS: usize = 1024;

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Configurable for Threads {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.threads = self.threads.or(config.key("threads")?).or(config.key("concurrency")?);
        Ok(())
    }
}

impl Threads {
    pub(crate) fn is_given(&self) -> bool {
        self.threads.is_some()
    }

    pub(crate) fn get(&self) -> Result<usize> {
        match self.threads {
            None => Ok(all_cores().min(MAX_THREADS)),
            Some(threads @ 1..=MAX_THREADS) => Ok(threads),
            Some(threads) => {
                bail!(Usage::new(format!("threads must be from 1 to {MAX_THREADS}, not {threads}")))
            }
        }
    }
}
