//! The engine against itself, into a file of games.

use std::path::Path;

use berolina_engine::Weights;
use berolina_job::Control;
use berolina_records::{GameRecord, Shard};
use berolina_rules::{GameResult, Variant};
use serde::{Deserialize, Serialize};

use crate::logged::{Batch, Source, header, weights_setting};
use crate::{BuiltinPlayer, Error, Limit, OpeningSource, Referee, Seat, all_cores};

/// A run of self-play at fixed nodes. The same settings give the same bytes, however the work is
/// spread over threads, shards and restarts.
#[derive(Clone)]
#[non_exhaustive]
pub struct SelfPlay<'a> {
    variant: &'a Variant,
    weights: &'a Weights,
    seed: u64,
    games: u64,
    nodes: u64,
    /// Which of the games to play; all by default.
    pub shard: Shard,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
    /// Adjudication and the limit on length; none by default.
    pub referee: Referee,
}

/// What a file of self-play holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The games.
    pub games: u64,
    /// The positions in which a move was made, the openings' included.
    pub positions: u64,
    /// The nodes searched.
    pub nodes: u64,
    /// The games that White won.
    pub white_wins: u64,
    /// The drawn games.
    pub draws: u64,
    /// The games that Black won.
    pub black_wins: u64,
    /// The games stopped by the limit on length.
    pub length_limited: u64,
    /// The games that an earlier run had played.
    pub resumed_games: u64,
    /// The nodes that an earlier run had searched.
    pub resumed_nodes: u64,
}

impl<'a> SelfPlay<'a> {
    /// `games` games at `nodes` nodes a move. The `seed` is that of the openings, for the record.
    pub fn new(
        variant: &'a Variant,
        weights: &'a Weights,
        seed: u64,
        games: u64,
        nodes: u64,
    ) -> Self {
        let (shard, threads, referee) = (Shard::default(), all_cores(), Referee::default());
        Self { variant, weights, seed, games, nodes, shard, threads, referee }
    }

    /// Plays the games that the file at `path` still lacks. It refuses a file with other settings.
    pub fn run(
        &self,
        path: impl AsRef<Path>,
        openings: &impl OpeningSource,
        control: &Control,
    ) -> Result<Summary, Error> {
        let Self { variant, weights, seed, games, nodes, shard, threads, referee } = *self;
        let header = header(variant, seed, &referee)
            .with_shard(shard)
            .with_setting("nodes", nodes)
            .with_setting("weights", weights_setting(weights, variant)?)
            .with_setting("openings", openings.description());

        let limit = Limit::nodes(nodes);
        let mut summary = Summary::default();
        Batch { path: path.as_ref(), header, games, shard, threads, control }.complete(
            || BuiltinPlayer::for_limit(weights, &limit),
            |player, index, stop| {
                player.searcher_mut().clear();
                let opening = openings.opening(index, player.searcher_mut());
                referee.play_alone(variant, opening, Seat::new(player, limit), stop)
            },
            |game, source| summary.add(game, source),
        )?;
        Ok(summary)
    }
}

impl Summary {
    fn add(&mut self, game: &GameRecord, source: Source) {
        self.games += 1;
        self.positions += game.plies().len() as u64;
        self.nodes += game.nodes();
        *match game.result() {
            Some(GameResult::WhiteWins) => &mut self.white_wins,
            Some(GameResult::Draw) => &mut self.draws,
            Some(GameResult::BlackWins) => &mut self.black_wins,
            None => &mut self.length_limited,
        } += 1;
        if source == Source::Stored {
            (self.resumed_games, self.resumed_nodes) = (self.games, self.nodes);
        }
    }
}
