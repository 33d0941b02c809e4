//! A study's results as data: the contents of `summary.json`.

use std::fmt;

use berolina_rules::GameResult;
use berolina_stats::Estimate;
use serde::Serialize;

use crate::measure::{Analysis, Balance, PieceValues, Sample};
use crate::report::Origin;

const FORMAT_VERSION: u32 = 1;

/// What a study found. It displays as the cautions and findings that open the report.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    version: u32,
    /// Whether the samples are too small to publish.
    pub preview: bool,
    /// The planned games that have not been played yet.
    pub missing_games: u64,
    /// The forfeited games of all experiments, which enter no other figure.
    pub forfeits: u64,
    /// The seed, if the study played its own games.
    pub seed: Option<u64>,
    /// The name of the outside engine that played them, if one did.
    pub engine: Option<String>,
    /// How far from ½ White's score may lie in a balanced game.
    pub margin: f64,
    /// What a reader should know before the findings.
    pub cautions: Vec<String>,
    /// The primary results, in sentences.
    pub findings: Vec<String>,
    /// The other results, in sentences.
    pub exploratory_findings: Vec<String>,
    /// The results of each variant at each budget.
    pub samples: Vec<SampleSummary>,
    /// The piece values that the games could fix.
    pub piece_values: Vec<PieceValue>,
}

/// The games of one variant at one budget. Intervals are 95% intervals, as (low, high).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SampleSummary {
    /// The variant's name.
    pub variant: String,
    /// The nodes searched for each move, if known.
    pub nodes: Option<u64>,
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
    /// The share of games drawn, if there are games.
    pub draw_rate: Option<f64>,
    /// Its interval; 0 to 1 without games.
    pub draw_rate_interval: (f64, f64),
    /// The mean length of a game, if there are games.
    pub mean_plies: Option<f64>,
    /// `balanced`, `favours White`, `favours Black` or `undecided`.
    pub balance: &'static str,
}

/// The worth of one piece.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PieceValue {
    /// The variant's name. Where the armies differ, it stands for both colour orders.
    pub variant: String,
    /// `play` for the quiet positions of ordinary games, or `odds`.
    pub source: &'static str,
    /// `pawn`, `knight` and so on. Where the armies differ, a pawn has its name in front.
    pub piece: String,
    /// Its worth in Elo.
    pub elo: Estimate,
    /// Its worth in pawns, unless the pawn's own worth is too uncertain.
    pub pawns: Option<Estimate>,
}

impl Summary {
    pub(crate) fn new(analysis: &Analysis, origin: &Origin, sentences: [Vec<String>; 3]) -> Self {
        let [cautions, findings, exploratory_findings] = sentences;
        let values = [("play", &analysis.values), ("odds", &analysis.odds_values)];
        let values = values
            .into_iter()
            .flat_map(|(source, all)| all.iter().flat_map(move |it| piece_values(source, it)));
        Self {
            version: FORMAT_VERSION,
            preview: origin.is_preview(),
            missing_games: if let Origin::Played { missing, .. } = origin { *missing } else { 0 },
            forfeits: analysis.evidence.forfeits(),
            seed: origin.design().map(|design| design.seed),
            engine: origin.outside_engine(),
            margin: analysis.margin,
            cautions,
            findings,
            exploratory_findings,
            samples: analysis
                .evidence
                .samples
                .iter()
                .map(|it| SampleSummary::new(it, analysis.margin))
                .collect(),
            piece_values: values.collect(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cautions
            .iter()
            .chain(&self.findings)
            .try_for_each(|paragraph| writeln!(f, "{paragraph}\n"))?;
        if !self.exploratory_findings.is_empty() {
            writeln!(f, "Exploratory:")?;
        }
        self.exploratory_findings.iter().try_for_each(|finding| writeln!(f, "- {finding}"))
    }
}

impl SampleSummary {
    fn new(sample: &Sample, margin: f64) -> Self {
        let value = |estimate: Option<Estimate>| estimate.map(|estimate| estimate.value());
        let interval = |share: Option<Estimate>| {
            share.and_then(|share| share.interval()).unwrap_or((0.0, 1.0))
        };
        Self {
            variant: sample.variant.to_string(),
            nodes: sample.nodes,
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
            draw_rate: value(sample.draw_rate()),
            draw_rate_interval: interval(sample.draw_rate()),
            mean_plies: value(sample.mean_plies()),
            balance: Balance::of(sample, margin).name(),
        }
    }
}

fn piece_values(source: &'static str, values: &PieceValues) -> impl Iterator<Item = PieceValue> {
    values.worths.iter().map(move |worth| PieceValue {
        variant: values.armies.to_string(),
        source,
        piece: worth.piece.clone(),
        elo: worth.elo,
        pawns: worth.pawns,
    })
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}
