//! A study's results as data: the contents of `summary.json`.

mod balance;
mod changes;
mod values;

use std::fmt;

use serde::Serialize;

use crate::balance::measure::Analysis;
use crate::balance::report::{Origin, Prose};
pub use balance::{EngineComparison, RuleSummary, SampleSummary, SecondEngine, TrendSummary};
pub use changes::ChangeSummary;
pub use values::{PawnValue, PhaseValue, PieceValue, StructureValue};

const FORMAT_VERSION: u32 = 1;

/// What a study found. It displays as the answer, cautions and findings that open the report.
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
    /// The answer in paragraphs, of which the first is one sentence.
    pub verdict: Vec<String>,
    /// What a reader should know before the findings.
    pub cautions: Vec<String>,
    /// The primary results, in sentences.
    pub findings: Vec<String>,
    /// The other results, in sentences.
    pub exploratory_findings: Vec<String>,
    /// The results of each variant at each budget.
    pub samples: Vec<SampleSummary>,
    /// With a baseline, every other entry against it, the best first. The intervals of the changes
    /// allow for their number.
    pub changes: Vec<ChangeSummary>,
    /// The best of them against the baseline, in fresh games of both.
    pub confirmation: Option<ChangeSummary>,
    /// How the results move with the search.
    pub trends: Vec<TrendSummary>,
    /// What a second engine found, if one played.
    pub second_engine: Option<SecondEngine>,
    /// The piece values that the games could fix.
    pub piece_values: Vec<PieceValue>,
    /// The same for each quarter of the game, and at odds for the first.
    pub piece_values_by_phase: Vec<PhaseValue>,
    /// A pawn's worth on each rank, in each half of the game.
    pub pawn_values_by_rank: Vec<PawnValue>,
    /// A pawn's worth on each file, at odds.
    pub pawn_values_by_file: Vec<PawnValue>,
    /// The pawn structures that were common enough to be measured.
    pub pawn_structures: Vec<StructureValue>,
    /// The pawn, the verdict and the small table, for a terminal.
    #[serde(skip)]
    answer: String,
}

impl Summary {
    pub(crate) fn new(analysis: &Analysis, origin: &Origin, prose: Prose) -> Self {
        let Prose { answer, verdict, cautions, findings, exploratory_findings } = prose;
        let in_play = analysis.values.iter().flat_map(|it| values::pieces("play", it));
        let at_odds = analysis.odds_values.iter().flat_map(|it| values::pieces("odds", it));
        let phases = analysis.values_by_phase.iter().flat_map(|it| values::by_phase("play", it));
        let opening =
            analysis.agreements.iter().flat_map(|it| values::by_phase("odds", &it.at_odds));
        let (samples, ranking) = (analysis.evidence.samples.iter(), analysis.ranking.as_ref());
        Self {
            version: FORMAT_VERSION,
            preview: origin.is_preview(),
            missing_games: origin.missing_games(),
            forfeits: analysis.evidence.forfeits(),
            seed: origin.design().map(|design| design.seed),
            engine: origin.outside_engine(),
            margin: analysis.margin,
            verdict,
            cautions,
            findings,
            exploratory_findings,
            samples: samples.map(|it| SampleSummary::new(it, analysis.margin)).collect(),
            changes: ranking.iter().flat_map(|it| &it.changes).map(ChangeSummary::new).collect(),
            confirmation: ranking.and_then(|it| it.confirmation.as_ref()).map(ChangeSummary::new),
            trends: analysis.trends.iter().map(TrendSummary::new).collect(),
            second_engine: SecondEngine::of(analysis),
            piece_values: in_play.chain(at_odds).collect(),
            piece_values_by_phase: phases.chain(opening).collect(),
            pawn_values_by_rank: analysis.pawns_by_rank.iter().flat_map(values::by_rank).collect(),
            pawn_values_by_file: analysis.pawns_by_file.iter().flat_map(values::by_file).collect(),
            pawn_structures: analysis.structures.iter().flat_map(values::structures).collect(),
            answer,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.answer)?;
        let lists = [
            ("Cautions", &self.cautions),
            ("Findings", &self.findings),
            ("Exploratory", &self.exploratory_findings),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        for (place, (title, items)) in lists.enumerate() {
            writeln!(f, "{}{title}:", if place == 0 { "" } else { "\n" })?;
            items.iter().try_for_each(|item| writeln!(f, "- {item}"))?;
        }
        Ok(())
    }
}
