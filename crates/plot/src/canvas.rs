//! The look that all charts share: colours, font, title and legend.

use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::axis::Axis;
use crate::error::Drawn;

pub(crate) const INK: RGBColor = RGBColor(0x1f, 0x29, 0x33);
pub(crate) const MUTED: RGBColor = RGBColor(0x5f, 0x6b, 0x7a);
pub(crate) const GRID: RGBColor = RGBColor(0xe6, 0xe9, 0xed);

/// The height of the strip that holds a title.
pub(crate) const TITLE_HEIGHT: i32 = 32;
/// PNGs have two pixels to a layout unit, to look sharp on dense screens.
pub(crate) const PNG_ZOOM: i32 = 2;
const LEGEND_ROW_HEIGHT: i32 = 18;
const FONT_FAMILY: &str = "sans-serif";

/// The colour of a chart's series. The first six stay apart for colour-blind readers.
pub(crate) fn series_color(index: usize) -> RGBColor {
    const PALETTE: [RGBColor; 8] = [
        RGBColor(0x00, 0x72, 0xb2),
        RGBColor(0xd5, 0x5e, 0x00),
        RGBColor(0x00, 0x9e, 0x73),
        RGBColor(0xcc, 0x79, 0xa7),
        RGBColor(0xe6, 0x9f, 0x00),
        RGBColor(0x56, 0xb4, 0xe9),
        RGBColor(0x55, 0x3c, 0x9a),
        RGBColor(0x4d, 0x4d, 0x4d),
    ];
    PALETTE[index % PALETTE.len()]
}

/// A generous estimate of a text's width, since an SVG's viewer chooses the font.
pub(crate) fn text_width(characters: usize, size: i32) -> i32 {
    characters.min(1000) as i32 * size * 58 / 100
}

/// The text with control characters blanked, and cut with an ellipsis to fit `width`.
pub(crate) fn fitted(text: &str, size: i32, width: i32) -> String {
    let room = ((width + 1) * 100 / (size * 58)).max(1) as usize;
    let printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    if text.chars().count() <= room {
        printable.collect()
    } else {
        printable.take(room - 1).chain(['…']).collect()
    }
}

/// Where each named series' key goes, wrapped into rows.
pub(crate) struct Legend {
    keys: Vec<((i32, i32), usize, String)>,
}

impl Legend {
    pub(crate) fn new<'a>(names: impl IntoIterator<Item = &'a str>, width: i32) -> Self {
        let (mut x, mut y) = (12, 0);
        let mut keys = Vec::new();
        for (index, name) in names.into_iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let name = fitted(name, 12, width - 50);
            let needed = 34 + text_width(name.chars().count(), 12);
            if x > 12 && x + needed > width {
                (x, y) = (12, y + LEGEND_ROW_HEIGHT);
            }
            keys.push(((x, y), index, name));
            x += needed;
        }
        Self { keys }
    }

    pub(crate) fn height(&self) -> i32 {
        self.keys.last().map_or(0, |&((_, y), ..)| y + LEGEND_ROW_HEIGHT)
    }
}

pub(crate) type Plot<'a, B> = ChartContext<'a, B, Cartesian2d<Axis, Axis>>;

/// A drawing area addressed in layout units, each of which is `zoom` pixels.
pub(crate) struct Canvas<B: DrawingBackend> {
    pub(crate) area: DrawingArea<B, Shift>,
    zoom: i32,
}

