//! The flags of a command in which one player explores a variant.

use std::path::Path;

use anyhow::Result;
use berolina_engine::Model;
use berolina_play::Limit;

use super::engine::SolePlayer;
use super::{EngineFlag, LimitFlags, Seed, Threads, VariantFlags, WeightsFlag};
use crate::config::{Config, Configurable};
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct PlayingFlags {
    #[command(flatten)]
    limit: LimitFlags,
    #[command(flatten)]
    engine: EngineFlag,
    #[command(flatten)]
    pub(crate) variant: VariantFlags,
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    pub(crate) seed: Seed,
    #[command(flatten)]
    pub(crate) threads: Threads,
}

impl Configurable for PlayingFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.engine.configure_with(&mut self.weights, config)?;
        config.fill([&mut self.variant, &mut self.limit, &mut self.seed, &mut self.threads])
    }
}

impl PlayingFlags {
    /// The player given, or else the built-in engine with the strongest shipped model. With no limit
    /// it searches so many `nodes`.
    pub(crate) fn player<'a>(
        &'a self,
        nodes: u64,
        out: Option<&Path>,
        console: &'a Console,
    ) -> Result<SolePlayer<'a>> {
        let is_default = self.engine.given()?.is_none() && !self.weights.is_given();
        let limits = (self.limit.get(), Limit::nodes(nodes));
        let mut player =
            self.engine.player((&self.variant, &self.weights), limits, out, console)?;
        if is_default {
            player.spec = player.spec.with_model(Model::default_for(&player.variant));
        }
        Ok(player)
    }

    /// Whether the player's weights come from a file, which then names the variant by default.
    pub(crate) fn has_weights_file(&self) -> Result<bool> {
        let source = self.engine.given()?.map_or(self.weights.weights.clone(), |it| it.weights);
        Ok(source.is_some_and(|source| !Model::is_keyword(&source)))
    }
}
