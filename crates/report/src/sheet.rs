//! Charts drawn in rows, as one picture.

use plotters::prelude::*;

use crate::Chart;
use crate::canvas::{Canvas, PNG_ZOOM};
use crate::error::{Drawn, MAX_PIXELS, PlotError};
use crate::palette::Palette;

const SHEET_WIDTH: i32 = 1280;

/// A picture of one chart or several. A row holds charts of one width.
pub struct Sheet<'a> {
    /// The charts with their top left corners.
    placed: Vec<(&'a Chart, (i32, i32))>,
    size: (i32, i32),
    palette: Palette,
}

impl<'a> Sheet<'a> {
    /// Lays out these charts.
    pub fn of(charts: impl IntoIterator<Item = &'a Chart> + Clone) -> Self {
        let mut sheet = Self { placed: Vec::new(), size: (1, 1), palette: Palette::default() };
        let (mut x, mut y, mut last_width) = (0, 0, 0);
        for chart in charts.clone() {
            let (width, height) = chart.size();
            if x > 0 && (x + width > SHEET_WIDTH || width != last_width) {
                (x, y) = (0, sheet.size.1);
            }
            sheet.placed.push((chart, (x, y)));
            sheet.size = (sheet.size.0.max(x + width), sheet.size.1.max(y + height));
            (x, last_width) = (x + width, width);
        }
        sheet.among(charts)
    }

    /// Gives each series the colour that it has among `all` the charts of a page.
    #[must_use]
    pub fn among(self, all: impl IntoIterator<Item = &'a Chart>) -> Self {
        let legends: Vec<_> = all.into_iter().map(Chart::series_names).collect();
        Self { palette: Palette::of(&legends), ..self }
    }

    /// The picture as an SVG document.
    pub fn to_svg(&self) -> Result<String, PlotError> {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, self.pixels(1)), 1).map_err(PlotError::draw)?;
        Ok(svg)
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>, PlotError> {
        let (width, height) = self.pixels(PNG_ZOOM);
        let pixels = u64::from(width) * u64::from(height);
        if pixels > MAX_PIXELS {
            return Err(PlotError::TooLarge(pixels));
        }
        let mut rgb = vec![0; 3 * pixels as usize];
        let backend = BitMapBackend::with_buffer(&mut rgb, (width, height));
        self.draw(backend, PNG_ZOOM).map_err(PlotError::draw)?;
        lodepng::encode24(&rgb, width as usize, height as usize).map_err(PlotError::draw)
    }

    fn pixels(&self, zoom: i32) -> (u32, u32) {
        ((self.size.0 * zoom) as u32, (self.size.1 * zoom) as u32)
    }

    fn draw<B: DrawingBackend>(&self, backend: B, zoom: i32) -> Drawn<B> {
        let canvas = Canvas::new(backend.into_drawing_area(), zoom);
        canvas.area.fill(&WHITE)?;
        for &(chart, corner) in &self.placed {
            chart.draw(&canvas.part(corner, chart.size()), &self.palette)?;
        }
        canvas.area.present()
    }
}
