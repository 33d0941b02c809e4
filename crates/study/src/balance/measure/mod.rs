//! From games to estimates. Nothing here plays, reads or writes.

mod agreement;
mod balance;
mod facts;
mod first_move;
mod model;
mod patterns;
mod phase;
mod ranking;
mod replication;
mod sample;
mod structures;
#[cfg(test)]
mod tests;
mod trend;
mod values;
mod variety;

use berolina_rules::{Color, Variant};
use berolina_stats::{Estimate, PairCounts};
use rayon::prelude::*;

use crate::balance::distinct;

pub(crate) use agreement::{Agreement, Gap};
pub(crate) use balance::{Armies, Balance, Contrast, Measure, unorthodox_first};
pub(crate) use facts::{Event, Facts, LEAD};
pub(crate) use first_move::{EXTRA_MOVES, FirstMove, UnlikeAndLike, needs_extra_moves};
pub(crate) use phase::Phase;
pub(crate) use ranking::{Change, Entry, Ranking};
pub(crate) use replication::Comparison;
pub(crate) use sample::{GAMES_AT_A_TIME, Sample, SampleBuilder, USUAL_START, start_in_words};
pub(crate) use structures::{Effect, Structures};
pub(crate) use trend::Trend;
use values::Observed;
pub(crate) use values::{PawnValues, PieceValues, Worth};
pub(crate) use variety::{LINE_PLIES, effective_lines};

/// All the games of a study, by purpose.
#[derive(Default)]
pub(crate) struct Evidence {
    pub(crate) samples: Vec<Sample>,
    pub(crate) odds: Vec<Sample>,
    pub(crate) doubling: Vec<Sample>,
    pub(crate) first_moves: Vec<Sample>,
    pub(crate) extra_moves: Vec<Sample>,
    /// Ordinary games by a second engine.
    pub(crate) replication: Vec<Sample>,
    /// The variant that the others are set against, if the study ranks them.
    pub(crate) baseline: Option<Variant>,
    /// The baseline's games from the named starts.
    pub(crate) starts: Vec<Sample>,
    /// Fresh games of the best change, and then of the baseline.
    pub(crate) confirmation: Vec<Sample>,
}

impl Evidence {
    pub(crate) fn forfeits(&self) -> u64 {
        let Self { samples, odds, doubling, first_moves, extra_moves, replication, .. } = self;
        let all = [samples, odds, doubling, first_moves, extra_moves, replication];
        all.into_iter()
            .chain([&self.starts, &self.confirmation])
            .flatten()
            .map(|sample| sample.forfeits)
            .sum()
    }

    /// A variant's ordinary samples that have any finished game, from the smallest budget.
    pub(crate) fn budgets_of<'a>(
        &'a self,
        variant: &Variant,
    ) -> impl Iterator<Item = &'a Sample> + Clone {
        self.samples.iter().filter(move |it| it.variant == *variant && !it.games.is_empty())
    }

    /// Puts the control first, and each variant's budgets together and in order.
    fn sort(&mut self) {
        let order = distinct(self.samples.iter().map(|sample| sample.variant.clone()));
        let place = |sample: &Sample| order.iter().position(|variant| *variant == sample.variant);
        let Self { samples, odds, doubling, first_moves, extra_moves, replication, .. } = self;
        for samples in [samples, odds, doubling, first_moves, extra_moves, replication] {
            samples.sort_by_key(|sample| (!sample.is_control(), place(sample), sample.nodes));
        }
    }
}

/// The evidence, with the estimates that rest on more than one sample or cost a fit.
pub(crate) struct Analysis {
    pub(crate) evidence: Evidence,
    pub(crate) margin: f64,
    pub(crate) contrasts: Vec<Contrast>,
    pub(crate) ranking: Option<Ranking>,
    pub(crate) trends: Vec<Trend>,
    pub(crate) armies: Vec<Armies>,
    pub(crate) first_move: Vec<FirstMove>,
    pub(crate) comparisons: Vec<Comparison>,
    pub(crate) values: Vec<PieceValues>,
    pub(crate) values_by_phase: Vec<PieceValues>,
    pub(crate) pawns_by_rank: Vec<PawnValues>,
    pub(crate) odds_values: Vec<PieceValues>,
    pub(crate) pawns_by_file: Vec<PawnValues>,
    pub(crate) agreements: Vec<Agreement>,
    /// One for each variant whose armies are alike.
    pub(crate) structures: Vec<Structures>,
}

