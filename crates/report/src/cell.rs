//! One value in a table, as people read it and as a spreadsheet does.

use berolina_stats::Estimate;

use crate::html::{escape, link, picture};
use crate::prose::rounded;
use crate::{Chart, PlotError};

/// A cell of a [`Table`](crate::Table). Strings convert into text cells.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Cell(Content);

#[derive(Clone, Debug, PartialEq)]
enum Content {
    Text(String),
    Noted { text: String, note: String },
    Link { text: String, target: String },
    Number(Number),
    Picture(Box<Chart>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Number {
    value: f64,
    interval: Option<(f64, f64)>,
    decimals: u8,
    percent: bool,
}

impl Cell {
    /// Plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self(Content::Text(text.into()))
    }

    /// A link to a file beside the page, or to the web. CSV gets its text.
    pub fn link(text: impl Into<String>, target: impl Into<String>) -> Self {
        Self(Content::Link { text: text.into(), target: target.into() })
    }

    /// A number. NaN is shown as a dash, and is empty in CSV.
    pub fn number(value: f64, decimals: u8) -> Self {
        Self(Content::Number(Number { value, interval: None, decimals, percent: false }))
    }

    /// A whole number.
    pub fn count(count: u64) -> Self {
        Self::number(count as f64, 0)
    }

    /// A fraction, shown as a percentage with `decimals`. CSV gets the fraction, to one digit more.
    pub fn percent(value: f64, decimals: u8) -> Self {
        Self(Content::Number(Number { value, interval: None, decimals, percent: true }))
    }

    /// A share such as a score, as a percentage with its interval, or a dash if there is none.
    pub fn share(estimate: Option<Estimate>) -> Self {
        let (low, high) = estimate.and_then(|it| it.interval()).unwrap_or((f64::NAN, f64::NAN));
        Self::percent(estimate.map_or(f64::NAN, |it| it.value()), 1).within(low, high)
    }

    /// A small chart, such as a diagram. CSV gets its title.
    pub fn picture(chart: impl Into<Chart>) -> Self {
        Self(Content::Picture(Box::new(chart.into())))
    }

    /// Gives a number an interval, which CSV writes as two further columns.
    pub fn within(mut self, low: f64, high: f64) -> Self {
        if let Content::Number(number) = &mut self.0 {
            number.interval = (!low.is_nan() && !high.is_nan()).then_some((low, high));
        }
        self
    }

    /// Puts a line of small print under a text, which CSV leaves out.
    pub fn noted(self, note: impl Into<String>) -> Self {
        match self.0 {
            Content::Text(text) => Self(Content::Noted { text, note: note.into() }),
            _ => self,
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self.0, Content::Number(_))
    }

    pub(crate) fn has_interval(&self) -> bool {
        matches!(self.0, Content::Number(Number { interval: Some(_), .. }))
    }

    pub(crate) fn to_html(&self) -> Result<String, PlotError> {
        Ok(match &self.0 {
            Content::Text(text) => escape(text),
            Content::Noted { text, note } => {
                format!("{}<small class=\"note\">{}</small>", escape(text), escape(note))
            }
            Content::Link { text, target } => link(text, target),
            Content::Picture(chart) => picture(chart, &[chart])?,
            Content::Number(number) => match number.interval {
                None => number.shown(number.value),
                Some((low, high)) => {
                    let [value, low, high] = [number.value, low, high].map(|v| number.shown(v));
                    format!("{value} <small>({low} to {high})</small>")
                }
            },
        })
    }

    pub(crate) fn is_picture(&self) -> bool {
        matches!(self.0, Content::Picture(_))
    }

    pub(crate) fn to_text(&self) -> String {
        match &self.0 {
            Content::Text(text) | Content::Noted { text, .. } | Content::Link { text, .. } => {
                text.clone()
            }
            Content::Picture(chart) => chart.title().to_owned(),
            Content::Number(number) => {
                let ends =
                    |(low, high)| format!(" ({} to {})", number.shown(low), number.shown(high));
                number.shown(number.value) + &number.interval.map(ends).unwrap_or_default()
            }
        }
    }

    /// The CSV fields for the value and its interval's ends.
    pub(crate) fn to_fields(&self) -> [String; 3] {
        let alone = |text: &str| [inert(text), String::new(), String::new()];
        match &self.0 {
            Content::Text(text) | Content::Noted { text, .. } | Content::Link { text, .. } => {
                alone(text)
            }
            Content::Picture(chart) => alone(chart.title()),
            Content::Number(number) => {
                let (low, high) = number.interval.unwrap_or((f64::NAN, f64::NAN));
                [number.value, low, high].map(|value| number.field(value))
            }
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl Number {
    fn shown(&self, value: f64) -> String {
        match value {
            f64::INFINITY => "∞".to_owned(),
            f64::NEG_INFINITY => "-∞".to_owned(),
            _ if value.is_nan() => "–".to_owned(),
            _ if self.percent => rounded(value * 100.0, self.decimals) + "%",
            _ => grouped(rounded(value, self.decimals)),
        }
    }

    fn field(&self, value: f64) -> String {
        // One digit more than is shown, or a tie such as 55.85% could round each way in the two.
        let decimals = self.decimals.saturating_add(if self.percent { 3 } else { 0 });
        if value.is_finite() { rounded(value, decimals) } else { String::new() }
    }
}

/// A number of five or more digits with commas between its thousands.
fn grouped(mut number: String) -> String {
    let first = usize::from(number.starts_with('-'));
    let end = number.find('.').unwrap_or(number.len());
    if end - first > 4 {
        for comma in (first + 1..end - 2).rev().step_by(3) {
            number.insert(comma, ',');
        }
    }
    number
}

/// Text that a spreadsheet will not run as a formula.
pub(crate) fn inert(text: &str) -> String {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if formula { format!("'{text}") } else { text.to_owned() }
}
