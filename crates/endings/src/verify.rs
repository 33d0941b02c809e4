//! A check of the tables that shares nothing with the solver but the rules.
//!
//! It sets up each position on a board, plays each legal move, and probes as any user does. If
//! every verdict follows from those of its successors, and mates and stalemates are right, then by
//! induction on the distance to mate every verdict is right.

use berolina_io::Control;
use berolina_rules::{Bitboard, Board, Color, Piece, Position, Role, Square, Variant};
use rayon::prelude::*;

use crate::{Error, Material, Tables, Verdict};

/// Checks every position of one of a variant's endings against its successors, on the threads of
/// rayon's current pool. Returns how many it checked, which is about one for all the reflections of
/// each.
///
/// ```
/// use berolina_endings::{Material, Tables, verify};
/// use berolina_io::Control;
/// use berolina_rules::Variant;
///
/// let (variant, control) = (Variant::berolina(), Control::default());
/// let ending = Material::parse("KPvK", &variant)?;
/// let checked = verify(&Tables::solve(ending, &control)?, &variant, ending, &control)?;
/// assert_eq!(2 * checked, 165_326 + 168_024);
/// # Ok::<(), berolina_endings::Error>(())
/// ```
pub fn verify(
    tables: &Tables,
    variant: &Variant,
    material: Material,
    control: &Control,
) -> Result<u64, Error> {
    let [white_king, black_king] = Color::ALL.map(|color| Piece { color, role: Role::King });
    let (pawns, pieces): (Vec<_>, Vec<_>) = material.pieces().partition(|it| it.role == Role::Pawn);
    let men = [pawns, vec![white_king], pieces, vec![black_king]].concat();

    // The rules are symmetric, so the first man need only stand on a part of the board.
    let is_enough = |at: &Square| at.file() < 4 && (material.pawns() > 0 || at.rank() <= at.file());
    let firsts: Vec<Square> = squares_for(men[0]).into_iter().filter(is_enough).collect();
    let verifier = Verifier { tables, variant, material, control };
    let counts = firsts.into_par_iter().with_max_len(1).map(|first| {
        let mut board = Board::EMPTY;
        board.set(first, Some(men[0]));
        verifier.place(&mut board, &men[1..])
    });
    counts.sum()
}

struct Verifier<'a> {
    tables: &'a Tables,
    variant: &'a Variant,
    material: Material,
    control: &'a Control,
}

impl Verifier<'_> {
    /// Checks every way to add these men to the board.
    fn place(&self, board: &mut Board, men: &[Piece]) -> Result<u64, Error> {
        let Some((&man, rest)) = men.split_first() else {
            return Color::ALL.into_iter().map(|turn| self.check(board, turn)).sum();
        };
        self.control.check()?;
        let twins = board.pieces(man.color, man.role);
        let squares = (squares_for(man) & !board.occupied()).into_iter();
        let mut checked = 0;
        for square in squares.filter(|&square| twins.into_iter().all(|twin| twin < square)) {
            board.set(square, Some(man));
            checked += self.place(board, rest)?;
            board.set(square, None);
        }
        Ok(checked)
    }

    fn check(&self, board: &Board, turn: Color) -> Result<u64, Error> {
        let Ok(position) = Position::from_board(self.variant, board, turn) else { return Ok(0) };
        let (stored, derived) = (self.tables.probe(&position), self.by_moves(&position));
        if stored.is_some() && stored == derived {
            return Ok(1);
        }
        let [stored, derived] = [stored, derived]
            .map(|verdict| verdict.map_or("nothing".to_owned(), |verdict| verdict.to_string()));
        Err(Error::Wrong { material: self.material, fen: position.fen(), stored, derived })
    }

    /// The verdict that follows from the successors', if the tables have them all.
    fn by_moves(&self, position: &Position) -> Option<Verdict> {
        let (mut best, mut is_complete) = (None, true);
        position.for_each_move(|mv| {
            let reply = self.tables.probe(&position.play(mv));
            is_complete &= reply.is_some();
            best = best.max(reply.map(Verdict::for_mover));
        });
        let stuck =
            if position.loses_if_stuck() { Verdict::Loss { plies: 0 } } else { Verdict::Draw };
        is_complete.then_some(best.unwrap_or(stuck))
    }
}

fn squares_for(man: Piece) -> Bitboard {
    let edges = Bitboard::rank(Color::White, 0) | Bitboard::rank(Color::Black, 0);
    !edges.only_if(man.role == Role::Pawn)
}

#[cfg(test)]
mod tests {
    use berolina_rules::ByColor;

    use super::*;
    use crate::table::EndingTable;

    #[test]
    fn one_wrong_distance_is_found() {
        let (variant, control) = (Variant::chess(), Control::default());
        let material = Material::parse("KRvK", &variant).unwrap();
        let sound = Tables::solve(material, &control).unwrap();
        let (table, _) = sound.find(material).unwrap();
        let index = table.index();
        let mut values: ByColor<Vec<_>> =
            ByColor::from_fn(|turn| (0..index.rows()).map(|row| *table.row(turn, row)).collect());

        // The king on b1 and the rook on c3, against a king on h8.
        values[Color::White][64 + 18][63] -= 1;
        let spoilt =
            Tables::default().with(vec![EndingTable::new(index, values, crate::table::UNPACKED)]);
        assert!(verify(&sound, &variant, material, &control).is_ok());
        assert!(matches!(verify(&spoilt, &variant, material, &control), Err(Error::Wrong { .. })));
    }
}
