//! What the games of two players count for. Matches, duels and rating lists all count here.

use std::collections::HashSet;

use berolina_records::{GameId, GameRecord, Likeness};
use berolina_rules::{Color, GameResult};
use berolina_stats::{Clusters, PairCounts};

/// So many repeats in a row are no accident, however small the book.
const FEWEST_REPEATS: u64 = 5;
/// Openings that are drawn at random have run out after this many draws for each one found.
const DRAWS_AN_OPENING: u64 = 5;

/// A finished game, seen from the first of two players.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// The first player's colour.
    pub color: Color,
    /// The result.
    pub result: GameResult,
    /// What it may share with other games.
    pub likeness: Likeness,
    /// Whether a player's fault ended it.
    pub is_forfeit: bool,
}

impl Leg {
    /// The game in which the first player had `color`, if it has a result.
    pub fn of(game: &GameRecord, color: Color) -> Option<Self> {
        let (likeness, is_forfeit) = (game.likeness(), game.is_forfeit());
        Some(Self { color, result: game.result()?, likeness, is_forfeit })
    }

    fn points(&self) -> f64 {
        self.result.points(self.color)
    }
}

/// The evidence in the games of two players. A repeated game adds none, and games that share an
/// opening add less, the more alike they end.
#[derive(Clone, Debug, Default)]
pub struct HeadToHead {
    seen: HashSet<(Color, GameId)>,
    pairs: PairCounts,
    /// The scores of the pairs by opening, and those of the single games.
    openings: [Clusters<GameId>; 2],
    repeats_in_a_row: u64,
}

impl HeadToHead {
    /// Takes in a single game or the two of a pair, and tells whether they count. They do not if
    /// one of them was played before with the same colours, unless the other is a new forfeit.
    ///
    /// # Panics
    /// If there is no game.
    pub fn add(&mut self, legs: &[Leg]) -> bool {
        let (mut all_are_new, mut has_new_forfeit) = (true, false);
        for leg in legs {
            let marks = leg.likeness.marks.into_iter().flatten().map(|mark| (leg.color, mark));
            let is_new = !marks.clone().any(|mark| self.seen.contains(&mark));
            self.seen.extend(marks);
            all_are_new &= is_new;
            has_new_forfeit |= is_new && leg.is_forfeit;
        }
        if !all_are_new && !has_new_forfeit {
            self.repeats_in_a_row += 1;
            return false;
        }
        self.repeats_in_a_row = 0;
        if let [one, other] = legs {
            self.pairs.record(one.points(), other.points());
        }
        let score = legs.iter().map(Leg::points).sum::<f64>() / legs.len() as f64;
        self.openings[usize::from(legs.len() == 1)].add(legs[0].likeness.opening, score);
        true
    }

    /// The pairs that count.
    pub fn pairs(&self) -> PairCounts {
        self.pairs
    }

    /// What one pair is worth beside one with an opening of its own, and the same for a single game.
    pub fn weights(&self) -> [f64; 2] {
        self.openings.each_ref().map(Clusters::weight)
    }

    /// Whether the players have shown that they can make no new game from so many `openings`, or
    /// from random ones.
    pub fn only_repeats(&self, openings: Option<usize>) -> bool {
        let enough = openings.map_or(DRAWS_AN_OPENING * self.pairs.pairs(), |count| count as u64);
        self.repeats_in_a_row >= enough.max(FEWEST_REPEATS)
    }
}
