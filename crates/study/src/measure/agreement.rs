//! Whether games at odds confirm the piece values from ordinary play.

use berolina_rules::Variant;
use berolina_stats::Estimate;

use super::{PieceValues, Worth};

/// The two methods side by side, for one pair of armies. They rest on different games.
pub(crate) struct Agreement {
    pub(crate) armies: Variant,
    /// One for each piece that both methods value, and never empty.
    pub(crate) gaps: Vec<Gap>,
}

/// A piece's value at odds, minus its value in play.
pub(crate) struct Gap {
    pub(crate) piece: String,
    pub(crate) difference: Estimate,
    /// Otherwise it is in Elo.
    pub(crate) in_pawns: bool,
}

impl Agreement {
    pub(super) fn all(in_play: &[PieceValues], at_odds: &[PieceValues]) -> Vec<Self> {
        let compare = |odds: &PieceValues| {
            let play = in_play.iter().find(|values| values.armies == odds.armies)?;
            let gap = |worth: &Worth| Some(Gap::new(worth, play.worth(&worth.piece)?));
            let gaps: Vec<_> = odds.worths.iter().filter_map(gap).collect();
            (!gaps.is_empty()).then(|| Self { armies: odds.armies.clone(), gaps })
        };
        at_odds.iter().filter_map(compare).collect()
    }
}

impl Gap {
    /// Pieces are compared in pawns where both methods give that, since a lead is worth more Elo
    /// late in a game than at its start.
    fn new(at_odds: &Worth, in_play: &Worth) -> Self {
        let pawns = at_odds.pawns.zip(in_play.pawns).map(|(one, other)| one.minus(&other));
        let pawns = pawns.filter(|gap| gap.interval().is_some());
        Self {
            piece: at_odds.piece.clone(),
            difference: pawns.unwrap_or_else(|| at_odds.elo.minus(&in_play.elo)),
            in_pawns: pawns.is_some(),
        }
    }

    pub(crate) fn is_clear(&self) -> bool {
        matches!(self.difference.p_value(), Some(..0.05))
    }
}
