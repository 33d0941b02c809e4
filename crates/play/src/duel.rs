//! Two players against each other, in pairs of games.

use std::path::Path;

use berolina_engine::{Tables, Weights};
use berolina_io::Control;
use berolina_records::Shard;
use berolina_rules::{Color, Variant};
use berolina_stats::PairCounts;

use crate::batch::Batch;
use crate::{Error, Limit, OpeningSource, PlayerSpec, Referee, all_cores};

/// A match between two players, who play each opening once with each colour.
#[derive(Clone)]
#[non_exhaustive]
pub struct Duel<'a> {
    variant: &'a Variant,
    players: [PlayerSpec; 2],
    pairs: u64,
    /// The seed of the openings, for the record.
    pub seed: u64,
    /// Which of the games to play; all by default. A shard counts only the pairs that it has whole.
    pub shard: Shard,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
    /// Adjudication and the limit on length; none by default.
    pub referee: Referee,
    /// Endgame tables, which end a game that reaches them and which built-in players probe; none
    /// by default.
    pub tables: Tables,
}

impl<'a> Duel<'a> {
    /// `pairs` pairs of games between any two players.
    pub fn between(variant: &'a Variant, players: [PlayerSpec; 2], pairs: u64) -> Self {
        let (shard, threads, referee) = (Shard::WHOLE, all_cores(), Referee::default());
        Self {
            variant,
            players,
            pairs,
            seed: 0,
            shard,
            threads,
            referee,
            tables: Tables::default(),
        }
    }

    /// `pairs` pairs of games, each player with its own weights and nodes a move.
    pub fn new(
        variant: &'a Variant,
        weights: [&'a Weights; 2],
        nodes: [u64; 2],
        pairs: u64,
    ) -> Self {
        Self::with_limits(variant, weights, nodes.map(Limit::nodes), pairs)
    }

    /// Like [`new`](Self::new), with limits of any kind.
    pub fn with_limits(
        variant: &'a Variant,
        weights: [&'a Weights; 2],
        limits: [Limit; 2],
        pairs: u64,
    ) -> Self {
        let player = |side: usize| PlayerSpec::builtin("builtin", weights[side], limits[side]);
        Self::between(variant, [0, 1].map(player), pairs)
    }

    /// Plays the games that the file at `path` still lacks, and counts the pairs for the first
    /// player. A pair with a game that has no result is left out.
    pub fn run(
        &self,
        path: impl AsRef<Path>,
        openings: &impl OpeningSource,
        control: &Control,
    ) -> Result<PairCounts, Error> {
        let Self { variant, ref players, pairs, seed, shard, threads, referee, ref tables } = *self;
        let (mut counts, mut first_leg) = (PairCounts::default(), None);
        let games = pairs.saturating_mul(2);
        let batch = Batch { variant, players, seed, games, shard, threads, referee, tables };
        batch.complete(path.as_ref(), openings, control, |game, _| {
            if game.index() % 2 == 0 {
                first_leg = game.result().filter(|_| shard.contains(game.index() + 1));
            } else if let (Some(as_white), Some(as_black)) = (first_leg.take(), game.result()) {
                counts.record(as_white.points(Color::White), as_black.points(Color::Black));
            }
        })?;
        Ok(counts)
    }
}
