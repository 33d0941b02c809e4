//! A small picture of a position.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use crate::canvas::{Canvas, INK};
use crate::error::Drawn;

const SQUARE: i32 = 24;
const LIGHT: RGBColor = RGBColor(0xee, 0xe4, 0xcf);
const DARK: RGBColor = RGBColor(0xc4, 0xa9, 0x84);
const HIGHLIGHT: RGBColor = RGBColor(0x9c, 0xc9, 0xe8);
const RED_MARK: RGBColor = RGBColor(0xc6, 0x28, 0x28);
const GREEN_MARK: RGBColor = RGBColor(0x15, 0x78, 0x1b);

/// The right half of a pawn's outline, from its head to its foot, about the square's centre.
const PAWN_OUTLINE: [(i32, i32); 10] =
    [(1, -9), (3, -8), (4, -5), (3, -3), (2, -2), (5, 0), (2, 1), (3, 4), (7, 7), (7, 9)];

/// A board with pieces, seen from White's side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Diagram {
    pub(crate) title: String,
    placement: String,
    inverted: (bool, bool),
    highlights: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    marks: Vec<Mark>,
}

/// Something drawn over the men.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mark {
    Ring(usize),
    Dot(usize),
    Cross(usize),
}

impl Diagram {
    /// A diagram of a FEN, of which only the placement is read. Any piece may be missing.
    /// The title is not drawn: it describes the picture to those who cannot see it.
    pub fn new(title: impl Into<String>, fen: &str) -> Self {
        let placement = fen.split_whitespace().next().unwrap_or_default().to_owned();
        let (highlights, marks) = (Vec::new(), Vec::new());
        Self { title: title.into(), placement, inverted: (false, false), highlights, marks }
    }

    /// Draws either side's pawns upside down, as problemists draw unorthodox pawns.
    pub fn inverted_pawns(self, white: bool, black: bool) -> Self {
        Self { inverted: (white, black), ..self }
    }

    /// Tints a square (a1 is 0, h8 is 63).
    pub fn highlight(mut self, square: usize) -> Self {
        self.highlights.push(square);
        self
    }

    /// Circles the man on a square.
    pub fn ring(self, square: usize) -> Self {
        self.with(Mark::Ring(square))
    }

    /// Puts a dot on a square, as for a step.
    pub fn dot(self, square: usize) -> Self {
        self.with(Mark::Dot(square))
    }

    /// Puts a cross on a square, as for a capture.
    pub fn cross(self, square: usize) -> Self {
        self.with(Mark::Cross(square))
    }

    fn with(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }

    pub(crate) fn size(&self) -> (i32, i32) {
        (8 * SQUARE, 8 * SQUARE)
    }

    pub(crate) fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        canvas.fill((0, 0), self.size(), LIGHT)?;
        for square in 0..64 {
            let (column, row) = (square % 8, 7 - square / 8);
            let highlighted = self.highlights.contains(&(square as usize));
            if highlighted || (column + row) % 2 == 1 {
                let color = if highlighted { HIGHLIGHT } else { DARK };
                canvas.fill((column * SQUARE, row * SQUARE), (SQUARE, SQUARE), color)?;
            }
        }
        for (row, rank) in (0..8).zip(self.placement.split('/')) {
            let mut column = 0;
            for symbol in rank.chars().take(8) {
                let centre = (column * SQUARE + SQUARE / 2, row * SQUARE + SQUARE / 2);
                column += symbol.to_digit(10).map_or(1, |gap| gap as i32);
                match symbol {
                    'P' => pawn(canvas, centre, WHITE, self.inverted.0)?,
                    'p' => pawn(canvas, centre, INK, self.inverted.1)?,
                    _ => piece(canvas, centre, symbol)?,
                }
            }
        }
        self.marks.iter().try_for_each(|mark| mark.draw(canvas))
    }
}

impl Mark {
    fn draw<B: DrawingBackend>(self, canvas: &Canvas<B>) -> Drawn<B> {
        let centre = |square: usize| {
            let (column, row) = ((square % 8) as i32, 7 - (square % 64 / 8) as i32);
            canvas.point((column * SQUARE + SQUARE / 2, row * SQUARE + SQUARE / 2))
        };
        let line = |points: Vec<(i32, i32)>, color: RGBColor| {
            canvas.area.draw(&PathElement::new(points, canvas.stroke(color, 2)))
        };
        match self {
            Self::Ring(square) => {
                let radius = canvas.pixels(SQUARE / 2 + 1);
                canvas.area.draw(&Circle::new(centre(square), radius, canvas.stroke(RED_MARK, 2)))
            }
            Self::Dot(square) => canvas.area.draw(&Circle::new(
                centre(square),
                canvas.pixels(4),
                GREEN_MARK.filled(),
            )),
            Self::Cross(square) => {
                let ((x, y), arm) = (centre(square), canvas.pixels(7));
                line(vec![(x - arm, y - arm), (x + arm, y + arm)], RED_MARK)?;
                line(vec![(x - arm, y + arm), (x + arm, y - arm)], RED_MARK)
            }
        }
    }
}

/// Pawns are polygons, since a glyph cannot be inverted alike in SVG and PNG.
fn pawn<B: DrawingBackend>(
    canvas: &Canvas<B>,
    (x, y): (i32, i32),
    color: RGBColor,
    inverted: bool,
) -> Drawn<B> {
    let up = if inverted { -1 } else { 1 };
    let left_half = PAWN_OUTLINE.iter().rev().map(|&(dx, dy)| (-dx, dy));
    let outline = PAWN_OUTLINE.into_iter().chain(left_half).chain([PAWN_OUTLINE[0]]);
    let outline: Vec<_> = outline.map(|(dx, dy)| canvas.point((x + dx, y + dy * up))).collect();
    canvas.area.draw(&Polygon::new(outline.clone(), color))?;
    canvas.area.draw(&PathElement::new(outline, INK))
}

fn piece<B: DrawingBackend>(canvas: &Canvas<B>, centre: (i32, i32), symbol: char) -> Drawn<B> {
    let (solid, hollow) = match symbol.to_ascii_lowercase() {
        'k' => ("♚", "♔"),
        'q' => ("♛", "♕"),
        'r' => ("♜", "♖"),
        'b' => ("♝", "♗"),
        'n' => ("♞", "♘"),
        _ => return Ok(()),
    };
    if symbol.is_ascii_lowercase() {
        return canvas.text(solid, centre, HPos::Center, SQUARE, INK);
    }
    canvas.text(solid, centre, HPos::Center, SQUARE, WHITE)?;
    canvas.text(hollow, centre, HPos::Center, SQUARE, INK)
}
