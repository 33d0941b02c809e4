use crate::{ByColor, Color, PawnKind};

/// All that sets one game apart from another, without the names that a [`Variant`] gives it.
///
/// Positions, records, models and tables each carry one, and fit together when these are equal.
///
/// [`Variant`]: crate::Variant
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pawns: ByColor<PawnKind>,
}

impl Rules {
    /// Berolina chess.
    pub const BEROLINA: Rules = Rules::new(PawnKind::BEROLINA, PawnKind::BEROLINA);

    /// Orthodox chess with these pawns.
    pub const fn new(white: PawnKind, black: PawnKind) -> Rules {
        Rules { pawns: ByColor::new(white, black) }
    }

    /// How one side's pawns move.
    #[inline(always)]
    pub fn pawn(&self, color: Color) -> PawnKind {
        self.pawns[color]
    }

    /// How each side's pawns move.
    #[inline(always)]
    pub fn pawns(&self) -> ByColor<PawnKind> {
        self.pawns
    }

    /// The rules with the armies' colours exchanged.
    #[must_use]
    pub fn swapped(self) -> Rules {
        Rules { pawns: self.pawns.swapped() }
    }

    /// Whether `other` is the same game, with the armies in either colour.
    pub fn same_but_for_colours(self, other: Rules) -> bool {
        self == other || self.swapped() == other
    }
}
