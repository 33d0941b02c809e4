//! The running count of a tournament's games.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use berolina_records::{Ending, GameRecord};
use berolina_rules::Color;
use berolina_stats::{PairCounts, Verdict};

use crate::ratings::Tally;
use crate::schedule::Fixture;
use crate::summary::SUMMARY_VERSION;
use crate::{Error, Forfeit, PairStatistics, Pairing, Summary, Tournament};

pub(crate) struct Standings<'a> {
    tournament: &'a Tournament,
    names: &'a [String],
    scheduled: u64,
    games: u64,
    meetings: BTreeMap<[usize; 2], Meeting>,
    tally: Tally,
    endings: BTreeMap<&'static str, u64>,
    forfeits: Vec<Forfeit>,
    /// A hash of each different game's players and moves.
    distinct: HashSet<u64>,
    /// The log-likelihood ratio after each pair.
    llr_path: Vec<f64>,
}

/// The games of one pairing, seen from its first player.
#[derive(Default)]
struct Meeting {
    /// Losses, draws and wins.
    results: [u64; 3],
    pairs: PairCounts,
    /// The points from the first game of a pair that is not yet whole.
    first_leg: Option<f64>,
}

impl<'a> Standings<'a> {
    pub(crate) fn new(tournament: &'a Tournament, names: &'a [String]) -> Self {
        Self {
            tournament,
            names,
            scheduled: tournament.schedule().games(),
            games: 0,
            meetings: BTreeMap::new(),
            tally: Tally::new(names.to_vec()),
            endings: BTreeMap::new(),
            forfeits: Vec::new(),
            distinct: HashSet::new(),
            llr_path: Vec::new(),
        }
    }

    /// Counts a game. Each pairing's games must come in schedule order.
    pub(crate) fn add(&mut self, game: &GameRecord) {
        let fixture = Fixture::at(game.index());
        self.games += 1;
        self.distinct.insert(identity(fixture, game));
        match game.ending() {
            Ending::Fault(color, fault) => self.forfeits.push(Forfeit {
                game: self.games,
                round: fixture.label(),
                player: self.names[fixture.players()[color]].clone(),
                opponent: self.names[fixture.players()[!color]].clone(),
                fault: fault.name(),
                detail: game.detail().into(),
                lost: game.result().is_some_and(|result| result.winner().is_some()),
            }),
            ending => *self.endings.entry(ending.name()).or_default() += 1,
        }

        let Some(result) = game.result() else { return };
        let points = result.points(if fixture.reversed { Color::Black } else { Color::White });
        let meeting = self.meetings.entry(fixture.pairing).or_default();
        meeting.results[(2.0 * points) as usize] += 1;
        if !fixture.reversed {
            meeting.first_leg = Some(points);
        } else if let Some(as_white) = meeting.first_leg.take() {
            meeting.pairs.record(as_white, points);
            self.tally.add_pair(fixture.pairing, as_white, points);
            self.llr_path.extend(self.tournament.sprt.map(|sprt| sprt.llr(&meeting.pairs)));
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        let test = self.tournament.sprt.zip(self.llr_path.last());
        self.games >= self.scheduled
            || test.is_some_and(|(sprt, &llr)| sprt.verdict(llr) != Verdict::Open)
    }

    pub(crate) fn forfeits(&self) -> &[Forfeit] {
        &self.forfeits
    }

    pub(crate) fn llr_path(&self) -> &[f64] {
        &self.llr_path
    }

    pub(crate) fn names(&self) -> &[String] {
        self.names
    }

    pub(crate) fn summary(&self) -> Result<Summary, Error> {
        let mut tally = self.tally.clone();
        for (&[first, second], meeting) in &self.meetings {
            meeting.first_leg.inspect(|&points| tally.add_game(first, second, points));
        }
        let pairing = |players: [usize; 2], meeting: &Meeting| {
            let [losses, draws, wins] = meeting.results;
            let [first, second] = players.map(|player| self.names[player].clone());
            let statistics = PairStatistics::new(meeting.pairs, self.tournament.sprt);
            Pairing { first, second, wins, draws, losses, statistics }
        };
        let pairings: Vec<_> =
            self.meetings.iter().map(|(&players, m)| pairing(players, m)).collect();
        let only_pairing =
            || pairings.first().cloned().unwrap_or_else(|| pairing([0, 1], &Meeting::default()));
        Ok(Summary {
            version: SUMMARY_VERSION,
            variant: self.tournament.variant.to_string(),
            seed: self.tournament.seed,
            finished: self.is_finished(),
            games: self.games,
            distinct_games: self.distinct.len() as u64,
            duel: (self.names.len() == 2).then(only_pairing),
            ratings: tally.fit(None)?,
            pairings,
            endings: self.endings.clone(),
            forfeits: self.forfeits.clone(),
        })
    }
}

/// Colours count, so that the two games of a pair between equal players are not called repeats.
fn identity(fixture: Fixture, game: &GameRecord) -> u64 {
    let mut hasher = DefaultHasher::new();
    (fixture.players(), game.start().hash()).hash(&mut hasher);
    game.plies().iter().for_each(|ply| ply.mv.hash(&mut hasher));
    hasher.finish()
}
