//! Two sets of weights against each other, in pairs of games.

use std::path::Path;

use berolina_engine::Weights;
use berolina_job::Control;
use berolina_records::Shard;
use berolina_rules::{Color, Variant};
use berolina_stats::PairCounts;

use crate::logged::{Batch, header, weights_setting};
use crate::{BuiltinPlayer, Error, Limit, OpeningSource, Referee, Seat, all_cores};

const NAMES: [&str; 2] = ["first", "second"];

/// A match between two built-in players, who play each opening once with each colour.
#[derive(Clone)]
#[non_exhaustive]
pub struct Duel<'a> {
    variant: &'a Variant,
    weights: [&'a Weights; 2],
    limits: [Limit; 2],
    pairs: u64,
    /// The seed of the openings, for the record.
    pub seed: u64,
    /// Which of the games to play; all by default. A shard counts only the pairs that it has whole.
    pub shard: Shard,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
    /// Adjudication and the limit on length; none by default.
    pub referee: Referee,
}

impl<'a> Duel<'a> {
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
        let (shard, threads, referee) = (Shard::WHOLE, all_cores(), Referee::default());
        Self { variant, weights, limits, pairs, seed: 0, shard, threads, referee }
    }

    /// Plays the games that the file at `path` still lacks, and counts the pairs for the first
    /// player. A pair with a game that has no result is left out.
    pub fn run(
        &self,
        path: impl AsRef<Path>,
        openings: &impl OpeningSource,
        control: &Control,
    ) -> Result<PairCounts, Error> {
        let Self { variant, weights, limits, pairs, seed, shard, threads, referee } = *self;
        let mut header = header(variant, seed, &referee)
            .with_shard(shard)
            .with_setting("openings", openings.description());
        for (player, name) in NAMES.iter().enumerate() {
            header = header
                .with_setting(format!("{name}.weights"), weights_setting(weights[player], variant)?)
                .with_setting(format!("{name}.limit"), limits[player]);
        }

        let (mut counts, mut first_leg) = (PairCounts::default(), None);
        let (path, games) = (path.as_ref(), pairs.saturating_mul(2));
        Batch { path, header, games, shard, threads, control }.complete(
            || [0, 1].map(|player| BuiltinPlayer::for_limit(weights[player], &limits[player])),
            |[first, second], index, stop| {
                first.searcher_mut().clear();
                let opening = openings.opening(index / 2, first.searcher_mut());
                let mut seats = [
                    (NAMES[0], Seat::new(first, limits[0])),
                    (NAMES[1], Seat::new(second, limits[1])),
                ];
                seats.rotate_left((index % 2) as usize);
                let [(white_name, white), (black_name, black)] = seats;
                let mut game = referee.play(variant, opening, white, black, stop)?;
                game.set_player(Color::White, white_name);
                game.set_player(Color::Black, black_name);
                Ok(game)
            },
            |game, _| {
                if game.index() % 2 == 0 {
                    first_leg = game.result().filter(|_| shard.contains(game.index() + 1));
                } else if let (Some(as_white), Some(as_black)) = (first_leg.take(), game.result()) {
                    counts.record(as_white.points(Color::White), as_black.points(Color::Black));
                }
            },
        )?;
        Ok(counts)
    }
}
