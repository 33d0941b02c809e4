//! Who is strongest, by how much and how surely, and whatever that rests on, in a few sentences.

use std::cmp::Reverse;

use berolina_stats::{Interval, Verdict};

use crate::findings::{Figures, Findings};
use crate::tally::Scores;
use crate::text::{counted, likelihood, listed};
use crate::{Pairing, RatedPlayer, Ratings, SprtState};

/// A weight above this changes an interval by too little to mention.
const NEARLY_FULL_WEIGHT: f64 = 0.95;

impl Findings {
    /// The answer. The `provisos` say how the games fall short of what was meant to be played.
    pub(crate) fn answer(
        &self,
        names: &[String],
        scores: &Scores,
        provisos: &[String],
    ) -> Vec<String> {
        let Figures { duel, ratings } = &self.figures;
        let forfeits = forfeits(names, scores);
        let mut sentences = Vec::new();
        if let Some(clean) = &self.over_the_board {
            sentences.extend(forfeits.map(|it| format!("Forfeits decide this result: {it}.")));
            sentences.extend_from_slice(provisos);
            sentences.extend(self.figures.standing().map(|it| format!("With them, {it}.")));
            sentences.push(match clean.standing() {
                Some(standing) => format!("Over the board, {standing}."),
                None => "Too little was played out over the board to say who is stronger.".into(),
            });
            sentences.extend(duel.as_ref().and_then(Pairing::verdict));
        } else {
            sentences.extend_from_slice(provisos);
            sentences.extend(duel.as_ref().map_or_else(|| ratings.answer(), Pairing::answer));
            sentences.extend(forfeits.map(|it| format!("Forfeits count here: {it}.")));
        }
        if scores.repeats > 0 {
            let games = counted(scores.repeats, "game counts", "games count");
            sentences
                .push(format!("{games} for nothing, having been played before, move for move."));
        }
        let weights = self.pairings.iter().map(|pairing| pairing.statistics.weight);
        let least = weights.fold(1.0, f64::min);
        if least < NEARLY_FULL_WEIGHT {
            let some = if duel.is_some() { "" } else { "in some pairings " };
            sentences.push(format!(
                "Games from one opening tend to end alike, so {some}each counts for only {least:.2} of one from a new opening."
            ));
        }
        sentences.extend(duel.as_ref().and_then(|duel| basis(duel, names, scores)));
        sentences
    }
}

/// How many games were forfeited, and mostly by whom and how.
fn forfeits(names: &[String], scores: &Scores) -> Option<String> {
    let total = Some(scores.faults.values().sum::<u64>()).filter(|&total| total > 0)?;
    let games: u64 = scores.all.values().map(|counts| counts.games()).sum();
    let mut faults: Vec<_> = scores.faults.iter().collect();
    faults.sort_by_key(|&(_, games)| Reverse(games));
    let each = faults
        .into_iter()
        .map(|(&(player, fault), games)| format!("{games} by {fault} of {}", names[player]));
    Some(format!("{total} of {games} games ended in one ({})", listed(each)))
}

/// What two players' lead does not allow for, if anything.
fn basis(duel: &Pairing, names: &[String], scores: &Scores) -> Option<String> {
    let (games, paired) = (duel.games(), 2 * duel.statistics.pairs.pairs());
    let by_color = scores.all.get(&[0, 1])?.by_color();
    let never_white = by_color.iter().position(|results| *results == [0; 3]);
    duel.statistics.elo?;
    match never_white {
        Some(player) => Some(format!(
            "{} had White in every game, so the lead includes whatever White is worth.",
            names[1 - player]
        )),
        // One game may just be waiting for its pair.
        None => (paired > 0 && games > paired + 1).then(|| {
            format!(
                "The lead leaves out the {} of {games} games that are in no pair.",
                games - paired
            )
        }),
    }
}

impl Figures {
    /// Who is ahead, as a clause that makes no claim about strength.
    fn standing(&self) -> Option<String> {
        let Some(duel) = &self.duel else {
            return Some(format!(
                "{} stands first",
                self.ratings.players.first().filter(|it| it.games > 0)?.name
            ));
        };
        let lead = duel.lead()?;
        let verb = if lead.is_clear() { "is ahead of" } else { "is not clearly ahead of" };
        Some(format!("{} {verb} {}: {}", lead.leader, lead.other, lead.interval.describe(lead.elo)))
    }
}

