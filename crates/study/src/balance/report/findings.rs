//! The primary results in plain sentences, every one computed from the estimates.

use berolina_report::prose::{counted, number, percent, series, whole};
use berolina_rules::GameResult;
use berolina_stats::observations_needed;

use super::text::{self, at_budget};
use crate::balance::measure::{Analysis, Balance, Contrast, Measure, Sample};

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
    findings.extend(Measure::PRIMARY.into_iter().flat_map(|measure| contrasts(analysis, measure)));
    findings
}

pub(super) fn control_last<'a>(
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
    let there = if sample.nodes.is_some() { " at the primary budget" } else { "" };
    match Balance::of(sample, margin) {
        Balance::Balanced => {
            format!("The variant {name} is balanced{there}, to within {range}. {results}")
        }
        Balance::Favours(color) => {
            format!("The variant {name} favours {color}{there}, beyond {range}. {results}")
        }
        Balance::DependsOnRule => format!(
            "Whether {name} is balanced{there}, to within {range}, depends on the opening rule. {results}"
        ),
        Balance::Undecided { assumed, deviation } => format!(
            "The sample cannot tell whether {name} is balanced{there}, to within {range}. {results} {}",
            games_that_would_decide(sample, assumed, deviation, margin)
        ),
    }
}

fn games_that_would_decide(sample: &Sample, assumed: f64, deviation: f64, margin: f64) -> String {
    let about = |games| format!("About {} would decide", counted(text::roughly(games), "game"));
    let rule = if sample.rules.len() > 1 { " under the hardest opening rule" } else { "" };
    let premise = format!("if the true score{rule} is {:.1}%", 100.0 * assumed);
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
            format!("{} ({} distinct)", counted(games, "game"), whole(distinct))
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
    let subject = text::capitalized(text::subject(measure));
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
            number(points(contrast).map(|points| sign * points), 1, " points"),
            text::p_value(contrast.holm),
        )
    });
    let unclear = series(
        unclear.into_iter().map(|it| format!("{} in {}", text::points(it.difference), it.variant)),
    );
    let unclear = (!unclear.is_empty()).then(|| {
        format!(
            "{subject} is not clearly different from that of chess, after Holm's correction: \
             {unclear}."
        )
    });
    clear.chain(unclear).collect()
}
