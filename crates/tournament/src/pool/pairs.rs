//! Finds the two games of each pair, wherever they stand.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use berolina_records::GameSummary;
use berolina_rules::Color;

use crate::tally::{Played, Tally};

/// A game that may be half of a pair.
pub(super) struct Unpaired {
    pub(super) game: Played,
    /// Whether its `Round` calls it the second of a pair.
    pub(super) is_return: bool,
    /// Hashes of what its twin would share with it, the surest sign first: the start and the
    /// round, the position that the book led to, and the start alone.
    signs: [Option<u64>; 3],
}

impl Unpaired {
    pub(super) fn new(game: Played, summary: &GameSummary) -> Self {
        let (start, round) = (summary.tag("FEN"), round_of(summary));
        let signs = [
            round.map(|round| hash((start, round))),
            game.likeness.given.map(hash),
            start.map(hash),
        ];
        Self { game, is_return: summary.tag("Round").is_some_and(|it| it.ends_with(".2")), signs }
    }
}

fn hash(sign: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(sign)
}

/// A game's `Round`, up to any full stop.
pub(super) fn round_of(game: &GameSummary) -> Option<u64> {
    game.tag("Round")?.split('.').next()?.parse().ok()
}

pub(super) fn count_in_pairs(mut games: Vec<Unpaired>) -> Tally {
    let mut tally = Tally::default();
    for sign in 0..3 {
        games = take_pairs(games, sign, &mut tally);
    }
    for single in games {
        tally.add(&[single.game]);
    }
    tally
}

/// Counts each game with the latest one before it that has the colours reversed and the same sign.
/// Returns the rest, in order.
fn take_pairs(games: Vec<Unpaired>, sign: usize, tally: &mut Tally) -> Vec<Unpaired> {
    let mut rest: Vec<Option<Unpaired>> = Vec::new();
    let mut waiting = HashMap::<_, Vec<usize>>::new();
    for next in games {
        let [white, black] = Color::ALL.map(|color| next.game.players[color]);
        if let Some(sign) = next.signs[sign] {
            let place = waiting.get_mut(&(black, white, sign)).and_then(Vec::pop);
            if let Some(twin) = place.and_then(|place| rest[place].take()) {
                tally.add(&[twin.game, next.game]);
                continue;
            }
            waiting.entry((white, black, sign)).or_default().push(rest.len());
        }
        rest.push(Some(next));
    }
    rest.into_iter().flatten().collect()
}
