//! The exploratory results in plain sentences, every one computed from the estimates.

use berolina_rules::Color;
use berolina_stats::{Estimate, elo_from_score};

use super::findings::control_last;
use super::text::{self, at_budget, percent, series};
use crate::measure::{Analysis, Armies, Event, Gap, Measure, PieceValues, Sample, lead_in_pairs};

pub(crate) fn findings(analysis: &Analysis) -> Vec<String> {
    let evidence = &analysis.evidence;
    let mut findings: Vec<String> =
        analysis.armies.iter().filter(|armies| armies.primary).map(armies).collect();
    findings.extend(analysis.values.iter().filter_map(piece_values));
    findings.extend(odds_check(analysis));
    findings.extend(Measure::ALL.into_iter().flat_map(|measure| trends(analysis, measure)));

    let primaries = || analysis.primaries();
    findings.extend(compare("A game lasted on average", primaries(), |sample| {
        bounded(sample.mean_plies()).map(|plies| text::number(plies, 0, " plies"))
    }));
    findings.extend(compare("The share of games with a promotion was", primaries(), |sample| {
        sample
            .rate(|game| game.has(Event::Promotion))
            .filter(|_| sample.games.len() > 1)
            .map(percent)
    }));
    findings.extend(compare("Doubling the search gained", evidence.doubling.iter(), |sample| {
        lead_in_pairs(sample).0.map(|lead| text::signed(lead, 0, " Elo"))
    }));
    findings
}

/// How a measure moved from the smallest budget to the largest, in a sentence for each such span.
fn trends(analysis: &Analysis, measure: Measure) -> Vec<String> {
    let subject = match measure {
        Measure::WhiteScore => "White's score",
        Measure::DrawRate => "the draw rate",
    };
    let trend = |primary: &Sample| {
        let samples = analysis.evidence.samples.iter();
        let mut budgets = samples.filter(|it| it.variant == primary.variant && it.nodes.is_some());
        let (first, last) = (budgets.next()?, budgets.next_back()?);
        let change = measure.of(last)?.minus(&measure.of(first)?).map(|share| 100.0 * share);
        let change = format!("{} in {}", text::signed(change, 1, " points"), primary.variant);
        Some(([first.nodes?, last.nodes?], change))
    };
    let alike = control_last(analysis.primaries()).filter(|sample| sample.variant.is_symmetric());
    let sentence = |same_span: &[([u64; 2], String)]| {
        let [from, to] = same_span[0].0.map(text::whole);
        let changes = series(same_span.iter().map(|(_, change)| change.clone()));
        format!("From {from} to {to} nodes a move, {subject} changed by {changes}.")
    };
    alike.filter_map(trend).collect::<Vec<_>>().chunk_by(|a, b| a.0 == b.0).map(sentence).collect()
}

/// Piece values that their own check contradicts must not stand alone among the findings.
fn odds_check(analysis: &Analysis) -> Option<String> {
    let differing = analysis.agreements.iter().filter(|it| it.gaps.iter().any(Gap::is_clear));
    let differing = series(differing.map(|agreement| agreement.armies.to_string()));
    (!differing.is_empty()).then(|| {
        format!(
            "Those values are from ordinary play. Games at material odds gave clearly different \
             ones in {differing}; the report sets both side by side."
        )
    })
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

fn armies(armies: &Armies) -> String {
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
        text::signed(score.map(elo_from_score), 0, " Elo"),
    )
}

fn piece_values(values: &PieceValues) -> Option<String> {
    let [first, second] = Color::ALL.map(|color| values.armies.pawn(color).name());
    if !values.armies.is_symmetric() {
        let worth = values.worth(&format!("{first} pawn"))?.pawns?;
        let worth = text::number(worth, 2, &format!(" {second} pawns"));
        return Some(format!("Where the two meet, a {first} pawn was worth {worth}."));
    }
    let (pawn, pieces) = values.worths.split_first()?;
    let in_pawns = series(pieces.iter().filter_map(|worth| {
        Some(format!("a {} {}", worth.piece, text::number(worth.pawns?, 1, "")))
    }));
    let pawn = format!(
        "In {}, a pawn was worth {}.",
        values.armies,
        text::number(bounded(Some(pawn.elo))?, 0, " Elo")
    );
    Some(if in_pawns.is_empty() { pawn } else { format!("{pawn} In pawns: {in_pawns}.") })
}
