//! Finds the players whose scores are not from their own side, as when all are given for White.
//!
//! The winner of a game ends it ahead, and the loser behind. A player who keeps saying the opposite
//! with one colour has its signs the wrong way round.

use std::collections::HashMap;

use berolina_records::GameRecord;
use berolina_rules::{ByColor, Color, Score};

/// A game's last scores are added up, so that one blunder does not decide.
const LAST_SCORES: usize = 3;
/// A mate counts as this many centipawns.
const LARGEST_SCORE: i32 = 1000;
/// With fewer games than this for it, a player is taken to do as the others do.
const CLEAR_MARGIN: i64 = 3;

/// For each colour, the games whose last scores bear out the result, less those that deny it.
#[derive(Default)]
pub(super) struct Sides {
    by_player: ByColor<HashMap<String, i64>>,
    of_all: ByColor<i64>,
}

impl Sides {
    pub(super) fn add(&mut self, game: &GameRecord) {
        for color in Color::ALL {
            let own = scores(game).rev().filter(|&(mover, _)| mover == color).take(LAST_SCORES);
            let lead: i32 =
                own.map(|(_, it)| it.to_centipawns().clamp(-LARGEST_SCORE, LARGEST_SCORE)).sum();
            let outcome = game.result().map_or(0, |result| (2.0 * result.points(color)) as i64 - 1);
            let vote = outcome * i64::from(lead.signum());
            *self.by_player[color].entry(game.player(color).to_owned()).or_default() += vote;
            self.of_all[color] += vote;
        }
    }

    /// Whether each side's scores in a game are its opponent's.
    pub(super) fn reversed(&self, game: &GameRecord) -> ByColor<bool> {
        ByColor::from_fn(|color| {
            let own = self.by_player[color].get(game.player(color));
            *own.filter(|votes| votes.abs() >= CLEAR_MARGIN).unwrap_or(&self.of_all[color])
                <= -CLEAR_MARGIN
        })
    }
}

/// Each score with the side that gave it. This does not replay the game.
pub(super) fn scores(game: &GameRecord) -> impl DoubleEndedIterator<Item = (Color, Score)> {
    let first = game.start().turn();
    let mover = move |index: usize| if index.is_multiple_of(2) { first } else { !first };
    game.plies().iter().enumerate().filter_map(move |(index, ply)| Some((mover(index), ply.score?)))
}
