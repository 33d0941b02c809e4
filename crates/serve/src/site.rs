//! What the server was given. A request can choose among these things, and name no others.

use std::path::PathBuf;
use std::time::Duration;

use berolina_engine::{Model, Tables, Weights};
use berolina_play::{Limit, PlayerSpec};
use berolina_rules::{Color, Pawn, Variant};

/// What the page offers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The variant with which the page opens.
    pub variant: Variant,
    /// The user's own pawns, to offer beside the built-in ones.
    pub pawns: Vec<Pawn>,
    /// The engine, whose limit is that of its full strength. Where there is none, or it was not made
    /// for a variant, the strongest shipped model plays.
    pub player: Option<PlayerSpec>,
    /// Solved endings. Those of three men are known without.
    pub tables: Tables,
    /// The folders to watch. Each is a run, or holds runs, or will.
    pub runs: Vec<PathBuf>,
}

impl Site {
    /// The shipped engine's limit at full strength.
    pub const MOVE_TIME: Duration = Duration::from_secs(2);

    /// A site with the shipped engine, and nothing to watch.
    pub fn new(variant: Variant) -> Self {
        Self { variant, pawns: vec![], player: None, tables: Tables::default(), runs: vec![] }
    }

    /// Every pawn on offer, each once.
    pub(crate) fn all_pawns(&self) -> Vec<Pawn> {
        let mut pawns = Pawn::builtin().to_vec();
        for pawn in self.pawns.iter().chain(Color::ALL.map(|color| self.variant.pawn(color))) {
            if !pawns.contains(pawn) {
                pawns.push(pawn.clone());
            }
        }
        pawns
    }

    pub(crate) fn player_for(&self, variant: &Variant) -> PlayerSpec {
        let suits = |player: &&PlayerSpec| match player.program() {
            // It will say if it lacks the variant, unless it is never told which that is.
            Some(engine) => !engine.assume_variant || *variant == self.variant,
            None => player.model().is_some_and(|model| model.fits(variant)),
        };
        self.player.as_ref().filter(suits).cloned().unwrap_or_else(|| {
            let model = Model::default_for(variant);
            let name = if model.network().is_some() { "network" } else { "builtin" };
            PlayerSpec::builtin(name, model, Limit::move_time(Self::MOVE_TIME))
        })
    }

    /// The linear weights that explain a position, and their name: the player's, if it has such.
    pub(crate) fn weights_for(&self, variant: &Variant) -> (String, Weights) {
        let own = self.player.as_ref().and_then(|player| {
            let weights = player.model().filter(|model| model.fits(variant))?.linear()?;
            Some((player.name().to_owned(), weights.adapted_to(variant)))
        });
        own.unwrap_or_else(|| ("builtin".to_owned(), Weights::builtin(variant)))
    }
}
