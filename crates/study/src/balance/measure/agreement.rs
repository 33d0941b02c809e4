//! Whether games at odds confirm the piece values from ordinary play.

use berolina_stats::{Estimate, holm};

use super::values::Observed;
use super::{Phase, PieceValues, Sample};

/// The two methods side by side, for one variant. They rest on different games.
///
/// Odds are given with nearly all pieces on the board, so only that phase of play is compared. The
/// play is that of the same budget if there is any, and otherwise the primary sample's.
pub(crate) struct Agreement {
    pub(crate) in_play: PieceValues,
    pub(crate) at_odds: PieceValues,
    /// One for each piece that both methods value, and never empty.
    pub(crate) gaps: Vec<Gap>,
}

/// A piece's Elo by each method.
pub(crate) struct Gap {
    pub(crate) piece: String,
    pub(crate) in_play: Estimate,
    pub(crate) at_odds: Estimate,
    /// The p-value of the difference, after Holm's correction over the variant's pieces.
    pub(crate) holm: f64,
}

impl Agreement {
    pub(super) fn of(odds: &Sample, samples: &[Sample]) -> Option<Self> {
        let own = || samples.iter().filter(|it| it.variant == odds.variant && !it.games.is_empty());
        let play = own().find(|it| it.nodes == odds.nodes).or(own().find(|it| it.primary))?;
        let [in_play, at_odds] = [Observed::in_play(&[play]), Observed::at_odds(odds)]
            .map(|observed| observed.piece_values(Phase::OPENING));

        let both = at_odds.worths.iter().filter_map(|worth| {
            let (piece, in_play) = (worth.piece.clone(), in_play.worth(&worth.piece)?.elo);
            let holm = worth.elo.minus(&in_play).p_value()?;
            Some(Gap { piece, in_play, at_odds: worth.elo, holm })
        });
        let mut gaps: Vec<_> = both.collect();
        let adjusted = holm(&gaps.iter().map(|gap| gap.holm).collect::<Vec<_>>());
        gaps.iter_mut().zip(adjusted).for_each(|(gap, holm)| gap.holm = holm);
        (!gaps.is_empty()).then_some(Self { in_play, at_odds, gaps })
    }
}

impl Gap {
    /// The value at odds, minus the value in play.
    pub(crate) fn difference(&self) -> Estimate {
        self.at_odds.minus(&self.in_play)
    }

    pub(crate) fn is_clear(&self) -> bool {
        self.holm < 0.05
    }
}
