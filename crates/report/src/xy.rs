//! Lines, points and bars on two numeric axes.

use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use crate::axis::{Axis, AxisStyle};
use crate::canvas::{CHART_WIDTH as WIDTH, Canvas, Header, MUTED, Plot, text_width};
use crate::error::Drawn;
use crate::interval::{Interval, drawable, interval, worth_showing};
use crate::palette::Palette;

const PLOT_HEIGHT: i32 = 260;
/// A longer line has no dots, and its intervals merge into a band.
const MOST_MARKED_POINTS: usize = 30;
/// Error bars at one `x` stand this share of the axis apart, which clears their caps.
const DODGE: f64 = 0.025;

/// A point, perhaps with an interval for its `y`. `(x, y)` converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    x: f64,
    y: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    interval: Option<Interval>,
}

impl Point {
    /// A point with no interval.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, interval: None }
    }

    /// Adds an interval for `y`. An infinite end runs to the chart's edge.
    #[must_use]
    pub fn within(self, low: f64, high: f64) -> Self {
        Self { interval: interval(low, high), ..self }
    }
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self::new(x, y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mark {
    Line,
    Scatter,
    Bars,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Series {
    name: String,
    mark: Mark,
    points: Vec<Point>,
}

/// Series on two numeric axes. A series with an empty name has no key in the legend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct XyChart {
    pub(crate) title: String,
    x: AxisStyle,
    y: AxisStyle,
    series: Vec<Series>,
    horizontals: Vec<(f64, String)>,
    verticals: Vec<(f64, String)>,
    #[serde(default)]
    diagonal: bool,
}

impl XyChart {
    /// An empty chart.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
    ) -> Self {
        Self {
            title: title.into(),
            x: AxisStyle::labelled(x_label),
            y: AxisStyle::labelled(y_label),
            series: Vec::new(),
            horizontals: Vec::new(),
            verticals: Vec::new(),
            diagonal: false,
        }
    }

    /// Adds a line. Its intervals are error bars, or a band if the points are many.
    pub fn line(self, name: &str, points: impl IntoIterator<Item: Into<Point>>) -> Self {
        self.with(name, Mark::Line, points)
    }

    /// Adds unconnected points.
    pub fn scatter(self, name: &str, points: impl IntoIterator<Item: Into<Point>>) -> Self {
        self.with(name, Mark::Scatter, points)
    }

    /// Adds bars from zero, centred on each `x`: a histogram.
    pub fn bars(mut self, name: &str, points: impl IntoIterator<Item: Into<Point>>) -> Self {
        self.y.include([0.0, 0.0]);
        self.with(name, Mark::Bars, points)
    }

    /// Adds a dashed reference line at height `y`.
    pub fn horizontal(mut self, y: f64, label: &str) -> Self {
        self.horizontals.extend(drawable(y).then(|| (y, label.to_owned())));
        self
    }

    /// Adds a dashed reference line at `x`.
    pub fn vertical(mut self, x: f64, label: &str) -> Self {
        self.verticals.extend(drawable(x).then(|| (x, label.to_owned())));
        self
    }

    /// Adds a dashed line from (0, 0) to (1, 1), for comparing two fractions.
    pub fn diagonal(mut self) -> Self {
        self.diagonal = true;
        self.x.include([0.0, 1.0]);
        self.include_y(0.0, 1.0)
    }

    /// Makes the x axis logarithmic, if every `x` is positive.
    pub fn log_x(mut self) -> Self {
        self.x.logarithmic = true;
        self
    }

    /// Labels the x axis's fractions as percentages.
    pub fn percent_x(mut self) -> Self {
        self.x.percent = true;
        self
    }

    /// Labels the y axis's fractions as percentages.
    pub fn percent_y(mut self) -> Self {
        self.y.percent = true;
        self
    }

    /// Makes the y axis span at least `low` to `high`.
    pub fn include_y(mut self, low: f64, high: f64) -> Self {
        self.y.include([low, high]);
        self
    }

    fn with(
        mut self,
        name: &str,
        mark: Mark,
        points: impl IntoIterator<Item: Into<Point>>,
    ) -> Self {
        let points = points.into_iter().map(Into::into);
        let points = points.filter(|point: &Point| drawable(point.x) && drawable(point.y));
        self.series.push(Series { name: name.to_owned(), mark, points: points.collect() });
        self
    }

    pub(crate) fn series_names(&self) -> Vec<&str> {
        self.series.iter().map(|series| series.name.as_str()).collect()
    }

    fn header(&self) -> Header<'_> {
        Header::new(&self.title, self.series_names())
    }

    pub(crate) fn size(&self) -> (i32, i32) {
        (WIDTH, self.header().height + PLOT_HEIGHT)
    }

    /// How far each series moves sideways, as a share of the axis, so that its error bars do not
    /// cover another's.
    fn dodges(&self) -> Vec<f64> {
        let is_crowded = |(index, series): (usize, &Series)| {
            let others = self.series[..index].iter().chain(&self.series[index + 1..]);
            others.flat_map(Series::error_bars).any(|x| series.error_bars().any(|own| own == x))
        };
        let crowded: Vec<bool> = self.series.iter().enumerate().map(is_crowded).collect();
        let count = |flags: &[bool]| flags.iter().filter(|&&flag| flag).count() as f64;
        let middle = (count(&crowded) - 1.0) / 2.0;
        let dodge = |index: usize| (count(&crowded[..index]) - middle) * DODGE;
        (0..crowded.len()).map(|index| if crowded[index] { dodge(index) } else { 0.0 }).collect()
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(|series| &series.points)
    }

    fn bar_series(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().filter(|series| series.mark == Mark::Bars)
    }

    /// The distance between the closest bars, which is the room that each `x` has.
    fn bar_pitch(&self) -> f64 {
        let mut xs: Vec<f64> = self.bar_series().flat_map(|s| &s.points).map(|p| p.x).collect();
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        xs.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(1.0)
    }

    pub(crate) fn draw<B: DrawingBackend>(
        &self,
        canvas: &Canvas<B>,
        palette: &Palette,
    ) -> Drawn<B> {
        let header = self.header();
        header.draw(canvas, palette)?;
        if self.points().next().is_none() {
            return canvas.text("No data", (WIDTH / 2, PLOT_HEIGHT / 2), HPos::Center, 14, MUTED);
        }
        let pitch = self.bar_pitch();
        let bar_edges = self.bar_series().flat_map(|series| &series.points);
        let bar_edges = bar_edges.flat_map(|point| [point.x - pitch / 2.0, point.x + pitch / 2.0]);
        let xs = self.points().map(|point| point.x).chain(bar_edges);
        let ys = self.points().map(|point| point.y).chain(self.horizontals.iter().map(|it| it.0));
        let ys = ys.chain(self.y.includes.clone()).collect();
        let intervals = self.points().filter_map(|point| point.interval).collect();
        let dodges = self.dodges();
        let x = Axis::fit(&self.x, xs.chain(self.verticals.iter().map(|line| line.0)))
            .widened(dodges.iter().copied().fold(0.0, f64::max));
        let y = Axis::fit(&self.y, worth_showing(ys, intervals));
        let (across, up) = (x.range(), y.range());
        let margins = (38 + text_width(y.longest_label().min(14), 12), header.height + 12);

        canvas.plot((&x, &self.x.label), (&y, &self.y.label), margins, |plot| {
            let width = 0.9 * pitch / self.bar_series().count().max(1) as f64;
            let mut left = -0.45 * pitch;
            for (series, dodge) in self.series.iter().zip(dodges) {
                let color = palette.color(&series.name);
                if series.mark == Mark::Bars {
                    plot.draw_series(series.points.iter().map(|point| {
                        let (from, to) = (x.place(point.x + left), x.place(point.x + left + width));
                        Rectangle::new([(from, 0.0), (to, point.y)], color.filled())
                    }))?;
                    left += width;
                } else {
                    let place = |at| x.place(at) + dodge * (across.end - across.start);
                    series.draw(canvas, plot, (place, &y), color)?;
                }
            }
            if self.diagonal {
                canvas.reference(plot, [(0.0, 0.0), (1.0, 1.0)], "")?;
            }
            for &(at, ref label) in &self.horizontals {
                canvas.reference(plot, [(across.start, at), (across.end, at)], label)?;
            }
            for &(at, ref label) in &self.verticals {
                canvas.reference(plot, [(x.place(at), up.start), (x.place(at), up.end)], label)?;
            }
            Ok(())
        })
    }
}

