//! A number on each square of a board.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use crate::canvas::{Canvas, GRID, INK, MUTED, TITLE_HEIGHT, text_width};
use crate::error::Drawn;
use crate::interval::drawable;
use crate::prose::rounded;

const SQUARE: i32 = 34;
const LEFT: i32 = 20;
const WIDTH: i32 = LEFT + 8 * SQUARE + 8;

/// A labelled board whose squares are blue for positive values and red for negative ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct HeatMap {
    pub(crate) title: String,
    values: Vec<Option<f64>>,
    decimals: u8,
    limit: Option<f64>,
    marks: Vec<(usize, char)>,
}

impl HeatMap {
    /// A map of values in the order a1, b1, … h8. A square whose value is NaN stays blank.
    pub fn new(title: impl Into<String>, values: [f64; 64]) -> Self {
        let values = values.map(|value| drawable(value).then_some(value)).to_vec();
        Self { title: title.into(), values, decimals: 0, limit: None, marks: Vec::new() }
    }

    /// Sets the decimals in each square's label; the default is none.
    pub fn decimals(self, decimals: u8) -> Self {
        Self { decimals, ..self }
    }

    /// Sets the magnitude that gets the deepest colour, so that several maps can share a scale.
    /// The default is this map's largest.
    pub fn limit(self, limit: f64) -> Self {
        Self { limit: (drawable(limit) && limit > 0.0).then_some(limit), ..self }
    }

    /// Shows a character, such as a piece's letter, in place of a square's number (a1 is 0).
    pub fn mark(mut self, square: usize, mark: char) -> Self {
        self.marks.push((square, mark));
        self
    }

    pub(crate) fn size(&self) -> (i32, i32) {
        (WIDTH, TITLE_HEIGHT + 8 * SQUARE + 22)
    }

    pub(crate) fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        canvas.title(&self.title, WIDTH)?;
        let largest = self.values.iter().flatten().fold(0.0, |most, value| value.abs().max(most));
        let limit = self.limit.unwrap_or(largest).max(f64::MIN_POSITIVE);
        for (square, value) in (0..64).zip(&self.values) {
            let (x, y) = (LEFT + square % 8 * SQUARE, TITLE_HEIGHT + (7 - square / 8) * SQUARE);
            let strength = value.map(|value| (value / limit).clamp(-1.0, 1.0));
            canvas.fill((x, y), (SQUARE - 1, SQUARE - 1), strength.map_or(GRID, shade))?;

            let mark = self.marks.iter().find(|(at, c)| *at == square as usize && !c.is_control());
            let (label, largest_size) = match (mark, value) {
                (Some((_, mark)), _) => (mark.to_string(), 20),
                (None, Some(value)) => (rounded(*value, self.decimals), 12),
                (None, None) => continue,
            };
            let fits = |&size: &i32| text_width(label.chars().count(), size) < SQUARE - 2;
            let size = (7..=largest_size).rev().find(fits).unwrap_or(6);
            let ink = if strength.is_some_and(|s| s.abs() > 0.7) { WHITE } else { INK };
            canvas.text(&label, (x + SQUARE / 2, y + SQUARE / 2), HPos::Center, size, ink)?;
        }
        for (line, file) in (0..).zip('a'..='h') {
            let along = line * SQUARE + SQUARE / 2;
            let below = (LEFT + along, TITLE_HEIGHT + 8 * SQUARE + 9);
            canvas.text(&file.to_string(), below, HPos::Center, 11, MUTED)?;
            let beside = (LEFT / 2, TITLE_HEIGHT + along);
            canvas.text(&(8 - line).to_string(), beside, HPos::Center, 11, MUTED)?;
        }
        Ok(())
    }
}

/// The colour for a strength from -1 to 1.
fn shade(strength: f64) -> RGBColor {
    let deepest = if strength < 0.0 { [178.0, 44.0, 43.0] } else { [25.0, 97.0, 168.0] };
    let [r, g, b] = deepest.map(|channel| (248.0 + (channel - 248.0) * strength.abs()) as u8);
    RGBColor(r, g, b)
}
