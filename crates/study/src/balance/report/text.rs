//! A study's own figures as they stand in a sentence.

use berolina_report::prose::{counted, series, signed, whole};
use berolina_stats::Estimate;

use crate::balance::measure::{Measure, Phase};
pub(super) use crate::sentence::capitalized;

/// A number rounded up to two significant digits.
pub(super) fn roughly(number: u64) -> u64 {
    let unit = 10_u64.pow(number.max(1).ilog10().saturating_sub(1));
    number.div_ceil(unit).saturating_mul(unit)
}

/// `1,000 nodes`, or nothing if the budget is not known.
pub(super) fn budget(nodes: Option<u64>) -> String {
    nodes.map_or_else(String::new, |nodes| counted(nodes, "node"))
}

/// ` at 1,000 nodes a move`, or nothing if the budget is not known.
pub(super) fn at_budget(nodes: Option<u64>) -> String {
    nodes.map_or_else(String::new, |_| format!(" at {} a move", budget(nodes)))
}

/// ` at 250 and 1,000 nodes a move`, for budgets of which one may be unknown.
pub(super) fn at_budgets(budgets: &[Option<u64>]) -> String {
    let known = match budgets.iter().flatten().copied().collect::<Vec<_>>()[..] {
        [] => None,
        [only] => Some(at_budget(Some(only))),
        ref several => {
            Some(format!(" at {} nodes a move", series(several.iter().copied().map(whole))))
        }
    };
    match (known, budgets.contains(&None)) {
        (Some(known), false) => known,
        (Some(known), true) => format!("{known} and at an unknown budget"),
        (None, _) => " for these players".to_owned(),
    }
}

/// `+1.2 points (-0.3 to +2.7)`, for a difference of shares.
pub(super) fn points(difference: Estimate) -> String {
    signed(difference.map(|share| 100.0 * share), 1, " points")
}

/// `45% to 55%`.
pub(super) fn margin(margin: f64) -> String {
    let [low, high] = [0.5 - margin, 0.5 + margin].map(|share| (share * 1e4).round() / 100.0);
    format!("{low}% to {high}%")
}

/// `p = 0.03`, or `p < 0.001`.
pub(super) fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p:.3}") }
}

/// A measure as the subject of a sentence.
pub(super) fn subject(measure: Measure) -> &'static str {
    if measure == Measure::DrawRate { "the draw rate" } else { measure.name() }
}

/// `opening (19 to 24)`.
pub(super) fn phase(phase: Phase) -> String {
    format!("{} ({} to {})", phase.name, phase.low, phase.high)
}
