//! Scores, draw rates and their trends, as data.

use berolina_rules::GameResult;
use berolina_stats::Estimate;
use serde::Serialize;

use crate::balance::measure::{Analysis, Balance, Measure, Sample, Trend};
use crate::balance::report::second_name;

/// The games of one variant at one budget. Intervals are 95% intervals, as (low, high).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SampleSummary {
    /// The variant's name.
    pub variant: String,
    /// The nodes searched for each move, if known.
    pub nodes: Option<u64>,
    /// Where the games start: `the usual start`, a FEN, or a book or set of positions in words.
    pub start: String,
    /// Whether the variant's findings rest on this sample.
    pub primary: bool,
    /// The games with a result.
    pub games: u64,
    /// Those of them that differ.
    pub distinct_games: u64,
    /// The games with no result, which enter no other figure.
    pub unfinished: u64,
    /// The forfeited games, which enter none either.
    #[serde(skip_serializing_if = "is_zero")]
    pub forfeits: u64,
    /// The games that White won.
    pub white_wins: u64,
    /// The drawn games.
    pub draws: u64,
    /// The games that Black won.
    pub black_wins: u64,
    /// White's share of the points, if there are games.
    pub white_score: Option<f64>,
    /// Its interval; 0 to 1 without games.
    pub white_score_interval: (f64, f64),
    /// White's edge in normalized Elo, if the results vary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub white_normalized_elo: Option<Estimate>,
    /// The share of games drawn, if there are games.
    pub draw_rate: Option<f64>,
    /// Its interval; 0 to 1 without games.
    pub draw_rate_interval: (f64, f64),
    /// The mean length of a game, if there are games.
    pub mean_plies: Option<f64>,
    /// `balanced`, `favours White` or `favours Black` if every opening rule says so, and else
    /// `undecided`.
    pub balance: &'static str,
    /// White's score under each opening rule.
    pub by_opening_rule: Vec<RuleSummary>,
}

/// The games of a sample that one rule opened.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RuleSummary {
    /// The rule in words.
    pub rule: String,
    /// The games with a result.
    pub games: u64,
    /// White's share of the points, if there are games.
    pub white_score: Option<f64>,
    /// Its interval; 0 to 1 without games.
    pub white_score_interval: (f64, f64),
    /// The verdict of these games alone.
    pub balance: &'static str,
}

/// How one measure of a variant moves with the search.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrendSummary {
    /// The variant's name.
    pub variant: String,
    /// `white_score`, `draw_rate` or `white_normalized_elo`.
    pub measure: &'static str,
    /// The budgets that the trend rests on.
    pub nodes: Vec<u64>,
    /// The change for each doubling of the nodes.
    pub per_doubling: Estimate,
    /// That change minus the control's, if the control has the same budgets.
    pub against_control: Option<Estimate>,
}

/// What a second engine found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SecondEngine {
    /// The name that it gave itself.
    pub name: String,
    /// Its results in each variant.
    pub samples: Vec<SampleSummary>,
    /// Its figures beside the first engine's.
    pub comparisons: Vec<EngineComparison>,
}

/// One figure by both engines.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EngineComparison {
    /// The variant's name.
    pub variant: String,
    /// `white_score` or `draw_rate`.
    pub measure: &'static str,
    /// Whether the figures are the variant's minus the control's.
    pub against_control: bool,
    /// The first engine's figure.
    pub first: Estimate,
    /// The second engine's.
    pub second: Estimate,
    /// Whether they differ at 5%, after Holm's correction over all the comparisons.
    pub disagree: bool,
}

impl SampleSummary {
    pub(super) fn new(sample: &Sample, margin: f64) -> Self {
        let value = |estimate: Option<Estimate>| estimate.map(|estimate| estimate.value());
        let interval = |share: Option<Estimate>| {
            share.and_then(|share| share.interval()).unwrap_or((0.0, 1.0))
        };
        let by_rule = sample.points_by_rule().zip(Balance::by_rule(sample, margin));
        let by_rule = by_rule.zip(&sample.rules).map(|((points, balance), rule)| RuleSummary {
            rule: rule.clone(),
            games: points.count(),
            white_score: value(points.share()),
            white_score_interval: interval(points.share()),
            balance: balance.name(),
        });
        Self {
            variant: sample.variant.to_string(),
            nodes: sample.nodes,
            start: sample.start.clone(),
            primary: sample.primary,
            games: sample.games.len() as u64,
            distinct_games: sample.distinct_games(),
            unfinished: sample.unfinished,
            forfeits: sample.forfeits,
            white_wins: sample.count(GameResult::WhiteWins),
            draws: sample.count(GameResult::Draw),
            black_wins: sample.count(GameResult::BlackWins),
            white_score: value(sample.white_score()),
            white_score_interval: interval(sample.white_score()),
            white_normalized_elo: sample.white_normalized_elo(),
            draw_rate: value(sample.draw_rate()),
            draw_rate_interval: interval(sample.draw_rate()),
            mean_plies: value(sample.mean_plies()),
            balance: Balance::of(sample, margin).name(),
            by_opening_rule: by_rule.collect(),
        }
    }
}

impl TrendSummary {
    pub(super) fn new(trend: &Trend) -> Self {
        Self {
            variant: trend.variant.to_string(),
            measure: key(trend.measure),
            nodes: trend.budgets.clone(),
            per_doubling: trend.per_doubling,
            against_control: trend.against_control,
        }
    }
}

impl SecondEngine {
    pub(super) fn of(analysis: &Analysis) -> Option<Self> {
        let comparisons = analysis.comparisons.iter().map(|it| EngineComparison {
            variant: it.variant.to_string(),
            measure: key(it.measure),
            against_control: it.against_control,
            first: it.first,
            second: it.second,
            disagree: it.disagrees(),
        });
        let samples = analysis.evidence.replication.iter();
        Some(Self {
            name: second_name(analysis)?,
            samples: samples.map(|it| SampleSummary::new(it, analysis.margin)).collect(),
            comparisons: comparisons.collect(),
        })
    }
}

/// A measure's key in a [`SampleSummary`].
fn key(measure: Measure) -> &'static str {
    match measure {
        Measure::WhiteScore => "white_score",
        Measure::DrawRate => "draw_rate",
        Measure::NormalizedElo => "white_normalized_elo",
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}