impl Analysis {
    pub(crate) fn new(mut evidence: Evidence, margin: f64) -> Self {
        evidence.sort();
        let Evidence { samples, odds, .. } = &evidence;
        let in_play = Observed::in_primaries(samples);
        let at_odds: Vec<_> = odds.iter().map(Observed::at_odds).collect();
        let overall = |observed: &Observed| observed.piece_values(Phase::WHOLE_GAME);
        let by_phase = in_play
            .par_iter()
            .flat_map(|it| Phase::QUARTERS.into_par_iter().map(|phase| it.piece_values(phase)));
        let by_rank = in_play
            .par_iter()
            .flat_map(|it| Phase::HALVES.into_par_iter().map(|half| it.pawns_by_rank(half)));
        let alike = samples.iter().filter(|it| it.primary && it.variant.is_symmetric());
        let (structures, (values, (values_by_phase, pawns_by_rank))) = rayon::join(
            || alike.map(Structures::of).collect(),
            || {
                rayon::join(
                    || in_play.par_iter().map(overall).collect(),
                    || rayon::join(|| by_phase.collect(), || by_rank.flatten().collect()),
                )
            },
        );
        let armies = Armies::all(samples);
        let primary_armies = armies.iter().filter(|armies| armies.primary);
        Self {
            margin,
            contrasts: Contrast::all(samples),
            ranking: Ranking::of(&evidence, margin),
            trends: Trend::all(samples),
            first_move: primary_armies.filter_map(|it| FirstMove::of(it, &evidence)).collect(),
            armies,
            comparisons: Comparison::all(&evidence),
            values,
            values_by_phase,
            pawns_by_rank,
            odds_values: at_odds.iter().map(overall).collect(),
            pawns_by_file: at_odds.iter().filter_map(Observed::pawns_by_file).collect(),
            agreements: odds.iter().filter_map(|odds| Agreement::of(odds, samples)).collect(),
            structures,
            evidence,
        }
    }

    pub(crate) fn trend(&self, variant: &Variant, measure: Measure) -> Option<&Trend> {
        self.trends.iter().find(|trend| trend.variant == *variant && trend.measure == measure)
    }

    /// Each variant's primary sample, if it has any finished game.
    pub(crate) fn primaries(&self) -> impl Iterator<Item = &Sample> + Clone {
        self.evidence.samples.iter().filter(|sample| sample.primary && !sample.games.is_empty())
    }

    /// The armies of those samples, each once, as the variant in which both sides have it.
    pub(crate) fn armies(&self) -> Vec<Variant> {
        let of = |sample: &Sample| Color::ALL.map(|color| sample.variant.with_army_of(color));
        distinct(self.primaries().flat_map(of))
    }
}

/// The Elo of the player who had White in the even games and Black in the odd ones, and the
/// distinct pairs.
pub(crate) fn lead_in_pairs(sample: &Sample) -> (Option<Estimate>, u64) {
    let mut pairs = PairCounts::default();
    let mut seen = std::collections::HashSet::new();
    // A forfeit leaves its partner alone.
    let whole = sample.games.chunk_by(|a, b| a.index % 2 == 0 && b.index == a.index + 1);
    for pair in whole.filter(|pair| pair.len() == 2 && seen.insert(pair[0].opening)) {
        pairs.record(pair[0].result.points(Color::White), pair[1].result.points(Color::Black));
    }
    let lead =
        pairs.estimate().filter(|lead| lead.interval().low.and(lead.interval().high).is_some());
    (lead.map(|lead| Estimate::new(lead.elo(), Some(lead.interval().ends()))), pairs.pairs())
}
