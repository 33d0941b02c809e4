//! From the games that count to the figures, for a match and a pool of files alike.

use std::collections::{BTreeMap, HashMap};

use berolina_io::Control;
use berolina_stats::{Sprt, Verdict};

use crate::tally::{Counts, Scores};
use crate::{Error, PairStatistics, Pairing, Ratings};

/// What is asked of some games.
pub(crate) struct Question<'a> {
    pub(crate) names: &'a [String],
    pub(crate) anchors: &'a [(usize, f64)],
    pub(crate) sprt: Option<Sprt>,
    /// Whether a lead must come from pairs, even if most games are in none.
    pub(crate) needs_pairs: bool,
}

/// The figures of one set of games.
pub(crate) struct Figures {
    /// With two players, their pairing.
    pub(crate) duel: Option<Pairing>,
    pub(crate) ratings: Ratings,
}

/// All that the games show.
pub(crate) struct Findings {
    pub(crate) figures: Figures,
    pub(crate) pairings: Vec<Pairing>,
    /// The figures without the forfeits, if they give another answer.
    pub(crate) over_the_board: Option<Figures>,
}

impl Question<'_> {
    pub(crate) fn ask(&self, scores: &Scores, control: &Control) -> Result<Findings, Error> {
        let mut figures = self.figures(&scores.all, control)?;
        for (&(player, _), games) in &scores.faults {
            let players = figures.ratings.players.iter_mut();
            players.filter(|it| it.name == self.names[player]).for_each(|it| it.forfeits += games);
        }
        let clean =
            (!scores.faults.is_empty()).then(|| self.figures(&scores.over_the_board, control));
        Ok(Findings {
            over_the_board: clean.transpose()?.filter(|clean| !figures.is_borne_out_by(clean)),
            pairings: scores.all.iter().map(|(&players, it)| self.pairing(players, it)).collect(),
            figures,
        })
    }

    fn figures(
        &self,
        pairings: &BTreeMap<[usize; 2], Counts>,
        control: &Control,
    ) -> Result<Figures, Error> {
        let mut ratings = Ratings::fit(self.names, pairings, self.anchors, control)?;
        let counts = pairings.get(&[0, 1]).copied().unwrap_or_default();
        let duel = (self.names.len() == 2).then(|| match self.anchors {
            [(0, _)] => self.pairing([1, 0], &counts.reversed()),
            _ => self.pairing([0, 1], &counts),
        });
        duel.iter().for_each(|duel| ratings.follow(duel));
        Ok(Figures { duel, ratings })
    }

    fn pairing(&self, players: [usize; 2], counts: &Counts) -> Pairing {
        let (pairs, [losses, draws, wins]) = (counts.pairs(), counts.results());
        // Where most games are in no pair, the few pairs would speak for too little.
        let by_games = !self.needs_pairs && 4 * pairs.pairs() < counts.games();
        let statistics = match counts.lead_by_games().filter(|_| by_games) {
            Some((lead, weight)) => PairStatistics::of_single_games(lead, weight),
            None => PairStatistics::weighted(pairs, counts.pair_weight(), self.sprt),
        };
        let [first, second] = players.map(|player| self.names[player].clone());
        Pairing { first, second, wins, draws, losses, statistics }
    }
}

impl Figures {
    /// Whether a part of the games gives the same answer.
    fn is_borne_out_by(&self, part: &Figures) -> bool {
        match self.duel.as_ref().zip(part.duel.as_ref()) {
            Some((whole, part)) => {
                2 * part.games() > whole.games() && leads_agree(&whole.statistics, &part.statistics)
            }
            None => ratings_agree(&self.ratings, &part.ratings),
        }
    }
}

fn leads_agree(whole: &PairStatistics, part: &PairStatistics) -> bool {
    let Some((elo, (low, high))) = whole.elo.zip(whole.elo_interval.map(|it| it.ends())) else {
        return true;
    };
    let Some((part_low, part_high)) = part.elo_interval.map(|it| it.ends()) else { return false };
    // A test stops just past its bound, so any pair that is taken away would reopen it.
    let test_stands = whole.sprt.zip(part.sprt).is_none_or(|(whole, part)| {
        whole.verdict == Verdict::Open || whole.verdict == whole.test.verdict(2.0 * part.llr)
    });
    let same_leader = (low > 0.0, high < 0.0) == (part_low > 0.0, part_high < 0.0);
    test_stands && same_leader && (part_low..=part_high).contains(&elo)
}

fn ratings_agree(whole: &Ratings, part: &Ratings) -> bool {
    let by_name: HashMap<_, _> = part.players.iter().map(|player| (&player.name, player)).collect();
    whole.players[0].name == part.players[0].name
        && whole.players.iter().all(|player| {
            let clean = by_name[&player.name];
            let ends = clean.elo_interval.map(|interval| interval.ends());
            let is_within = |(elo, (low, high)): (f64, (f64, f64))| (low..=high).contains(&elo);
            2 * clean.games >= player.games && player.elo.zip(ends).is_none_or(is_within)
        })
}
