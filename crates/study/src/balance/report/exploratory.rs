//! The exploratory results in plain sentences, every one computed from the estimates.

use berolina_report::prose::{number, percent, series, signed, whole};
use berolina_rules::Color;
use berolina_stats::{Estimate, elo_from_score};

use super::findings::control_last;
use super::text::{self, at_budget};
use super::{phases, structures};
use crate::balance::measure::{
    Analysis, Armies, Event, Measure, Phase, PieceValues, Sample, lead_in_pairs,
};

pub(crate) fn findings(analysis: &Analysis) -> Vec<String> {
    let evidence = &analysis.evidence;
    let mut findings: Vec<String> =
        analysis.armies.iter().filter(|armies| armies.primary).map(armies).collect();
    findings.extend(analysis.first_move.iter().map(super::armies::gap));
    findings.extend(analysis.values.iter().filter_map(|values| piece_values(analysis, values)));
    findings.extend(analysis.agreements.iter().map(phases::agreement));
    let uneven_files =
        analysis.pawns_by_file.iter().filter(|it| matches!(it.p_equal, Some(..0.05)));
    findings.extend(uneven_files.filter_map(phases::files_differ));
    findings.extend(structures::findings(analysis));
    findings.extend(Measure::PRIMARY.into_iter().flat_map(|measure| trends(analysis, measure)));

    let primaries = || analysis.primaries();
    findings.extend(compare("A game lasted on average", primaries(), |sample| {
        bounded(sample.mean_plies()).map(|plies| number(plies, 0, " plies"))
    }));
    findings.extend(compare("The share of games with a promotion was", primaries(), |sample| {
        sample
            .rate(|game| game.has(Event::Promotion))
            .filter(|_| sample.games.len() > 1)
            .map(percent)
    }));
    findings.extend(compare("Doubling the search gained", evidence.doubling.iter(), |sample| {
        lead_in_pairs(sample).0.map(|lead| signed(lead, 0, " Elo"))
    }));
    findings
}

/// How a measure moved from the smallest budget to the largest, in a sentence for each such span.
fn trends(analysis: &Analysis, measure: Measure) -> Vec<String> {
    let subject = text::subject(measure);
    let trend = |primary: &Sample| {
        let samples = analysis.evidence.samples.iter();
        let mut budgets = samples.filter(|it| it.variant == primary.variant && it.nodes.is_some());
        let (first, last) = (budgets.next()?, budgets.next_back()?);
        let change = measure.of(last)?.minus(&measure.of(first)?);
        let change = format!("{} in {}", text::points(change), primary.variant);
        Some(([first.nodes?, last.nodes?], change))
    };
    let alike = control_last(analysis.primaries()).filter(|sample| sample.variant.is_symmetric());
    let sentence = |same_span: &[([u64; 2], String)]| {
        let [from, to] = same_span[0].0.map(whole);
        let changes = series(same_span.iter().map(|(_, change)| change.clone()));
        format!("From {from} to {to} nodes a move, {subject} changed by {changes}.")
    };
    alike.filter_map(trend).collect::<Vec<_>>().chunk_by(|a, b| a.0 == b.0).map(sentence).collect()
}

fn bounded(estimate: Option<Estimate>) -> Option<Estimate> {
    estimate.filter(|estimate| estimate.interval().is_some())
}

/// One figure for each variant whose armies are alike, or for all if there are no such variants.
fn compare<'a>(
    opening: &str,
    samples: impl Iterator<Item = &'a Sample> + Clone,
    figure: impl Fn(&Sample) -> Option<String>,
) -> Option<String> {
    let any_alike =
        samples.clone().any(|sample| sample.variant.is_symmetric() && !sample.is_control());
    let shown = control_last(samples).filter(|sample| sample.variant.is_symmetric() || !any_alike);
    let figures = series(
        shown.filter_map(|sample| Some(format!("{} in {}", figure(sample)?, sample.variant))),
    );
    (!figures.is_empty()).then(|| format!("{opening} {figures}."))
}

pub(super) fn armies(armies: &Armies) -> String {
    let [first, second] = Color::ALL.map(|color| armies.variant.pawn(color).name());
    let score = armies.score();
    let conclusion = match score.interval() {
        Some((low, _)) if low > 0.5 => format!("The {first} army was the stronger."),
        Some((_, high)) if high < 0.5 => format!("The {second} army was the stronger."),
        _ => "Neither army was clearly the stronger.".to_owned(),
    };
    format!(
        "With both colours{}, the {first} army scored {} against the {second} army, or {}. \
         {conclusion}",
        at_budget(armies.nodes),
        percent(score),
        signed(score.map(elo_from_score), 0, " Elo"),
    )
}

pub(super) fn piece_values(analysis: &Analysis, values: &PieceValues) -> Option<String> {
    let [first, second] = Color::ALL.map(|color| values.armies.pawn(color).name());
    if !values.armies.is_symmetric() {
        let ratio = |values: &PieceValues| values.worth(&format!("{first} pawn"))?.pawns;
        return Some(format!(
            "Where the two meet, a {first} pawn was worth {}{}.",
            number(ratio(values)?, 2, &format!(" {second} pawns")),
            early_and_late(analysis, values, 2, ratio),
        ));
    }
    let (pawn, pieces) = values.worths.split_first()?;
    let in_pawns =
        series(pieces.iter().filter_map(|worth| {
            Some(format!("a {} {}", worth.piece, number(worth.pawns?, 1, "")))
        }));
    let pawn = format!(
        "In {}, a pawn was worth {}{}.",
        values.armies,
        number(bounded(Some(pawn.elo))?, 0, " Elo"),
        early_and_late(analysis, values, 0, |values| Some(values.worths.first()?.elo)),
    );
    Some(if in_pawns.is_empty() {
        pawn
    } else {
        format!("{pawn} Counted in pawns, the pieces were worth: {in_pawns}.")
    })
}

/// What follows a figure of the whole game: the same in the opening and the ending, if known.
fn early_and_late(
    analysis: &Analysis,
    whole_game: &PieceValues,
    decimals: u8,
    figure: impl Fn(&PieceValues) -> Option<Estimate>,
) -> String {
    let figure_in = |phase: Phase| {
        let mut all = analysis.values_by_phase.iter();
        let values = all.find(|it| it.armies == whole_game.armies && it.phase == phase)?;
        Some(format!("{} in the {}", number(bounded(figure(values))?, decimals, ""), phase.name))
    };
    let figures = series([Phase::OPENING, Phase::ENDING].into_iter().filter_map(figure_in));
    if figures.is_empty() { figures } else { format!(" over the whole game: {figures}") }
}
