//! The games of the replay page. A game that is among them stays so, however the match grows.

use berolina_records::GameRecord;

use crate::schedule::Fixture;

/// The sample is this many games from the start, and as many forfeits.
const FIRST_GAMES: usize = 20;

pub(crate) struct Sample {
    pub(crate) games: Vec<GameRecord>,
    /// The games and the forfeits so far, by the later of their two players.
    counts: [Vec<usize>; 2],
}

impl Sample {
    pub(crate) fn new(players: usize) -> Self {
        Self { games: Vec::new(), counts: [vec![0; players], vec![0; players]] }
    }

    /// Takes the next game of the schedule, if it was among the first before any later player joined.
    pub(crate) fn offer(&mut self, game: GameRecord) {
        let [_, later] = Fixture::at(game.index()).pairing;
        let mut is_wanted = false;
        for counts in &mut self.counts[..=usize::from(game.is_forfeit())] {
            counts[later] += 1;
            is_wanted |= counts[..=later].iter().sum::<usize>() <= FIRST_GAMES;
        }
        self.games.extend(is_wanted.then_some(game));
    }
}