impl<B: DrawingBackend> Canvas<B> {
    pub(crate) fn new(area: DrawingArea<B, Shift>, zoom: i32) -> Self {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            let registered = register_font(FONT_FAMILY, FontStyle::Normal, dejavu::sans::regular());
            assert!(registered.is_ok(), "the embedded font is valid");
        });
        Self { area, zoom }
    }

    pub(crate) fn part(&self, corner: (i32, i32), size: (i32, i32)) -> Self {
        Self::new(self.area.clone().shrink(self.point(corner), self.point(size)), self.zoom)
    }

    pub(crate) fn pixels(&self, length: i32) -> i32 {
        length * self.zoom
    }

    pub(crate) fn point(&self, (x, y): (i32, i32)) -> (i32, i32) {
        (self.pixels(x), self.pixels(y))
    }

    pub(crate) fn stroke(&self, color: impl Color, width: i32) -> ShapeStyle {
        color.stroke_width(self.pixels(width) as u32)
    }

    /// A style for text whose em is `size` units high.
    pub(crate) fn font(&self, size: i32, color: RGBColor) -> TextStyle<'static> {
        // plotters counts a font's size as 1.24 ems.
        (FONT_FAMILY, f64::from(self.pixels(size)) * 1.24).into_font().color(&color)
    }

    /// Draws text, centred vertically on `at`.
    pub(crate) fn text(
        &self,
        text: &str,
        at: (i32, i32),
        align: HPos,
        size: i32,
        color: RGBColor,
    ) -> Drawn<B> {
        let style = self.font(size, color).pos(Pos::new(align, VPos::Center));
        let (x, y) = self.point(at);
        // plotters centres text a fifth of an em higher in bitmaps than in SVG.
        let drop = if self.zoom == PNG_ZOOM { self.pixels(size) / 5 } else { 0 };
        self.area.draw_text(text, &style, (x, y + drop))
    }

    pub(crate) fn fill(&self, (x, y): (i32, i32), (w, h): (i32, i32), color: RGBColor) -> Drawn<B> {
        let corners = [self.point((x, y)), self.point((x + w, y + h))];
        self.area.draw(&Rectangle::new(corners, color.filled()))
    }

    /// Draws the title, smaller if it is long.
    pub(crate) fn title(&self, title: &str, width: i32) -> Drawn<B> {
        let fits = |&size: &i32| text_width(title.chars().count(), size) <= width - 16;
        let size = (11..=15).rev().find(fits).unwrap_or(10);
        self.text(&fitted(title, size, width - 16), (12, TITLE_HEIGHT / 2), HPos::Left, size, INK)
    }

    pub(crate) fn legend(&self, legend: &Legend) -> Drawn<B> {
        for &((x, y), index, ref name) in &legend.keys {
            self.fill((x, TITLE_HEIGHT + y + 1), (10, 10), series_color(index))?;
            self.text(name, (x + 15, TITLE_HEIGHT + y + 6), HPos::Left, 12, INK)?;
        }
        Ok(())
    }

    /// Draws the grid and labelled axes, leaving `top` units above them and `left` beside them,
    /// and lets `draw` fill them.
    pub(crate) fn plot(
        &self,
        (x, x_label): (&Axis, &str),
        (y, y_label): (&Axis, &str),
        (left, top): (i32, i32),
        draw: impl FnOnce(&mut Plot<'_, B>) -> Drawn<B>,
    ) -> Drawn<B> {
        let mut plot = ChartBuilder::on(&self.area)
            .margin_top(self.pixels(top))
            .margin_right(self.pixels(18))
            .margin_left(self.pixels(6))
            .margin_bottom(self.pixels(6))
            .x_label_area_size(self.pixels(40))
            .y_label_area_size(self.pixels(left - 6))
            .build_cartesian_2d(x.clone(), y.clone())?;
        plot.configure_mesh()
            .bold_line_style(self.stroke(GRID, 1))
            .axis_style(self.stroke(MUTED, 1))
            .set_all_tick_mark_size(self.pixels(4))
            .label_style(self.font(12, MUTED))
            .axis_desc_style(self.font(12, INK))
            .x_desc(fitted(x_label, 12, 440))
            .y_desc(fitted(y_label, 12, 280))
            .draw()?;
        draw(&mut plot)
    }

    /// Draws a dashed line from `from` to `to`, with its label beside `to`.
    pub(crate) fn reference(
        &self,
        plot: &mut Plot<'_, B>,
        [from, to]: [(f64, f64); 2],
        label: &str,
    ) -> Drawn<B> {
        let (dash, gap) = (self.pixels(5), self.pixels(4));
        plot.draw_series(DashedLineSeries::new([from, to], dash, gap, self.stroke(MUTED, 1)))?;
        let align = if from.0 == to.0 { HPos::Center } else { HPos::Right };
        let style = self.font(11, MUTED).pos(Pos::new(align, VPos::Bottom));
        let text = Text::new(fitted(label, 11, 240), self.point((0, -1)), style);
        plot.plotting_area().draw(&(EmptyElement::at(to) + text))
    }

    /// Draws an interval with a cap at each end that is bounded.
    pub(crate) fn error_bar(
        &self,
        plot: &Plot<'_, B>,
        ends: [((f64, f64), bool); 2],
        color: RGBColor,
    ) -> Drawn<B> {
        let [(from, _), (to, _)] = ends;
        let style = self.stroke(color, 1);
        plot.plotting_area().draw(&PathElement::new([from, to], style))?;
        let (dx, dy) = self.point(if from.0 == to.0 { (4, 0) } else { (0, 4) });
        for (end, _) in ends.into_iter().filter(|&(_, bounded)| bounded && from != to) {
            let cap = PathElement::new([(-dx, -dy), (dx, dy)], style);
            plot.plotting_area().draw(&(EmptyElement::at(end) + cap))?;
        }
        Ok(())
    }
}