impl Series {
    fn has_few_points(&self) -> bool {
        self.points.len() <= MOST_MARKED_POINTS
    }

    /// The `x` of each of its error bars.
    fn error_bars(&self) -> impl Iterator<Item = f64> {
        let drawn = self.mark != Mark::Bars && self.has_few_points();
        self.points.iter().filter(move |it| drawn && it.interval.is_some()).map(|point| point.x)
    }

    fn draw<B: DrawingBackend>(
        &self,
        canvas: &Canvas<B>,
        plot: &mut Plot<'_, B>,
        (place, y): (impl Fn(f64) -> f64, &Axis),
        color: RGBColor,
    ) -> Drawn<B> {
        let few = self.has_few_points();
        let centres = self.points.iter().map(|point| (place(point.x), point.y));
        let intervals =
            self.points.iter().filter_map(|it| Some((place(it.x), y.place_ends(it.interval?))));
        if self.mark == Mark::Line {
            plot.draw_series(LineSeries::new(centres.clone(), canvas.stroke(color, 2)))?;
        }
        if self.mark == Mark::Line && !few {
            let lows = intervals.clone().map(|(at, [low, _])| (at, low.at));
            let highs = intervals.rev().map(|(at, [_, high])| (at, high.at));
            let band: Vec<_> = lows.chain(highs).collect();
            return plot.plotting_area().draw(&Polygon::new(band, color.mix(0.2)));
        }
        for (at, ends) in intervals {
            canvas.error_bar(plot, ends, |along| (at, along), color)?;
        }
        let radius = canvas.pixels(if few { 3 } else { 2 });
        plot.draw_series(centres.map(|centre| Circle::new(centre, radius, color.filled())))?;
        Ok(())
    }
}
