//! `--tc`, `--move-time`, `--nodes` and `--depth`.

use anyhow::Result;
use berolina_play::{Limit, Seconds, TimeControl};
use serde::Deserialize;

use crate::config::{Config, Configurable, unchecked};

#[derive(Clone, Copy, Default, clap::Args, Deserialize)]
#[serde(default)]
pub(crate) struct LimitFlags {
    /// A clock, in seconds: 2+0.02, 40/60 or 40/1:30+0.5
    #[arg(long, value_name = "TC")]
    pub(crate) tc: Option<TimeControl>,

    /// Nodes a move
    #[arg(long, value_name = "N")]
    pub(crate) nodes: Option<u64>,

    /// Plies of search a move
    #[arg(long, value_name = "N")]
    pub(crate) depth: Option<u32>,

    /// Time a move
    #[arg(long, value_name = "SECONDS", alias = "movetime")]
    pub(crate) move_time: Option<Seconds>,
}

/// Any of the flags replaces all four keys, so that `--nodes` leaves no preset's clock running.
impl Configurable for LimitFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        let configured = config.take(unchecked)?;
        *self = if self.get().is_some() { *self } else { configured };
        Ok(())
    }
}

impl LimitFlags {
    /// The limit with these parts, unless there is none.
    pub(crate) fn get(&self) -> Option<Limit> {
        let mut limit = Limit::default();
        (limit.clock, limit.move_time) = (self.tc, self.move_time.map(|time| time.0));
        (limit.nodes, limit.depth) = (self.nodes, self.depth);
        (limit != Limit::default()).then_some(limit)
    }
}
