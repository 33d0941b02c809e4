//! From games to estimates. Nothing here plays, reads or writes.

mod agreement;
mod balance;
mod facts;
mod sample;
#[cfg(test)]
mod tests;
mod values;
mod variety;

use berolina_rules::{Color, Pawn, Variant};
use berolina_stats::{Estimate, PairCounts};

use crate::distinct;

pub(crate) use agreement::{Agreement, Gap};
pub(crate) use balance::{Armies, Balance, Contrast, Measure, unorthodox_first};
pub(crate) use facts::{Event, Facts, LEAD};
pub(crate) use sample::{Sample, SampleBuilder};
pub(crate) use values::{PieceValues, Worth};
pub(crate) use variety::{LINE_PLIES, effective_lines};

/// All the games of a study, by purpose.
#[derive(Default)]
pub(crate) struct Evidence {
    pub(crate) samples: Vec<Sample>,
    pub(crate) odds: Vec<Sample>,
    pub(crate) doubling: Vec<Sample>,
    pub(crate) first_moves: Vec<Sample>,
}

impl Evidence {
    pub(crate) fn forfeits(&self) -> u64 {
        let all = [&self.samples, &self.odds, &self.doubling, &self.first_moves];
        all.into_iter().flatten().map(|sample| sample.forfeits).sum()
    }
}

/// The evidence, with the estimates that rest on more than one sample or cost a fit.
pub(crate) struct Analysis {
    pub(crate) evidence: Evidence,
    pub(crate) margin: f64,
    pub(crate) contrasts: Vec<Contrast>,
    pub(crate) armies: Vec<Armies>,
    pub(crate) values: Vec<PieceValues>,
    pub(crate) odds_values: Vec<PieceValues>,
    pub(crate) agreements: Vec<Agreement>,
}

impl Analysis {
    pub(crate) fn new(mut evidence: Evidence, margin: f64) -> Self {
        let order: Vec<Variant> =
            distinct(evidence.samples.iter().map(|sample| sample.variant.clone()));
        // With the control first, each variant keeps its colour from chart to chart.
        let Evidence { samples, odds, doubling, first_moves } = &mut evidence;
        for samples in [samples, odds, doubling, first_moves] {
            let place =
                |sample: &Sample| order.iter().position(|variant| *variant == sample.variant);
            samples.sort_by_key(|sample| (!sample.is_control(), place(sample), sample.nodes));
        }
        let values = PieceValues::in_play(&evidence.samples);
        let odds_values: Vec<_> = evidence.odds.iter().map(PieceValues::at_odds).collect();
        Self {
            contrasts: Contrast::all(&evidence.samples),
            armies: Armies::all(&evidence.samples),
            agreements: Agreement::all(&values, &odds_values),
            values,
            odds_values,
            evidence,
            margin,
        }
    }

    /// Each variant's primary sample, if it has any finished game.
    pub(crate) fn primaries(&self) -> impl Iterator<Item = &Sample> + Clone {
        self.evidence.samples.iter().filter(|sample| sample.primary && !sample.games.is_empty())
    }

    /// The pawns of those samples, each once.
    pub(crate) fn pawns(&self) -> Vec<&Pawn> {
        distinct(
            self.primaries().flat_map(|sample| Color::ALL.map(|color| sample.variant.pawn(color))),
        )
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
