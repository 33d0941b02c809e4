//! What a search for a handicap found.

use berolina_report::prose::percent;
use berolina_rules::{Color, Variant};
use berolina_stats::{Estimate, score_from_elo};
use serde::{Deserialize, Serialize};

use crate::handicap::Plan;
use crate::handicap::belief::Lead;
use crate::handicap::handicap::{Armies, Handicap};
use crate::handicap::search::{Measurement, Outcome};
use crate::playouts::fresh_games_in_words;
use crate::sentence::qualified;

const VERSION: u32 = 1;
/// A start is called even only if its whole interval lies this near ½.
const MARGIN: f64 = 0.05;

/// The result of a run, as `summary.json` holds it. Every score is army A's, and every interval is
/// `[low, high]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format.
    pub version: u32,
    /// The result in words.
    pub answer: String,
    /// The variant's name, with army A as White.
    pub variant: String,
    /// That variant, with the definitions of its pawns.
    pub pawns: Variant,
    /// The name of army A.
    pub army: String,
    /// The seed.
    pub seed: u64,
    /// The limit on each move.
    pub limit: String,
    /// The name that an outside engine gave itself.
    pub engine: Option<String>,
    /// What came of adapting a network to the variant, in words, if the run did that.
    #[serde(default)]
    pub adaptation: Option<String>,
    /// The chosen handicap, in words.
    pub handicap: String,
    /// What its fresh games show.
    pub verdict: Verdict,
    /// Its start with army A as White, and then as Black.
    pub starts: Vec<Start>,
    /// Its fresh games.
    pub games: u64,
    /// Those of them that differ. Only they narrow the interval.
    #[serde(default)]
    pub distinct_games: u64,
    /// The score in the fresh games.
    pub score: f64,
    /// The 95% interval of that score.
    pub score_interval: (f64, f64),
    /// The other handicap with fresh games, if the first choice missed and a runner-up was tried.
    pub rejected: Option<Rejected>,
    /// The games that chose the handicap.
    pub search_games: u64,
    /// The games that the player forfeited, which enter no figure.
    pub forfeits: u64,
    /// Every handicap that was played, in the order of the list.
    pub candidates: Vec<Candidate>,
}

/// Whether the chosen handicap makes the armies even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It is not uneven, and its interval lies within 45% to 55%.
    Even,
    /// Its interval excludes ½ and its score lies outside the tolerance, or its whole interval lies
    /// outside 45% to 55%.
    Uneven,
    /// Its games are too few to tell.
    Undecided,
}

/// The chosen handicap in one colour order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Start {
    /// The variant's name.
    pub variant: String,
    /// The position.
    pub fen: String,
    /// The fresh games from it.
    pub games: u64,
    /// The score in those.
    pub score: f64,
    /// The 95% interval of that score.
    pub score_interval: (f64, f64),
}

/// Of two handicaps with fresh games, the one that proved no nearer to even.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rejected {
    /// The handicap, in words.
    pub handicap: String,
    /// Whether it was the runner-up, and not the search's first choice.
    pub runner_up: bool,
    /// Its fresh games.
    pub games: u64,
    /// The score in those.
    pub score: f64,
    /// The 95% interval of that score.
    pub score_interval: (f64, f64),
}

/// A handicap that was played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The handicap, in words.
    pub handicap: String,
    /// Its start with army A as White.
    pub fen: String,
    /// Its games in the search.
    pub search_games: u64,
    /// The score that the search's model expects, from all the games of all the handicaps.
    pub estimate: f64,
    /// Where the model puts that score, with a probability of 95%.
    pub estimate_interval: (f64, f64),
}

