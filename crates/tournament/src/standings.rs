//! The running count of a tournament's games.

use std::collections::BTreeMap;

use berolina_records::{DistinctGames, Ending, GameRecord};
use berolina_rules::Color;
use berolina_stats::{PairCounts, Verdict};

use crate::ratings::Tally;
use crate::schedule::Fixture;
use crate::summary::SUMMARY_VERSION;
use crate::tags::engine_tag;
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
    distinct: DistinctGames,
    engines: BTreeMap<String, String>,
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
            distinct: DistinctGames::default(),
            engines: BTreeMap::new(),
            llr_path: Vec::new(),
        }
    }

    /// Counts a game. Each pairing's games must come in schedule order. If the game completes a pair,
    /// this gives the pairing's pairs.
    pub(crate) fn add(&mut self, game: &GameRecord) -> Option<PairCounts> {
        let fixture = Fixture::at(game.index());
        self.games += 1;
        self.distinct.insert(game);
        for color in Color::ALL {
            let (player, engine) =
                (&self.names[fixture.players()[color]], game.tag(engine_tag(color)));
            self.engines.extend(engine.map(|engine| (player.clone(), engine.to_owned())));
        }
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

        let first_player = if fixture.reversed { Color::Black } else { Color::White };
        let points = game.result().map(|result| result.points(first_player));
        let meeting = self.meetings.entry(fixture.pairing).or_default();
        points.inspect(|points| meeting.results[(2.0 * points) as usize] += 1);
        let [first, second] = fixture.pairing;
        match (fixture.reversed, meeting.first_leg.take(), points) {
            (false, ..) => meeting.first_leg = points,
            (true, Some(as_white), Some(as_black)) => {
                meeting.pairs.record(as_white, as_black);
                self.tally.add_pair(fixture.pairing, as_white, as_black);
                self.llr_path.extend(self.tournament.sprt.map(|sprt| sprt.llr(&meeting.pairs)));
                return Some(meeting.pairs);
            }
            // The limit on length stopped the pair's other game.
            (true, Some(as_white), None) => self.tally.add_game(first, second, as_white),
            (true, None, Some(as_black)) => self.tally.add_game(second, first, 1.0 - as_black),
            (true, None, None) => {}
        }
        None
    }

    pub(crate) fn is_finished(&self) -> bool {
        let test = self.tournament.sprt.zip(self.llr_path.last());
        self.games >= self.scheduled
            || test.is_some_and(|(sprt, &llr)| sprt.verdict(llr) != Verdict::Open)
    }

    pub(crate) fn are_nearly_all_capped(&self) -> bool {
        let capped = self.endings.get(Ending::LengthLimit.name()).copied().unwrap_or(0);
        self.games >= 100 && 10 * capped >= 9 * self.games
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
            engines: self.engines.clone(),
            endings: self.endings.clone(),
            forfeits: self.forfeits.clone(),
        })
    }
}
