//! Going through all the positions of an ending.

use berolina_rules::{Bitboard, Board, ByColor, Color, GameResult, Piece, Role, Square};

use crate::index::Index;
use crate::placement::Placement;
use crate::value::{self, DRAW, Row};
use crate::{Error, Material, Tables, Verdict};

/// The verdicts of one placement of the other men, for each square of the black king and each side
/// to move. Sets of positions are sets of that king's squares.
#[derive(Clone, Debug)]
pub struct KingMap {
    placement: Placement,
    weight: u64,
    legal: ByColor<Bitboard>,
    values: ByColor<Row>,
}

impl Tables {
    /// Every position of an ending, apart from reflections, with no right to castle or to capture
    /// en passant. The placements come in an order that does not depend on the kinds of pawn.
    ///
    /// ```
    /// use berolina_endings::{Material, Tables};
    /// use berolina_io::Control;
    /// use berolina_rules::{Color, GameResult, Variant};
    ///
    /// let ending = Material::parse("KPvK", &Variant::chess())?;
    /// let tables = Tables::solve(ending, &Control::default())?;
    /// let maps = tables.survey(ending)?;
    /// let wins = maps.map(|map| map.count(map.ending_in(GameResult::WhiteWins, Color::White)));
    /// assert_eq!(wins.sum::<u64>(), 124_960);
    /// # Ok::<(), berolina_endings::Error>(())
    /// ```
    pub fn survey(&self, material: Material) -> Result<impl Iterator<Item = KingMap>, Error> {
        self.find(material).ok_or(Error::NotIncluded(material))?;
        let index = Index::new(material);
        Ok((0..index.rows()).map(move |row| {
            let placement = Placement::of_row(&index, row);
            let lead = placement.men[0];
            let reflections = match lead.piece.role {
                Role::Pawn => 2,
                _ if lead.square.file() == lead.square.rank() => 4,
                _ => 8,
            };
            let legal = ByColor::from_fn(|turn| placement.legal(turn));
            let values = ByColor::from_fn(|turn| match legal[turn] {
                Bitboard::EMPTY => [DRAW; 64],
                kings => self.row(&placement, turn, kings),
            });
            KingMap { placement, weight: reflections / index.orders() as u64, legal, values }
        }))
    }
}

impl KingMap {
    /// Where the men of one kind stand. The black king is not among them.
    pub fn squares_of(&self, color: Color, role: Role) -> Bitboard {
        self.placement.squares_of(Piece { color, role })
    }

    /// The legal positions.
    pub fn legal(&self, turn: Color) -> Bitboard {
        self.legal[turn]
    }

    /// The positions that have this result.
    pub fn ending_in(&self, result: GameResult, turn: Color) -> Bitboard {
        let row = &self.values[turn];
        self.legal[turn]
            & match result.winner() {
                None => value::squares_where(row, |value| value == DRAW),
                Some(winner) if winner == turn => value::squares_where(row, |value| value > DRAW),
                Some(_) => value::squares_where(row, |value| value < DRAW),
            }
    }

    /// The mutual zugzwangs: each side would get a better result if the other had to move.
    pub fn zugzwangs(&self) -> Bitboard {
        let spoilt = |mover: Color| {
            let lost = self.ending_in(GameResult::win_for(!mover), mover);
            let won_anyway = self.ending_in(GameResult::win_for(!mover), !mover);
            lost & self.legal[!mover] & !won_anyway
        };
        spoilt(Color::White) | spoilt(Color::Black)
    }

    /// The verdict, if the position is legal.
    pub fn verdict(&self, black_king: Square, turn: Color) -> Option<Verdict> {
        value::verdict(self.values[turn][black_king.index()])
            .filter(|_| self.legal[turn].contains(black_king))
    }

    /// What these positions add to a count over the whole survey that removes no reflection.
    pub fn count(&self, black_kings: Bitboard) -> u64 {
        self.weight * black_kings.count() as u64
    }

    /// The board with the black king on this square.
    pub fn board(&self, black_king: Square) -> Board {
        let mut board = Board::EMPTY;
        self.placement.men.iter().for_each(|man| board.set(man.square, Some(man.piece)));
        board.set(black_king, Some(Piece { color: Color::Black, role: Role::King }));
        board
    }
}
