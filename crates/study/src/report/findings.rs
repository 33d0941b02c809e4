//! The results in plain sentences, every one computed from the estimates.

use berolina_rules::{Color, GameResult};
use berolina_stats::{Estimate, elo_from_score, observations_needed};

use super::text::{self, at_budget, counted, percent, series};
use crate::measure::{
    Analysis, Armies, Balance, Contrast, Event, Measure, PieceValues, Sample, lead_in_pairs,
};

/// A plan for more games than this is no plan.
const MOST_GAMES_TO_SUGGEST: u64 = 1_000_000;

/// Balance in each variant, and then the contrasts with the control.
pub(super) fn primary(analysis: &Analysis) -> Vec<String> {
    let primaries = analysis.evidence.samples.iter().filter(|sample| sample.primary);
    let mut findings: Vec<_> =
        control_last(primaries).map(|sample| balance(sample, analysis.margin)).collect();
    if findings.is_empty() {
        findings.push("There are no games, so nothing was measured.".to_owned());
    }
    findings.extend(Measure::ALL.into_iter().flat_map(|measure| contrasts(analysis, measure)));
    findings
}

fn control_last<'a>(
    samples: impl Iterator<Item = &'a Sample> + Clone,
) -> impl Iterator<Item = &'a Sample> {
    samples
        .clone()
        .filter(|sample| !sample.is_control())
        .chain(samples.filter(|sample| sample.is_control()))
}

fn balance(sample: &Sample, margin: f64) -> String {
    let name =
        format!("{}{}", sample.variant, if sample.is_control() { " (the control)" } else { "" });
    let (range, results) = (text::margin(margin), results(sample));
    match Balance::of(sample, margin) {
        Balance::Balanced => {
            format!("The variant {name} is balanced, to within {range}. {results}")
        }
        Balance::Favours(color) => {
            format!("The variant {name} favours {color}, beyond {range}. {results}")
        }
        Balance::Undecided { assumed, deviation } => format!(
            "The sample cannot tell whether {name} is balanced, to within {range}. {results} {}",
            games_that_would_decide(assumed, deviation, margin)
        ),
    }
}

fn games_that_would_decide(assumed: f64, deviation: f64, margin: f64) -> String {
    let about = |games| format!("About {} would decide", counted(text::roughly(games), "game"));
    let premise = format!("if the true score is {:.1}%", 100.0 * assumed);
    match observations_needed(deviation, margin - (assumed - 0.5).abs()) {
        games @ ..=MOST_GAMES_TO_SUGGEST => format!("{}, {premise}.", about(games)),
        _ => format!(
            "{}, if the true score is one point from the edge of that range; {premise}, a million \
             would be too few.",
            about(observations_needed(deviation, 0.01))
        ),
    }
}

fn results(sample: &Sample) -> String {
    let (games, budget) = (sample.games.len() as u64, at_budget(sample.nodes));
    let (Some(score), Some(draws)) = (sample.white_score(), sample.draw_rate()) else {
        return format!("There are no finished games{budget}.");
    };
    if let [game] = &sample.games[..] {
        let ended = game
            .result
            .winner()
            .map_or("a draw".to_owned(), |winner| format!("a win for {winner}"));
        return format!("There is only one game{budget}, {ended}.");
    }
    let played = match sample.distinct_games() {
        distinct if distinct < games => {
            format!("{} ({} distinct)", counted(games, "game"), text::whole(distinct))
        }
        _ => counted(games, "game"),
    };
    let (score, draws) = (percent(score), percent(draws));
    if sample.count(GameResult::Draw) == games {
        format!(
            "All {played}{budget} were drawn: a draw rate of {draws}, and for White a score of \
             {score}."
        )
    } else {
        format!("In {played}{budget}, White scored {score} and {draws} were drawn.")
    }
}

/// A sentence for each clear difference from the control, and one for all the rest.
fn contrasts(analysis: &Analysis, measure: Measure) -> Vec<String> {
    let subject = match measure {
        Measure::WhiteScore => "White's score",
        Measure::DrawRate => "The draw rate",
    };
    let points = |contrast: &Contrast| contrast.difference.map(|share| 100.0 * share);
    let of_measure = analysis.contrasts.iter().filter(|contrast| contrast.measure == measure);
    let (clear, unclear): (Vec<_>, Vec<_>) =
        of_measure.partition(|contrast| contrast.is_significant());
    let clear = clear.into_iter().map(|contrast| {
        let (relation, sign) =
            if contrast.difference.value() > 0.0 { ("higher", 1.0) } else { ("lower", -1.0) };
        format!(
            "{subject} is {relation} in {} than in chess, by {}; {} after Holm's correction.",
            contrast.variant,
            text::number(points(contrast).map(|points| sign * points), 1, " points"),
            text::p_value(contrast.holm),
        )
    });
    let unclear = series(
        unclear
            .into_iter()
            .map(|it| format!("{} in {}", text::signed(points(it), 1, " points"), it.variant)),
    );
    let unclear = (!unclear.is_empty()).then(|| {
        format!(
            "{subject} is not clearly different from that of chess, after Holm's correction: \
             {unclear}."
        )
    });
    clear.chain(unclear).collect()
}

pub(super) fn exploratory(analysis: &Analysis) -> Vec<String> {
    let evidence = &analysis.evidence;
    let mut findings: Vec<String> =
        analysis.armies.iter().filter(|armies| armies.primary).map(armies).collect();
    findings.extend(analysis.values.iter().filter_map(piece_values));

    let trends = control_last(analysis.primaries())
        .filter(|sample| sample.variant.is_symmetric())
        .filter_map(|primary| {
            let mut budgets = evidence
                .samples
                .iter()
                .filter(|it| it.variant == primary.variant && it.nodes.is_some());
            let (first, last) = (budgets.next()?, budgets.next_back()?);
            let change = last.draw_rate()?.minus(&first.draw_rate()?).map(|share| 100.0 * share);
            let [from, to] =
                [first, last].map(|sample| text::whole(sample.nodes.unwrap_or_default()));
            Some((
                (from, to),
                format!("{} in {}", text::signed(change, 1, " points"), primary.variant),
            ))
        });
    for alike in trends.collect::<Vec<_>>().chunk_by(|a, b| a.0 == b.0) {
        let ((from, to), changes) =
            (&alike[0].0, series(alike.iter().map(|(_, change)| change.clone())));
        findings
            .push(format!("From {from} to {to} nodes a move, the draw rate changed by {changes}."));
    }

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
