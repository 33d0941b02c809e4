//! The look that all charts share: colours, font, title and legend.

use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::axis::{Axis, End};
use crate::error::Drawn;
use crate::palette::Palette;

pub(crate) const INK: RGBColor = RGBColor(0x1f, 0x29, 0x33);
pub(crate) const MUTED: RGBColor = RGBColor(0x5f, 0x6b, 0x7a);
pub(crate) const GRID: RGBColor = RGBColor(0xe6, 0xe9, 0xed);

/// The width of a chart with axes. A phone shows it at about this size, so its labels stay legible.
pub(crate) const CHART_WIDTH: i32 = 400;
/// The height of the strip that holds a title of one line.
pub(crate) const TITLE_HEIGHT: i32 = 32;
/// PNGs have two pixels to a layout unit, to look sharp on dense screens.
pub(crate) const PNG_ZOOM: i32 = 2;
const TITLE_SIZE: i32 = 14;
const ROW_HEIGHT: i32 = 18;
const FONT_FAMILY: &str = "sans-serif";

/// A generous estimate of a text's width, since an SVG's viewer chooses the font.
pub(crate) fn text_width(characters: usize, size: i32) -> i32 {
    characters.min(1000) as i32 * size * 58 / 100
}

fn characters_within(width: i32, size: i32) -> usize {
    ((width + 1) * 100 / (size * 58)).max(1) as usize
}

/// The text with control characters blanked, and cut with an ellipsis to fit `width`.
pub(crate) fn fitted(text: &str, size: i32, width: i32) -> String {
    let room = characters_within(width, size);
    let printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    if text.chars().count() <= room {
        printable.collect()
    } else {
        printable.take(room - 1).chain(['…']).collect()
    }
}

/// Like [`fitted`], with a second line if the text needs one.
pub(crate) fn wrapped(text: &str, size: i32, width: i32) -> Vec<String> {
    let text = fitted(text, size, 3 * width);
    let first = textwrap::wrap(&text, characters_within(width, size)).swap_remove(0);
    let rest = text[first.len()..].trim();
    let second = (!rest.is_empty()).then(|| fitted(rest, size, width));
    [first.into_owned()].into_iter().chain(second).collect()
}

/// The top of a chart with axes: its title, and a key for each named series.
pub(crate) struct Header<'a> {
    title: Vec<String>,
    keys: Vec<((i32, i32), &'a str)>,
    pub(crate) height: i32,
}

impl<'a> Header<'a> {
    const WIDEST_KEY: i32 = CHART_WIDTH - 50;

    pub(crate) fn new(title: &str, names: Vec<&'a str>) -> Self {
        let title = wrapped(title, TITLE_SIZE, CHART_WIDTH - 16);
        let mut height = TITLE_HEIGHT + (title.len() as i32 - 1) * ROW_HEIGHT;
        let (mut x, mut keys) = (CHART_WIDTH, Vec::new());
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            let needed = 24 + text_width(name.chars().count(), 12).min(Self::WIDEST_KEY);
            if x + needed > CHART_WIDTH {
                (x, height) = (12, height + ROW_HEIGHT);
            }
            keys.push(((x, height - ROW_HEIGHT), name));
            x += needed;
        }
        Self { title, keys, height }
    }

    pub(crate) fn draw<B: DrawingBackend>(
        &self,
        canvas: &Canvas<B>,
        palette: &Palette,
    ) -> Drawn<B> {
        for (row, line) in (0..).zip(&self.title) {
            let at = (12, TITLE_HEIGHT / 2 + row * ROW_HEIGHT);
            canvas.text(line, at, HPos::Left, TITLE_SIZE, INK)?;
        }
        for &((x, y), name) in &self.keys {
            canvas.fill((x, y + 1), (10, 10), palette.color(name))?;
            canvas.text(
                &fitted(name, 12, Self::WIDEST_KEY),
                (x + 15, y + 6),
                HPos::Left,
                12,
                INK,
            )?;
        }
        Ok(())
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

    /// Draws a title on one line, smaller if it is long.
    pub(crate) fn title(&self, title: &str, width: i32) -> Drawn<B> {
        let fits = |&size: &i32| text_width(title.chars().count(), size) <= width - 16;
        let size = (11..=15).rev().find(fits).unwrap_or(10);
        self.text(&fitted(title, size, width - 16), (12, TITLE_HEIGHT / 2), HPos::Left, size, INK)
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
            .x_desc(fitted(x_label, 12, CHART_WIDTH))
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

    /// Draws an interval. An end has a cap, or an arrowhead if it lies beyond the chart.
    /// `point` gives the chart's coordinates of a place along the bar.
    pub(crate) fn error_bar(
        &self,
        plot: &Plot<'_, B>,
        ends: [End; 2],
        point: impl Fn(f64) -> (f64, f64),
        color: RGBColor,
    ) -> Drawn<B> {
        let [from, to] = ends.map(|end| point(end.at));
        let style = self.stroke(color, 1);
        plot.plotting_area().draw(&PathElement::new([from, to], style))?;
        let offset = |inwards: i32, aside: i32| {
            self.point(if from.0 == to.0 { (aside, -inwards) } else { (inwards, aside) })
        };
        for (end, inwards) in ends.into_iter().zip([6, -6]).filter(|_| from != to) {
            let inwards = if end.is_cut { inwards } else { 0 };
            let mark = PathElement::new([offset(inwards, -3), (0, 0), offset(inwards, 3)], style);
            plot.plotting_area().draw(&(EmptyElement::at(point(end.at)) + mark))?;
        }
        Ok(())
    }
}
