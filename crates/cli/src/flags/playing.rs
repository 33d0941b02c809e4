//! The flags of a command in which one player explores a variant.

use std::path::{Path, PathBuf};

use anyhow::Result;
use berolina_engine::Model;
use berolina_play::Limit;
use berolina_rules::Color;
use berolina_study::Adaptation;

use super::engine::SolePlayer;
use super::{EngineFlag, LimitFlags, MATERIAL, Seed, Threads, VariantFlags, WeightsFlag};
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
        let limits = (self.limit.get(), Limit::nodes(nodes));
        let (flags, is_default) = ((&self.variant, &self.weights), self.source()?.is_none());
        // The default is replaced below, and `builtin` would announce a loan that is never used.
        let mut player = self.engine.player_or(MATERIAL, flags, limits, out, console)?;
        if is_default {
            player.spec = player.spec.with_model(Model::default_for(&player.variant));
        }
        Ok(player)
    }

    /// Leaves weights that the user has named as they are, even borrowed ones.
    pub(crate) fn settle(&self, adaptation: &mut Adaptation) -> Result<()> {
        if self.source()?.is_some() {
            adaptation.games.clear();
        }
        Ok(())
    }

    /// Unless a variant is named, takes the armies of a weights file, or else sets the user's pawn
    /// or the Berolina against the orthodox one.
    pub(crate) fn default_to_two_armies(&mut self, console: &Console) -> Result<()> {
        let Some(file) = self.source()?.filter(|source| !Model::is_keyword(source)) else {
            return self.variant.face_chess_by_default();
        };
        let armies = self.weights.foreign.load(file, None, console)?.variant;
        match self.variant.pawns()? {
            pawns if pawns.is_empty() => Ok(()),
            pawns if Color::ALL.iter().any(|&color| pawns.contains(armies.pawn(color))) => {
                self.variant.default_to(&armies)
            }
            _ => self.variant.face_chess_by_default(),
        }
    }

    /// The weights that the user has named for the player, if any.
    fn source(&self) -> Result<Option<PathBuf>> {
        Ok(self.engine.given()?.map_or(self.weights.weights.clone(), |it| it.weights))
    }
}
