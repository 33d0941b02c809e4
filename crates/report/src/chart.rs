//! Any kind of chart, and its rendering alone or on a sheet with others.

use plotters::prelude::*;
use serde::{Deserialize, Serialize};

use crate::canvas::{Canvas, PNG_ZOOM};
use crate::error::{Drawn, MAX_PIXELS, PlotError};
use crate::{CategoryChart, Diagram, HeatMap, Palette, XyChart};

const SHEET_WIDTH: i32 = 1280;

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

    /// The chart as an SVG document.
    pub fn to_svg(&self) -> Result<String, PlotError> {
        sheet_svg(std::slice::from_ref(self))
    }

    /// The chart as a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>, PlotError> {
        sheet_png(std::slice::from_ref(self))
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

    fn size(&self) -> (i32, i32) {
        match &self.0 {
            Kind::Xy(chart) => chart.size(),
            Kind::Category(chart) => chart.size(),
            Kind::HeatMap(chart) => chart.size(),
            Kind::Diagram(chart) => chart.size(),
        }
    }

    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>, palette: &Palette) -> Drawn<B> {
        match &self.0 {
            Kind::Xy(chart) => chart.draw(canvas, palette),
            Kind::Category(chart) => chart.draw(canvas, palette),
            Kind::HeatMap(chart) => chart.draw(canvas),
            Kind::Diagram(chart) => chart.draw(canvas),
        }
    }
}

/// Draws charts in rows, as one SVG document.
pub fn sheet_svg(charts: &[Chart]) -> Result<String, PlotError> {
    draw_svg(charts, &Palette::of(charts))
}

/// Draws charts in rows, as one PNG file.
pub fn sheet_png(charts: &[Chart]) -> Result<Vec<u8>, PlotError> {
    draw_png(charts, &Palette::of(charts))
}

pub(crate) fn draw_svg(charts: &[Chart], palette: &Palette) -> Result<String, PlotError> {
    let sheet = Sheet::new(charts, palette);
    let mut svg = String::new();
    sheet.draw(SVGBackend::with_string(&mut svg, sheet.pixels(1)), 1).map_err(PlotError::draw)?;
    Ok(svg)
}

pub(crate) fn draw_png(charts: &[Chart], palette: &Palette) -> Result<Vec<u8>, PlotError> {
    let sheet = Sheet::new(charts, palette);
    let (width, height) = sheet.pixels(PNG_ZOOM);
    let pixels = u64::from(width) * u64::from(height);
    if pixels > MAX_PIXELS {
        return Err(PlotError::TooLarge(pixels));
    }
    let mut rgb = vec![0; 3 * pixels as usize];
    let backend = BitMapBackend::with_buffer(&mut rgb, (width, height));
    sheet.draw(backend, PNG_ZOOM).map_err(PlotError::draw)?;

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().map_err(PlotError::draw)?;
    writer.write_image_data(&rgb).and_then(|()| writer.finish()).map_err(PlotError::draw)?;
    Ok(file)
}

/// Charts with their top left corners. A row holds charts of one width.
struct Sheet<'a> {
    placed: Vec<(&'a Chart, (i32, i32))>,
    size: (i32, i32),
    palette: &'a Palette,
}

impl<'a> Sheet<'a> {
    fn new(charts: &'a [Chart], palette: &'a Palette) -> Self {
        let mut sheet = Self { placed: Vec::new(), size: (1, 1), palette };
        let (mut x, mut y, mut last_width) = (0, 0, 0);
        for chart in charts {
            let (width, height) = chart.size();
            if x > 0 && (x + width > SHEET_WIDTH || width != last_width) {
                (x, y) = (0, sheet.size.1);
            }
            sheet.placed.push((chart, (x, y)));
            sheet.size = (sheet.size.0.max(x + width), sheet.size.1.max(y + height));
            (x, last_width) = (x + width, width);
        }
        sheet
    }

    fn pixels(&self, zoom: i32) -> (u32, u32) {
        ((self.size.0 * zoom) as u32, (self.size.1 * zoom) as u32)
    }

    fn draw<B: DrawingBackend>(&self, backend: B, zoom: i32) -> Drawn<B> {
        let canvas = Canvas::new(backend.into_drawing_area(), zoom);
        canvas.area.fill(&WHITE)?;
        for &(chart, corner) in &self.placed {
            chart.draw(&canvas.part(corner, chart.size()), self.palette)?;
        }
        canvas.area.present()
    }
}
