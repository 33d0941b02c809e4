//! Numbers and lists as they stand in a sentence.

use berolina_stats::Estimate;

/// `12,345`.
pub fn whole(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", whole(number / 1000), number % 1000),
    }
}

/// `1 game`, `2 games`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", whole(number), if number == 1 { "" } else { "s" })
}

/// `52.1% (48.3% to 55.9%)`.
pub fn percent(estimate: Estimate) -> String {
    with_interval(estimate, "", |share| format!("{:.1}%", 100.0 * share))
}

/// `3.1 pawns (2.8 to 3.5)`, for the unit ` pawns`.
pub fn number(estimate: Estimate, decimals: u8, unit: &str) -> String {
    with_interval(estimate, unit, |value| rounded(value, decimals))
}

/// `+35 Elo (-4 to +74)`, for the unit ` Elo`.
pub fn signed(estimate: Estimate, decimals: u8, unit: &str) -> String {
    with_interval(estimate, unit, |value| match rounded(value, decimals) {
        negative if negative.starts_with('-') => negative,
        other => format!("+{other}"),
    })
}

fn with_interval(estimate: Estimate, unit: &str, show: impl Fn(f64) -> String) -> String {
    let interval =
        estimate.interval().map(|(low, high)| format!(" ({} to {})", show(low), show(high)));
    format!("{}{unit}{}", show(estimate.value()), interval.unwrap_or_default())
}

/// `a, b and c`.
pub fn series(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match &items[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A number to so many decimals, never as `-0`.
pub(crate) fn rounded(value: f64, decimals: u8) -> String {
    let text = format!("{value:.*}", usize::from(decimals));
    match text.strip_prefix('-') {
        Some(digits) if digits.bytes().all(|digit| b"0.".contains(&digit)) => digits.to_owned(),
        _ => text,
    }
}