/// A lead from the leader's side.
struct Advantage<'a> {
    leader: &'a str,
    other: &'a str,
    elo: f64,
    interval: Interval,
}

impl Advantage<'_> {
    fn is_clear(&self) -> bool {
        self.interval.ends().0 > 0.0
    }

    fn sentence(&self) -> String {
        let Self { leader, other, elo, interval } = self;
        let verb =
            if self.is_clear() { "is stronger than" } else { "is not clearly stronger than" };
        format!("{leader} {verb} {other}: {}.", interval.describe(*elo))
    }
}

impl Pairing {
    fn lead(&self) -> Option<Advantage<'_>> {
        let Pairing { first, second, statistics, .. } = self;
        let (elo, interval) = (statistics.elo?, statistics.elo_interval?);
        Some(if elo > -0.05 {
            Advantage { leader: first, other: second, elo, interval }
        } else {
            Advantage { leader: second, other: first, elo: -elo, interval: interval.reversed() }
        })
    }

    fn answer(&self) -> Vec<String> {
        let Some((lead, chance)) = self.lead().zip(self.statistics.superiority) else {
            return vec!["No pair of games is complete, so there is no estimate yet.".into()];
        };
        let (leader, games) = (lead.leader, self.games());
        let is_sweep = games > 2 && self.wins.max(self.losses) == games;
        let chance = likelihood(if leader == self.first { chance } else { 1.0 - chance });
        let sentences = [
            is_sweep.then(|| format!("{leader} won all {games} games.")),
            Some(lead.sentence()),
            Some(format!("The likelihood that {leader} is the stronger (LOS) is {chance}.")),
            self.verdict(),
        ];
        sentences.into_iter().flatten().collect()
    }

    fn verdict(&self) -> Option<String> {
        let SprtState { verdict, elo_model, test, .. } = self.statistics.sprt?;
        let (elo0, elo1) = test.hypotheses();
        let (outcome, [taken, left]) = match verdict {
            Verdict::H1 => ("passed", [elo1, elo0]),
            Verdict::H0 => ("failed", [elo0, elo1]),
            Verdict::Open => {
                return Some("The sequential test has no verdict, and needs more games.".into());
            }
        };
        Some(format!(
            "{} {outcome} the sequential test: the games favour a lead of {taken} over one of {left} {elo_model} Elo.",
            self.first
        ))
    }
}

impl Ratings {
    fn answer(&self) -> Vec<String> {
        let (best, next) = match &self.players[..] {
            [best, next, ..] if self.players.iter().any(|player| player.games > 0) => (best, next),
            _ => return vec!["No game has ended yet.".into()],
        };
        let (players, percent) = (self.players.len(), 100.0 * best.score());
        let mut sentences = Vec::new();
        let mut field = format!("{players} players");
        if self.groups > 1 {
            sentences.push(format!(
                "The {field} form {} groups, whose ratings cannot be compared.",
                self.groups
            ));
            field = if best.group.is_some() { "the largest group".into() } else { field };
        }
        sentences.push(format!(
            "{} stands first of {field}, with a score of {percent:.1}%, and {} second.",
            best.name, next.name
        ));
        sentences.extend(self.top_gap.filter(|_| best.group.is_some()).map(|gap| {
            let (leader, other) = (&*best.name, &*next.name);
            Advantage { leader, other, elo: gap.elo, interval: gap.interval() }.sentence()
        }));
        let is_unplaced =
            |it: &&RatedPlayer| it.score() == 1.0 && it.group.is_none() && !it.is_above_the_rated;
        let unplaced: Vec<_> = self.players.iter().filter(is_unplaced).map(|it| &it.name).collect();
        if self.groups > 0 && !unplaced.is_empty() {
            let names = listed(unplaced.into_iter());
            sentences
                .push(format!("Unplaced, having won every game but not met the best: {names}."));
        }
        sentences
    }
}
