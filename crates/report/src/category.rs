//! Named values, one row for each name.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use crate::axis::{Axis, AxisStyle};
use crate::canvas::{CHART_WIDTH as WIDTH, Canvas, Header, INK, MUTED, text_width, wrapped};
use crate::error::Drawn;
use crate::interval::{Interval, drawable, interval, worth_showing};
use crate::palette::Palette;

const WIDEST_NAME: i32 = 140;
const LINE_HEIGHT: i32 = 13;
const AXIS_HEIGHT: i32 = 46;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    category: usize,
    series: usize,
    value: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    interval: Option<Interval>,
}

/// A row for each category, holding a dot with an error bar, or a bar, for each series.
///
/// Categories and series appear in the order of their first mention. With one series, name it `""`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct CategoryChart {
    pub(crate) title: String,
    axis: AxisStyle,
    bars: bool,
    categories: Vec<String>,
    series: Vec<String>,
    entries: Vec<Entry>,
    references: Vec<(f64, String)>,
}

impl CategoryChart {
    /// An empty chart whose values are measured in `value_label`.
    pub fn new(title: impl Into<String>, value_label: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            axis: AxisStyle::labelled(value_label),
            bars: false,
            categories: Vec::new(),
            series: Vec::new(),
            entries: Vec::new(),
            references: Vec::new(),
        }
    }

    /// Adds a value with no interval.
    pub fn value(self, category: &str, series: &str, value: f64) -> Self {
        self.estimate(category, series, value, (f64::NAN, f64::NAN))
    }

    /// Adds a value and its interval. An infinite end runs to the chart's edge.
    pub fn estimate(
        mut self,
        category: &str,
        series: &str,
        value: f64,
        (low, high): (f64, f64),
    ) -> Self {
        let category = index_of(&mut self.categories, category);
        let series = index_of(&mut self.series, series);
        if drawable(value) {
            self.entries.push(Entry { category, series, value, interval: interval(low, high) });
        }
        self
    }

    /// Adds a dashed reference line across all rows. Its label is left out if it would cover an
    /// earlier one.
    pub fn reference(mut self, value: f64, label: &str) -> Self {
        self.references.extend(drawable(value).then(|| (value, label.to_owned())));
        self
    }

    /// Draws bars from zero instead of dots.
    pub fn bars(mut self) -> Self {
        self.bars = true;
        self.include(0.0, 0.0)
    }

    /// Labels fractions as percentages.
    pub fn percent(mut self) -> Self {
        self.axis.percent = true;
        self
    }

    /// Makes the axis span at least `low` to `high`.
    pub fn include(mut self, low: f64, high: f64) -> Self {
        self.axis.include([low, high]);
        self
    }

    pub(crate) fn series_names(&self) -> Vec<&str> {
        self.series.iter().map(String::as_str).collect()
    }

    fn header(&self) -> Header<'_> {
        Header::new(&self.title, self.series_names())
    }

    /// The lines of each category's name.
    fn names(&self) -> impl Iterator<Item = Vec<String>> {
        self.categories.iter().map(|name| wrapped(name, 12, WIDEST_NAME))
    }

    fn top(&self) -> i32 {
        self.header().height + 14
    }

    fn row_height(&self) -> i32 {
        let lines = self.names().map(|lines| lines.len()).max().unwrap_or(1) as i32;
        (16 + 11 * self.series.len().clamp(1, 40) as i32).max(8 + LINE_HEIGHT * lines)
    }

    pub(crate) fn size(&self) -> (i32, i32) {
        let rows = self.categories.len().max(1) as i32;
        (WIDTH, self.top() + rows * self.row_height() + AXIS_HEIGHT)
    }

    pub(crate) fn draw<B: DrawingBackend>(
        &self,
        canvas: &Canvas<B>,
        palette: &Palette,
    ) -> Drawn<B> {
        self.header().draw(canvas, palette)?;
        if self.entries.is_empty() {
            return canvas.text("No data", (WIDTH / 2, self.top() + 20), HPos::Center, 14, MUTED);
        }
        let longest = self.names().flatten().map(|line| line.chars().count()).max().unwrap_or(0);
        let left = 20 + text_width(longest, 12).min(WIDEST_NAME);
        let (top, height) = (self.top(), self.row_height());
        for (row, lines) in (0..).zip(self.names()) {
            let y = top + row * height;
            if row % 2 == 1 {
                canvas.fill((6, y), (WIDTH - 24, height), RGBColor(0xf6, 0xf7, 0xf9))?;
            }
            let first = y + (height - LINE_HEIGHT * (lines.len() as i32 - 1)) / 2;
            for (y, line) in (first..).step_by(LINE_HEIGHT as usize).zip(&lines) {
                canvas.text(line, (left - 8, y), HPos::Right, 12, INK)?;
            }
        }

        let references = self.references.iter().map(|line| line.0);
        let values = self.entries.iter().map(|entry| entry.value).chain(references);
        let values = values.chain(self.axis.includes.clone()).collect();
        let intervals = self.entries.iter().filter_map(|entry| entry.interval).collect();
        let x = Axis::fit(&self.axis, worth_showing(values, intervals));
        let rows = self.categories.len() as f64;
        let y = Axis::rows(self.categories.len());
        let lane = 0.76 / self.series.len().max(1) as f64;
        canvas.plot((&x, &self.axis.label), (&y, ""), (left, top), |plot| {
            let mut labelled: Vec<(i32, i32)> = Vec::new();
            for &(at, ref label) in &self.references {
                let middle = plot.backend_coord(&(at, rows)).0;
                let reach = canvas.pixels(text_width(label.chars().count(), 11)) / 2;
                let is_free = labelled.iter().all(|&(x, its)| (x - middle).abs() >= its + reach);
                labelled.extend((is_free && reach > 0).then_some((middle, reach)));
                canvas.reference(
                    plot,
                    [(at, 0.0), (at, rows)],
                    if is_free { label } else { "" },
                )?;
            }
            for entry in &self.entries {
                let at = rows - entry.category as f64 - 0.12 - lane * (entry.series as f64 + 0.5);
                let color = palette.color(self.series.get(entry.series).map_or("", |name| name));
                let area = plot.plotting_area();
                if self.bars {
                    let corners = [(0.0, at - lane * 0.45), (entry.value, at + lane * 0.45)];
                    area.draw(&Rectangle::new(corners, color.filled()))?;
                } else {
                    area.draw(&Circle::new((entry.value, at), canvas.pixels(4), color.filled()))?;
                }
                if let Some(ends) = entry.interval {
                    let color = if self.bars { INK } else { color };
                    canvas.error_bar(plot, x.place_ends(ends), |along| (along, at), color)?;
                }
            }
            Ok(())
        })
    }
}

fn index_of(names: &mut Vec<String>, name: &str) -> usize {
    names.iter().position(|known| known == name).unwrap_or_else(|| {
        names.push(name.to_owned());
        names.len() - 1
    })
}
