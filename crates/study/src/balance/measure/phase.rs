//! How far a game has got, by the pieces that are left.

use berolina_rules::{ByColor, Color, Position, Role};

/// Each side's pawns, knights, bishops, rooks and queens.
pub(super) type Material = ByColor<[u8; 5]>;

/// The phase with all pieces on the board.
const FULL_PHASE: u8 = 24;

/// A range of the phase, which falls from 24 to 0 as pieces leave the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Phase {
    pub(crate) name: &'static str,
    pub(crate) low: u8,
    pub(crate) high: u8,
}

impl Phase {
    pub(crate) const WHOLE_GAME: Self = Self::new("whole game", 0, FULL_PHASE);
    pub(crate) const OPENING: Self = Self::new("opening", 19, FULL_PHASE);
    pub(crate) const ENDING: Self = Self::new("ending", 0, 6);
    pub(crate) const QUARTERS: [Self; 4] = [
        Self::OPENING,
        Self::new("early middlegame", 13, 18),
        Self::new("late middlegame", 7, 12),
        Self::ENDING,
    ];
    pub(crate) const HALVES: [Self; 2] =
        [Self::new("first half", 13, FULL_PHASE), Self::new("second half", 0, 12)];

    const fn new(name: &'static str, low: u8, high: u8) -> Self {
        Self { name, low, high }
    }

    pub(super) fn contains(self, phase: u8) -> bool {
        (self.low..=self.high).contains(&phase)
    }
}

pub(super) fn material(position: &Position) -> Material {
    ByColor::from_fn(|color| {
        std::array::from_fn(|role| position.board().pieces(color, Role::ALL[role]).count() as u8)
    })
}

/// As in the evaluation: a minor piece counts 1, a rook 2 and a queen 4.
pub(super) fn phase(material: &Material) -> u8 {
    let of = |color: Color| {
        let [_, knights, bishops, rooks, queens] = material[color];
        (knights + bishops + 2 * rooks + 4 * queens).min(FULL_PHASE)
    };
    (of(Color::White) + of(Color::Black)).min(FULL_PHASE)
}
