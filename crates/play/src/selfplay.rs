//! A player against itself, into a file of games.

use std::path::Path;

use berolina_engine::{Tables, Weights};
use berolina_io::Control;
use berolina_records::{GameRecord, Shard};
use berolina_rules::{GameResult, Variant};
use serde::{Deserialize, Serialize};

use crate::batch::{Batch, Source};
use crate::{Error, Limit, OpeningSource, PlayerSpec, Referee, all_cores};

/// A run of self-play. At a fixed depth or number of nodes the same settings give the same bytes,
/// however the work is spread over threads, shards and restarts.
#[derive(Clone)]
#[non_exhaustive]
pub struct SelfPlay<'a> {
    variant: &'a Variant,
    player: PlayerSpec,
    seed: u64,
    games: u64,
    /// Which of the games to play; all by default.
    pub shard: Shard,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
    /// Adjudication and the limit on length; none by default.
    pub referee: Referee,
    /// Endgame tables, which end a game that reaches them and which built-in players probe; none
    /// by default.
    pub tables: Tables,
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
    /// The games that the player forfeited, which have no result.
    #[serde(default)]
    pub forfeits: u64,
    /// The games that an earlier run had played.
    pub resumed_games: u64,
    /// The nodes that an earlier run had searched.
    pub resumed_nodes: u64,
}

impl<'a> SelfPlay<'a> {
    /// `games` games by any player. The `seed` is that of the openings, for the record.
    pub fn by(variant: &'a Variant, player: PlayerSpec, seed: u64, games: u64) -> Self {
        let (shard, threads, referee) = (Shard::default(), all_cores(), Referee::default());
        Self { variant, player, seed, games, shard, threads, referee, tables: Tables::default() }
    }

    /// Like [`by`](Self::by), for the built-in engine at `nodes` nodes a move.
    pub fn new(
        variant: &'a Variant,
        weights: &'a Weights,
        seed: u64,
        games: u64,
        nodes: u64,
    ) -> Self {
        Self::by(variant, PlayerSpec::builtin("builtin", weights, Limit::nodes(nodes)), seed, games)
    }

    /// Plays the games that the file at `path` still lacks. It refuses a file with other settings.
    pub fn run(
        &self,
        path: impl AsRef<Path>,
        openings: &impl OpeningSource,
        control: &Control,
    ) -> Result<Summary, Error> {
        let mut summary = Summary::default();
        let count = |game: &GameRecord, source| summary.add(game, source);
        self.batch().complete(path.as_ref(), openings, control, count)?;
        Ok(summary)
    }

    /// Refuses a file that the built-in engine wrote for another run. It reads only the header.
    #[doc(hidden)]
    pub fn check_file(&self, path: &Path, openings: &impl OpeningSource) -> Result<(), Error> {
        self.batch().settings(openings)?.header_for(path).map(drop)
    }

    fn batch(&self) -> Batch<'_> {
        let Self { variant, ref player, seed, games, shard, threads, referee, ref tables } = *self;
        let players = std::slice::from_ref(player);
        Batch { variant, players, seed, games, shard, threads, referee, tables }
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
            None if game.is_forfeit() => &mut self.forfeits,
            None => &mut self.length_limited,
        } += 1;
        if source == Source::Stored {
            (self.resumed_games, self.resumed_nodes) = (self.games, self.nodes);
        }
    }
}
