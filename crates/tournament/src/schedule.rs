//! Who plays whom, with which opening and colour, and in what order.

use berolina_records::Shard;
use berolina_rules::ByColor;
use serde::{Deserialize, Serialize};

/// Which players meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Everyone meets everyone.
    #[default]
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
}

const PLAYER_BITS: u32 = 8;
pub(crate) const MAX_PLAYERS: usize = 1 << PLAYER_BITS;

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    /// The number of the opening, which every pairing plays in the same round.
    pub(crate) round: u64,
    /// The two players, the one entered earlier first.
    pub(crate) pairing: [usize; 2],
    /// Whether this is the opening's second game, in which the earlier player has Black.
    pub(crate) reversed: bool,
}

impl Fixture {
    /// The index under which the game is stored. It rises through the schedule, and does not depend
    /// on the number of players or games, so that either can grow.
    pub(crate) fn index(self) -> u64 {
        let [first, second] = self.pairing.map(|player| player as u64);
        ((self.round << PLAYER_BITS | second) << PLAYER_BITS | first) << 1
            | u64::from(self.reversed)
    }

    pub(crate) fn at(index: u64) -> Fixture {
        let player = |place: u32| (index >> (1 + place * PLAYER_BITS)) as usize % MAX_PLAYERS;
        let round = index >> (1 + 2 * PLAYER_BITS);
        Fixture { round, pairing: [player(0), player(1)], reversed: index & 1 == 1 }
    }

    pub(crate) fn players(self) -> ByColor<usize> {
        let players = ByColor::new(self.pairing[0], self.pairing[1]);
        if self.reversed { players.swapped() } else { players }
    }

    /// PGN's `Round`: the opening, then 1 or 2.
    pub(crate) fn label(self) -> String {
        format!("{}.{}", self.round + 1, 1 + u8::from(self.reversed))
    }
}

#[derive(Clone)]
pub(crate) struct Schedule {
    pairings: Vec<[usize; 2]>,
    rounds: u64,
    /// The rounds to play, so that both games of a pair lie in one shard.
    shard: Shard,
}

impl Schedule {
    pub(crate) fn new(format: Format, players: usize, games_a_pairing: u64) -> Schedule {
        let all = (1..players).flat_map(|second| (0..second).map(move |first| [first, second]));
        let pairings = all.filter(|&[first, _]| format == Format::RoundRobin || first == 0);
        Schedule { pairings: pairings.collect(), rounds: games_a_pairing / 2, shard: Shard::WHOLE }
    }

    pub(crate) fn part(self, shard: Shard) -> Schedule {
        Schedule { shard, ..self }
    }

    /// The same, with at most so many rounds.
    pub(crate) fn cut_to(self, rounds: u64) -> Schedule {
        Schedule { rounds: self.rounds.min(rounds), ..self }
    }

    pub(crate) fn pairings(&self) -> usize {
        self.pairings.len()
    }

    pub(crate) fn rounds(&self) -> u64 {
        self.rounds
    }

    pub(crate) fn games(&self) -> u64 {
        let (first, stride) = (self.shard.index().into(), self.shard.count().into());
        2 * self.rounds.saturating_sub(first).div_ceil(stride) * self.pairings.len() as u64
    }

    pub(crate) fn contains(&self, fixture: Fixture) -> bool {
        fixture.round < self.rounds
            && self.shard.contains(fixture.round)
            && self.pairings.contains(&fixture.pairing)
    }

    /// Round by round, so that a tournament stopped early is still a fair one.
    pub(crate) fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        (0..self.rounds).filter(|&round| self.shard.contains(round)).flat_map(move |round| {
            self.pairings.iter().flat_map(move |&pairing| {
                [false, true].map(|reversed| Fixture { round, pairing, reversed })
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indices_rise_and_name_their_fixtures() {
        let schedule = Schedule::new(Format::RoundRobin, MAX_PLAYERS, 4);
        assert_eq!(schedule.games(), 4 * 256 * 255 / 2);
        assert_eq!(schedule.fixtures().count() as u64, schedule.games());
        assert!(schedule.fixtures().map(Fixture::index).is_sorted_by(|a, b| a < b));
        assert!(schedule.fixtures().all(|fixture| Fixture::at(fixture.index()) == fixture));
    }

    #[test]
    fn stored_indices_keep_their_meaning() {
        let fixture = Fixture { round: 3, pairing: [1, 2], reversed: true };
        assert_eq!(fixture.index(), 3 * 131_072 + 2 * 512 + 2 + 1);
        assert_eq!(fixture.players(), ByColor::new(2, 1));
    }

    #[test]
    fn a_gauntlet_pairs_only_the_first_player() {
        assert_eq!(Schedule::new(Format::Gauntlet, 4, 2).pairings, [[0, 1], [0, 2], [0, 3]]);
    }
}
