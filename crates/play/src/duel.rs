//! Two players against each other, in pairs of games.

use std::path::Path;

use berolina_io::Control;
use berolina_rules::{Color, Variant};
use berolina_stats::PairCounts;

use crate::{Batch, Error, HeadToHead, Leg, OpeningSource, PlayerSpec};

/// A match between two players, who play each opening once with each colour.
pub type Duel<'a> = Batch<'a, 2>;

impl<'a> Duel<'a> {
    /// `pairs` pairs of games. The `seed` is that of the openings, for the record.
    pub fn between(variant: &'a Variant, players: [PlayerSpec; 2], seed: u64, pairs: u64) -> Self {
        Self::new(variant, players, seed, pairs.saturating_mul(2))
    }

    /// Plays the games that the file at `path` still lacks, and counts the pairs for the first
    /// player. A pair is left out if a game of it has no result, belongs to another shard, or
    /// repeats an earlier one.
    pub fn run(
        &self,
        path: impl AsRef<Path>,
        openings: &impl OpeningSource,
        control: &Control,
    ) -> Result<PairCounts, Error> {
        let (mut evidence, mut first_leg) = (HeadToHead::default(), None);
        self.complete(path.as_ref(), openings, control, |game, _| {
            if game.index() % 2 == 0 {
                first_leg =
                    Leg::of(game, Color::White).filter(|_| self.shard.contains(game.index() + 1));
            } else if let Some(pair) = first_leg.take().zip(Leg::of(game, Color::Black)) {
                evidence.add(&<[Leg; 2]>::from(pair));
            }
        })?;
        Ok(evidence.pairs())
    }
}
