//! Any kind of chart.

use plotters::prelude::DrawingBackend;
use serde::{Deserialize, Serialize};

use crate::canvas::Canvas;
use crate::error::Drawn;
use crate::palette::Palette;
use crate::{CategoryChart, Diagram, HeatMap, XyChart};

/// A finished chart of any kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Chart(Kind);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Xy(XyChart),
    Category(CategoryChart),
    HeatMap(HeatMap),
    Diagram(Diagram),
}

impl From<XyChart> for Chart {
    fn from(chart: XyChart) -> Self {
        Self(Kind::Xy(chart))
    }
}

impl From<CategoryChart> for Chart {
    fn from(chart: CategoryChart) -> Self {
        Self(Kind::Category(chart))
    }
}

impl From<HeatMap> for Chart {
    fn from(chart: HeatMap) -> Self {
        Self(Kind::HeatMap(chart))
    }
}

impl From<Diagram> for Chart {
    fn from(chart: Diagram) -> Self {
        Self(Kind::Diagram(chart))
    }
}

impl Chart {
    /// The title that the chart was given.
    pub fn title(&self) -> &str {
        match &self.0 {
            Kind::Xy(chart) => &chart.title,
            Kind::Category(chart) => &chart.title,
            Kind::HeatMap(chart) => &chart.title,
            Kind::Diagram(chart) => &chart.title,
        }
    }

    pub(crate) fn is_board(&self) -> bool {
        matches!(self.0, Kind::HeatMap(_) | Kind::Diagram(_))
    }

    pub(crate) fn series_names(&self) -> Vec<&str> {
        match &self.0 {
            Kind::Xy(chart) => chart.series_names(),
            Kind::Category(chart) => chart.series_names(),
            Kind::HeatMap(_) | Kind::Diagram(_) => Vec::new(),
        }
    }

    pub(crate) fn size(&self) -> (i32, i32) {
        match &self.0 {
            Kind::Xy(chart) => chart.size(),
            Kind::Category(chart) => chart.size(),
            Kind::HeatMap(chart) => chart.size(),
            Kind::Diagram(chart) => chart.size(),
        }
    }

    pub(crate) fn draw<B: DrawingBackend>(
        &self,
        canvas: &Canvas<B>,
        palette: &Palette,
    ) -> Drawn<B> {
        match &self.0 {
            Kind::Xy(chart) => chart.draw(canvas, palette),
            Kind::Category(chart) => chart.draw(canvas, palette),
            Kind::HeatMap(chart) => chart.draw(canvas),
            Kind::Diagram(chart) => chart.draw(canvas),
        }
    }
}
