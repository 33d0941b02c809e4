//! The running count of a tournament's games.

use std::collections::BTreeMap;

use berolina_io::Control;
use berolina_play::PlayerSpec;
use berolina_records::{DistinctGames, Ending, GameRecord};
use berolina_rules::Color;
use berolina_stats::{PairCounts, Verdict};

use crate::findings::{Figures, Question};
use crate::schedule::{Fixture, Schedule};
use crate::summary::SUMMARY_VERSION;
use crate::tags::engine_tag;
use crate::tally::{Played, Tally};
use crate::{Error, Forfeit, Summary, Tournament};

/// Once a pair counts for so little, the openings have told nine tenths of all that they can.
const SPENT_WEIGHT: f64 = 0.1;

pub(crate) struct Standings<'a> {
    tournament: &'a Tournament,
    names: &'a [String],
    /// How many openings there are, unless they are drawn at random.
    openings: Option<usize>,
    /// The part of the schedule that can give new games.
    useful: Schedule,
    /// The games of that part that are still to come.
    missing: u64,
    games: u64,
    tally: Tally,
    /// The first game of each pair that is not yet whole.
    first_legs: BTreeMap<[usize; 2], Played>,
    endings: BTreeMap<&'static str, u64>,
    forfeits: Vec<Forfeit>,
    distinct: DistinctGames,
    engines: BTreeMap<String, String>,
    /// The log-likelihood ratio after each pair that counts.
    llr_path: Vec<f64>,
}

impl<'a> Standings<'a> {
    pub(crate) fn new(
        tournament: &'a Tournament,
        names: &'a [String],
        openings: Option<usize>,
    ) -> Self {
        let must_repeat = tournament.players.iter().all(PlayerSpec::is_deterministic);
        let rounds = openings.filter(|_| must_repeat).map_or(u64::MAX, |count| count as u64);
        let useful = tournament.schedule().cut_to(rounds);
        Self {
            tournament,
            names,
            openings,
            missing: useful.games(),
            useful,
            games: 0,
            tally: Tally::default(),
            first_legs: BTreeMap::new(),
            endings: BTreeMap::new(),
            forfeits: Vec::new(),
            distinct: DistinctGames::default(),
            engines: BTreeMap::new(),
            llr_path: Vec::new(),
        }
    }

    /// Counts a game. Each pairing's games must come in schedule order. If the game completes a pair
    /// that counts, this gives the pairing's pairs.
    pub(crate) fn add(&mut self, game: &GameRecord) -> Option<PairCounts> {
        let fixture = Fixture::at(game.index());
        self.games += 1;
        self.missing -= u64::from(fixture.round < self.useful.rounds());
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

        let (players, ending, likeness) = (fixture.players(), game.ending(), game.likeness());
        let played = game.result().map(|result| Played { players, result, ending, likeness });
        if !fixture.reversed {
            self.first_legs.extend(played.map(|played| (fixture.pairing, played)));
            return None;
        }
        // The limit on length may have stopped either game, or both.
        let games: Vec<_> =
            self.first_legs.remove(&fixture.pairing).into_iter().chain(played).collect();
        if games.is_empty() || !self.tally.add(&games) || games.len() == 1 {
            return None;
        }
        let evidence = &self.tally.evidence()[&fixture.pairing];
        let (pairs, [weight, _]) = (evidence.pairs(), evidence.weights());
        self.llr_path.extend(self.tournament.sprt.map(|sprt| weight * sprt.llr(&pairs)));
        Some(pairs)
    }

    /// The games that are worth playing.
    pub(crate) fn schedule(&self) -> &Schedule {
        &self.useful
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.is_complete() || self.why_spent().is_some()
    }

    fn is_complete(&self) -> bool {
        let test = self.tournament.sprt.zip(self.llr_path.last());
        self.missing == 0 && self.games >= self.tournament.schedule().games()
            || test.is_some_and(|(sprt, &llr)| sprt.verdict(llr) != Verdict::Open)
    }

    /// Why more games from these openings could tell nothing new, if that is so.
    fn why_spent(&self) -> Option<&'static str> {
        let mut pairings = self.tally.evidence().values();
        let all_have_met = pairings.len() == self.useful.pairings();
        if self.missing == 0 {
            Some("every opening has been played, and these players would only repeat their games")
        } else if all_have_met && pairings.clone().all(|it| it.only_repeats(self.openings)) {
            Some("the openings are used up, and the players only repeat their games")
        } else if self.tournament.sprt.is_some()
            && pairings.any(|it| it.weights()[0] < SPENT_WEIGHT)
        {
            Some("its openings are too few for more games from them to decide the test")
        } else {
            None
        }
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
        let (names, mut scores) = (self.names, self.tally.scores.clone());
        self.first_legs.values().for_each(|&game| scores.count_early(game));
        let question =
            Question { names, anchors: &[], sprt: self.tournament.sprt, needs_pairs: true };
        let findings = question.ask(&scores, &Control::default())?;

        let (finished, shard) = (self.is_finished(), self.tournament.shard);
        let stopped = self.why_spent().filter(|_| !self.is_complete());
        let provisos = [
            (shard.count() > 1).then(|| format!("This is only shard {shard} of the match.")),
            (!finished).then(|| "The match is unfinished, so these results are partial.".into()),
            stopped
                .map(|cause| format!("The match stopped early: {cause}. It needs more openings.")),
        ];
        let answer =
            findings.answer(names, &scores, &Vec::from_iter(provisos.into_iter().flatten()));
        let Figures { duel, ratings } = findings.figures;
        Ok(Summary {
            version: SUMMARY_VERSION,
            variant: self.tournament.variant.to_string(),
            seed: self.tournament.seed,
            answer,
            finished,
            stopped,
            games: self.games,
            distinct_games: self.distinct.len() as u64,
            repeats: scores.repeats,
            forfeits_decide: findings.over_the_board.is_some(),
            duel,
            ratings,
            pairings: findings.pairings,
            engines: self.engines.clone(),
            endings: self.endings.clone(),
            forfeits: self.forfeits.clone(),
        })
    }
}
