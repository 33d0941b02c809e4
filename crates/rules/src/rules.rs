use crate::{ByColor, Change, ChangeError, Changes, Color, PawnKind};

/// All that sets one game apart from another, without the names that a [`Variant`] gives it.
///
/// Positions, records, models and tables each carry one, and fit together when these are equal.
///
/// [`Variant`]: crate::Variant
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pawns: ByColor<PawnKind>,
    /// The changes that are not the pawns' own.
    changes: Changes,
}

impl Rules {
    /// Berolina chess.
    pub const BEROLINA: Rules = Rules::new(PawnKind::BEROLINA, PawnKind::BEROLINA);

    /// Orthodox chess with these pawns.
    pub const fn new(white: PawnKind, black: PawnKind) -> Rules {
        Rules { pawns: ByColor::new(white, black), changes: Changes::NONE }
    }

    /// These rules with some changes, each of which applies to both sides.
    pub fn with(self, changes: impl IntoIterator<Item = Change>) -> Result<Rules, ChangeError> {
        let (of_pawns, others): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|change| change.is_of_pawns());
        let pawn = |color| self.pawn(color).with(of_pawns.iter().copied());
        Ok(Rules {
            pawns: ByColor::new(pawn(Color::White)?, pawn(Color::Black)?),
            changes: self.changes.iter().chain(others).collect(),
        })
    }

    /// Whether the game has a change that is not [of the pawns](Change::is_of_pawns).
    #[inline(always)]
    pub fn has(&self, change: Change) -> bool {
        debug_assert!(!change.is_of_pawns(), "each army's pawn has its own changes");
        self.changes.has(change)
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
        Rules { pawns: self.pawns.swapped(), ..self }
    }

    /// Whether `other` is the same game, with the armies in either colour.
    pub fn same_but_for_colours(self, other: Rules) -> bool {
        self == other || self.swapped() == other
    }
}