impl Summary {
    /// Without its answer, and the facts that only the run knows, such as its seed.
    pub(crate) fn new(
        armies: &Armies,
        handicaps: &[Handicap],
        outcome: &Outcome,
        plan: &Plan,
    ) -> Self {
        let Outcome { chosen, rejected, belief, .. } = outcome;
        let start = |color: Color| {
            let (games, score, score_interval) = figures(chosen, &[color]);
            let variant = armies.variants[color].to_string();
            let fen = handicaps[chosen.handicap].starts[color].fen();
            Start { variant, fen, games, score, score_interval }
        };
        let candidate = |number: usize| {
            let Lead { elo, variance } = belief.lead(number);
            let [low, estimate, high] =
                [-1.96, 0.0, 1.96].map(|reach| score_from_elo(elo + reach * variance.sqrt()));
            Candidate {
                handicap: handicaps[number].name.clone(),
                fen: handicaps[number].starts[Color::White].fen(),
                search_games: outcome.games[number],
                estimate,
                estimate_interval: (low, high),
            }
        };
        let was_played = |&number: &usize| {
            outcome.games[number] > 0
                || [chosen].into_iter().chain(rejected).any(|it| it.handicap == number)
        };
        let (games, score, score_interval) = figures(chosen, &Color::ALL);
        Self {
            version: VERSION,
            answer: String::new(),
            variant: armies.variants[Color::White].to_string(),
            pawns: armies.variants[Color::White].clone(),
            army: armies.name(Color::White).to_owned(),
            seed: 0,
            limit: String::new(),
            engine: None,
            adaptation: None,
            handicap: handicaps[chosen.handicap].name.clone(),
            verdict: Verdict::of(score, score_interval, plan.tolerance),
            starts: Color::ALL.map(start).into(),
            games,
            distinct_games: chosen.distinct_games(),
            score,
            score_interval,
            rejected: rejected.as_ref().map(|other| {
                let (games, score, score_interval) = figures(other, &Color::ALL);
                let handicap = handicaps[other.handicap].name.clone();
                Rejected { handicap, runner_up: other.is_runner_up, games, score, score_interval }
            }),
            search_games: plan.games,
            forfeits: 0,
            candidates: (0..handicaps.len()).filter(was_played).map(candidate).collect(),
        }
    }

    /// The result in a few sentences, with the remedy if it is not a clear yes.
    pub(crate) fn in_words(&self, provisos: Vec<String>) -> String {
        let Self { army, handicap, games, distinct_games, .. } = self;
        let undecided = "the games are too few to be sure, but this start may be even";
        let (finding, remedy) = match self.verdict {
            Verdict::Even => ("the armies are even at this start", ""),
            Verdict::Uneven => (
                "the nearest start found is not even",
                " More games in the search, or other handicaps, may find a nearer one.",
            ),
            Verdict::Undecided if 2 * distinct_games < *games => (
                undecided,
                " Most were repeats, so draw more varied openings, by the config's `openings`.",
            ),
            Verdict::Undecided => (undecided, " More fresh games would decide."),
        };
        format!(
            "{}: {handicap}. The {army} army then scored {} in {}.{remedy}",
            qualified(provisos, finding),
            percent(Estimate::new(self.score, Some(self.score_interval))),
            fresh_games_in_words(*games, *distinct_games),
        )
    }
}

fn figures(measurement: &Measurement, colors: &[Color]) -> (u64, f64, (f64, f64)) {
    let (games, score) = measurement.score(colors);
    (games, score.value(), score.interval().unwrap_or((0.0, 1.0)))
}

impl Verdict {
    fn of(score: f64, (low, high): (f64, f64), tolerance: f64) -> Self {
        let is_off = (score - 0.5).abs() > tolerance && !(low..=high).contains(&0.5);
        if is_off || high < 0.5 - MARGIN || 0.5 + MARGIN < low {
            Self::Uneven
        } else if 0.5 - MARGIN <= low && high <= 0.5 + MARGIN {
            Self::Even
        } else {
            Self::Undecided
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_needs_a_narrow_interval_and_uneven_a_clear_lead() {
        let verdict = |score, reach: f64| Verdict::of(score, (score - reach, score + reach), 0.02);
        assert_eq!(verdict(0.51, 0.025), Verdict::Even);
        assert_eq!(verdict(0.51, 0.002), Verdict::Even);
        assert_eq!(verdict(0.50, 0.10), Verdict::Undecided);
        assert_eq!(verdict(0.58, 0.10), Verdict::Undecided);
        assert_eq!(verdict(0.47, 0.01), Verdict::Uneven);
        assert_eq!(Verdict::of(0.58, (0.56, 0.60), 0.1), Verdict::Uneven);
    }
}
