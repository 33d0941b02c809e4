//! A tournament's results as plain data: what `summary.json` holds.

use std::collections::BTreeMap;

use berolina_stats::{EloEstimate, EloModel, Interval, Lead, PairCounts, Sprt, Verdict};
use serde::Serialize;

use crate::Ratings;

pub(crate) const SUMMARY_VERSION: u32 = 1;

/// The results of a tournament, finished or not. It displays as the standings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format.
    pub version: u32,
    /// The variant's name.
    pub variant: String,
    /// The seed of the openings.
    pub seed: u64,
    /// What the games show, sentence by sentence.
    pub answer: Vec<String>,
    /// Whether the schedule is complete, the SPRT has decided, or the match has `stopped`.
    pub finished: bool,
    /// Why it ended early, if more games from its openings could tell nothing new.
    pub stopped: Option<&'static str>,
    /// The games played.
    pub games: u64,
    /// Those whose start, moves and result repeat no earlier game's.
    pub distinct_games: u64,
    /// Those that count in no figure, since their players had played them, or their pair, before.
    pub repeats: u64,
    /// Whether the answer would be another without the forfeits.
    pub forfeits_decide: bool,
    /// With two players, their pairing.
    #[serde(flatten)]
    pub duel: Option<Pairing>,
    /// Ratings fitted to all the games.
    #[serde(flatten)]
    pub ratings: Ratings,
    /// Each pairing that has met.
    pub pairings: Vec<Pairing>,
    /// The name that each outside engine gave itself, by its player's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub engines: BTreeMap<String, String>,
    /// How many games ended in each way, forfeits aside.
    pub endings: BTreeMap<&'static str, u64>,
    /// Each game that ended by a player's fault. They count in every statistic.
    pub forfeits: Vec<Forfeit>,
}

/// The games between two players, seen from the first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// The player entered earlier.
    pub first: String,
    /// The other player.
    pub second: String,
    /// The first player's wins.
    pub wins: u64,
    /// The draws.
    pub draws: u64,
    /// The first player's losses.
    pub losses: u64,
    /// What the whole pairs show.
    #[serde(flatten)]
    pub statistics: PairStatistics,
}

/// What a count of pairs shows. The estimates are absent until there is a pair.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PairStatistics {
    /// The pairs, in the order LL, LD, DD or WL, WD, WW.
    pub pairs: PairCounts,
    /// What each counts for: 1, or less where they share openings and so end alike.
    pub weight: f64,
    /// The first player's lead in logistic Elo.
    pub elo: Option<f64>,
    /// Its 95% interval, which holds for few or one-sided pairs too.
    pub elo_interval: Option<Interval>,
    /// The likelihood of superiority that goes with that interval, from 0 to 1.
    pub superiority: Option<f64>,
    /// Half the width of fishtest's 95% interval.
    pub elo_ci95: Option<f64>,
    /// Why that interval is an artefact, if it is.
    pub caveat: Option<&'static str>,
    /// Fishtest's likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
    /// The lead in normalized Elo.
    pub nelo: Option<f64>,
    /// The sequential test, if there is one.
    #[serde(flatten)]
    pub sprt: Option<SprtState>,
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SprtState {
    /// The log-likelihood ratio.
    pub llr: f64,
    /// What it decides.
    pub verdict: Verdict,
    /// The scale of the hypotheses.
    pub elo_model: EloModel,
    /// The hypotheses and error rates.
    #[serde(rename = "sprt")]
    pub test: Sprt,
}

impl PairStatistics {
    /// The statistics of `pairs`, with those of a test if one is given.
    pub fn new(pairs: PairCounts, sprt: Option<Sprt>) -> PairStatistics {
        Self::weighted(pairs, 1.0, sprt)
    }

    pub(crate) fn weighted(pairs: PairCounts, weight: f64, sprt: Option<Sprt>) -> PairStatistics {
        let estimate = pairs.estimate().map(|estimate| estimate.discounted(weight));
        let state = |test: Sprt| {
            let llr = weight * test.llr(&pairs);
            SprtState { llr, verdict: test.verdict(llr), elo_model: test.model(), test }
        };
        PairStatistics {
            pairs,
            weight,
            elo: estimate.map(|estimate| estimate.elo()),
            elo_interval: estimate.map(|estimate| estimate.interval()),
            superiority: estimate.map(|estimate| estimate.lead().superiority()),
            elo_ci95: estimate.map(|estimate| estimate.elo_ci95()),
            caveat: estimate.and_then(|estimate| estimate.caveat()),
            los: estimate.map(|estimate| estimate.los()),
            nelo: estimate.map(|estimate| estimate.nelo()),
            sprt: sprt.map(state),
        }
    }

    /// What can be said of games that were not played in pairs.
    pub(crate) fn of_single_games(lead: Lead, weight: f64) -> PairStatistics {
        PairStatistics {
            weight,
            elo: Some(lead.elo()),
            elo_interval: Some(lead.interval()),
            superiority: Some(lead.superiority()),
            ..PairStatistics::new(PairCounts::default(), None)
        }
    }

    pub(crate) fn estimate(&self) -> Option<EloEstimate> {
        self.pairs.estimate().map(|estimate| estimate.discounted(self.weight))
    }

    /// False for a clean sweep of the pairs, which gives only a bound.
    pub(crate) fn has_estimate(&self) -> bool {
        !matches!(self.pairs.counts(), [_, 0, 0, 0, 0] | [0, 0, 0, 0, _]) || self.pairs.pairs() == 0
    }
}

/// A game that ended by a player's fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// The game's place in the PGN, from 1.
    pub game: u64,
    /// Its `Round` tag.
    pub round: String,
    /// The player at fault.
    pub player: String,
    /// Its opponent.
    pub opponent: String,
    /// The kind of fault.
    pub fault: &'static str,
    /// The particulars, such as the illegal move.
    pub detail: String,
    /// False only for a flag that fell against men who cannot mate, which draws.
    pub lost: bool,
}
