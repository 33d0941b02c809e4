//! The distance to mate of every placement of three men.

use std::fmt;

use berolina_rules::{Bitboard, ByColor, Color, Square};

use super::Verdict;

const DRAW: u8 = u8::MAX - 1;
const ILLEGAL: u8 = u8::MAX;

/// A solved ending in which White has a king and one man, and Black a king.
pub struct Table {
    /// For each side to move and placement: the plies to mate, [`DRAW`] or [`ILLEGAL`].
    plies: ByColor<Box<[u8]>>,
}

/// A count of placements with one side to move. No symmetry is removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The legal placements.
    pub legal: u32,
    /// Those that White wins. Black draws the rest.
    pub white_wins: u32,
    /// The most moves that White needs to mate.
    pub longest_mate: u32,
}

impl Table {
    /// A table in which nothing is legal yet.
    pub(super) fn new() -> Self {
        Self { plies: ByColor::from_fn(|_| vec![ILLEGAL; 64 * 64 * 64].into()) }
    }

    /// Records the plies to mate, or a draw, for several squares of the defender's king.
    pub(super) fn set(
        &mut self,
        man: Square,
        king: Square,
        defenders: Bitboard,
        turn: Color,
        plies: Option<u8>,
    ) {
        for defender in defenders {
            self.plies[turn][index(man, king, defender)] = plies.unwrap_or(DRAW);
        }
    }

    /// The verdict for the side to move, or `None` if the placement is illegal.
    #[inline]
    pub fn verdict(
        &self,
        man: Square,
        white_king: Square,
        black_king: Square,
        turn: Color,
    ) -> Option<Verdict> {
        match self.plies[turn][index(man, white_king, black_king)] {
            ILLEGAL => None,
            DRAW => Some(Verdict::Draw),
            plies => Some(turn.pick(Verdict::Win { plies }, Verdict::Loss { plies })),
        }
    }

    /// Counts every placement.
    pub fn census(&self, turn: Color) -> Census {
        count(&self.plies[turn])
    }

    /// Counts the placements of the two kings when White's man is on this square.
    fn census_at(&self, man: Square, turn: Color) -> Census {
        count(&self.plies[turn][man.index() * 64 * 64..][..64 * 64])
    }

    /// For each square of White's man, in index order, the share of legal placements that Black
    /// draws. It is NaN where the man cannot stand.
    pub fn draw_shares(&self, turn: Color) -> [f64; 64] {
        std::array::from_fn(|square| {
            let Census { legal, white_wins, .. } = self.census_at(Square::from_index(square), turn);
            f64::from(legal - white_wins) / f64::from(legal)
        })
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Table").field(&Color::ALL.map(|turn| self.census(turn))).finish()
    }
}

#[inline]
fn index(man: Square, king: Square, defender: Square) -> usize {
    (man.index() * 64 + king.index()) * 64 + defender.index()
}

fn count(entries: &[u8]) -> Census {
    let mut census = Census::default();
    for &plies in entries {
        census.legal += u32::from(plies != ILLEGAL);
        if plies < DRAW {
            census.white_wins += 1;
            census.longest_mate = census.longest_mate.max(plies.div_ceil(2).into());
        }
    }
    census
}
