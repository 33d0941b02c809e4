//! Error bars, and the range of an axis that shows them.

/// An axis gives an error bar at least this many times the width of the usual one.
const USUAL_WIDTHS: f64 = 2.0;

/// An interval's ends; `None` is unbounded.
pub(crate) type Interval = (Option<f64>, Option<f64>);

/// Whether a number can be placed on an axis: finite, and with room left for padding.
pub(crate) fn drawable(value: f64) -> bool {
    value.abs() < 1e100
}

pub(crate) fn interval(low: f64, high: f64) -> Option<Interval> {
    let end = |value| drawable(value).then_some(value);
    (!low.is_nan() && !high.is_nan()).then(|| (end(low), end(high)))
}

/// What an axis must span: the values, and the ends of their intervals. An end far beyond all the
/// rest is left out, since it would flatten them. Its bar then runs off the chart.
pub(crate) fn worth_showing(values: Vec<f64>, intervals: Vec<Interval>) -> Vec<f64> {
    let mut widths: Vec<f64> =
        intervals.iter().filter_map(|&(low, high)| Some(high? - low?)).collect();
    widths.sort_by(f64::total_cmp);
    let usual = widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(f64::INFINITY);

    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let most = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let reach = (USUAL_WIDTHS * usual).max((most - least) / 2.0);
    let ends = intervals.into_iter().flat_map(|(low, high)| [low, high]).flatten();
    ends.filter(|end| (least - reach..=most + reach).contains(end)).chain(values).collect()
}
