//! Numbers and lists as they stand in a sentence.

use berolina_stats::Estimate;

/// `12,345`.
pub(super) fn whole(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", whole(number / 1000), number % 1000),
    }
}

/// `1 game`, `2 games`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", whole(number), if number == 1 { "" } else { "s" })
}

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

/// `52.1% (48.3% to 55.9%)`.
pub(super) fn percent(estimate: Estimate) -> String {
    with_interval(estimate, "", |share| format!("{:.1}%", 100.0 * share))
}

/// `3.1 pawns (2.8 to 3.5)`, for the unit ` pawns`.
pub(super) fn number(estimate: Estimate, decimals: usize, unit: &str) -> String {
    with_interval(estimate, unit, |value| format!("{:.decimals$}", rounded(value, decimals)))
}

/// `+35 Elo (-4 to +74)`, for the unit ` Elo`.
pub(super) fn signed(estimate: Estimate, decimals: usize, unit: &str) -> String {
    with_interval(estimate, unit, |value| format!("{:+.decimals$}", rounded(value, decimals)))
}

/// Never the negative zero, which would print as `-0`.
fn rounded(value: f64, decimals: usize) -> f64 {
    let scale = f64::from(10_u32.pow(decimals as u32));
    if (value * scale).abs() <= 0.5 { 0.0 } else { value }
}

fn with_interval(estimate: Estimate, unit: &str, show: impl Fn(f64) -> String) -> String {
    let interval =
        estimate.interval().map(|(low, high)| format!(" ({} to {})", show(low), show(high)));
    format!("{}{unit}{}", show(estimate.value()), interval.unwrap_or_default())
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

/// `a, b and c`.
pub(crate) fn series(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match &items[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
