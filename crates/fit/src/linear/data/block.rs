//! Positions stored in blocks that the fit reads from end to end.
//!
//! Most terms outlast a move, so a position is usually stored as the change from the one before
//! it. Its evaluation is then a running sum, and a change's gradient is that of all the positions
//! that build on it.

use berolina_records::LabelledPosition;

use super::codes::{Code, LANES};
use super::tiles::Tiles;

/// A few codes of one position. Loops run over all the groups of a block, and so have no branch
/// that depends on how many codes a position has.
pub(crate) type Group = [Code; GROUP_LEN];

pub(super) const GROUP_LEN: usize = 4;

/// What a position is known by, apart from its terms.
#[derive(Clone, Copy, Default)]
pub(crate) struct Label {
    /// White's result, in units of [`Label::WIN`].
    pub(crate) result: u16,
    /// The search's score for White, or [`Label::NO_SCORE`].
    pub(crate) score: i16,
    /// The game's number, wrapped; resampling treats games that share one as a single game.
    pub(crate) game: u16,
}

impl Label {
    pub(crate) const WIN: u16 = 1 << 15;
    pub(crate) const NO_SCORE: i16 = i16::MIN;

    #[inline]
    pub(super) fn new(line: &LabelledPosition, game: u64) -> Self {
        Self {
            result: (line.result * f64::from(Self::WIN) + 0.5) as u16,
            score: line.score.map_or(Self::NO_SCORE, |score| score.clamp(-32_000, 32_000) as i16),
            game: game as u16,
        }
    }

    pub(crate) fn result(self) -> f64 {
        f64::from(self.result) / f64::from(Self::WIN)
    }

    pub(crate) fn score(self) -> Option<i32> {
        (self.score != Self::NO_SCORE).then_some(i32::from(self.score))
    }
}

/// How much a position's middlegame and endgame sums count, in units of [`Taper::WHOLE`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Taper {
    pub(crate) mg: u16,
    pub(crate) eg: u16,
}

impl Taper {
    /// A multiple of the engine's 24 phases times 64 scales, so that its shares are kept exactly.
    pub(crate) const WHOLE: u16 = 24 * 64 * 16;

    pub(crate) fn new((mg, eg): (f64, f64)) -> Self {
        let fixed = |share: f64| (share * f64::from(Self::WHOLE) + 0.5) as u16;
        Self { mg: fixed(mg), eg: fixed(eg) }
    }
}

/// The counts of a block's positions, as tiles if the processor has [`Avx512`](crate::linear::avx512::Avx512).
/// Both give the same fit.
pub(crate) enum Counts {
    Codes(Groups),
    Tiles(Tiles),
}

pub(crate) struct Groups {
    pub(crate) groups: Box<[Group]>,
    /// The lane of each group, in rising order. Every position has at least one group.
    pub(crate) owners: Box<[u8]>,
}

/// Up to [`LANES`] positions.
pub(crate) struct Block {
    pub(crate) counts: Counts,
    pub(super) len: usize,
    /// Whether each position is stored whole, and not as a change.
    pub(crate) whole: [bool; LANES],
    pub(crate) mg_share: [u16; LANES],
    pub(crate) eg_share: [u16; LANES],
    pub(super) labels: [Label; LANES],
}

impl Block {
    /// A shuffled file seldom has any.
    #[inline(always)]
    pub(crate) fn has_changes(&self) -> bool {
        self.whole != [true; LANES]
    }

    pub(crate) fn labels(&self) -> &[Label] {
        &self.labels[..self.len]
    }
}
