//! Openings drawn from near-best moves.
//!
//! Uniformly random moves would measure blunders, and keeping only level positions would remove the
//! very edge that is being measured.

use std::num::NonZero;
use std::sync::atomic::AtomicBool;

use berolina_engine::{Limits, Searcher};
use berolina_io::{InvalidSetting, Random};
use berolina_rules::{Game, Move, Position};
use serde::{Deserialize, Serialize};

const MAX_PLIES: u8 = 40;
const MAX_DEPTH: u8 = 12;

/// The nodes that drawing one move may take at depth 1, doubled for each further ply. Ordinary
/// positions need a small part of this, and a board full of queens would need hours.
const NODES_FOR_A_MOVE: u64 = 40_000;

/// A rule by which any variant's openings are drawn: each of the first moves is chosen evenly among
/// those that a search finds nearly as good as the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OpeningRule {
    /// How many plies are drawn.
    pub plies: u8,
    /// How many centipawns below the best a move may score.
    pub margin: u16,
    /// The depth of the search that scores them.
    pub depth: u8,
}

impl Default for OpeningRule {
    fn default() -> Self {
        Self { plies: 8, margin: 30, depth: 4 }
    }
}

impl OpeningRule {
    /// Finds the first setting that cannot be used, as a key of the table `openings`.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        InvalidSetting::unless_within("openings.plies", self.plies, 0..=MAX_PLIES)?;
        InvalidSetting::unless_within("openings.depth", self.depth, 1..=MAX_DEPTH)
    }

    /// Like [`check`](Self::check), for a job whose games differ by nothing but the drawn plies.
    pub fn check_variety(&self) -> Result<(), InvalidSetting> {
        InvalidSetting::unless_within("openings.plies", self.plies, 1..=MAX_PLIES)?;
        self.check()
    }

    /// Adds so many drawn moves to a game, or fewer if they end it.
    pub fn extend(
        &self,
        game: &mut Game,
        plies: u8,
        searcher: &mut Searcher,
        random: &mut Random,
        stop: &AtomicBool,
    ) {
        for _ in 0..plies {
            let next = game.outcome().is_none().then(|| self.draw(game, searcher, random, stop));
            let Some(mv) = next.flatten() else { break };
            game.play(mv);
        }
    }

    /// The first near-best move in a random order is an even draw from all of them, and costs only
    /// a few searches where scoring every move would cost dozens.
    fn draw(
        &self,
        game: &Game,
        searcher: &mut Searcher,
        random: &mut Random,
        stop: &AtomicBool,
    ) -> Option<Move> {
        let mut nodes_left = NODES_FOR_A_MOVE << (self.depth - 1);
        let mut search = |only: Option<Move>| {
            let mut limits = Limits::depth(self.depth.into());
            limits.nodes = Some(NonZero::new(nodes_left)?.get());
            limits.root_moves.extend(only);
            let found = searcher.search(game, &limits, stop, &mut |_| {});
            nodes_left = nodes_left.saturating_sub(found.nodes);
            Some(found)
        };
        let best = search(None)?;
        let least = best.score.to_centipawns() - i32::from(self.margin);
        let mut moves = sorted_moves(game.position());
        random.shuffle(&mut moves);
        moves.into_iter().find(|&mv| {
            Some(mv) == best.best_move
                || search(Some(mv)).is_some_and(|found| found.score.to_centipawns() >= least)
        })
    }
}

/// The legal moves, in an order that does not depend on the move generator's.
pub fn sorted_moves(position: &Position) -> Vec<Move> {
    let mut moves = position.legal_moves().to_vec();
    moves.sort_unstable_by_key(|mv| mv.to_bits());
    moves
}
