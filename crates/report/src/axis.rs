//! An axis that always has a usable range and round, readable ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use serde::{Deserialize, Serialize};

use crate::interval::{Interval, drawable};

/// What the caller asked of an axis.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AxisStyle {
    pub(crate) label: String,
    pub(crate) percent: bool,
    pub(crate) logarithmic: bool,
    /// Values that the range must hold even if no data reaches them.
    pub(crate) includes: Vec<f64>,
}

impl AxisStyle {
    pub(crate) fn labelled(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub(crate) fn include(&mut self, values: [f64; 2]) {
        self.includes.extend(values.into_iter().filter(|&value| drawable(value)));
    }
}

/// One end of an error bar.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub(crate) at: f64,
    /// Whether the interval goes on beyond the axis.
    pub(crate) is_cut: bool,
}

/// An axis fitted to its data. A logarithmic one works in the logarithms: see [`Axis::place`].
#[derive(Clone)]
pub(crate) struct Axis {
    range: Range<f64>,
    logarithmic: bool,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    pub(crate) fn fit(style: &AxisStyle, values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.into_iter().chain(style.includes.clone()).collect();
        values.retain(|&value| drawable(value));
        values.sort_by(f64::total_cmp);
        values.dedup();
        let logarithmic = style.logarithmic && values.first().is_some_and(|&least| least > 0.0);
        let mut axis = Self { range: 0.0..1.0, logarithmic, ticks: Vec::new() };
        if let (Some(&least), Some(&most)) = (values.first(), values.last()) {
            let (low, high) = (axis.place(least), axis.place(most));
            let size = low.abs().max(high.abs()).max(1e-3);
            let flat = high - low <= size * 1e-9;
            let padding = if flat { (size * 0.1).max(0.05) } else { (high - low) * 0.05 };
            axis.range = low - padding..high + padding;
        }
        axis.ticks = if logarithmic {
            axis.logarithmic_ticks(&values)
        } else {
            let whole = !style.percent && values.iter().all(|value| value.fract() == 0.0);
            axis.linear_ticks(whole, style.percent)
        };
        axis
    }

    /// Adds this share of the range at each end.
    pub(crate) fn widened(mut self, share: f64) -> Self {
        let more = share * (self.range.end - self.range.start);
        self.range = self.range.start - more..self.range.end + more;
        self
    }

    /// An axis of `count` unit-high rows with no ticks.
    pub(crate) fn rows(count: usize) -> Self {
        Self { range: 0.0..count.max(1) as f64, logarithmic: false, ticks: Vec::new() }
    }

    /// The coordinate at which a value is drawn.
    pub(crate) fn place(&self, value: f64) -> f64 {
        if self.logarithmic { libm::log10(value) } else { value }
    }

    /// Where an interval's ends are drawn. One that lies beyond the axis stops at its edge.
    pub(crate) fn place_ends(&self, (low, high): Interval) -> [End; 2] {
        [(low, self.range.start), (high, self.range.end)].map(|(end, edge)| {
            let within = end.map(|end| self.place(end)).filter(|at| self.range.contains(at));
            End { at: within.unwrap_or(edge), is_cut: within.is_none() }
        })
    }

    pub(crate) fn longest_label(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }

    fn linear_ticks(&self, whole: bool, percent: bool) -> Vec<(f64, String)> {
        let rough = (self.range.end - self.range.start) / 6.0;
        let power = libm::exp10(libm::log10(rough).floor());
        let round = [1.0, 2.0, 5.0].map(|m| m * power).into_iter().find(|&step| step >= rough);
        let step = round.unwrap_or(10.0 * power).max(if whole { 1.0 } else { 0.0 });
        // Long labels would run into each other.
        let (factor, unit) = match step {
            _ if percent => (100.0, "%"),
            5e5.. => (1e-6, "M"),
            1e4.. => (1e-3, "k"),
            _ => (1.0, ""),
        };
        let decimals = (-libm::log10(step * factor) - 1e-9).ceil().max(0.0) as usize;
        let first = (self.range.start / step).ceil() as i64;
        let last = (self.range.end / step).floor() as i64;
        (first..=last)
            .map(|multiple| multiple as f64 * step)
            .map(|at| match at {
                0.0 if factor < 1.0 => (at, "0".to_owned()),
                _ => (at, format!("{:.decimals$}{unit}", at * factor)),
            })
            .collect()
    }

    /// The values themselves if they are few, as search budgets are; else powers of ten.
    fn logarithmic_ticks(&self, values: &[f64]) -> Vec<(f64, String)> {
        if values.len() <= 6 {
            let label = |value: f64| ((value * 1e6).round() / 1e6).to_string();
            return values.iter().map(|&value| (self.place(value), label(value))).collect();
        }
        let multiples: &[f64] =
            if self.range.end - self.range.start < 2.5 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        (self.range.start.floor() as i32..=self.range.end.ceil() as i32)
            .flat_map(|power| multiples.iter().map(move |multiple| (multiple, power)))
            .map(|(multiple, power)| {
                let value = multiple * libm::exp10(f64::from(power));
                (self.place(value), format!("{value:.*}", (-power).max(0) as usize))
            })
            .filter(|(at, _)| self.range.contains(at))
            .collect()
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let along = (value - self.range.start) / (self.range.end - self.range.start);
        from + (along.clamp(0.0, 1.0) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        self.ticks.iter().map(|&(at, _)| at).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|(at, _)| at == value);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}
