//! The answer in a few sentences. A variant is called balanced only at the budgets that show it.

use berolina_report::prose::{counted, number, percent, series};
use berolina_rules::{Color, Variant};

use super::text::{self, at_budget, at_budgets};
use super::{exploratory, replication, rules};
use crate::balance::distinct;
use crate::balance::measure::{Analysis, Balance, Measure, Sample, USUAL_START};
use crate::sentence::{qualified, without_forfeits};

/// With fewer independent games at some budget, a trend's interval is too rough to build on.
const FEWEST_UNITS: usize = 30;
const TOO_FEW_FOR_A_TREND: &str = "Some budgets have too few games to show a trend.";

/// The variants that the answer is about, the chief one first. Unlike armies count only if there is
/// nothing else, and so does the control.
pub(super) fn subjects(analysis: &Analysis) -> Vec<&Variant> {
    let rank = |sample: &Sample| (sample.is_control(), !sample.variant.is_symmetric());
    let best = analysis.primaries().map(rank).min();
    analysis.primaries().filter(|it| Some(rank(it)) == best).map(|it| &it.variant).collect()
}

/// The verdict on the chief variant, a paragraph in support, and then the other answers.
pub(crate) fn paragraphs(analysis: &Analysis) -> Vec<String> {
    let subjects = subjects(analysis);
    let Some((&chief, others)) = subjects.split_first() else {
        let provisos = provisos(analysis.evidence.samples.iter());
        return vec![qualified(provisos, "there are no finished games, so there is no verdict.")];
    };
    let has_rules = analysis.evidence.budgets_of(chief).any(|sample| sample.rules.len() > 1);
    let meaning = format!(
        "Balanced means that the 95% interval for White's score lies within {}{}.",
        text::margin(analysis.margin),
        if has_rules { " under every opening rule" } else { "" },
    );
    let support = [
        Some(meaning),
        strongest(analysis, chief),
        Some(trend(analysis, chief)),
        draws(analysis, chief),
    ];
    let mut paragraphs = vec![balance(analysis, chief), sentences(support)];
    let other = |&variant: &&Variant| {
        sentences([Some(balance(analysis, variant)), strongest(analysis, variant)])
    };
    paragraphs.extend(others.iter().map(other));
    paragraphs.extend(analysis.armies.iter().filter(|it| it.primary).map(exploratory::armies));
    paragraphs.extend(replication::conclusion(analysis));
    paragraphs
}

fn sentences(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn balance(analysis: &Analysis, variant: &Variant) -> String {
    let claim = |sample: &Sample| match Balance::of(sample, analysis.margin) {
        Balance::Balanced => Some("is balanced"),
        Balance::Favours(color) => Some(color.pick("favours White", "favours Black")),
        Balance::DependsOnRule => Some("has a verdict that depends on the opening rule"),
        Balance::Undecided { .. } => None,
    };
    let samples = || analysis.evidence.budgets_of(variant);
    let budgets_with = |wanted| -> Vec<_> {
        samples().filter(|it| claim(it) == wanted).map(|it| it.nodes).collect()
    };
    let claims = distinct(samples().filter_map(claim)).into_iter();
    let claims = series(claims.map(|it| format!("{it}{}", at_budgets(&budgets_with(Some(it))))));
    let (name, undecided) = (variant.to_string(), budgets_with(None));
    let claim = match (claims.is_empty(), undecided.is_empty()) {
        (true, _) => format!(
            "the games cannot tell whether {variant} is balanced{}.",
            at_budgets(&undecided)
        ),
        (false, true) => format!("{name} {claims}."),
        (false, false) => {
            format!("{name} {claims}, but the games cannot tell{}.", at_budgets(&undecided))
        }
    };
    qualified(
        provisos(analysis.evidence.samples.iter().filter(|it| it.variant == *variant)),
        &claim,
    )
}

/// What limits a verdict on these samples.
fn provisos<'a>(samples: impl Iterator<Item = &'a Sample> + Clone) -> Vec<String> {
    let starts = samples.clone().filter(|it| it.start != USUAL_START);
    let starts = starts.map(|it| format!("from {}", it.start));
    let forfeits = without_forfeits(samples.clone().map(|it| it.forfeits).sum());
    let unfinished = Some(samples.clone().map(|it| it.unfinished).sum()).filter(|&games| games > 0);
    let unfinished = unfinished.map(|it| format!("without {}", counted(it, "unfinished game")));
    distinct(
        starts.chain(samples.flat_map(|it| it.provisos.clone())).chain(forfeits).chain(unfinished),
    )
}

/// Weak play pulls every score towards a half, so the largest budget matters most.
fn strongest(analysis: &Analysis, variant: &Variant) -> Option<String> {
    let samples = analysis.evidence.budgets_of(variant);
    let (sample, is_alone) = (samples.clone().last()?, samples.count() == 1);
    let (score, budget) = (percent(sample.white_score()?), at_budget(sample.nodes));
    let score = score + &rules::spread(sample).unwrap_or_default();
    Some(match is_alone {
        true => format!("{} scored {score}.", Color::White),
        false => format!("In the strongest play,{budget}, White scored {score}."),
    })
}

fn trend(analysis: &Analysis, variant: &Variant) -> String {
    let Some(slope) = analysis.trend(variant, Measure::WhiteScore).map(|it| it.per_doubling) else {
        return match analysis.evidence.budgets_of(variant).filter(|it| it.nodes.is_some()).count() {
            0 | 1 => "With one budget, the games say nothing of stronger or weaker play.",
            _ => TOO_FEW_FOR_A_TREND,
        }
        .to_owned();
    };
    if analysis.evidence.budgets_of(variant).any(|sample| sample.units().len() < FEWEST_UNITS) {
        return TOO_FEW_FOR_A_TREND.to_owned();
    }
    let (verb, sign, side) = match slope.interval() {
        Some((low, _)) if low > 0.0 => ("rises", 100.0, Color::White),
        Some((_, high)) if high < 0.0 => ("falls", -100.0, Color::Black),
        _ => {
            let change = text::points(slope);
            return format!(
                "Each doubling of the search changes that score by {change}, which is no clear trend."
            );
        }
    };
    format!(
        "That score {verb} by {} with each doubling of the search, so stronger play may be better \
         for {side} than any of these budgets.",
        number(slope.map(|share| sign * share), 1, " points"),
    )
}

fn draws(analysis: &Analysis, variant: &Variant) -> Option<String> {
    let mut contrasts = analysis.contrasts.iter().filter(|it| it.variant == *variant);
    let contrast = contrasts.find(|it| it.measure == Measure::DrawRate && it.is_significant())?;
    let sample = analysis.primaries().find(|sample| sample.variant == *variant)?;
    let (rate, gap) = (100.0 * sample.draw_rate()?.value(), 100.0 * contrast.difference.value());
    Some(format!(
        "Draws are {} than in chess: {rate:.0}% of the games against {:.0}%{}.",
        if gap < 0.0 { "rarer" } else { "more common" },
        rate - gap,
        at_budget(sample.nodes),
    ))
}
